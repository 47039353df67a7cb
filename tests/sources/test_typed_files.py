import datetime
import gzip
import sys
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest

import regreport as rr
from regreport.sources import files
from tests.support import X, close, line

SIZES = {1: "Small", 2: "Medium", 3: "Large"}


@pytest.fixture(params=["sav", "dta"])
def survey(request, tmp_path):
    data = line(size=[1, 2, 3, 1, 2, 3, 1, 2], won=[0, 0, 1, 0, 1, 0, 1, 1])
    getattr(pyreadstat, f"write_{request.param}")(
        data,
        path := str(tmp_path / f"survey.{request.param}"),
        column_labels={"x": "Rainfall (mm)", "y": "Yield", "size": "Size of farm"},
        variable_value_labels={"size": SIZES, "x": {1: "Driest"}, "won": {0: "Lost", 1: "Won"}},
    )
    return path


def test_labels_reach_the_report(survey):
    fit = rr.ols("y ~ x + size", survey)
    assert list(fit.coefficients.index) == ["(Intercept)", "x", "size[Medium]", "size[Large]"]
    page = fit.report(labels={"y": "Harvest"}).to_bytes("html").decode()
    assert "Regression of Harvest on Rainfall (mm) and Size of farm" in page


def test_a_labelled_number_is_still_a_number(survey):
    plain = rr.ols("size ~ x", line(size=[1, 2, 3, 1, 2, 3, 1, 2])).coefficients
    close(rr.ols("size ~ x", survey).coefficients, plain)
    assert len(rr.ols("y ~ as.numeric(size)", survey).coefficients) == 2
    for condition in ('size != "Large"', "size < 3"):
        assert (
            rr.ols("y ~ factor(size, ref=2)", survey, where=condition).coefficients.index[1]
            == "size[Small]"
        )
    for event, sign in ((None, 1), ("Lost", -1)):
        fit = rr.logit("won ~ x", survey, event=event)
        close(fit.coefficients["estimate"] * sign, [-2.673380, 0.594084], 1e-6)
        assert fit.event == (event or "Won")


@pytest.mark.parametrize(
    "x",
    [
        pa.array(X, pa.float32()),
        pa.array(range(1, 9), pa.uint8()),
        pa.array([Decimal(k) for k in range(1, 9)], pa.decimal128(5, 2)),
        pa.array([datetime.date(2024, 1, k) for k in range(1, 9)]),
        pa.array(pd.date_range("2024-01-01", periods=8, tz="Asia/Tokyo")),
        pa.array([datetime.timedelta(k) for k in range(1, 9)]),
        pa.array([f"2024-01-0{k}" for k in range(1, 9)], pa.string_view()),
    ],
    ids=lambda x: str(x.type),
)
def test_arrow_types(x):
    table = pa.table(
        {
            "x": pa.chunked_array([x[:3], pa.nulls(1, x.type), x[3:]]),
            "y": [*line()["y"][:3], 0, *line()["y"][3:]],
            "unused": [[1]] * 9,
        }
    )
    close(rr.ols("y ~ x", table).coefficients.loc["x", "estimate"], 0.983333, 1e-6)
    with pytest.raises(rr.DataError, match="'unused' holds lists"):
        rr.ols("y ~ .", table)


def test_only_a_declared_order_of_levels_is_kept(tmp_path):
    sizes = ["small", "large"] * 4
    line(g=pd.Categorical(sizes, ["small", "large"])).to_parquet(path := tmp_path / "d.parquet")
    polars = pl.from_pandas(line(g=sizes))
    for data, second in (
        (path, "g[large]"),
        (polars.cast({"g": pl.Enum(["small", "large"])}), "g[large]"),
        (polars.cast({"g": pl.Categorical}), "g[small]"),
    ):
        assert rr.ols("y ~ g", data).coefficients.index[1] == second


def test_json_with_an_unused_key_of_mixed_types(saved):
    rows = line(odd=[1, "a", [2], {"b": 3}] * 2).to_json(orient="records", lines=True)
    assert list(rr.ols("y ~ x", saved("\n" + rows)).observations().index) == list(range(2, 10))
    with pytest.raises(rr.DataError, match=r"Line 8 of data.csv is not valid JSON.* cut off"):
        rr.ols("y ~ x", saved(rows[:-9]))


@pytest.mark.parametrize(
    "name", ["d.xlsx", "d.parquet", "d.feather", "d.dta", "d.csv.gz", "d.csv.xz", "d.csv.zip"]
)
def test_a_file_that_was_cut_off(tmp_path, name):
    kind = {"xlsx": "excel", "dta": "stata"}.get(name.split(".")[1], name.split(".")[1])
    getattr(pd.concat([line()] * 50, ignore_index=True), f"to_{kind}")(path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(rr.DataError, match="cut off"):
        rr.ols("y ~ x", path)


def test_unpacking_has_a_limit(saved, monkeypatch):
    monkeypatch.setattr(files, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(rr.DataError, match="unpacks to over"):
        rr.ols("y ~ x", saved(gzip.compress(b"1,2\n" * 1000)))


def test_a_missing_extra_names_its_command(survey, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(rr.RegreportError, match=r"pip install 'regreport\[labelled\]'"):
        rr.ols("y ~ x", survey)
