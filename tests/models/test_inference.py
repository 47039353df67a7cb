import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.stattools import jarque_bera

import regreport as rr
from regreport.models import time_order
from tests.reference.datasets import load
from tests.support import X, close, codes, finding, line, random_frame, reference

CASES = pytest.mark.parametrize("case", reference("inference"), ids=lambda case: case["data"])


def fitted(case, vcov="classical", formula=None):
    options = {"weights": case.get("weights"), "time": case.get("time")}
    options["cluster"] = case["cluster"] if vcov == "cluster" else None
    return rr.ols(formula or case["formula"], load(case["data"]), vcov=vcov, **options)


@CASES
def test_every_error_and_test_comes_from_one_covariance(
    case, either_route, chunk_rows, monkeypatch
):
    chunk_rows(500 if case["data"] == "fair" else 47)
    monkeypatch.setattr(time_order, "_BLOCK_ROWS", 37)
    for vcov, expected in case["errors"].items():
        fit = fitted(case, vcov)
        names = fit.coefficients.index
        errors, t, p_values, low, high = np.transpose(expected["table"])
        table = fit.coefficients
        close([table["std_error"], table["statistic"]], [errors, t], 1e-8)
        # A p of 1e-64, or a limit next to zero, magnifies the last digits of R's errors.
        close(np.log(table["p_value"]), np.log(p_values), 1e-8)
        close(
            [table["estimate"] - table["conf_low"], table["conf_high"] - table["estimate"]],
            [(high - low) / 2] * 2,
            1e-8,
        )
        close(fit.statistics.f_statistic, expected["f"], 1e-8)
        close(fit.anova(type=2)["statistic"].iloc[:-1], expected["type_two"], 1e-8)
        close(fit.anova()["statistic"].iloc[-2], expected["type_two"][-1], 1e-8)
        joint = fit.test(f"{names[1]} = 2 * {names[2]}, {names[-1]} = 1/2")
        close(
            [joint.statistic, joint.df, joint.df_residual],
            [expected["joint"], 2, expected["df"]],
            1e-8,
        )


@CASES
def test_diagnostics(case, either_route, chunk_rows, monkeypatch):
    chunk_rows(47)
    monkeypatch.setattr(time_order, "_BLOCK_ROWS", 101)
    fit = fitted(case)
    rows, found = fit.observations(), fit.diagnostics
    close(
        rows[["leverage", "student_residual", "cooks_distance", "dffits"]].head(),
        case["rows"],
        1e-8,
    )
    close(fit.dfbetas().head(), case["dfbetas"], 1e-8, 1e-12)
    close([found.outlier.statistic, found.outlier.p_value], case["outlier"], 1e-8)
    close(
        [found.reset.statistic, found.breusch_pagan.statistic],
        [case["reset"], case["breusch_pagan"]],
        1e-8,
    )
    close(found.hc3.std_error, np.array(case["errors"]["HC3"]["table"])[:, 0], 1e-8)
    residuals = rows["std_residual"] * np.sqrt(1 - rows["leverage"])
    statistic, _, skewness, kurtosis = jarque_bera(residuals)
    close(
        [found.jarque_bera.statistic, found.skewness, found.excess_kurtosis],
        [statistic, skewness, kurtosis - 3],
        1e-8,
    )
    assert found.unusual[0].label == str(rows["cooks_distance"].idxmax() + 1)
    if "time" in case:
        close(
            [found.durbin_watson.statistic, found.durbin_watson.p_value],
            case["durbin_watson"],
            1e-8,
        )
    else:
        assert found.durbin_watson is None


@CASES
def test_nested_models(case):
    report = rr.report({"big": fitted(case), "small": fitted(case, formula=case["smaller"])})
    [test] = report.results.comparison.nested
    assert (test.smaller, test.larger) == ("small", "big")
    close(test.statistic, case["nested"], 1e-8)


@pytest.mark.parametrize(
    "case", [c for c in reference("inference") if "factor" in c], ids=lambda c: c["data"]
)
def test_adjusted_means_agree_with_emmeans(case):
    fit = fitted(case)
    close(fit.means(case["factor"]), case["means"], 1e-8)
    for adjust, expected in case["contrasts"].items():
        found, expected = fit.contrasts(case["factor"], adjust=adjust), np.array(expected)
        close(found[["estimate", "std_error"]] * [-1, 1], expected[:, :2], 1e-8)
        # R's studentised range is good to about 1e-8 absolute, and its quantile to 1e-4.
        close(found["p_value"], expected[:, 3], 1e-8, 1e-7 * (adjust == "tukey"))
        close(-found["conf_high"], expected[:, 2], 1e-3 if adjust == "tukey" else 1e-8)


