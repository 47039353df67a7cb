"""Least squares from a data frame."""

import numpy as np

import regreport as rr
from benchmarks import data
from benchmarks.case import Case, require_r, timed_r


def _ours(formula, frame, **options):
    fit = rr.ols(formula, frame, **options)
    _ = fit.collinearity.vif, fit.collinearity.determinant
    return fit.coefficients.to_numpy()[:, :2]


def _against_pyfixest():
    import pyfixest

    frame = data.regression(1_000_000, 50)
    formula = data.formula(frame)

    def peer():
        fit = pyfixest.feols(formula, frame, vcov="iid")
        return np.column_stack([fit.coef(), fit.se()])

    return lambda: _ours(formula, frame), peer


def _against_statsmodels(frame, formula=None, vcov=None):
    import statsmodels.formula.api as smf

    formula = formula or data.formula(frame)

    def peer():
        fit = smf.ols(formula, frame).fit(cov_type=vcov or "nonrobust")
        return np.sort(np.column_stack([fit.params, fit.bse]), axis=0)  # Its order is not R's.

    return lambda: np.sort(_ours(formula, frame, vcov=vcov), axis=0), peer


def _clustered():
    import pyfixest

    frame = data.regression(500_000, 10)
    formula, rng = data.formula(frame), np.random.default_rng(1)
    frame = frame.assign(w=rng.uniform(1, 5, len(frame)), firm=rng.integers(5000, size=len(frame)))

    def peer():
        fit = pyfixest.feols(formula, frame, weights="w", vcov={"CRV1": "firm"})
        return np.column_stack([fit.coef(), fit.se()])

    return lambda: _ours(formula, frame, weights="w", cluster="firm"), peer


def _many_predictors():
    import statsmodels.api as sm

    frame = data.regression(6000, 2000)

    def peer():
        fit = sm.OLS(frame["y"], sm.add_constant(frame.drop(columns="y"))).fit(method="qr")
        return np.column_stack([fit.params, fit.bse])

    return lambda: _ours("y ~ .", frame), peer


def _degrees():
    import statsmodels.api as sm

    frame = data.regression(100_000, 1)

    def ours():
        return rr.degrees("y ~ x0", frame, max_degree=6).table["loocv_mse"]

    def peer():
        fits = (sm.OLS(frame["y"], np.vander(frame["x0"] - 3, d + 1)).fit() for d in range(1, 7))
        return [np.square(fit.get_influence().resid_press).mean() for fit in fits]

    return ours, peer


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


def _near_copy():
    frame = data.regression(1_000_000, 10)
    return _against_statsmodels(frame.assign(x9=frame["x8"] + 1e-4 * frame["x9"]))


def _interactions():
    frame = data.with_factor(data.regression(100_000, 4), 8)
    return _against_statsmodels(frame, "y ~ (x0 + x1 + x2 + x3)**2 * g")


def _plain(name, work, frame, **options):
    return Case(name, work, "statsmodels", 2, lambda: _against_statsmodels(frame(), **options))


CASES = [
    Case("S1", "OLS, errors, VIF, determinant; 1,000,000 × 50", "pyfixest", 10, _against_pyfixest),
    _plain("S2", "The same; 200 × 10", lambda: data.regression(200, 10)),
    Case("S3", "S1 with leverage, Cook's distance, studentised residuals", "R", 5, _against_r),
    _plain("tiny", "OLS; 20 × 2", lambda: data.regression(20, 2)),
    _plain(
        "levels",
        "OLS; 50,000 × 5 and a factor of 500 levels",
        lambda: data.with_factor(data.regression(50_000, 5), 500),
    ),
    Case("interactions", "OLS; 100,000 rows, 88 columns", "statsmodels", 2, _interactions),
    _plain(
        "missing",
        "OLS; 500,000 × 10, 5% of cells missing",
        lambda: data.with_gaps(data.regression(500_000, 10), 0.05),
    ),
    _plain("HC3", "OLS; 500,000 × 10", lambda: data.regression(500_000, 10), vcov="HC3"),
    Case("clusters", "Weighted OLS; 500,000 × 10, 5,000 clusters", "pyfixest", 2, _clustered),
    Case("collinear", "OLS; 1,000,000 × 10, a VIF of 10⁸", "statsmodels", 2, _near_copy),
    Case("wide", "OLS; 6,000 × 2,000", "statsmodels", 2, _many_predictors),
    Case("degrees", "Degrees 1 to 6 with LOOCV; 100,000 rows", "statsmodels", 2, _degrees),
]
