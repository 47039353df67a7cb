"""Checks of a fit's assumptions. Each needs evidence of a departure, and a size that matters."""

from typing import Any

from regreport.checks import generalised
from regreport.checks.outcome import EVIDENCE, Outcome
from regreport.results.diagnostics import Alternative
from regreport.results.findings import Finding, Severity
from regreport.results.model import Model

# The errors' SD varies by this share of its mean: about twofold from one end to the other.
UNEQUAL_SPREAD = 0.2
# A standard error is off by this factor.
WRONG_ERROR = 1.15
# A curve would remove this share of the residual variance.
MISSED_SHARE = 0.02
# In standard errors: what outliers must move a coefficient by, and what any one row must.
OUTLIER_SHIFT = 0.5
LONE_SHIFT = 3.0
# Without its outliers, the residual SD falls to this share.
INFLATED_SIGMA = 0.85
AUTOCORRELATION = 0.15
SKEWNESS, EXCESS_KURTOSIS = 1.0, 3.0
# Cochran's rule: means are near normal from this many rows for each unit of skewness².
ROWS_PER_SKEWNESS = 25
FEW_CLUSTERS = 30
FEW_EFFECTIVE = 4.0
# With fewer clusters than this times df^1.5, an F test at 5% rejects in over a tenth of samples.
CLUSTERS_FOR_F = 2.0


def heteroskedasticity(model: Model) -> Outcome:
    found, errors = model.diagnostics, model.errors
    if not found or not errors or not found.spread:
        return "not applicable"
    p_value = min(
        found.spread.p_value,
        2 * (found.breusch_pagan.p_value or 0.0)
        if found.breusch_pagan.df and found.breusch_pagan.statistic
        else 1.0,
    )
    is_robust = errors.vcov != "classical"
    values = _under(model, found.hc3)
    is_off = not is_robust and _is_off(values)
    # Robust errors cannot be off, but neither does that make the variance equal.
    if p_value > EVIDENCE or not (is_robust or is_off or found.spread.size > UNEQUAL_SPREAD):
        return "passed"
    values |= {"column": found.spread.column, "size": found.spread.size, "robust": is_robust}
    has_changed = values["changed"] or values["changed_slopes"]
    severity: Severity = "warning" if is_off or (has_changed and not is_robust) else "note"
    return Finding("heteroskedasticity", severity, [] if is_robust else values["changed"], values)


def nonlinearity(model: Model) -> Outcome:
    found = model.diagnostics or model.generalised
    curve = found.curve if found else None
    if not curve:
        return "not applicable"
    if curve.p_value > EVIDENCE or curve.size < MISSED_SHARE:
        return "passed"
    values = {"column": curve.column, "share": curve.size}
    return Finding("nonlinearity", "warning", [curve.column] if curve.column else [], values)


def influential_rows(model: Model) -> Outcome:
    if not model.diagnostics:
        return generalised.influential_rows(model)
    deletion = model.diagnostics.deletion
    if not deletion:
        return "passed" if (model.statistics.df_residual or 0) > 2 else "not applicable"
    without = deletion.coefficients
    shifts = {
        c.term: abs(estimate - c.estimate) / min(c.std_error, error or c.std_error)
        for c, estimate, error in zip(
            model.coefficients, without.estimate, without.std_error, strict=True
        )
        if c.std_error and c.estimate is not None and estimate is not None
    }
    largest = max(shifts.values(), default=0.0)
    is_inflated = deletion.sigma < INFLATED_SIGMA * (model.statistics.sigma or 0.0)
    outliers_matter = deletion.least_p_value < EVIDENCE and (largest > OUTLIER_SHIFT or is_inflated)
    # A row inflates the robust error that its own shift would be judged by.
    if not outliers_matter and max(largest, deletion.dfbetas or 0.0) < LONE_SHIFT:
        return "passed"
    moved = sorted(
        (term for term in shifts if shifts[term] > OUTLIER_SHIFT), key=lambda t: -shifts[t]
    )
    estimates = {
        c.term: value for c, value in zip(model.coefficients, without.estimate, strict=True)
    }
    values = {
        "count": deletion.count,
        "rows": deletion.labels,
        "without": {term: estimates[term] for term in moved},
        "sigma": deletion.sigma,
        "changed": _changed(model, without),
    }
    return Finding("influential_rows", "warning", moved, values)


