import json

import numpy as np
import pytest

import regreport as rr
from regreport.sources.source import Source
from tests.support import POTATO_VALUES, POTATOES, X, close, line, random_frame


def test_potatoes():
    fit = rr.degrees("yield ~ rain", POTATOES, max_degree=8)
    models = json.loads(fit.report().to_bytes("json"))["models"]
    for expected, model in zip(POTATO_VALUES["degrees"], models, strict=True):
        degree = expected["degree"]
        close(fit.weights.loc[degree].dropna(), expected["per_sd"])
        close([row["per_sd"] for row in model["coefficients"][1:]], expected["per_sd"])
        for key in ("r_squared", "loocv_mse"):
            close([fit.table.loc[degree, key], model["statistics"][key]], expected[key], 1e-9)
    close(fit.table.loc[8, "determinant"], POTATO_VALUES["degree_8"]["determinant"])
    assert (fit.recommended, len(fit.coefficients)) == (3, 4)
    assert "Degree 2 is close" in " ".join(str(fit).split())


@pytest.mark.parametrize(
    ("formula", "options", "second"),
    [
        ("y ~ x1 + x0 + g", {"predictor": "x0"}, "y ~ x1 + x0 + x0^2 + g"),
        ("y ~ g + x0", {}, "y ~ g + x0 + x0^2"),
        ("y ~ x0 * g", {}, "y ~ x0 + x0^2 + g + x0:g"),
        ("y ~ 0 + I(x0 + 1) + offset(x1)", {}, "y ~ 0 + poly(x0 + 1, 2, raw=TRUE) + offset(x1)"),
        ("y ~ .", {"weights": "w w"}, "y ~ x0 + x0^2 + x1 + g"),
        ("y ~ `w w` + x1", {"basis": "trig", "period": 7}, "y ~ trig(`w w`, 2, 7) + x1"),
    ],
)
def test_each_degree_is_the_fit_of_its_own_formula(formula, options, second, either_route):
    data = random_frame(60, 2).assign(g=list("abc") * 20, **{"w w": np.linspace(1, 9, 60)})
    found = rr.degrees(formula, data, max_degree=4, **options).fits[2]
    for text in (second, found.formula):
        expected = rr.ols(text, data, weights=options.get("weights"))
        close(found.coefficients, expected.coefficients, 1e-8)
        close(found.statistics.loocv_mse, expected.statistics.loocv_mse)
    assert list(found.anova().index) == list(expected.anova().index)


def test_the_passes_do_not_grow_with_the_degree(monkeypatch):
    passes, reduce = [], Source.reduce
    monkeypatch.setattr(Source, "reduce", lambda *given: passes.append(1) or reduce(*given))
    rr.degrees("yield ~ rain", POTATOES, max_degree=8).report()
    assert len(passes) == 4


def test_a_negligible_gain_does_not_raise_the_degree():
    data = random_frame(20_000, 1).eval("y = y + x0**2 + 0.004 * x0**3")
    fit = rr.degrees("y ~ x0", data)
    assert fit.table["loocv_mse"].idxmin() > fit.recommended == 2


def test_a_degree_that_the_data_cannot_support():
    with pytest.raises(rr.DataError, match="support only degree 2 of x"):
        rr.degrees("y ~ x", line(x=X % 3), max_degree=3)
    assert list(rr.degrees("y ~ x", line(x=X % 3)).fits) == [1, 2]


def test_an_exact_polynomial_is_found():
    assert rr.degrees("y ~ x", line(y=X**2), max_degree=4).recommended == 2


@pytest.mark.parametrize(
    ("formula", "options", "words"),
    [
        ("y ~ g + poly(x, 2)", {}, "plain numeric term"),
        ("y ~ x", {"predictor": "z"}, "not a numeric term"),
        ("y ~ x", {"max_degree": 0}, "from 1 to 30"),
        ("y ~ x", {"period": 12}, "needs basis='trig'"),
        ("y ~ 1", {}, "needs a predictor"),
    ],
)
def test_bad_options(formula, options, words):
    with pytest.raises(rr.RegreportError, match=words):
        rr.degrees(formula, line(g=list("ab") * 4), **options)


def test_a_spline_named_with_its_package_is_not_taken_for_the_predictor():
    data = random_frame(60, 2)
    fit = rr.degrees("y ~ splines.ns(x1, 1) + x0", data, max_degree=2)
    # A natural spline with one degree of freedom is a straight line.
    columns = np.column_stack([np.ones(60), data.x1, data.x0, data.x0**2])
    close(fit.fits[2].coefficients["estimate"].iloc[2:], np.linalg.lstsq(columns, data.y)[0][2:])
