"""Exact detection of separation, by linear programs over the rows that matter to them."""

from __future__ import annotations

import numpy as np
from msgspec.structs import replace

from regreport.arrays import Floats, Mask
from regreport.models.linearisation import SEPARATING_MARGIN, Linearisation
from regreport.numerics.sketch import largest
from regreport.sources.chunk import Chunk

_CUTS = 500
_BREACH = 2e-9
_TOLERANCES = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


def with_separation(model: Linearisation, norms: Floats, kept: Mask) -> Linearisation:
    """The same model, knowing the directions along which its likelihood rises for ever.

    Such a direction moves no row away from its response, and leaves rows inside the range alone.
    Rows that one direction separates constrain no other, so the search repeats without them.
    """
    model = replace(model, weights=None, units=kept / np.where(norms, norms, 1.0))
    found: list[Floats] = []
    while len(found) < len(kept) and (direction := _direction(model)) is not None:
        found.append(direction)
        model = replace(model, separating=np.array(found))
    return model


def _direction(model: Linearisation) -> Floats | None:
    """Maximise the total margin. Only rows that an earlier answer got wrong become constraints."""
    from scipy.optimize import linprog  # Slow to import, and rarely needed.

    def total(rows: Chunk) -> Floats:
        point = model.at(rows)
        return np.asarray(point.unit_rows @ (point.sides * point.is_live))

    goal = model.design.total(total)
    constraints = np.zeros((1, len(goal)))
    while goal.any():
        answer = linprog(
            -goal / np.abs(goal).max(),
            -constraints,
            np.zeros(len(constraints)),
            bounds=(-1, 1),
            options=_TOLERANCES,
        )  # type: ignore[call-overload]
        if not answer.success or not answer.x.any():
            return None
        breaches, best = _check(model, answer.x)
        if not len(breaches):
            return np.asarray(answer.x) if best > SEPARATING_MARGIN else None
        constraints = np.vstack([constraints, breaches])
    return None


def _check(model: Linearisation, direction: Floats) -> tuple[Floats, float]:
    """The rows that a direction moves the wrong way most, as constraints, and its best margin."""

    def worst(breaches: Floats) -> Floats:
        return breaches[largest(-breaches @ direction, _CUTS)]

    def summarise(rows: Chunk) -> tuple[Floats, float]:
        point = model.at(rows)
        units = point.unit_rows * point.is_live
        moves = direction @ units
        sides = np.where(point.sides, point.sides, -np.sign(moves))
        margins = moves * sides
        breaches = np.unique((units * sides)[:, margins < -_BREACH].T, axis=0)
        return worst(breaches), float(margins.max())

    return model.design.total(
        summarise, lambda a, b: (worst(np.vstack([a[0], b[0]])), max(a[1], b[1]))
    )