def serial_correlation(model: Model) -> Outcome:
    found, errors = model.diagnostics, model.errors
    if not found or not errors or not found.newey_west or not found.durbin_watson:
        return "not applicable"
    p_value, size = found.durbin_watson.p_value, found.autocorrelation or 0.0
    if p_value is None or p_value > EVIDENCE or abs(size) < AUTOCORRELATION:
        return "passed"
    is_robust = errors.vcov == "NW"
    values = _under(model, found.newey_west)
    values |= {"autocorrelation": size, "robust": is_robust}
    return Finding(
        "serial_correlation", "note" if is_robust else "warning", values["changed"], values
    )


def non_normal(model: Model) -> Outcome:
    if not (found := model.diagnostics):
        return "not applicable"
    is_large = abs(found.skewness) > SKEWNESS or found.excess_kurtosis > EXCESS_KURTOSIS
    if not is_large or (found.jarque_bera.p_value or 0.0) > EVIDENCE / 10:
        return "passed"
    is_small = model.n_obs < ROWS_PER_SKEWNESS * found.skewness**2
    values = {"skewness": found.skewness, "excess_kurtosis": found.excess_kurtosis}
    return Finding("non_normal", "warning" if is_small else "note", [], values)


def few_clusters(model: Model) -> Outcome:
    count = model.errors.n_clusters if model.errors else None
    if count is None:
        return "not applicable"
    rows = zip(model.coefficients, model.effective_clusters, strict=False)
    thin = [
        c.term for c, effective in rows if c.std_error and effective and effective < FEW_EFFECTIVE
    ]
    lone = [c.term for c in model.coefficients if c.estimate is not None and c.std_error is None]
    most_df = (count / CLUSTERS_FOR_F) ** (2 / 3)
    wide = [t.term for t in model.term_tests if t.p_value is not None and t.df > most_df]
    if count >= FEW_CLUSTERS and not (thin or lone or wide):
        return "passed"
    values = {"count": count, "few": count < FEW_CLUSTERS, "undefined": lone, "wide_tests": wide}
    return Finding("few_clusters", "warning", thin + lone, values)


def _under(model: Model, other: Alternative) -> dict[str, Any]:
    """How other errors compare with the model's own, and which conclusions they change."""
    pairs = zip(model.coefficients, other.std_error, strict=True)
    ratios = [error / c.std_error for c, error in pairs if c.std_error and error] or [1.0]
    return {
        "least_ratio": min(ratios),
        "largest_ratio": max(ratios),
        "changed": _changed(model, other),
        "changed_slopes": _changed_slopes(model, other),
    }


def _changed_slopes(model: Model, other: Alternative) -> list[int]:
    """Places among the slopes at each level, which page one quotes as it does coefficients."""
    threshold = 1 - (model.level or 0.0)
    own = (slope.p_value for found in model.level_slopes for slope in found.slopes)
    return [
        place
        for place, (old, new) in enumerate(zip(own, other.slope_p_values, strict=True))
        if old is not None and new is not None and (old < threshold) != (new < threshold)
    ]


def _is_off(values: dict[str, Any]) -> bool:
    return bool(values["largest_ratio"] > WRONG_ERROR or values["least_ratio"] < 1 / WRONG_ERROR)


def _changed(model: Model, other: Alternative) -> list[str]:
    """The slopes that are clear of zero in only one analysis, or on opposite sides."""
    threshold = 1 - (model.level or 0.0)

    def verdict(estimate: float | None, p_value: float) -> int:
        return 0 if p_value >= threshold else 1 if (estimate or 0.0) > 0 else -1

    rows = list(zip(model.coefficients, other.estimate, other.p_value, strict=True))[
        model.intercept :
    ]
    return [
        c.term
        for c, estimate, p in rows
        if c.p_value is not None
        and p is not None
        and verdict(c.estimate, c.p_value) != verdict(estimate, p)
    ]
