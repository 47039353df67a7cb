"""Inputs that trip other tools."""

import numpy as np
import pandas as pd
import pytest

import regreport as rr
from tests.support import X, Y, close, codes, finding, line, random_frame

pytestmark = pytest.mark.usefixtures("either_route")
A = np.array([1, 1, 1, 1, 0, 0, 0, 0])


@pytest.mark.parametrize(
    ("x", "unit"), [(2e14 + 1000 * X, 1000), (1e-12 * X, 1e-12), (1e14 + X, 1)]
)
def test_a_far_origin_or_a_tiny_unit_only_rescales_the_slope(x, unit):
    fit = rr.ols("y ~ x", line(x=x))
    close(fit.coefficients.loc["x", ["estimate", "statistic"]], [0.983333 / unit, 18.6132], 2e-6)
    assert codes(fit) == []


@pytest.mark.parametrize("terms", ["poly(x, 3, raw=True)", "poly(x, 3)", "x + x^2 + x^3"])
def test_a_cubic_far_from_the_origin(terms):
    close(rr.ols(f"y ~ {terms}", line(x=20000 + 1000 * X)).statistics.r_squared, 0.9841226183)


def test_integers_are_raised_to_powers_as_floats():
    data = pd.DataFrame({"x": np.array([372, 0, 0], dtype=np.int16), "y": [1.0, 0.1, -0.1]})
    close(1 / rr.ols("y ~ 0 + I(x^8)", data).coefficients["estimate"], [372.0**8])


@pytest.mark.parametrize("square", ["x^2", "x**2", "I(x^2)", "I(x**2)", "(x)^2", "I(x*x)"])
def test_every_spelling_of_a_square(square):
    estimates = rr.ols(f"y ~ x + {square}", line()).coefficients["estimate"]
    close(estimates, [0.992857, 1.047619, -0.00714286], 1e-6)


def test_a_redundant_dummy_is_undefined_and_explained():
    fit = rr.ols("y ~ x + a + b", line(a=A, b=1 - A))
    close(fit.coefficients["estimate"], [1.765, 0.89, -0.49, np.nan])
    assert fit.coefficients.loc["b"].isna().all()
    aliased = finding(fit, "aliased")
    assert (aliased.terms, aliased.severity) == (["b"], "problem")
    assert "b = 1 − a" in aliased.message
    assert (fit.collinearity.determinant, fit.collinearity.condition_number) == (0, None)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda frame: frame,
        lambda frame: frame.astype(np.float32),
        lambda frame: frame.add([1e9, 1e9, 0, 0, 2e9]),
        lambda frame: frame.map(lambda value: float(f"{value:.15g}")),
    ],
    ids=["double", "single", "far origin", "15 digits"],
)
def test_a_sum_is_aliased_whatever_rounding_it_carries(spoil):
    data = random_frame(300, 3).eval("c = x0 + x1")
    fit = rr.ols("y ~ x0 + x1 + x2 + c", spoil(data))
    assert finding(fit, "aliased").terms == ["c"]
    assert "c = x0 + x1." in finding(fit, "aliased").message
    close(
        fit.coefficients["estimate"].iloc[1:4],
        rr.ols("y ~ . - c", data).coefficients["estimate"].iloc[1:],
        1e-5,
    )


def test_rounding_is_followed_through_a_transform():
    near_one = 1 + 1e-4 * random_frame(50, 2)
    fit = rr.ols("y ~ log(x0) + log(x1) + log(x0*x1)", near_one)
    assert finding(fit, "aliased").terms == ["log(x0*x1)"]


def test_a_square_is_right_when_the_variable_itself_is_aliased():
    fit = rr.ols("y ~ z + x + x^2", line(z=2 * X + 1))
    close(
        fit.coefficients["estimate"],
        [0.992857 - 1.047619 / 2, 1.047619 / 2, np.nan, -0.00714286],
        1e-5,
    )
    close(
        fit.coefficients["std_error"].dropna(),
        rr.ols("y ~ z + x^2", line(z=2 * X + 1)).coefficients["std_error"],
    )


@pytest.mark.parametrize("value", [0.0, 0.1, 7.0])
def test_a_constant_predictor_is_aliased(value):
    fit = rr.ols("y ~ k + x", line(k=value))
    close(fit.coefficients["estimate"], [1.1, np.nan, 0.983333], 1e-6)
    assert f"k = {value:g}." in finding(fit, "aliased").message
    assert fit.collinearity.correlation["k"].isna().all()


def test_a_declared_level_that_no_row_has_is_dropped():
    g = pd.Categorical(list("bbbbaaaa"), categories=["unused", "b", "a"])
    assert list(rr.ols("y ~ g", line(g=g)).coefficients.index) == ["(Intercept)", "g[a]"]


def test_only_rows_incomplete_in_used_columns_are_dropped():
    data = line(unused=np.nan)
    data.loc[0, "y"] = data.loc[[3, 4], "x"] = np.nan
    fit = rr.ols("y ~ x", data)
    assert (fit.n_obs, fit.n_dropped) == (5, 3)
    assert finding(fit, "dropped_rows").values["missing"] == {"y": 1, "x": 2}
    kept = [1, 2, 5, 6, 7]
    close(fit.coefficients["estimate"], np.polyfit(X[kept], Y[kept], 1)[::-1])
    assert list(fit.observations().index) == kept


