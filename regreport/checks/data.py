"""Checks of the rows that went into a model."""

import unicodedata
from collections import defaultdict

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
        "lost_levels": data.lost_levels,
    }
    severity: Severity = "warning" if share > SERIOUS_LOSS else "note"
    return Finding("dropped_rows", severity, list(model.data.missing), values)


def skipped_rows(model: Model) -> Outcome:
    """Titles above the header are not among them, since those cannot be data."""
    reading = model.data.reading
    if not reading or not (reading.totals or reading.footer or reading.subheaders):
        return "not applicable"
    counts = {"totals": reading.totals, "notes": reading.footer, "subheaders": reading.subheaders}
    return Finding("skipped_rows", "note", [], counts)


def other_sheets(model: Model) -> Outcome:
    reading = model.data.reading
    if not reading or not reading.other_sheets:
        return "not applicable"
    return Finding(
        "other_sheets", "warning", [], {"sheet": reading.sheet, "count": reading.other_sheets}
    )


def similar_levels(model: Model) -> Outcome:
    found = {}
    for factor in model.data.factors:
        alike = defaultdict(list)
        for row in factor.levels:
            key = unicodedata.normalize("NFKC", row.level).casefold()
            alike["".join(key.split()).rstrip(".")].append(row.level)
        if groups := [levels for levels in alike.values() if len(levels) > 1]:
            found[factor.name] = groups
    if not found:
        return "not applicable"
    return Finding("similar_levels", "warning", list(found), {"levels": found})
