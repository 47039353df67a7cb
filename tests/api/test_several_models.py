import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import regreport as rr
from tests.reference.datasets import load
from tests.render.reports import html_text
from tests.support import X, Y, close, line, random_frame


def opening(models, **options):
    page = rr.report(models, sections=["summary"], **options).to_bytes("html")
    return " ".join(html_text(page.partition(b'<section id="model-1"')[0]).split())


def test_a_log_response_is_compared_on_the_responses_own_scale():
    models = {"log": rr.ols("log(y) ~ x", line()), "plain": rr.ols("y ~ x", line())}
    close(rr.report(models).results.comparison.aic, [19.28169, 9.25209], 1e-6)
    text = opening(models)
    assert "plain has the lowest AIC, 10.03 below log" in text
    assert "0.9830" not in text


def test_other_rows_at_the_same_positions_are_different_rows():
    data = random_frame(40, 1).assign(n=2)
    halves = {"a": rr.ols("y ~ x0", data.head(20)), "b": rr.ols("y ~ x0", data.tail(20))}
    counted = {"a": rr.ols("y ~ x0", data), "b": rr.ols("y ~ x0", data, frequencies="n")}
    assert not any(rr.report(models).results.comparison.same_rows for models in (halves, counted))


def test_different_responses_have_no_common_criterion():
    models = {"a": rr.ols("y ~ x", line()), "b": rr.ols("x ~ y", line())}
    assert rr.report(models).results.comparison.aic == [None, None]


@pytest.fixture
def crude_and_adjusted():
    data = random_frame(40, 2)
    data.loc[:9, "x1"] = np.nan
    return data, {
        "Crude": rr.ols("y ~ x0", data, vcov="HC3"),
        "Adjusted": rr.ols("y ~ x0 + x1", data, vcov="HC3"),
    }


def test_models_on_different_rows_are_not_ranked_or_tested(crude_and_adjusted):
    _, models = crude_and_adjusted
    comparison = rr.report(models).results.comparison
    assert (comparison.same_rows, comparison.aic, comparison.nested) == (False, [None, None], [])
    assert "fitted to different rows (Crude: 40 and Adjusted: 30)" in opening(models)


def test_one_option_refits_them_on_their_common_rows(crude_and_adjusted):
    data, models = crude_and_adjusted
    results = rr.report(models, common_rows=True).results
    expected = rr.ols("y ~ x0", data.dropna(), vcov="HC3").coefficients
    close([row.std_error for row in results.models[0].coefficients], expected["std_error"])
    close(
        results.comparison.nested[0].statistic,
        models["Adjusted"].coefficients.loc["x1", "statistic"] ** 2,
    )
    assert (results.models[0].n_dropped, models["Crude"].n_obs) == (10, 40)


def test_models_that_are_not_nested_get_no_test():
    data = random_frame(40, 3)
    report = rr.report({"a": rr.ols("y ~ x0", data), "b": rr.ols("y ~ x1 + x2", data)})
    assert report.results.comparison.nested == []
    assert report.to_bytes("html").count(b"Numeric variables in the rows used") == 1


def test_labels_replace_names_throughout():
    data = random_frame(60, 2).rename(columns={"x0": "wt", "y": "mpg"}).assign(grp=list("abc") * 20)
    models = {"a": rr.ols("mpg ~ wt", data), "b": rr.ols("mpg ~ wt * grp + exp(wt)", data)}
    page = rr.report(models, labels={"wt": "Weight", "mpg": "Economy", "grp": "Group"}).to_bytes(
        "html"
    )
    text = html_text(page)
    for fit in models.values():
        text = text.replace(fit.formula, "")
    assert not any(name in text.split() for name in ("wt", "mpg", "grp"))
    assert all(words in text for words in ("exp(Weight)", "Weight × (Group = b)", "fitted Economy"))
    with pytest.raises(rr.UsageError, match="Did you mean 'wt'"):
        rr.report(models, labels={"Wt": "Weight"})


GRUNFELD = load("grunfeld").assign(value=lambda d: d["value"].mask(d.index == 3))


