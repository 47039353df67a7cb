"""The least squares loss of each fold's training rows, from cross-products or from the rows.

Each fold is centred and scaled on its own training rows. Loss number `len(folds)` holds out none.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from regreport.arrays import Floats, Integers, Mask
from regreport.numerics.lasso import Sparse

# A column with less than this share of its mean square left after centring is constant in a fold.
_CONSTANT_SHARE = 1e-13
_BLOCK = 40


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

    def correlations(self, loss: int) -> Floats:
        return np.asarray(self._correlations[loss])

    def gram(self, loss: int, rows: Integers, columns: Integers) -> Floats:
        return np.asarray(self._grams[loss].take(rows, 0).take(columns, 1))

    def pulls(self, points: dict[int, Sparse]) -> list[Floats]:
        return [
            self._correlations[loss] - point.weights @ self._grams[loss].take(point.columns, 0)
            for loss, point in points.items()
        ]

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
        self._tried = [_TriedColumns(*columns.shape) for _ in training]

    def correlations(self, loss: int) -> Floats:
        return np.asarray(self._correlations[loss])

    def gram(self, loss: int, rows: Integers, columns: Integers) -> Floats:
        tried = self._tried[loss]
        if len(new := rows[tried.slots[rows] < 0]):
            tried.add(new, self._standardised(loss, new, np.s_[:]) * self._masks[loss])
        return tried.products(rows, columns)

    def pulls(self, points: dict[int, Sparse]) -> list[Floats]:
        residuals = [
            (self._targets[loss] - self._tried[loss].combine(point)) * self._masks[loss]
            for loss, point in points.items()
        ]
        sums = _few_by_many(np.array(residuals), self._columns)
        return [row * self._scales[loss] for row, loss in zip(sums, points, strict=True)]

    def held_out_errors(self, loss: int, optima: Sequence[Sparse]) -> Floats:
        rows, tried = self._held_out[loss], self._tried[loss]
        columns = np.flatnonzero(tried.slots >= 0)
        renumbered = [Sparse(np.searchsorted(columns, p.columns), p.weights) for p in optima]
        fitted = dense(renumbered, len(columns)) @ self._standardised(loss, columns, rows)
        target = self._response[rows] - self._response_centres[loss] * self._roots[rows]
        return np.asarray(np.square(target - fitted).sum(axis=1))

    def _standardised(self, loss: int, columns: Integers, rows: Integers | slice) -> Floats:
        centres, scales = self._centres[loss, columns, None], self._scales[loss, columns, None]
        return np.asarray((self._columns[columns][:, rows] - centres * self._roots[rows]) * scales)


class _TriedColumns:
    """The standardised columns that a fold has needed so far, side by side in memory."""

    def __init__(self, n_columns: int, n_rows: int) -> None:
        self.slots = np.full(n_columns, -1)
        self._count = 0
        self._values = np.empty((min(n_columns, n_rows), n_rows))

    def add(self, columns: Integers, values: Floats) -> None:
        old, new = self._count, self._count + len(columns)
        if new > len(self._values):
            self._values = np.concatenate([self._values[:old], np.empty((new, values.shape[1]))])
        self._values[old:new] = values
        self.slots[columns], self._count = np.arange(old, new), new

    def products(self, rows: Integers, columns: Integers) -> Floats:
        products = _few_by_many(self._values[self.slots[rows]], self._values[: self._count])
        return np.asarray(products.take(self.slots[columns], 1))

    def combine(self, point: Sparse) -> Floats:
        weights = np.zeros(self._count)
        weights[self.slots[point.columns]] = point.weights
        return weights @ self._values[: self._count]


def _few_by_many(few: Floats, many: Floats) -> Floats:
    """few @ many.T. BLAS would first copy all of `many`, which it does not do for small blocks."""
    whole = len(many) // _BLOCK * _BLOCK
    products = np.empty((len(many), len(few)))
    blocks = many[:whole].reshape(-1, _BLOCK, many.shape[1])
    np.matmul(blocks, few.T, out=products[:whole].reshape(len(blocks), _BLOCK, len(few)))
    products[whole:] = many[whole:] @ few.T
    return products.T


def dense(points: Sequence[Sparse], size: int) -> Floats:
    """One row of weights for each point."""
    weights = np.zeros((len(points), size))
    for row, point in zip(weights, points, strict=True):
        row[point.columns] = point.weights
    return weights
