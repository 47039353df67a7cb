"""The same call gives the same report, however the rows are divided."""

import functools
import gzip
import os

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import regreport as rr
from regreport.models import classification, cross_validation
from regreport.numerics import quantiles
from regreport.sources import lines, survey
from regreport.sources.parted_source import PartedSource
from tests.sources.large import CASES, N, assert_same, comparable, results, table
from tests.support import close, finding

DATA = table()
CSV = DATA.to_csv(index=False, float_format="%.17g", lineterminator="\n")


@functools.cache
def expected(case):
    return results(case, DATA)


def divided(form, rows, folder):
    """Each has an empty part, where its format can."""
    pieces = [DATA[start : start + rows] for start in range(0, N, rows)]
    pieces.insert(1, DATA[:0])
    if form == "Dask":
        return dd.from_map(lambda k: pieces[k], range(len(pieces)), meta=DATA[:0])
    if form == "CSV":
        (folder / "d.csv").write_text(CSV, "utf-8")
        return folder / "d.csv"
    if form == "Parquet":
        DATA.to_parquet(folder / "d.parquet", row_group_size=2 * rows)
        return folder / "d.parquet"
    (folder / "_SUCCESS").touch()
    for number, piece in enumerate(pieces):
        if form == "folder":
            piece.to_parquet(folder / f"part-{number}.parquet")
        else:
            piece.iloc[:, :: (-1) ** number].to_csv(folder / f"part-{number}.txt", index=False)
    return folder if form == "folder" else f"{folder}/part-*.txt"


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    ("form", "rows"),
    [
        ("CSV", 170),
        ("CSV", 1100),
        ("Parquet", 230),
        ("folder", 1000),
        ("glob", 790),
        ("Dask", 340),
        ("Dask", 2000),
    ],
)
def test_one_table_of_cases(case, form, rows, tmp_path, in_parts):
    wanted = expected(case)
    in_parts(rows)
    assert_same(results(case, divided(form, rows, tmp_path)), wanted)


@pytest.mark.parametrize("form", ["CSV", "Dask"])
def test_models_are_compared_across_parts(form, tmp_path, in_parts):
    def compared(data):
        return comparable(
            rr.report({f: rr.ols(f, data) for f in ("y ~ x + k", "y ~ x + ns(k, 2) + g")})
        )

    wanted = compared(DATA)
    in_parts(500)
    assert wanted["comparison"]["nested"]
    assert_same(compared(divided(form, 500, tmp_path)), wanted)


def messy(text):
    total = f",{DATA.x.sum():.17g},{DATA.k.sum()},Total,,{DATA.y.sum():.17g},,,\n"
    text = text.replace("north", '"north,\nby ""north"""').replace("\n900,", "\n\n,,,,,,,,\n900,")
    return "Export\n\n" + text + total + "\nSource: the books\n"


