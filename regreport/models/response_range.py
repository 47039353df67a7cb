"""Whether a response suits a family."""

from __future__ import annotations

import numpy as np

from regreport.arrays import Floats
from regreport.design.expressions import BadValueError, Column
from regreport.design.rows import UsedRows
from regreport.errors import DataError
from regreport.models.solution import Solution
from regreport.numerics.families import Family
from regreport.sources.chunk import Chunk


def checked_mean_response(base: Solution, family: Family) -> float:
    """Refuses a response outside the family's range."""
    design = base.design
    assert design.response is not None
    response = design.response

    def summarise(rows: Chunk) -> Floats:
        y, trials = response.values(rows), design.trial_counts(rows)
        precisions, counts = design.rows.precisions_and_counts(rows)
        is_count = family.has_unit_dispersion
        if family.base == "binomial":
            successes = y * (trials if design.trials or design.classes else precisions)
            wrong, needs = (
                (y < 0) | (y > 1) | (trials < 0),
                "a whole number of successes, from none to all trials",
            )
            wrong |= is_count & (np.abs(successes - np.rint(successes)) > 1e-3)
        elif family.distribution.is_discrete:
            wrong, needs = (
                (y < 0) | (is_count & (y != np.rint(y))),
                "a count from 0 (quasipoisson also takes fractions)",
            )
        else:
            wrong, needs = (y <= 0) & (family.base != "gaussian"), "a value above 0"
        if wrong.any():
            row = int(wrong.argmax())
            raise BadValueError(
                int(rows.positions[row]),
                f"{response.label} is {y[row]:g}",
                f"The {family.name} family needs {needs}.",
            )
        weights = np.broadcast_to(precisions * counts * trials, len(y))
        return np.array([weights @ y, weights.sum()])

    if design.classes and (response.kind == "logical" or isinstance(response, Column)):
        mean = float(base.means[-1])  # Its two values are already known.
    else:
        rows = design.rows
        if base.tally.n_used == base.tally.n_read:  # Then the predictors need not be read.
            rows = UsedRows(rows.source, response.columns, weighting=rows.weighting)
        total, weight = design.total(summarise, rows=rows)
        mean = float(total / weight)
    if not base.sds[-1] and not (design.trials and 0 < mean < 1):
        value = (
            design.classes[round(mean)]
            if design.classes and round(mean, 9) in (0, 1)
            else f"{mean:g}"
        )
        raise DataError(
            f"{response.label} is {value!r} in all the rows used, so there is nothing to fit."
        )
    return mean
