"""What a later run needs of a model, to tell whether it has changed."""

from __future__ import annotations

import re
from collections.abc import Callable
from math import sqrt

from regreport.results.changes import Snapshot, Weight
from regreport.results.model import Model
from regreport.results.record import Value

_MEASURES = (
    "r_squared",
    "deviance_explained",
    "auc",
    "typical_error",
    "loocv_mse",
    "cv_mse",
    "penalty",
)


def snapshot(model: Model, label: Callable[[str], str]) -> Snapshot:
    """`label` gives a model column as a reader sees it."""
    data, found, errors = model.data, model.generalised, model.errors
    columns = {column.name: (column.mean, column.sd) for column in model.columns}
    counts = {
        column.name: round(min(column.mean, 1 - column.mean) * data.n_used)
        for column in model.columns
        if all(part.level is not None for part in column.parts)
    }
    inputs = {*model.inputs, *model.offset_inputs}
    tails = model.diagnostics or model.penalisation
    tested = _unpenalised(model) if model.penalisation else _cautious(model)
    return Snapshot(
        name=re.sub(r", degree \d+$", "", model.name) if model.degrees else model.name,
        formula=model.formula,
        definition=[
            *(model.kind, model.response, model.offset, data.weights, str(model.intercept)),
            *((found.family, found.link, found.event) if found else ()),
            *sorted(term.name for term in model.terms),
        ],
        conditions=data.selection.conditions if data.selection else [],
        response=model.response,
        link=found.link if found else None,
        response_mean=model.response_mean,
        response_sd=model.response_sd,
        effective_n=_effective_n(model),
        chooses_degree=model.degrees is not None,
        is_penalised=model.penalisation is not None,
        is_plain=not (data.weights or (errors and (errors.cluster or errors.time))),
        intercept=model.intercept,
        level=model.level,
        n_read=data.n_read,
        n_used=data.n_used,
        missing=data.missing,
        terms=model.terms,
        weights=[
            Weight(label(c.term), c, *pair, *columns.get(c.term, (1.0, 1.0)), counts.get(c.term))
            for c, pair in zip(model.coefficients, tested, strict=True)
        ],
        predictors={row.name: (row.mean, row.sd) for row in data.numeric if row.name in inputs},
        aliased=model.collinearity.set_aside,
        largest_vif=max(
            (row.vif for row in model.collinearity.column_vif if row.vif), default=None
        ),
        condition_number=model.collinearity.remaining.condition_number,
        measures={key: value for key in _MEASURES if (value := model.statistics[key]) is not None},
        df=errors.df if errors else max(data.n_used - len(model.coefficients), 1),
        excess_kurtosis=tails.excess_kurtosis if tails else None,
        findings={
            finding.code: finding.severity for finding in model.findings if finding.code != "drift"
        },
    )


def _cautious(model: Model) -> list[tuple[Value, Value]]:
    """Errors that assume too much would raise false alarms, so the largest at hand is taken."""
    found, inflation = model.diagnostics, 1.0
    others = [other.std_error for other in (found.hc3, found.newey_west) if other] if found else []
    if (
        (glm := model.generalised)
        and glm.has_unit_dispersion
        and model.errors
        and model.errors.vcov == "classical"
    ):
        inflation = sqrt(max(glm.excess_variance[0] or 1.0, 1.0))
    return [
        (c.estimate, c.std_error and inflation * max([c.std_error, *(e[k] or 0.0 for e in others)]))
        for k, c in enumerate(model.coefficients)
    ]


def _unpenalised(model: Model) -> list[tuple[Value, Value]]:
    """Penalised weights have no errors, so those of least squares are tested, where it has any."""
    assert model.penalisation is not None
    pairs: list[tuple[Value, Value]] = [(c.estimate, None) for c in model.coefficients]
    found, moved = model.penalisation, 0.0
    if found.unpenalised and found.unpenalised_errors:
        rows = zip(model.columns, found.unpenalised, found.unpenalised_errors, strict=True)
        for place, (column, weight, error) in enumerate(rows, model.intercept):
            if weight is not None and error and column.sd:
                moved += ((pairs[place][0] or 0.0) - weight / column.sd) * column.mean
                pairs[place] = weight / column.sd, error / column.sd
    if model.intercept:
        pairs[0] = (pairs[0][0] or 0.0) + moved, None
    return pairs


def _effective_n(model: Model) -> float:
    errors, data = model.errors, model.data
    if errors and errors.n_clusters:
        return errors.n_clusters
    if errors and errors.time:
        return sqrt(data.n_used)
    return data.n_used / (4 if data.weights else 1)
