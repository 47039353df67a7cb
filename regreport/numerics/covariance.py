"""The covariance of a fit's effects z = R·β, from which every error and test follows."""

from __future__ import annotations

from math import nan

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats

# Below this share of its classical size, a robust variance is the rounding error of a zero.
_VANISHING = 1e-11
_TOUCHING = 1e-14


class Covariance(Struct, frozen=True):
    """`variance`·I unless there is a `meat`. It is undefined in the range of `blind`.

    An estimate may have up to `most_blind` of its classical variance there.
    No test may involve one of the `unbounded` rows, which give weights that have no estimate.
    """

    variance: float
    df: float
    meat: Floats | None = None
    blind: Floats | None = None
    unbounded: Floats | None = None
    most_blind: float = _TOUCHING

    def errors(self, rows: Floats) -> Floats:
        """The standard error of each row's product with z."""
        lengths = np.linalg.norm(rows, axis=1)
        if self.meat is None:
            return np.asarray(lengths * np.sqrt(self.variance))
        units = rows / np.where(lengths, lengths, 1.0)[:, None]
        variances = np.vecdot(units @ self.meat, units)
        is_defined = variances > _VANISHING * self.variance
        if self.blind is not None:
            is_defined &= np.vecdot(units @ self.blind, units) < self.most_blind
        return np.asarray(lengths * np.sqrt(np.where(is_defined | (lengths == 0), variances, nan)))

    def wald(self, directions: Floats, effects: Floats, given: int = 0) -> float:
        """χ² for the effects along orthonormal columns, beyond that of the first `given`.

        NaN if the covariance lacks their rank.
        """
        if len(effects) == given:
            return 0.0
        if (
            self.unbounded is not None
            and (np.square(self.unbounded @ directions).sum(axis=1) > 1 - 1e-9).any()
        ):
            return nan
        if self.meat is None:
            return float(effects[given:] @ effects[given:]) / (self.variance or nan)
        if (
            self.blind is not None
            and np.vdot(self.blind @ directions, directions) > self.most_blind
        ):
            return nan
        covariance = directions.T @ self.meat @ directions
        variances = np.linalg.eigvalsh(covariance)
        if variances[0] <= _VANISHING * max(self.variance, variances[-1]):
            return nan
        return float(
            np.square(np.linalg.solve(np.linalg.cholesky(covariance), effects)[given:]).sum()
        )
