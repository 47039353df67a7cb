"""Checks of the rows that went into a model."""

from regreport.checks.outcome import Outcome
from regreport.results.findings import Finding, Severity
from regreport.results.model import Model

# Losing more than this share of the rows can change whom the results describe.
SERIOUS_LOSS = 0.10


def dropped_rows(model: Model) -> Outcome:
    if not model.n_dropped:
        return "passed"
    share = model.n_dropped / model.data.n_read
    values = {"count": model.n_dropped, "share": share, "missing": model.data.missing}
    severity: Severity = "warning" if share > SERIOUS_LOSS else "note"
    return Finding("dropped_rows", severity, list(model.data.missing), values)
