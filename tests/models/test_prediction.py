import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regreport as rr
from tests.support import X, close, line, random_frame

GROUPED = line(g=list("aaababbb"))


@pytest.mark.parametrize(("interval", "prefix"), [("confidence", "mean"), ("prediction", "obs")])
def test_intervals_agree_with_statsmodels(interval, prefix):
    new = pd.DataFrame({"x": [0.0, 20.0], "g": ["b", "b"]}, index=["p", "q"])
    expected = smf.ols("y ~ x * g", GROUPED).fit().get_prediction(new).summary_frame()
    found = rr.ols("y ~ x * g", GROUPED).predict(new, interval=interval)
    wanted = ["mean", "mean_se", f"{prefix}_ci_lower", f"{prefix}_ci_upper"]
    close(found[["fitted", "std_error", "lower", "upper"]], expected[wanted])
    assert list(found.index) == ["p", "q"]


@pytest.mark.parametrize("terms", ["poly(x0, 3)", "scale(x0)", "bs(x0, 5)", "ns(x0, 3)", "1"])
def test_new_rows_use_what_the_fit_learned(terms):
    data = random_frame(40, 1)
    fit = rr.ols(f"y ~ {terms}", data)
    close(fit.predict(data.iloc[[7]])["fitted"], fit.observations()["fitted"].iloc[[7]])


def test_a_natural_spline_is_straight_beyond_the_data():
    fitted = rr.ols("y ~ ns(x, 3)", line()).predict(pd.DataFrame({"x": [9, 19, 29]}))["fitted"]
    close(fitted[2] - fitted[1], fitted[1] - fitted[0])


def test_a_missing_predictor_gives_a_missing_prediction():
    fit = rr.ols("y ~ x", line())
    close(fit.predict(pd.DataFrame({"x": [np.nan, 0]}))["fitted"], [np.nan, 1.1])
    close(fit.predict(pd.DataFrame({"x": [np.nan]}))["fitted"], [np.nan])
    assert fit.predict(line().head(0)).empty


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ({"x": [1, 2], "g": ["a", "z"]}, "level 'z', which the model has not seen, in row 2"),
        ({"x": [1]}, "no column 'g'"),
        ({"x": pd.to_datetime(["2020-01-01"]), "g": ["a"]}, "held numbers .* holds dates"),
        ({"x": ["one"], "g": ["a"]}, "'x' held numbers"),
    ],
)
def test_bad_new_data_is_named(new, words):
    with pytest.raises(rr.DataError, match=words):
        rr.ols("y ~ x + g", GROUPED).predict(pd.DataFrame(new))


def test_a_row_off_an_exact_dependency_is_refused():
    fit = rr.ols("y ~ x + z", line(z=2 * X))
    close(fit.predict(pd.DataFrame({"x": [30], "z": [60]}))["fitted"], [30.6])
    with pytest.raises(rr.DataError, match=r"left z without an estimate does not hold in row 1"):
        fit.predict(pd.DataFrame({"x": [3], "z": [7]}))


def test_a_lasso_predicts_from_the_columns_that_it_kept():
    data = random_frame(200, 5).assign(g=list("abcd") * 50)
    fit = rr.lasso("y ~ .", data, penalty=2.0)
    weights = fit.coefficients["estimate"]
    kept = weights[weights != 0].index[1:]
    assert list(kept) == ["x0", "x1", "x2"]
    expected = weights.iloc[0] + data[kept] @ weights[kept]
    close(fit.predict(data[kept])["fitted"], expected)
    new = data.assign(x4=np.nan, g="unseen", x0=data["x0"].where(data.index > 0))
    close(fit.predict(new)["fitted"], expected.where(data.index > 0))
    empty = rr.lasso("y ~ .", data, penalty=1e3)
    close(empty.predict(new)["fitted"], [data["y"].mean()] * 200)


def test_a_lasso_reads_its_own_rows_only_for_the_first_prediction():
    values = np.abs(random_frame(100, 4).to_numpy())
    data = pd.DataFrame(values, columns=[*"abcd", "y"], copy=False)
    fit, new = rr.lasso("y ~ a + log(d)", data, penalty=5.0), data.copy()
    assert fit.coefficients.loc["log(d)", "estimate"] == 0
    first = fit.predict(new)
    values[:] = -1.0
    assert fit.predict(new).equals(first)


def test_every_absent_column_is_named_and_no_other_predictor_offered():
    data = random_frame(30, 3)
    fit = rr.ols("y ~ .", data)
    with pytest.raises(rr.DataError, match=r"no column 'x0', 'x1', .*\. Add them\.$"):
        fit.predict(data[["x2"]])
    with pytest.raises(rr.DataError, match="Did you mean 'xx0'"):
        fit.predict(data.rename(columns={"x0": "xx0"}))
