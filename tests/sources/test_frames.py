import datetime
import json
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import regreport as rr
from regreport.sources.source import Source
from tests.support import X, close, line, random_frame

DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(X, "D")


@pytest.mark.parametrize(
    "x",
    [
        *(
            pd.Series(X).astype(t)
            for t in ("uint8", "float32", "Int64", "Float64", "double[pyarrow]", object)
        ),
        [Decimal(int(value)) for value in X],
        pd.arrays.SparseArray(X),
        DAYS,
        DAYS.tz_localize("Asia/Tokyo"),
        [datetime.date(2024, 1, int(day)) for day in X],
        pd.to_timedelta(X, "D"),
    ],
)
def test_numbers_in_any_storage(x):
    data = pd.concat([line(x=x), line(x=x).head(1).assign(y=np.nan)])
    close(rr.ols("y ~ x", data).coefficients.loc["x", "estimate"], 0.983333, 1e-6)


@pytest.mark.parametrize("dtype", [object, "string", "string[pyarrow]", "category", "boolean"])
def test_missing_levels_in_any_storage(dtype):
    levels = [False, True] if dtype == "boolean" else ["a", "b"]
    fit = rr.ols(
        "y ~ g", line(g=pd.Series([None, *[levels[0]] * 3, *[levels[1]] * 4], dtype=dtype))
    )
    assert fit.n_dropped == 1
    close(fit.coefficients["estimate"], [11.9 / 3, 30.2 / 4 - 11.9 / 3])


def test_numbers_stored_as_text_are_not_a_factor():
    with pytest.raises(rr.DataError, match=r"looks numeric, but has the text 'low' in row 2"):
        rr.ols("y ~ x", line(x=[1, "low", 3, 4, 5, 6, 7, 8]))
    assert len(rr.ols("y ~ factor(x)", line(x=["1", "2", "3+", "1"] * 2)).coefficients) == 3


def test_only_a_used_duplicate_name_is_an_error():
    data = pd.concat([line(z=0), line(z=0)[["z"]]], axis=1)
    assert rr.ols("y ~ x", data).n_obs == 8
    with pytest.raises(rr.DataError, match="2 columns named 'z'"):
        rr.ols("y ~ z", data)


def test_a_frame_edited_after_the_fit_never_mixes_old_and_new():
    data = line(g=list("aaababbb"))
    before = json.loads(rr.ols("y ~ .", data.copy()).report().to_bytes("json"))["models"]
    fit = rr.ols("y ~ .", data)
    data.loc[0, "y"], data.loc[1, "g"] = 100, "b"
    try:
        after = json.loads(fit.report().to_bytes("json"))["models"]
    except rr.DataChangedError:
        assert pd.__version__ < "3", "copy-on-write keeps the rows as they were"
    else:
        assert after == before


@pytest.mark.parametrize("rows", [20, 40_000])
def test_a_write_to_the_underlying_array_is_caught(rows):
    values = random_frame(rows, 2).to_numpy(copy=True)
    fit = rr.ols("y ~ a + b", pd.DataFrame(values, columns=["a", "b", "y"], copy=False))
    values[[-1, -2], 0] = values[[-2, -1], 0]
    with pytest.raises(rr.DataChangedError, match="Fit the model again"):
        fit.report()


def test_coefficients_and_collinearity_need_one_pass_and_the_rest_one_more(monkeypatch):
    passes, reduce = [], Source.reduce
    monkeypatch.setattr(Source, "reduce", lambda *given: passes.append(1) or reduce(*given))
    fit = rr.ols("y ~ .", random_frame(30_000, 5))
    assert (len(fit.coefficients), len(fit.collinearity.vif), len(passes)) == (6, 5, 1)
    assert (fit.findings, fit.statistics.df_model, len(fit.report().findings)) == ([], 5, 0)
    assert len(passes) == 2


def test_a_fit_adds_less_than_half_the_frame():
    data = random_frame(600_000, 10)
    rr.ols("y ~ .", data.head(20))
    tracemalloc.start()
    rr.ols("y ~ .", data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < data.memory_usage().sum() / 2
