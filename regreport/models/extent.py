"""How far the fitted rows reach, so that a prediction beyond them can be marked."""

from __future__ import annotations

import numpy as np

from regreport.arrays import Floats, Mask
from regreport.models.columns import Columns
from regreport.models.projection import Projection
from regreport.models.solution import Solution
from regreport.sources.chunk import Chunk


class Extent:
    """The range of each numeric input, and the greatest leverage, which bounds them jointly.

    A penalised fit has no such leverage.
    """

    def __init__(self, solution: Columns, is_joint: bool = True) -> None:
        design = solution.design
        self._solution = solution if is_joint and isinstance(solution, Solution) else None
        self._names = [name for name in design.term_inputs if not design.is_categorical(name)]
        reach = design.total(lambda rows: self._measures(rows).max(axis=1), np.maximum)
        self._reach = reach * np.array([1 + 1e-9, *[1.0] * (len(reach) - 1)])

    def is_beyond(self, rows: Chunk) -> Mask:
        return np.asarray((self._measures(rows) > self._reach[:, None]).any(axis=0))

    def _measures(self, rows: Chunk) -> Floats:
        values = [side * rows.numbers(name) for name in self._names for side in (1, -1)]
        joint = (
            Projection(self._solution, rows, new=True).variances
            if self._solution
            else np.zeros(len(rows))
        )
        return np.array([joint, *values])
