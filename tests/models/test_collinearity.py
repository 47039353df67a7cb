import json

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.outliers_influence import variance_inflation_factor

import regreport as rr
from tests.reference.datasets import load
from tests.support import close, random_frame


def test_needs_no_response():
    data = load("statecrime")[["poverty", "single", "urban"]]
    found = rr.collinearity("~ .", data)
    close(found.correlation, data.corr())
    close(found.covariance, data.cov())
    close(found.condition_number, np.sqrt(np.linalg.cond(data.corr())))
    with_constant = data.assign(one=1.0).to_numpy()
    close(found.vif["vif"], [variance_inflation_factor(with_constant, k) for k in range(3)])
    close(found.vif["tolerance"], 1 / found.vif["vif"])
    assert found.response_correlation is None
    assert found.findings == []


def test_the_report_plots_the_most_correlated_columns():
    data = load("statecrime")
    found = rr.collinearity("~ log(poverty) + hs_grad + urban", data)
    [model] = found.report().results.models
    first = model.plots.pairs[0]
    assert (first.x, first.y, len(model.plots.pairs)) == ("log(poverty)", "hs_grad", 3)
    close([first.cloud.points.x, first.cloud.points.y], [np.log(data["poverty"]), data["hs_grad"]])
    assert "data" in found.report().figures
    [private] = found.report(rows="none").results.models
    assert [pair.cloud.points.x for pair in private.plots.pairs] == [[]] * 3


def test_correlations_with_the_response():
    data = random_frame(30, 3)
    found = rr.ols("y ~ .", data).collinearity
    close(found.response_correlation, data.corr()["y"].iloc[:-1])
    close(found.response_covariance, data.cov()["y"].iloc[:-1])


def test_vif_is_centred_without_an_intercept():
    data = random_frame(30, 3)
    close(rr.ols("y ~ 0 + .", data).collinearity.vif, rr.ols("y ~ .", data).collinearity.vif)


@pytest.mark.parametrize("centred", [False, True])
def test_belsley(centred):
    data = load("stackloss").drop(columns="STACKLOSS")
    x = (data - data.mean()).to_numpy() if centred else np.column_stack([np.ones(21), data])
    _, values, vectors = np.linalg.svd(x / np.linalg.norm(x, axis=0))
    parts = (vectors / values[:, None]) ** 2
    table = rr.collinearity("~ .", data).condition_indices(centred=centred)
    close(table.index, values[0] / values)
    close(table, parts / parts.sum(axis=0), 1e-8)


def test_a_near_dependency_names_only_the_columns_in_it():
    data = random_frame(400, 6)
    data["total"] = 5 + 2 * data["x1"] - data["x4"] + 0.01 * np.sin(np.arange(400))
    [found] = rr.collinearity("~ . - y", data).dependencies
    assert not found.exact
    assert {found.column, *found.weights} == {"total", "x1", "x4"}
    x = np.column_stack([np.ones(400), data[list(found.weights)]])
    weights, [rss], *_ = np.linalg.lstsq(x, data[found.column])
    close([found.constant, *found.weights.values()], weights, 1e-8)
    close(found.unexplained, rss / 400 / data[found.column].var(ddof=0), 1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_a_product_that_follows_its_indicator_has_no_constant(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"g": rng.choice(["a", "b"], 90), "x": rng.normal(10, 0.3, 90)})
    data["product"] = data["x"] * (data["g"] == "b")
    [found] = rr.collinearity("~ g + product", data).dependencies
    assert (found.column, found.constant) == ("product", 0)


def test_centred_vifs_are_those_of_centred_variables():
    data = random_frame(80, 2) + 20
    formula = "y ~ x0 * x1 + x0^2"
    centred = rr.ols(formula, data - data.mean()).collinearity.column_vif["vif"]
    close(rr.ols(formula, data).collinearity.column_vif["centred_vif"], centred)


def test_a_wide_model_keeps_its_log_determinant_and_stores_no_matrices():
    data = random_frame(400, 210)
    data.iloc[:, 1:-1] = 0.01 * data.iloc[:, 1:-1].to_numpy() + data[["x0"]].to_numpy()
    fit = rr.ols("y ~ .", data)
    stored = json.loads(fit.report().to_bytes("json"))["models"][0]["collinearity"]
    assert (stored["determinant"], stored["correlation"], stored["covariance"]) == (0, None, None)
    close(stored["log_determinant"], np.linalg.slogdet(data.iloc[:, :-1].corr())[1], 1e-8)
    assert fit.collinearity.correlation.shape == (210, 210)
