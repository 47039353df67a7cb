"""The first pass: a design's summary, factored, and read back in the user's columns."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.design.design import Design
from regreport.design.rows import Tally
from regreport.errors import DataError
from regreport.models.columns import Columns, require_range
from regreport.numerics.double_double import DoubleDouble
from regreport.numerics.factor import Factor, factorise
from regreport.numerics.summary import Summary
from regreport.sources.chunk import Chunk

# Up to this size 32-digit arithmetic costs a few milliseconds, so it is always used.
_SMALL_CELLS = 100_000
_SMALL_COLUMNS = 100
_SAFETY = 10.0


@dataclass(frozen=True)
class Triangle:
    """A factor of the working columns, seen in the columns that the formula asked for."""

    design: Design
    factor: Factor

    @cached_property
    def kept(self) -> Integers:
        """The estimable model columns. The response is not among them."""
        return np.flatnonzero(self.factor.kept[: len(self.design.names)])

    @cached_property
    def columns(self) -> Floats:
        """Every column, the response included, in orthonormal coordinates."""
        r = self.factor.r.copy()
        if self.design.response is not None:
            r[-1, -1] = self.factor.pivots[-1]
        return self.design.matrix.change.columns(r)

    @cached_property
    def inverse(self) -> Floats:
        """The rows of R⁻¹ have the norms that turn σ into standard errors."""
        size = len(self.design.names)
        return self._off_aliased(self.design.matrix.change.weights(self.factor.inverse))[
            :size, :size
        ]

    def regression(self, column: int, exact: bool) -> Floats:
        """A column's weights on the kept ones before it.

        In an `exact` relation, weights that rounding alone could have produced are zero.
        """
        relation = self._off_aliased(self._relation(column), before=column)
        weights = -relation[:column]
        if exact:
            reach = np.linalg.norm(self.inverse[:column, :column], axis=1)
            # The residual is the rounding error that is really there; `noise` only bounds it.
            error = max(self.factor.pivots[column] * _SAFETY, self.factor.noise[column] / _SAFETY)
            weights[np.abs(weights) <= min(error, self.factor.noise[column]) * reach] = 0.0
        return weights

    def _relation(self, column: int) -> Floats:
        return self.design.matrix.change.exact_weights(self.factor.relations[:, column])

    def _off_aliased(self, weights: Floats, before: int | None = None) -> Floats:
        """Undoing a shift can put weight on an aliased column. Move it to the kept ones."""
        aliased = np.flatnonzero(~self.factor.kept[: len(self.design.names)][:before])
        for column in aliased[::-1]:
            if np.any(weights[column]):
                weights = weights - np.multiply.outer(self._relation(column), weights[column])
        return weights


class Solution(Columns):
    """`own` factors the model's columns. `centred` puts the constant first, intercept or not."""

    # For a generalised model: the block with its working response, and the working precisions.
    reweigh: Callable[[Chunk, bool], tuple[Floats | DoubleDouble, Floats]] | None = None

    def __init__(
        self, design: Design, summary: Summary, tally: Tally, own: Triangle, centred: Triangle
    ) -> None:
        self.summary, self.own, self.centred = summary, own, centred
        factor, weight = centred.factor, summary.total_weight
        super().__init__(
            design,
            tally,
            weight,
            working_means=summary.products.high[0] / weight,
            centred_root=centred.columns[1:],
            rounding=np.where(factor.kept, 0.0, factor.noise),
        )
        self.root = own.columns[1:]
        self.is_exact = summary.exact

    @classmethod
    def of(cls, design: Design, summary: Summary, tally: Tally) -> Solution | None:
        """None when a summary in doubles might not keep 10 digits."""
        rounding = design.matrix.rounding(summary.norms)
        own = centred = factorise(summary, rounding)
        if centred is not None and not design.intercept:
            own = factorise(summary.only(np.arange(len(rounding)) > 0), rounding)
        if own is None or centred is None:
            return None
        triangle = Triangle(design, own)
        return cls(
            design,
            summary,
            tally,
            triangle,
            triangle if own is centred else Triangle(design, centred),
        )

    def with_estimates(self, estimates: Floats) -> Solution:
        """With the response's weights found in another way, so that rows and predictions follow."""
        relations = self.own.factor.relations.scaled(1.0)
        relations[:, -1] = self.design.matrix.change.inverse_weights(np.append(-estimates, 1.0))
        own = Triangle(self.design, replace(self.own.factor, relations=relations))
        return Solution(self.design, self.summary, self.tally, own, self.centred)


def solve(design: Design, needs_rows: bool = True) -> Solution:
    """Summarise the rows in doubles if that is sure to keep 10 digits, else in double-double."""
    width = design.matrix.width
    most_rows = design.rows.source.count_rows(design.rows.columns)
    if needs_rows:
        _require_rows(design, most_rows)
    is_small = width <= _SMALL_COLUMNS and width * most_rows <= _SMALL_CELLS
    for exact in (True,) if is_small else (False, True):
        summary, tally = _summarise(design, exact)
        if needs_rows:
            _require_rows(design, summary.n_rows)
        require_range(design, summary.norms)
        if solution := Solution.of(design, summary, tally):
            return solution
    raise AssertionError("An exact summary always has a factor.")


def _summarise(design: Design, exact: bool) -> tuple[Summary, Tally]:
    def summarise(rows: Chunk) -> Summary:
        with np.errstate(all="ignore"):  # An overflow is reported afterwards, by column.
            return Summary.of(design.matrix.block(rows, exact), design.weights(rows))

    with np.errstate(all="ignore"):
        return design.reduce(summarise, operator.add)


def _require_rows(design: Design, n_rows: int) -> None:
    n_columns = len(design.names) - (not design.intercept)
    if n_columns > n_rows:
        raise DataError(
            f"The model has {n_columns:,} columns but only {n_rows:,} usable "
            f"row{'s' * (n_rows != 1)}, so least squares has no unique solution. Drop terms, or "
            "use a penalised fit (ridge or lasso)."
        )
