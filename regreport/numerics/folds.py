"""The least squares loss of each fold's training rows, from cross-products or from the rows.

Each fold is centred and scaled on its own training rows. Loss number `len(folds)` holds out none.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from regreport.arrays import Floats, Integers, Mask
from regreport.numerics.lasso import Sparse
from regreport.numerics.thin_products import RoughCosines, few_by_many

# A column with less than this share of its mean square left after centring is constant in a fold.
_CONSTANT_SHARE = 1e-13


def _inverse_scales(means: Floats, squares: Floats, usable: Mask, standardize: bool) -> Floats:
    """Zero for a constant column, which then never enters."""
    variances = squares - means**2
    varies = usable & (variances > _CONSTANT_SHARE * squares)
    return np.asarray(varies / np.sqrt(np.where(varies & standardize, variances, 1.0)))


class ProductLosses:
    """From the cross-products of the constant, the columns and the response."""

    def __init__(
        self,
        total: Floats,
        held_out: Sequence[Floats],
        usable: Mask,
        intercept: bool,
        standardize: bool,
    ) -> None:
        self._held_out = held_out
        self.held_out_weights = np.array([part[0, 0] for part in held_out])
        self._grams, self._correlations, self._centres, self._scales = [], [], [], []
        for products in (*(total - part for part in held_out), total):
            products = products / products[0, 0]
            means = products[0, 1:]
            scales = _inverse_scales(means[:-1], products.diagonal()[1:-1], usable, standardize)
            # A difference of two sums leaves rounding error where a column is all zero.
            scales *= (
                products.diagonal()[1:-1] > _CONSTANT_SHARE * total.diagonal()[1:-1] / total[0, 0]
            )
            centres = means * intercept
            moments = products[1:-1, 1:] - np.outer(centres[:-1], centres)
            self._grams.append(moments[:, :-1] * np.outer(scales, scales))
            self._correlations.append(moments[:, -1] * scales)
            self._centres.append(centres)
            self._scales.append(scales)
        self._pulls = list(self._correlations)

    def correlations(self, loss: int) -> Floats:
        return np.asarray(self._correlations[loss])

    def gram(self, loss: int, columns: Integers, first: int) -> Floats:
        return np.asarray(self._grams[loss].take(columns[first:], 0).take(columns, 1))

    def move(self, loss: int, point: Sparse) -> Floats:
        explained = point.weights @ self._grams[loss].take(point.columns, 0)
        self._pulls[loss] = self._correlations[loss] - explained
        return self.pulls(loss, point.columns)

    def strengths(self, losses: list[int]) -> list[Floats]:
        return [np.abs(self._pulls[loss]) for loss in losses]

    def pulls(self, loss: int, columns: Integers) -> Floats:
        return np.asarray(self._pulls[loss][columns])

    def held_out_errors(self, loss: int, optima: Sequence[Sparse]) -> Floats:
        """The weighted sum of squared errors of each optimum on the rows that it did not see."""
        weights = dense(optima, len(self._scales[loss])) * self._scales[loss]
        errors = np.column_stack([np.zeros(len(optima)), -weights, np.ones(len(optima))])
        errors[:, 0] = -errors[:, 1:] @ self._centres[loss]
        return np.asarray(np.maximum(((errors @ self._held_out[loss]) * errors).sum(axis=1), 0.0))


class RowLosses:
    """From columns and a response that are already multiplied by `roots`, the weights' roots.

    Cross-products are formed only as the solver asks for them.
    """

    def __init__(
        self,
        columns: Floats,
        response: Floats,
        roots: Floats,
        held_out: Sequence[Integers],
        usable: Mask,
        intercept: bool,
        standardize: bool,
    ) -> None:
        self._columns, self._response, self._roots = columns, response, roots
        self._held_out = held_out
        self.held_out_weights = np.array([roots[rows] @ roots[rows] for rows in held_out])
        training = np.ones((len(held_out) + 1, len(roots)))
        for mask, rows in zip(training, held_out, strict=False):
            mask[rows] = 0.0
        shares = training / (training @ roots**2)[:, None]
        means = (shares * roots) @ columns.T
        self._scales = _inverse_scales(means, shares @ np.square(columns).T, usable, standardize)
        self._centres = means * intercept
        self._response_centres = shares @ (roots * response) * intercept
        self._masks = np.sqrt(shares)
        self._targets = (response - self._response_centres[:, None] * roots) * self._masks
        self._correlations = (self._targets * self._masks) @ columns.T * self._scales
        self._residuals = self._targets * self._masks
        self._active = [_HeldColumns(*columns.shape) for _ in training]
        self._sweep = RoughCosines(columns)
        self._reaches = self._scales * self._sweep.lengths

    def correlations(self, loss: int) -> Floats:
        return np.asarray(self._correlations[loss])

    def gram(self, loss: int, columns: Integers, first: int) -> Floats:
        values = self._values(loss, columns)
        return few_by_many(values[first:], values)

    def move(self, loss: int, point: Sparse) -> Floats:
        values = self._values(loss, point.columns)
        residual = self._targets[loss] - point.weights @ values
        self._residuals[loss] = residual * self._masks[loss]
        return np.asarray(values @ residual)

    def strengths(self, losses: list[int]) -> list[Floats]:
        cosines, lengths = self._sweep.bounds(self._residuals[losses])
        return [
            row * (length * self._reaches[loss])
            for row, length, loss in zip(cosines, lengths, losses, strict=True)
        ]

    def pulls(self, loss: int, columns: Integers) -> Floats:
        sums = self._columns[columns] @ self._residuals[loss]
        return np.asarray(sums * self._scales[loss].take(columns))

    def held_out_errors(self, loss: int, optima: Sequence[Sparse]) -> Floats:
        rows = self._held_out[loss]
        columns = np.flatnonzero(np.bincount(np.concatenate([p.columns for p in optima])))
        renumbered = [Sparse(np.searchsorted(columns, p.columns), p.weights) for p in optima]
        fitted = dense(renumbered, len(columns)) @ self._standardised(loss, columns, rows)
        target = self._response[rows] - self._response_centres[loss] * self._roots[rows]
        return np.asarray(np.square(target - fitted).sum(axis=1))

    def _values(self, loss: int, columns: Integers) -> Floats:
        """Standardised, on the training rows."""
        active = self._active[loss]
        if len(stale := active.rearrange(columns)):
            active.values[stale] = self._standardised(loss, columns[stale]) * self._masks[loss]
        return active.values

    def _standardised(
        self, loss: int, columns: Integers, rows: Integers | slice = np.s_[:]
    ) -> Floats:
        values = self._columns[columns][:, rows]
        values -= self._centres[loss].take(columns)[:, None] * self._roots[rows]
        values *= self._scales[loss].take(columns)[:, None]
        return values


class _HeldColumns:
    """A fold's columns in use, side by side in memory. Few change from one step to the next."""

    def __init__(self, n_columns: int, n_rows: int) -> None:
        self._stored = np.full(min(n_columns, n_rows), -1)
        self._store = self.values = np.empty((len(self._stored), n_rows))

    def rearrange(self, columns: Integers) -> Integers:
        """Returns the places whose values the caller must fill in."""
        count = len(columns)
        if count > len(self._stored):
            self._store = np.concatenate([self._store, np.empty((count, self._store.shape[1]))])
            self._stored = np.append(self._stored, np.full(count, -1))
        stale: Integers = (self._stored[:count] != columns).nonzero()[0]
        self._stored[:count] = columns
        self.values = self._store[:count]
        return stale


def dense(points: Sequence[Sparse], size: int) -> Floats:
    """One row of weights for each point."""
    weights = np.zeros((len(points), size))
    for row, point in zip(weights, points, strict=True):
        row[point.columns] = point.weights
    return weights
