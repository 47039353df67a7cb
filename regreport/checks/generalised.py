"""Checks of generalised linear models."""

from regreport.checks.outcome import EVIDENCE, Outcome
from regreport.results.findings import Finding
from regreport.results.model import Model

# At this dispersion the standard errors are about 15% too small.
OVERDISPERSION = 1.3
# One row moves the estimates to about the edge of their 50% confidence region.
LARGE_COOKS_DISTANCE = 1.0


def separation(model: Model) -> Outcome:
    found = model.generalised
    if (
        not found
        or found.method == "firth"
        or found.distribution in ("gaussian", "Gamma", "inverse.gaussian")
    ):
        return "not applicable"
    if not found.separation:
        return "passed" if found.converged else "not applicable"
    columns = set(found.separation.columns)
    terms = [term.name for term in model.terms if columns & set(term.columns)]
    values = {
        "columns": found.separation.columns,
        "count": found.separation.count,
        "complete": found.separation.complete,
    }
    return Finding("separation", "problem", terms, values)


def overdispersion(model: Model) -> Outcome:
    found, errors = model.generalised, model.errors
    if not found or not errors or not found.has_unit_dispersion or found.pearson_ratio is None:
        return "not applicable"
    dispersion, p_value = found.excess_variance
    if (dispersion or 0.0) < OVERDISPERSION or (p_value or 0.0) > EVIDENCE:
        return "passed"
    is_robust = errors.vcov != "classical"
    values = {"dispersion": dispersion, "robust": is_robust}
    return Finding("overdispersion", "note" if is_robust else "warning", [], values)


def influential_rows(model: Model) -> Outcome:
    found = model.generalised
    if not found or found.largest_cooks_distance is None:
        return "not applicable"
    if found.largest_cooks_distance < LARGE_COOKS_DISTANCE:
        return "passed"
    rows = [row for row in found.unusual if row.cooks_distance >= LARGE_COOKS_DISTANCE]
    values = {
        "count": len(rows) or 1,
        "rows": [row.label for row in rows],
        "cooks_distance": found.largest_cooks_distance,
    }
    return Finding(
        "influential_rows", "warning", list(dict.fromkeys(row.moves for row in rows)), values
    )