@pytest.mark.parametrize(
    ("formula", "value", "words"),
    [
        ("log(y) ~ x", 0.0, r"log\(y\) \(where y = 0\) is infinite in row 3"),
        ("x ~ sqrt(y)", -1.0, r"sqrt\(y\) \(where y = -1\) is undefined in row 3"),
        ("x ~ I(log(y) > 1)", -1.0, r"where y = -1\) is undefined in row 3"),
        ("x ~ y", np.inf, "'y' is infinite in row 3"),
    ],
)
def test_a_value_that_is_not_finite_is_named(formula, value, words):
    data = line()
    data.loc[2, "y"] = value
    with pytest.raises(rr.DataError, match=words):
        rr.ols(formula, data)


@pytest.mark.parametrize(
    "name",
    ["yield", "class", "C", "I", "T", "pi", "log", "año", "收入", "a.b", "`2022`", "`dose (mg)`"],
)
def test_any_name_is_usable_inside_functions_too(name):
    data = pd.DataFrame({name.strip("`"): X, "y": Y})
    close(rr.ols(f"y ~ {name}", data).coefficients["estimate"], [1.1, 0.983333], 1e-6)
    close(rr.ols(f"y ~ log(exp({name}))", data).coefficients["estimate"], [1.1, 0.983333], 1e-6)
    close(rr.ols(f"{name} ~ .", data).coefficients["estimate"], np.polyfit(Y, X, 1)[::-1])


def test_a_bare_number_finds_the_column_of_that_name():
    close(
        rr.ols("2023 ~ 2022", pd.DataFrame({2022: X, 2023: Y})).statistics.r_squared, 0.982976, 1e-6
    )


def test_r_squared_without_an_intercept_is_uncentred_and_says_so():
    fit = rr.ols("y ~ 0 + x", line())
    close(fit.statistics.r_squared, 0.990557, 1e-6)
    close(fit.statistics.r, np.corrcoef(X, Y)[0, 1])
    assert not fit.statistics.r_squared_centred
    assert "R² (uncentred)" in str(fit)


@pytest.mark.parametrize(
    ("formula", "data", "code", "estimates", "error"),
    [
        ("y ~ x + z", line(y=0.1 + 0.3 * X, z=np.sin(X)), "exact_fit", [0.1, 0.3, 0], 0),
        ("y ~ x", line(y=0.3 * X), "exact_fit", [0, 0.3], 0),
        ("y ~ x", line(y=0.1), "constant_response", [0.1, 0], 0),
        ("y ~ x", line(y=[0.3, 0.1 + 0.2] * 4), "constant_response", [0.3, 0], 0),
        ("y ~ x", line().head(2), "no_residual_df", [1.3, 0.8], np.nan),
    ],
)
def test_no_noise_is_shown_as_a_p_value(formula, data, code, estimates, error):
    fit = rr.ols(formula, data)
    close(fit.coefficients["estimate"], estimates)
    close(fit.coefficients["std_error"], error)
    assert fit.coefficients[["statistic", "p_value", "conf_low"]].isna().all(axis=None)
    assert (fit.statistics.f_statistic, fit.statistics.aic) == (None, None)
    assert fit.statistics.r_squared == (None if code == "constant_response" else 1)
    assert codes(fit) == [code]


def test_a_tiny_but_real_error_is_not_an_exact_fit():
    fit = rr.ols("y ~ x", line(y=X + 1e-10 * Y))
    close(fit.statistics.sigma, 1e-10 * rr.ols("y ~ x", line()).statistics.sigma, 1e-4)


def test_a_small_slope_is_never_shown_as_zero():
    assert "−7.000 × 10⁻⁵" in str(rr.ols("y ~ x", line(y=Y * -0.00007 / 0.98333333)))


def test_a_row_with_its_own_dummy_is_named():
    fit = rr.ols("y ~ x + last", line(last=X == 8))
    assert "row 8" in finding(fit, "leverage_one").message
    assert fit.statistics.loocv_mse is None
    assert fit.observations()["std_residual"].isna().tolist() == [False] * 7 + [True]


def test_sequential_anova_follows_the_formula():
    anova = rr.ols("y ~ x + g", line(g=list("aaababbb"))).anova()
    close(anova["sum_sq"].iloc[:2], [40.611667, 0.280333], 2e-6)


@pytest.mark.parametrize(
    ("scale", "word"), [(1e200, "large"), (1e-140, "small"), (1e-200, "small")]
)
def test_values_that_cannot_be_squared_are_refused(scale, word):
    with pytest.raises(rr.DataError, match=f"values of x are too {word}"):
        rr.ols("y ~ x", line(x=X * scale))


@pytest.mark.parametrize("scale", [1e120, 1e-120])
def test_values_just_within_the_limit_are_fitted(scale):
    fit = rr.ols("y ~ x", line(x=X * scale, y=Y / scale))
    close(fit.coefficients.loc["x", "statistic"], 18.6132, 2e-6)
    assert codes(fit) == []
