"""Checks of how a model's columns depend on each other."""

from regreport.checks.outcome import Outcome
from regreport.results.findings import Finding, Severity
from regreport.results.model import Model

# At this VIF, other columns explain 90% of a column, and its standard error has tripled.
HIGH_VIF = 10.0


def aliased(model: Model) -> Outcome:
    exact = [dependency for dependency in model.collinearity.dependencies if dependency.exact]
    if model.penalisation:
        exact = [dependency for dependency in exact if dependency.weights]
    if not exact:
        return "passed" if len(model.columns) > 1 and not model.penalisation else "not applicable"
    equations = [{"column": d.column, "constant": d.constant, "weights": d.weights} for d in exact]
    severity: Severity = "note" if model.penalisation else "problem"
    return Finding("aliased", severity, [d.column for d in exact], {"dependencies": equations})


def constant_column(model: Model) -> Outcome:
    """In least squares, such a column is aliased."""
    names = [column.name for column in model.columns if not column.sd]
    if not model.penalisation or not names:
        return "not applicable"
    return Finding("constant_column", "warning", names, {})


def collinearity(model: Model) -> Outcome:
    """Factors and curves are judged whole: their single columns' VIFs depend only on the coding."""
    found = model.collinearity
    if not found.factored or len(found.columns) - len(found.set_aside) < 2:
        return "not applicable"
    if model.penalisation and any(d.exact and d.weights for d in found.dependencies):
        return "not applicable"
    by_column = {row.term: row for row in found.column_vif}
    vifs: dict[str, float] = {}
    centred: list[float] = []
    for term, whole in zip(model.terms, found.vif, strict=True):
        rows = [by_column[name] for name in term.columns]
        if term.kind in ("slope", "powers") or whole.df == 1:
            vifs[term.name] = max(row.vif or 1.0 for row in rows)
            centred += (row.centred_vif or 1.0 for row in rows)
        else:
            vifs[term.name] = whole.vif_per_df or 1.0
    flagged = sorted((name for name in vifs if vifs[name] > HIGH_VIF), key=lambda n: -vifs[n])
    if not flagged:
        return "passed"

    if (found.between_inputs_vif or 1.0) > HIGH_VIF:
        kind = "data"
    elif max(centred, default=1.0) > HIGH_VIF:
        kind = "powers"
    else:
        rows = [by_column[c] for term in model.terms if term.name in flagged for c in term.columns]
        is_known = all(row.centred_vif or not row.vif for row in rows)
        kind = "centring" if is_known else "nested"
    values = {
        "kind": kind,
        "structural": kind != "data",
        "vif": {name: vifs[name] for name in flagged},
        "threshold": HIGH_VIF,
    }
    is_harmless = kind in ("centring", "nested") or (model.statistics.penalty or 0.0) > 0
    return Finding("collinearity", "note" if is_harmless else "warning", flagged, values)
