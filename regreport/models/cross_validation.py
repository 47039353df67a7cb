"""Seeded folds, and the loss on each fold's training rows."""

from __future__ import annotations

import operator

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.errors import DataError
from regreport.models.columns import Columns, HeldRows
from regreport.models.solution import Solution
from regreport.models.standardised import Standardised
from regreport.numerics.folds import ProductLosses, RowLosses
from regreport.numerics.hashing import shares
from regreport.sources.chunk import Chunk

MOST_DEALT = 5_000_000
_DEFAULT_FOLDS = 10
_MOST_CELLS = 300_000_000


class Folds:
    """Equal shares of the rows used. They depend on the seed and the rows' order, not on chunks.

    With too many rows to deal out, each is placed by a hash, and the shares are only nearly equal.
    """

    def __init__(self, columns: Columns, count: int | None, seed: int) -> None:
        self._columns, self.seed = columns, seed
        n_rows = columns.tally.n_used
        self.count = min(_DEFAULT_FOLDS, n_rows) if count is None else count
        width = len(columns.sds)
        if self.count <= n_rows and self.count * min(width, n_rows) ** 2 > _MOST_CELLS:
            raise DataError(
                f"{self.count:,} folds of {width - 2:,} columns would need too much memory. "
                "Use fewer folds."
            )
        if self.count > n_rows:
            raise DataError(
                f"There are {self.count:,} folds but only {n_rows:,} usable rows. Use at most "
                f"{n_rows:,} folds, which leaves out one row at a time."
            )

        self._by_position = None if columns.tally.n_read > MOST_DEALT else self._dealt()

    def of(self, positions: Integers) -> Integers:
        """Each row's fold, from 0."""
        if self._by_position is None:
            return np.asarray(shares(positions, self.seed + 1) * self.count, int).clip(
                max=self.count - 1
            )
        return np.asarray(self._by_position[positions])

    @property
    def in_order(self) -> Integers:
        tally, rows = self._columns.tally, self._columns.design.rows
        return self.of(np.arange(tally.n_read) if tally.n_used == tally.n_read else rows.positions)

    def _dealt(self) -> Integers:
        tally = self._columns.tally
        folds = (np.arange(tally.n_used) % self.count).astype(np.min_scalar_type(self.count))
        dealt = np.random.default_rng(self.seed).permutation(folds)
        if tally.n_used == tally.n_read:
            return dealt
        folds = np.zeros(tally.n_read, dealt.dtype)
        folds[self._columns.design.rows.positions] = dealt
        return folds


def fold_losses(problem: Standardised, folds: Folds | None) -> ProductLosses | RowLosses:
    """Over all the model's columns, of which constant ones never enter."""
    columns, intercept = problem.columns, problem.design.intercept
    varies = columns.sds[1:-1] > 0
    if isinstance(columns, HeldRows):
        own = folds.in_order if folds else np.arange(0)
        held_out = [np.flatnonzero(own == k) for k in range(folds.count if folds else 0)]
        rows = columns.root.T
        return RowLosses(
            rows[1:-1], rows[-1], columns.roots, held_out, varies, intercept, problem.standardize
        )
    assert isinstance(columns, Solution)
    total = columns.root.T @ columns.root
    if intercept:
        total[0, 0] = columns.total_weight
    else:
        total[0] = total[:, 0] = columns.means * columns.total_weight
    parts = list(_fold_products(columns, folds)) if folds else []
    return ProductLosses(total, parts, varies, intercept, problem.standardize)


def _fold_products(columns: Columns, folds: Folds) -> Floats:
    """One summary for each fold. Doubles are enough here, since they only choose the penalty."""
    design = columns.design

    def summarise(rows: Chunk) -> Floats:
        own = folds.of(rows.positions)
        rows = rows[np.argsort(own, kind="stable")]
        block = columns.block(rows)
        block[0] = 1.0
        if (weights := design.weights(rows)) is not None:
            block *= np.sqrt(weights)
        parts = np.split(block, np.bincount(own, minlength=folds.count).cumsum()[:-1], axis=1)
        return np.array([part @ part.T for part in parts])

    return design.total(summarise, operator.iadd)
