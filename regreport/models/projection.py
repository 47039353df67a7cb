"""Rows in the orthogonal coordinates of a least squares factor."""

from __future__ import annotations

import numpy as np

from regreport.arrays import Floats
from regreport.design.expressions import BadValueError
from regreport.models.solution import Solution
from regreport.sources.chunk import Chunk

# Leverage within this many times its own rounding error of 1 is 1.
_LEVERAGE_GAP = 50 * np.finfo(float).eps
# A new row may break an exact dependency by this share of the columns' size.
_ESTIMABLE_GAP = 1e-7


class Projection:
    """`scores` is R⁻ᵀx for each row, and `residual` is y − ŷ, where a new row's y is its origin."""

    def __init__(self, solution: Solution, rows: Chunk, new: bool = False) -> None:
        self._solution, factor = solution, solution.own.factor
        block = solution.design.matrix.block(rows, factor.needs_exact_rows, blank_last=new)
        parts = factor.residuals(block)
        if new:
            self._require_estimable(rows, parts)
        self.residual = parts[-1].copy()
        self.scores = parts[:-1]
        self.scores *= factor.inverse_pivots[:-1, None]

    @property
    def variances(self) -> Floats:
        """xᵀ(XᵀWX)⁻¹x."""
        return np.asarray(np.einsum("ij,ij->j", self.scores, self.scores))

    def leverage(self, precisions: Floats | float) -> Floats:
        factor = self._solution.own.factor
        growth = 1.0 if factor.needs_exact_rows else factor.amplification
        error = max(growth, len(self.scores)) if self._solution.is_exact else growth**2
        leverage = self.variances * precisions
        return np.where(leverage > 1 - _LEVERAGE_GAP * error, 1.0, leverage)

    def _require_estimable(self, rows: Chunk, parts: Floats) -> None:
        """Off an exact dependency, a prediction would depend on which column was left out."""
        solution, factor = self._solution, self._solution.own.factor
        for column in np.flatnonzero(~factor.kept[1:-1]) + 1:
            size = np.abs(factor.relations.high[:, column]) @ factor.norms
            gap = factor.noise[column] + _ESTIMABLE_GAP * size
            broken = np.abs(parts[column]) > gap / np.sqrt(
                solution.total_weight / solution.tally.n_used
            )
            if broken.any():
                raise BadValueError(
                    int(rows.positions[broken.argmax()]),
                    f"The exact dependency that left {solution.design.names[column]} without an "
                    "estimate does not hold",
                    "The fitted data says nothing about such a row. Leave it out, or drop a term.",
                )