def test_cell_means_agree_with_emmeans():
    """From emmeans(fit, ~ g | h), and its pairs."""
    i = np.arange(5, 60)
    data = pd.DataFrame({"g": np.array([*"ab"])[i % 2], "h": np.array([*"uvw"])[i // 2 % 3]})
    data = data.assign(x=np.sin(i), y=i * 7 % 11 + 3 * ((data["g"] == "b") & (data["h"] == "w")))
    tables = rr.ols("y ~ h*g + x", data).report().tables
    means, gaps = (tables[name].frame() for name in ("cell-means", "cell-contrasts"))
    close(
        means["Mean"],
        [6.763896147, 4.701120857, 4.760154679, 4.037295868, 4.112894574, 8.562174089],
        1e-9,
    )
    close(means["Std. error"].iloc[[0, -1]], [1.30722408957, 1.10648334602], 1e-9)
    close(gaps["Difference"], [-2.062775290459, -0.722858810996, 4.449279514855], 1e-9)
    close(gaps["p"], [0.2049901339585, 0.6501047160336, 0.0109770494325], 1e-9)
    rates = rr.glm("y ~ g*h + x", data, family="poisson").report().tables["cell-means"].frame()
    close(rates["Mean"].iloc[[0, -1]], [6.86445191656, 8.72732112261], 1e-7)
    close(rates["Lower 95%"].iloc[[0, -1]], [4.97877190708, 6.92566382003], 1e-7)


def test_a_mean_over_an_empty_cell_is_undefined():
    fit = rr.ols("y ~ g * h", line(g=list("aaaabbbb"), h=list("uvuvuuuu")))
    close(fit.means("g")["estimate"], [3.5, np.nan])


def test_partial_correlations():
    data = random_frame(40, 3)
    inverse = np.linalg.inv(data.corr())
    expected = -inverse[-1, :-1] / np.sqrt(inverse[-1, -1] * inverse.diagonal()[:-1])
    close(rr.ols("y ~ .", data, vcov="HC3").partial_correlations, expected)


@pytest.mark.parametrize("options", [{}, {"vcov": "HC1"}, {"vcov": "HC3"}, {"cluster": "g"}])
def test_frequencies_are_repeated_rows(options):
    data = random_frame(30, 2).assign(n=np.arange(30) % 4, g=list("abcdef") * 5)
    counted = rr.ols("y ~ x0 + x1", data, frequencies="n", **options)
    repeated = rr.ols("y ~ x0 + x1", data.loc[data.index.repeat(data["n"])], **options)
    assert counted.n_obs == repeated.n_obs
    close(counted.coefficients, repeated.coefficients, 1e-9)
    close(counted.collinearity.covariance, repeated.collinearity.covariance)
    for key in ("aic", "bic", "adj_r_squared", "loocv_mse", "f_statistic"):
        close(counted.statistics[key], repeated.statistics[key])
    for test in ("reset", "breusch_pagan", "jarque_bera", "outlier"):
        close(counted.diagnostics[test].p_value, repeated.diagnostics[test].p_value, 1e-8)


def test_zero_weights_drop_their_rows():
    data = line(w=[1, 1, 1, 1, 1, 0, 0, 0])
    fit = rr.ols("y ~ x", data, weights="w")
    assert (fit.n_obs, fit.statistics.df_residual) == (5, 3)
    close(fit.coefficients.loc["x", ["estimate", "std_error"]], [1.01, 0.117047], 1e-6)
    close(
        rr.ols("y ~ x", data, weights="w", vcov="HC3").coefficients.loc["x", "std_error"],
        0.1340,
        4e-4,
    )
    assert "3 rows of weight 0" in finding(fit, "dropped_rows").message


def test_hc3():
    fit = rr.ols("y ~ x", line(), vcov="HC3")
    close(fit.coefficients.loc["x", "std_error"], 0.0562802, 1e-6)
    close(fit.statistics.f_statistic, (0.983333 / 0.0562802) ** 2, 1e-5)


def test_under_hc3_only_what_rests_on_a_row_of_leverage_one_is_undefined():
    fit = rr.ols("y ~ x + last", line(last=X == 8), vcov="HC3")
    expected = rr.ols("y ~ x", line().head(7), vcov="HC3").coefficients["std_error"]
    close(fit.coefficients["std_error"], [*expected, np.nan])
    assert fit.statistics.f_statistic is None
    assert "row 8" in finding(fit, "leverage_one").message


def test_few_clusters_leave_f_undefined_and_a_missing_id_is_counted():
    data = random_frame(40, 3).assign(g=["a", "b", "c", None] * 10)
    fit = rr.ols("y ~ .", data, cluster="g")
    assert (fit.n_obs, fit.statistics.f_statistic) == (30, None)
    assert finding(fit, "dropped_rows").values["missing"] == {"g": 10}
    assert "few_clusters" in codes(fit)


def test_effects_of_the_clusters_themselves_have_no_error():
    data, formula = load("grunfeld"), "invest ~ value + capital + firm"
    fit = rr.ols(formula, data, cluster="firm")
    groups = {"groups": data["firm"].factorize()[0]}
    other = smf.ols(formula, data).fit(cov_type="cluster", cov_kwds=groups)
    close(fit.coefficients["std_error"].dropna(), other.bse[["value", "capital"]])
    assert fit.coefficients["p_value"].count() == 2
    assert "Estimates for firm rest on single clusters" in finding(fit, "few_clusters").message
    predicted = fit.predict(data[:3], interval="prediction")
    classical = smf.ols(formula, data).fit().get_prediction(data[:3])
    assert predicted["std_error"].isna().all()
    close(predicted["upper"] - predicted["fitted"], stats.t.ppf(0.975, 10) * classical.se_obs)


@pytest.mark.parametrize(
    ("terms", "n_clusters", "confined"),
    [
        ("C(t)", 6, None),
        ("x0 * two", 40, None),
        ("C(t) * five", 100, None),
        ("x0 + C(t) + C(g)", 8, "Intercept|g"),
        ("x0 + I(g > 0)", 40, "Intercept|g"),
    ],
)
def test_only_columns_confined_to_one_cluster_lose_their_errors(
    terms, n_clusters, confined, either_route, chunk_rows
):
    chunk_rows(50)
    g, t = np.divmod(np.arange(12 * n_clusters), 12)
    data = random_frame(len(g), 1).assign(g=g, t=t, two=1 * (g < 2), five=1 * (g < 5))
    other = smf.ols(f"y ~ {terms}", data).fit(cov_type="cluster", cov_kwds={"groups": g}).bse
    wanted = other.mask(other.index.str.contains(confined)) if confined else other
    found = rr.ols(f"y ~ {terms}", data, cluster="g").coefficients["std_error"]
    close(np.sort(found), np.sort(wanted), 1e-8)


def test_the_order_comes_from_time_not_from_the_file():
    data = load("macrodata")
    ordered, shuffled = (
        rr.ols("infl ~ unemp", d, time="pop", vcov="NW")
        for d in (data, data.sample(frac=1, random_state=0))
    )
    close(shuffled.coefficients, ordered.coefficients)


def test_extrapolation_is_marked_also_when_it_is_hidden():
    data = random_frame(100, 2)
    low, high = data.quantile(0.03), data.quantile(0.97)
    new = pd.DataFrame({"x0": [3, 30, low["x0"], np.nan], "x1": [3, 3, high["x1"], 3]})
    fit = rr.ols("y ~ .", data)
    assert fit.predict(new)["extrapolated"].tolist() == [False, True, True, False]
    assert not fit.predict(data)["extrapolated"].any()


def test_a_prediction_interval_takes_the_new_rows_weight():
    fit = rr.ols("y ~ x", line(w=X), weights="w")
    found = fit.predict(pd.DataFrame({"x": [4, 4], "w": [1, 4]}), interval="prediction")
    close(
        (found["upper"] - found["fitted"]) / 2.446911851,
        np.hypot(found["std_error"], fit.statistics.sigma / np.array([1, 2])),
        1e-8,
    )
    with pytest.raises(rr.DataError, match="needs each new row's weight"):
        fit.predict(line(), interval="prediction")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"weights": "minus"}, "weight -1 in row 1"),
        ({"frequencies": "y"}, "whole numbers"),
        ({"weights": "x", "frequencies": "x"}, "not both"),
        ({"weights": "g"}, "holds text"),
        ({"cluster": "one"}, "one cluster"),
        ({"cluster": "firm"}, "no column 'firm'"),
        ({"cluster": "g", "vcov": "HC3"}, "cannot go with"),
        ({"vcov": "HC4"}, "Choose from"),
        ({"vcov": "NW"}, "need time="),
        ({"time": "one"}, "same value in row 1 of the data frame and row 2"),
        ({"hypotheses": ["z = 0"]}, "no coefficient 'z'"),
        ({"hypotheses": ["x * x = 1"]}, "Cannot read"),
        ({"hypotheses": ["x = 0, x = 1"]}, "contradict"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(rr.RegreportError, match=words):
        rr.ols("y ~ x", line(minus=-X, one=1, g=list("ab") * 4), **options)
