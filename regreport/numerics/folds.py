"""The least squares loss of each fold's training rows, from cross-products or from the rows.

Each fold is centred and scaled on its own training rows. Loss number `len(folds)` holds out none.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from regreport.arrays import Floats, Integers, Mask
from regreport.numerics.lasso import Sparse
from regreport.numerics.pulls import ProductPulls, Pulls, RowPulls, Training
from regreport.numerics.thin_products import RoughCosines
from regreport.parallel import serial_blas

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
        count, size = len(held_out) + 1, len(usable)
        self._grams, self.correlations = np.empty((count, size, size)), np.empty((count, size))
        self._centres, self._scales = [], []
        for loss in range(count):
            products = total - held_out[loss] if loss < len(held_out) else total
            products = products / products[0, 0]
            means = products[0, 1:]
            scales = _inverse_scales(means[:-1], products.diagonal()[1:-1], usable, standardize)
            # A difference of two sums leaves rounding error where a column is all zero.
            scales *= (
                products.diagonal()[1:-1] > _CONSTANT_SHARE * total.diagonal()[1:-1] / total[0, 0]
            )
            centres = means * intercept
            moments = products[1:-1, 1:] - np.outer(centres[:-1], centres)
            self._grams[loss] = moments[:, :-1] * np.outer(scales, scales)
            self.correlations[loss] = moments[:, -1] * scales
            self._centres.append(centres)
            self._scales.append(scales)

    def team(self, losses: slice) -> Pulls:
        return ProductPulls(self._grams[losses], self.correlations[losses])

    def held_out_errors(self, loss: int, optima: Sequence[Sparse]) -> Floats:
        """The weighted sum of squared errors of each optimum on the rows that it did not see."""
        weights = dense(optima, len(self._scales[loss])) * self._scales[loss]
        errors = np.column_stack([np.zeros(len(optima)), -weights, np.ones(len(optima))])
        errors[:, 0] = -errors[:, 1:] @ self._centres[loss]
        return np.asarray(np.maximum(((errors @ self._held_out[loss]) * errors).sum(axis=1), 0.0))


class RowLosses:
    """From columns and a response that are already multiplied by `roots`, the weights' roots."""

    @serial_blas()  # Or its threads would still be spinning when the teams start.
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
        scales = _inverse_scales(means, shares @ np.square(columns).T, usable, standardize)
        self._response_centres = shares @ (roots * response) * intercept
        masks = np.sqrt(shares)
        targets = (response - self._response_centres[:, None] * roots) * masks
        self.correlations = (targets * masks) @ columns.T * scales
        self._training = Training(means * intercept, scales, masks, targets, self.correlations)
        self._sweep = RoughCosines(columns)

    def team(self, losses: slice) -> Pulls:
        return RowPulls(self._columns, self._roots, self._training[losses], self._sweep)

    def held_out_errors(self, loss: int, optima: Sequence[Sparse]) -> Floats:
        rows = self._held_out[loss]
        weights = dense(optima, len(self._columns))
        columns = np.flatnonzero(weights.any(axis=0))
        values = self._columns[np.ix_(columns, rows)]
        values = self._training.standardise(values, self._roots[rows], loss, columns)
        fitted = weights[:, columns] @ values
        target = self._response[rows] - self._response_centres[loss] * self._roots[rows]
        return np.asarray(np.square(target - fitted).sum(axis=1))


def dense(points: Sequence[Sparse], size: int) -> Floats:
    """One row of weights for each point."""
    weights = np.zeros((len(points), size))
    for row, point in zip(weights, points, strict=True):
        row[point.columns] = point.weights
    return weights
