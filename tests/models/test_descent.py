import numpy as np
import pytest

import regreport as rr
from tests.support import POTATOES, close, codes, finding, random_frame, standardised

DATA = random_frame(50, 3)


@pytest.mark.parametrize(
    ("verb", "options"), [(rr.ols, {}), (rr.ridge, {"penalty": 0.2}), (rr.ridge, {})]
)
@pytest.mark.parametrize("formula", ["y ~ .", "y ~ 0 + .", "y ~ x0 * x1"])
def test_the_default_run_reaches_the_solution(verb, options, formula):
    fit, exact = verb(formula, DATA, solver="gradient", **options), verb(formula, DATA, **options)
    assert fit.descent.converged
    assert (np.diff(fit.descent.loss) <= 1e-12).all()
    close(fit.coefficients["per_sd"].dropna(), fit.descent.last_weights, 1e-12)
    close(fit.coefficients["estimate"], exact.coefficients["estimate"], 1e-5)
    close(fit.predict(DATA)["fitted"], exact.predict(DATA)["fitted"], 1e-6)


def test_each_step_follows_the_gradient_from_the_start():
    x, y, _ = standardised(DATA)
    weights = np.array([1.0, 0.0, -2.0])
    for _ in range(3):
        weights = weights - 0.1 * 2 * x.T @ (x @ weights - y) / 50
    options = {"start": {"x0": 1, "x2": -2}, "step": 0.1, "max_iterations": 3}
    run = rr.ols("y ~ .", DATA, solver="gradient", **options).descent
    close(run.last_weights, weights)
    close(run.loss[-1], np.mean((y - y.mean() - x @ weights) ** 2))
    close(run.curvature_ratio, np.linalg.cond(x.T @ x))


def test_the_condition_number_explains_the_pace():
    run = rr.ols("y ~ x0 * x1", DATA, solver="gradient").descent
    digits = np.log10(run.distance[-20] / run.distance[-1])
    close((run.iterations[-1] - run.iterations[-20]) / digits, run.iterations_per_digit, 0.01)


@pytest.mark.parametrize(
    ("degree", "options", "ending"),
    [
        (2, {"step": 10}, "diverged"),
        (2, {"step": 1e300}, "diverged"),
        (2, {"step": 0.506, "max_iterations": 20}, "diverged"),
        (8, {"max_iterations": 500}, "iteration_cap"),
        (8, {"tolerance": 0.1}, "tolerance"),
    ],
)
def test_a_failed_run_is_never_the_solution(degree, options, ending):
    formula = f"yield ~ poly(rain, {degree}, raw=True)"
    fit = rr.ols(formula, POTATOES, solver="gradient", **options)
    found = finding(fit, "not_converged")
    assert (found.severity, found.values["ending"], fit.descent.converged) == (
        "problem",
        ending,
        False,
    )
    assert fit.coefficients.equals(rr.ols(formula, POTATOES).coefficients)
    assert b"Its weights are not reported" in fit.report().to_bytes("html")


def test_an_aliased_column_stays_out():
    fit = rr.ols("y ~ .", DATA.eval("z = x0 + x1"), solver="gradient")
    assert codes(fit) == ["aliased"]
    assert np.isnan(fit.coefficients.loc["z", "estimate"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"step": 0.1}, "need solver='gradient'"),
        ({"solver": "gradient", "step": -1}, "above 0"),
        ({"solver": "gradient", "start": [1, 2]}, "or 3"),
        ({"solver": "gradient", "start": {"x9": 1}}, "has no weight"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(rr.UsageError, match=words):
        rr.ols("y ~ .", DATA, **options)
