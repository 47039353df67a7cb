"""Checks of whether a fit's error estimates exist and carry over to new rows."""

from regreport.checks.outcome import Outcome
from regreport.results.findings import Finding
from regreport.results.model import Model

# A sound model's LOOCV error is about n/(n − p) times its residual variance.
OVERFIT_RATIO = 3.0
# The excess must also matter beside the variance of the response.
OVERFIT_SHARE = 0.05


def residual_variation(model: Model) -> Outcome:
    cause = model.statistics.degeneracy
    return Finding(cause, "problem", [], {}) if cause else "not applicable"


def leverage_one(model: Model) -> Outcome:
    rows = model.leverage_one
    if (
        not rows.count
        or (model.generalised and model.errors and not model.errors.vcov.startswith("HC"))
        or model.statistics.df_residual == 0
    ):
        return "not applicable"
    return Finding("leverage_one", "problem", [], {"count": rows.count, "rows": rows.labels})


def overfit(model: Model) -> Outcome:
    statistics = model.statistics
    loocv, sigma, total = statistics.loocv_mse, statistics.typical_error, statistics.variance_total
    if loocv is None or not sigma or not total or not statistics.df_model:
        return "not applicable"
    if loocv <= OVERFIT_RATIO * sigma**2 or loocv - sigma**2 <= OVERFIT_SHARE * total:
        return "passed"
    values = {"loocv_mse": loocv, "sigma": sigma, "worse_than_mean": loocv > total}
    return Finding("overfit", "warning", [], values)
