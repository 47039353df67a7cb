"""Rows in the orthogonal coordinates of a least squares factor."""

from __future__ import annotations

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.design.expressions import BadValueError
from regreport.models.solution import Solution
from regreport.numerics.double_double import DoubleDouble
from regreport.sources.chunk import Chunk

# Leverage within this many times its own rounding error of 1 is 1.
_LEVERAGE_GAP = 50 * np.finfo(float).eps
# A new row may break an exact dependency by this share of the columns' size.
_ESTIMABLE_GAP = 1e-7
# For a column of zeros.
_LEAST_GAP = 1e-150


class Projection:
    """`scores` is R⁻ᵀx for each row, and `residual` is y − ŷ, where a new row's y is its origin.

    For a new row, `broken` is the aliased column whose exact dependency it breaks, or 0.
    """

    def __init__(self, solution: Solution, rows: Chunk, new: bool = False) -> None:
        self._solution, factor = solution, solution.own.factor
        self.working_precisions = None
        if solution.reweigh and not new:
            block, self.working_precisions = solution.reweigh(rows, factor.needs_exact_rows)
        else:
            block = solution.design.matrix.block(rows, factor.needs_exact_rows, blank_last=new)
        parts = factor.residuals(block)
        self.block: Floats = block.high if isinstance(block, DoubleDouble) else block
        self.positions = rows.positions
        self._aliased = np.flatnonzero(~factor.kept[1:-1]) + 1 if new else np.zeros(0, np.intp)
        self._remainders = parts[self._aliased]
        self.residual = parts[-1].copy()
        self.scores = parts[:-1]
        self.scores *= factor.inverse_pivots[:-1, None]

    @property
    def variances(self) -> Floats:
        """xᵀ(XᵀWX)⁻¹x."""
        return np.asarray(np.einsum("ij,ij->j", self.scores, self.scores))

    def require_estimable(self) -> None:
        """Off an exact dependency, a prediction would depend on which column was left out."""
        if self.broken.any():
            row = int((self.broken > 0).argmax())
            name = self._solution.design.names[self.broken[row]]
            raise BadValueError(
                int(self.positions[row]),
                f"The exact dependency that left {name} without an estimate does not hold",
                "The fitted data says nothing about such a row. Leave it out, or drop a term.",
            )

    @property
    def broken(self) -> Integers:
        if not len(self._aliased):
            return np.zeros(len(self.positions), np.intp)
        is_off = np.abs(self.breaches) > 1
        return np.where(is_off.any(axis=0), self._aliased[is_off.argmax(axis=0)], 0)

    @property
    def breaches(self) -> Floats:
        """How far each row is off each exact dependency, in units of what is allowed."""
        solution, factor = self._solution, self._solution.own.factor
        sizes = factor.norms @ np.abs(factor.relations.high[:, self._aliased])
        gaps = factor.noise[self._aliased] + _ESTIMABLE_GAP * sizes
        gaps /= np.sqrt(solution.total_weight / solution.tally.n_used)
        return np.asarray(self._remainders / np.maximum(gaps, _LEAST_GAP)[:, None])


class FittedRows(Projection):
    """Rows that were fitted. A row stands for `counts` observations, each of some precision."""

    def __init__(self, solution: Solution, rows: Chunk) -> None:
        super().__init__(solution, rows)
        self.precisions, self.counts = solution.design.rows.precisions_and_counts(rows)
        if self.working_precisions is not None:
            self.precisions = self.working_precisions
        factor = solution.own.factor
        growth = 1.0 if factor.needs_exact_rows else factor.amplification
        error = max(growth, len(self.scores)) if solution.is_exact else growth**2
        self.leverage = self.variances * self.precisions
        is_one = self.leverage > 1 - _LEVERAGE_GAP * error
        self.leverage[is_one], self.residual[is_one] = 1.0, 0.0

    @property
    def pearson(self) -> Floats:
        """Weighted residuals over their root mean square, so that their powers stay in range."""
        scale = self._solution.own.factor.pivots[-1] / np.sqrt(self._solution.n)
        return np.asarray(self.residual * (np.sqrt(self.precisions) / scale))

    @property
    def influences(self) -> Floats:
        """Each row's contribution to the error in the effects."""
        return np.asarray(self.scores * (self.residual * self.precisions * self.counts))