@pytest.mark.parametrize(
    ("options", "vcov"),
    [
        ({}, "classical"),
        ({"cov_type": "HC3"}, "HC3"),
        (
            {"cov_type": "cluster", "cov_kwds": {"groups": GRUNFELD.dropna()["year"].astype(int)}},
            "cluster",
        ),
        ({"cov_type": "HAC", "cov_kwds": {"maxlags": 2}}, "NW"),
    ],
)
@pytest.mark.parametrize("terms", ["np.log(value) + C(firm)", "value + C(firm, Sum)", None])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_statsmodels_result_keeps_its_numbers(terms, options, vcov, weighted):
    weights = {"weights": GRUNFELD["capital"]} if weighted else {}
    if terms:
        model = (smf.wls if weighted else smf.ols)(f"invest ~ {terms}", GRUNFELD, **weights)
    else:
        arrays = (
            GRUNFELD["invest"].to_numpy(),
            sm.add_constant(GRUNFELD[["value", "year"]].to_numpy()),
        )
        model = (sm.WLS if weighted else sm.OLS)(*arrays, missing="drop", **weights)
    result = model.fit(**options)
    report = rr.report(result)
    [found] = report.results.models
    assert (found.errors.vcov, found.n_obs) == (vcov, 219)
    close(sorted(row.std_error for row in found.coefficients), sorted(result.bse), 1e-7)
    close(found.statistics.r_squared, result.rsquared)
    assert not any("C(" in row.term for row in found.coefficients)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: smf.rlm("y ~ x", line()).fit(), "RLM result is not supported"),
        (lambda: smf.ols("y ~ x", line()).fit_regularized(), "regularised OLS"),
        (
            lambda: smf.ols("y ~ x", line()).fit(cov_type="fixed scale"),
            "'fixed scale' is not supported",
        ),
        (
            lambda: smf.ols("y ~ x", line()).fit(
                cov_type="HAC", cov_kwds={"maxlags": 1, "use_correction": True}
            ),
            "variant",
        ),
    ],
)
def test_an_unsupported_result_is_refused_by_name(make, words):
    with pytest.raises(rr.UsageError, match=words):
        rr.report(make())


@pytest.mark.parametrize(
    "x",
    [X, X[:, None], list(X), sm.add_constant(X), pd.DataFrame({"y": X}, index=list("abcdefgh"))],
)
def test_arrays(x):
    close(rr.ols(y=Y, X=x).coefficients["estimate"], [1.1, 0.983333], 1e-6)
    close(
        rr.ols(y=Y, X=x, weights=X).coefficients,
        rr.ols("y ~ x", line(w=X), weights="w").coefficients,
    )


def test_arrays_with_no_intercept_and_that_do_not_match():
    close(rr.ols(y=Y, X=X, intercept=False).statistics.r_squared, 0.990557, 1e-6)
    with pytest.raises(rr.UsageError, match="X has 8 rows"):
        rr.ols(y=Y[1:], X=X)
    with pytest.raises(rr.UsageError, match="different indexes"):
        rr.ols(y=line()["y"][::-1], X=line()[["x"]])


def test_logistic_estimates_side_by_side_are_said_to_be_log_odds():
    data = random_frame(200, 3).eval("y = y > 9")
    text = opening({"A": rr.logit("y ~ x0", data), "B": rr.logit("y ~ x0 + x1", data)})
    assert "The estimates of A and B are on the scale of the logit link" in text


def test_a_close_race_has_no_winner_and_a_shared_section_is_shown_once():
    data = random_frame(150, 45)
    fits = {"L": rr.lasso("y ~ .", data), "N": rr.lasso("y ~ .", data, l1_ratio=0.9)}
    assert "neither is clearly better" in opening(fits)
    report = rr.report(fits | {"R": rr.ridge("y ~ .", data)})
    assert [name for name in report.tables if name.endswith("vif")] == ["model-1-vif"]
    assert len(report.tables["model-3-all-coefficients"].frame()) == 45


def test_logistic_models_open_with_their_checks_a_chi_squared_and_odds_ratios():
    data = random_frame(300, 2).assign(y=lambda d: 1 * (d["y"] > d["y"].median()))
    formulas = {"Crude": "y ~ x0", "Adjusted": "y ~ x0 + x1 + x1^2"}
    models = {name: rr.logit(formula, data) for name, formula in formulas.items()}
    peers = [smf.logit(f, data).fit(disp=0) for f in ("y ~ x0", "y ~ x0 + x1 + I(x1**2)")]
    tables = rr.report(models).tables
    close(tables["nested"].frame()["χ²"], [2 * (peers[1].llf - peers[0].llf)], 1e-7)
    ratios = tables["comparison-ratios"].frame()
    assert len(ratios) == 2
    close(ratios.iloc[0], [np.exp(peer.params["x0"]) for peer in peers], 1e-7)
    text = opening(models)
    assert text.index("Checks") < text.index("The models side by side")


def test_notes_and_marks_hold_only_for_their_own_model():
    data = random_frame(200, 2).eval("total = x0 + x1").assign(g=[f"l{k}" for k in range(40)] * 5)
    models = {
        "A": rr.ols("y ~ x0 + x1 + g", data),
        "B": rr.ols("y ~ x0 + x1 + total", data),
        "C": rr.lasso("y ~ x0 + g", data, penalty=0.5),
    }
    assert "B: The estimates for x0 and x1 depend" in opening(models)
    assert list(rr.report(models).tables["comparison"].frame().loc["g"]).count("included") == 1
