"""Checks of the rows that went into a model."""

from regreport.checks.outcome import Outcome
from regreport.results.findings import Finding, Severity
from regreport.results.model import Model

# Losing more than this share of the rows can change whom the results describe.
SERIOUS_LOSS = 0.10


def dropped_rows(model: Model) -> Outcome:
    if not model.n_dropped:
        return "passed"
    data = model.data
    incomplete = model.n_dropped - data.n_zero_weight
    share = incomplete / data.n_read
    values = {
        "count": incomplete,
        "share": share,
        "missing": data.missing,
        "zero_weight": data.n_zero_weight,
    }
    severity: Severity = "warning" if share > SERIOUS_LOSS else "note"
    return Finding("dropped_rows", severity, list(model.data.missing), values)
