"""From results to findings: a code and its values, with no prose. Every threshold is here."""

from collections.abc import Callable

import msgspec

from regreport.checks import assumptions, columns, data, drift, fit, generalised, solvers
from regreport.checks.outcome import Outcome
from regreport.results.findings import SEVERITIES, Finding
from regreport.results.model import Model

CHECKS: dict[str, Callable[[Model], Outcome]] = {
    "drift": drift.drift,
    "dropped_rows": data.dropped_rows,
    "skipped_rows": data.skipped_rows,
    "other_sheets": data.other_sheets,
    "similar_levels": data.similar_levels,
    "aliased": columns.aliased,
    "constant_column": columns.constant_column,
    "collinearity": columns.collinearity,
    "residual_variation": fit.residual_variation,
    "leverage_one": fit.leverage_one,
    "overfit": fit.overfit,
    "separation": generalised.separation,
    "overdispersion": generalised.overdispersion,
    "influential_rows": assumptions.influential_rows,
    "nonlinearity": assumptions.nonlinearity,
    "heteroskedasticity": assumptions.heteroskedasticity,
    "serial_correlation": assumptions.serial_correlation,
    "non_normal": assumptions.non_normal,
    "few_clusters": assumptions.few_clusters,
    "not_converged": solvers.not_converged,
    "penalty_at_edge": solvers.penalty_at_edge,
    "no_signal": solvers.no_signal,
}


def checked(model: Model) -> Model:
    """The model with its findings, gravest first, and the names of the checks that it passed."""
    outcomes = {name: check(model) for name, check in CHECKS.items()}
    findings = [outcome for outcome in outcomes.values() if isinstance(outcome, Finding)]
    findings.sort(key=lambda finding: -SEVERITIES.index(finding.severity))
    passed = [name for name, outcome in outcomes.items() if outcome == "passed"]
    return msgspec.structs.replace(model, findings=findings, passed=passed)
