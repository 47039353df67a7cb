"""Least squares from a data frame."""

import numpy as np

import regreport as rr
from benchmarks import data
from benchmarks.case import Case, require_r, timed_r


def _ours(formula, frame):
    fit = rr.ols(formula, frame)
    _ = fit.collinearity.vif, fit.collinearity.determinant
    return fit.coefficients[["estimate", "std_error"]].to_numpy()


def _against_pyfixest():
    import pyfixest

    frame = data.regression(1_000_000, 50)
    formula = data.formula(frame)

    def peer():
        fit = pyfixest.feols(formula, frame, vcov="iid")
        return np.column_stack([fit.coef(), fit.se()])

    return lambda: _ours(formula, frame), peer


def _against_statsmodels(rows, change=lambda frame: frame, extra_terms=""):
    import statsmodels.formula.api as smf

    frame = data.regression(rows, 10)
    formula = data.formula(frame) + extra_terms
    frame = change(frame)

    def peer():
        fit = smf.ols(formula, frame).fit()
        return np.sort(np.column_stack([fit.params, fit.bse]), axis=0)  # Its order is not R's.

    return lambda: np.sort(_ours(formula, frame), axis=0), peer


def _against_r():
    frame = data.regression(1_000_000, 50)
    formula = data.formula(frame)
    require_r("R with car")
    frame.to_numpy().T.tofile("input.bin")

    def ours():
        fit = rr.ols(formula, frame)
        rows = fit.observations()[["leverage", "cooks_distance", "student_residual"]]
        return [
            *rows.max(),
            fit.collinearity.vif["vif"].max(),
            fit.coefficients["std_error"].iloc[1],
        ]

    return ours, lambda: timed_r("influence.R", *frame.shape)


def _with_groups_and_gaps(frame):
    rng = np.random.default_rng(1)
    groups = [f"g{k}" for k in rng.integers(100, size=len(frame))]
    return frame.assign(g=groups, x0=frame["x0"].mask(rng.random(len(frame)) < 0.05))


def _with_a_near_copy(frame):
    return frame.assign(x9=frame["x8"] + 1e-4 * frame["x9"])


CASES = [
    Case("S1", "OLS, errors, VIF, determinant; 1,000,000 × 50", "pyfixest", 10, _against_pyfixest),
    Case("S2", "The same; 200 × 10", "statsmodels", 2, lambda: _against_statsmodels(200)),
    Case("S3", "S1 with leverage, Cook's distance, studentised residuals", "R", 5, _against_r),
    Case(
        "factor",
        "The same; 200,000 × 10, a factor of 100 levels, 5% missing",
        "statsmodels",
        2,
        lambda: _against_statsmodels(200_000, _with_groups_and_gaps, " + g + x1:x2"),
    ),
    Case(
        "collinear",
        "The same; 1,000,000 × 10 with a VIF of 10⁸",
        "statsmodels",
        2,
        lambda: _against_statsmodels(1_000_000, _with_a_near_copy),
    ),
]