WAYS = {
    "messy": lambda: messy(CSV).encode(),
    "packed": lambda: gzip.compress(messy(CSV).encode()),
    "UTF-16": lambda: messy(CSV).replace("\n", "\r\n").encode("utf-16"),
    "old Mac": lambda: CSV.replace("\n", "\r").encode("cp1252"),
    "decimal commas": lambda: CSV.replace(",", ";").replace(".", ",").encode(),
    "spaces": lambda: (
        CSV.replace(" ", "_").replace(",,", ",NA,").replace(",", "  ").rstrip().encode()
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_large_text_file_is_read_as_a_small_one_is(way, saved, in_parts):
    path = saved(WAYS[way]())
    whole = rr.ols("y ~ x + k + g", path)
    in_parts(130)
    fit = rr.ols("y ~ x + k + g", path)
    assert isinstance(fit._model.fit.design.rows.source, PartedSource)
    close(fit.coefficients, whole.coefficients, 1e-9)
    assert list(fit.observations().index) == list(whole.observations().index)
    found, wanted = (f.report().results.models[0].data for f in (fit, whole))
    assert (found.reading, found.hash, found.n_read) == (wanted.reading, wanted.hash, N)


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        (["1"] * 1500 + ["oops"], "'oops' in line 1502"),
        ([f"{k}.5" for k in range(2500)] + ["oops"], "'oops' in line 2502"),
        (["1", "2"] * 700 + ["1,2,3"], "Line 1402 of data.csv has 4 fields"),
        (
            [f"{k} kg" for k in range(1200)] + [f"{k} g" for k in range(300)],
            "mixes units|changes its",
        ),
        (["1", "2"] * 700 + ["-999"] * 2, "has -999 in 2 rows, first in line 1402"),
        (
            ["01/02/2024"] * 1500 + ["31/01/2024"],
            [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-01-31")],
        ),
        (['"1,234"'] * 1500 + ['"1,5"'], [1.234, 1.5]),
        (["01", "2"] * 400 + ["a", "b", "c"] * 400, ["01", "c"]),
        ([""] * 1500 + ["a", "b"], [np.nan, "b"]),
    ],
)
def test_a_column_that_changes_late(cells, outcome, saved, in_parts):
    in_parts(20)
    path = saved("x,y\n" + "".join(f"{cell},{k % 7}\n" for k, cell in enumerate(cells)))
    if isinstance(outcome, str):
        with pytest.raises(rr.DataError, match=outcome):
            rr.ols("y ~ x", path)
    else:
        assert list(map(str, rr.read(path)["x"].iloc[[0, -1]])) == list(map(str, outcome))


def test_ids_too_many_to_list_still_name_rows(saved, in_parts, monkeypatch):
    in_parts(200)
    monkeypatch.setattr(survey, "MOST_TEXTS", 100)
    path = saved(DATA.assign(who="p" + DATA.t.astype(str), lone=DATA.t == 2000).to_csv(index=False))
    assert "who p2000" in finding(rr.ols("y ~ lone", path, id="who"), "leverage_one").message
    with pytest.raises(rr.DataError, match="different texts"):
        rr.ols("y ~ x", path, cluster="who")


def test_folders_named_for_a_value_give_a_column(tmp_path):
    DATA.assign(year=2020 + DATA.t % 3).to_parquet(tmp_path, partition_cols=["year", "g"])
    fit = rr.ols("y ~ x + year + g", tmp_path)
    close(fit.coefficients, rr.ols("y ~ x + I(2020 + t %% 3) + g", DATA).coefficients, 1e-9)
    assert list(rr.ols("y ~ x", tmp_path, by="year")) == ["2020", "2021", "2022"]


@pytest.mark.parametrize("form", ["CSV", "Parquet"])
def test_a_file_that_changes_between_passes(form, tmp_path, in_parts):
    in_parts(500)
    fit = rr.ols("y ~ x", path := divided(form, 500, tmp_path))
    os.utime(path, (0, 0))
    with pytest.raises(rr.DataChangedError, match="has changed"):
        fit.report()


def test_a_text_file_is_parsed_once_for_all_iterations(saved, in_parts, monkeypatch):
    in_parts(600)
    parsed, parse = [], lines.Lines.columns
    monkeypatch.setattr(
        lines.Lines,
        "columns",
        lambda *given, **more: parsed.append(given[0].first_line) or parse(*given, **more),
    )
    rr.logit("won ~ x + g", saved(CSV)).report()
    assert len(parsed) == len(set(parsed)) > 2


@pytest.mark.parametrize("form", ["CSV", "Dask"])
def test_rows_go_to_parquet(form, tmp_path, in_parts):
    whole = rr.logit("won ~ x + g", DATA)
    observed, wanted = whole.observations(), whole.predict(DATA)
    in_parts(300)
    fit = rr.logit("won ~ x + g", data := divided(form, 300, tmp_path))
    rows = pd.read_parquet(fit.observations(to=tmp_path / "rows.parquet"))
    close(rows.iloc[:, 1:], observed, 1e-8)
    assert list(rows.iloc[:, 0] - (2 if form == "CSV" else 1)) == list(observed.index)
    new = pd.read_parquet(fit.predict(data, to=tmp_path / "new.parquet"))
    close(new["fitted"], wanted["fitted"], 1e-8)
    assert list(new["class"].fillna("")) == list(wanted["class"].fillna(""))


@pytest.mark.parametrize("column", ["x", "k", "t"])
def test_knots_are_exact_when_the_rows_cannot_be_held(column, monkeypatch, chunk_rows):
    chunk_rows(100)
    monkeypatch.setattr(quantiles, "MOST_HELD", 64)
    [term] = rr.ols(f"y ~ ns({column}, 5)", DATA).report().results.models[0].terms
    close(term.knots, np.nanquantile(DATA[column], np.linspace(0, 1, 6)), 1e-14)


def test_folds_and_ranks_of_very_many_rows(monkeypatch, chunk_rows):
    monkeypatch.setattr(cross_validation, "MOST_DEALT", 0)
    monkeypatch.setattr(classification, "MOST_RANKED", 0)
    lasso, logit = results("lasso", DATA), rr.logit("won ~ x + g", DATA)
    rows = logit.observations()
    close(logit.statistics.auc, metrics.roc_auc_score(rows.observed, rows.fitted), 1e-5)
    assert b"approximate, from fine bins" in logit.report(sections=["classification"]).to_bytes(
        "html"
    )
    wanted = comparable(logit.report())
    chunk_rows(333)
    assert_same(results("lasso", DATA), lasso)
    assert_same(results("logit", DATA), wanted)
    counts = rr.lasso("y ~ x + k", DATA).observations()["fold"].value_counts()
    assert len(counts) == 10 and counts.min() > 0.8 * N / 10


def test_time_may_run_backwards(chunk_rows):
    forward = rr.ols("y ~ x", DATA, time="t", vcov="NW", lags=9)
    wanted = forward.diagnostics.durbin_watson.statistic
    chunk_rows(3)
    backward = rr.ols("y ~ x", DATA[::-1], time="t", vcov="NW", lags=9)
    close(backward.coefficients, forward.coefficients, 1e-9)
    close(backward.diagnostics.durbin_watson.statistic, wanted)
