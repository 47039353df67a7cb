"""Average marginal effects: how the mean response changes with each input, averaged over rows."""

from __future__ import annotations

from math import nan

import numpy as np
from msgspec.structs import replace

from regreport.arrays import Floats
from regreport.design.expressions import BadValueError
from regreport.models.generalised import Generalised
from regreport.models.projection import Projection
from regreport.results.inference import Estimate
from regreport.results.record import defined
from regreport.sources.chunk import Chunk, Labels, Values

_MOST_ROWS = 20_000
_MOST_EFFECTS = 100
_STEP = 1e-5


def marginal_effects(fit: Generalised) -> tuple[list[Estimate], int]:
    """Slopes for numbers and differences from the reference for levels, and the rows averaged."""
    design = fit.design
    rows = design.rows.sample(_MOST_ROWS)
    precisions, counts = design.rows.precisions_and_counts(rows)
    weights = np.broadcast_to(precisions * counts * design.trial_counts(rows), len(rows))
    shares = weights / weights.sum()
    is_live = fit.model.at(rows).is_live
    separating = {n for t in design.terms if fit.has_no_estimate(t.columns) for n in t.inputs}

    def average(name: str, values: Values) -> Floats:
        """The mean response with one column replaced, and then its gradient in the effects."""
        changed = Chunk(rows.columns | {name: values}, rows.positions)
        try:
            projection = Projection(fit.solution, changed, new=True)
        except BadValueError:
            return np.full(len(design.names) + 1, nan)
        eta = np.where(projection.broken, nan, fit.design.offsets(changed) - projection.residual)
        # A separated row stays at its limit, whatever any other input does.
        moves = True if name in separating else is_live
        with np.errstate(all="ignore"):
            mean = fit.family.link.mean(eta)
            mean, slope = np.where(moves, [mean, fit.family.link.slope(eta, mean)], 0.0)
            return np.append(shares @ mean, projection.scores @ (shares * slope))

    changes: dict[str, Floats] = {}
    for name in design.term_inputs:
        if factor := design.factor_columns.get(name):
            if len(changes) + len(factor.levels) <= _MOST_EFFECTS:
                first, *others = (
                    average(name, factor.column(np.full(len(rows), k)))
                    for k in range(len(factor.levels))
                )
                changes |= {
                    f"{name} = {level}": o - first
                    for level, o in zip(factor.levels[1:], others, strict=True)
                }
        elif not isinstance(x := rows.columns[name], Labels) and len(changes) < _MOST_EFFECTS:
            is_stepped = any(
                v.kind == "factor" and name in v.expression.columns for v in design.variables
            )
            if (step := _STEP * x.std()) and not is_stepped:
                changes[name] = (average(name, x + step) - average(name, x - step)) / (2 * step)
    effects = []
    for label, change in changes.items():
        error = replace(fit.covariance, unbounded=None).errors(change[None, 1:])[0]
        margin, value = fit.critical_t * error, nan if np.isnan(fit.sigma) else change[0]
        effects.append(
            Estimate(label, *map(defined, (value, error, value - margin, value + margin)))
        )
    return effects, len(rows)
