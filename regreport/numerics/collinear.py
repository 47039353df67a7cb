"""Collinearity measures from a triangular factor and its inverse, never from their square."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regreport.arrays import Floats

# Beyond this ratio the SVD of a factor has lost six digits of its smallest singular value.
_ONE_SIDED_RANGE = 1e6
# A written dependency may leave this many times the variance that the full one leaves.
_SPARSITY_SLACK = 1.25
# Below this share of variance, selection in doubles would be choosing among rounding errors.
_SMALLEST_SHARE = 1e-20
_MOST_PARTNERS = 100


@dataclass(frozen=True)
class UnitFactor:
    """A full-rank triangular factor with columns of unit length, and its inverse."""

    r: Floats
    inverse: Floats

    @classmethod
    def of(cls, r: Floats, inverse: Floats) -> UnitFactor:
        norms = np.linalg.norm(r, axis=0)
        return cls(r / norms, inverse * norms[:, None])

    @property
    def log_determinant(self) -> float:
        return min(0.0, 2 * float(np.log(self.r.diagonal()).sum()))

    @cached_property
    def vif(self) -> Floats:
        return np.asarray(np.maximum(1.0, np.square(self.inverse).sum(axis=1)))

    def log_generalised_vif(self, block: Sequence[int]) -> float:
        """Fox and Monette's GVIF, as det(C_block)·det((C⁻¹)_block)."""
        if len(block) == 1:
            return float(np.log(self.vif[block[0]]))
        if len(block) == len(self.r):
            return 0.0
        return max(0.0, _log_volume(self.r[:, block]) + _log_volume(self.inverse[block].T))

    @cached_property
    def spectrum(self) -> tuple[Floats, Floats]:
        """Singular values, largest first, and the right singular vectors as rows."""
        _, values, vectors = np.linalg.svd(self.r)
        if values[0] > _ONE_SIDED_RANGE * values[-1]:
            # The small end is the large end of the inverse, where it has all its digits.
            left, reciprocals, _ = np.linalg.svd(self.inverse)
            small = reciprocals[::-1] / reciprocals[0] > values / values[0]
            values[small] = 1 / reciprocals[::-1][small]
            vectors[small] = left.T[::-1][small]
        return values, vectors

    @property
    def condition_indices(self) -> Floats:
        values = self.spectrum[0]
        return np.asarray(values[0] / values)

    @property
    def variance_proportions(self) -> Floats:
        """Belsley's shares of each weight's variance (columns) by dimension (rows)."""
        values, vectors = self.spectrum
        parts = np.square(vectors / values[:, None])
        return np.asarray(parts / parts.sum(axis=0))

    def near_dependencies(self, least_vif: float) -> Iterator[tuple[int, list[int], Floats, float]]:
        """Yield (column, partners, weights, 1 − R²) for the worst column, set it aside, repeat."""
        remaining = list(range(len(self.r)))
        inverse = self.inverse
        while len(remaining) > 1:
            vif = np.square(inverse).sum(axis=1)
            # Of tied columns take the last, as exact dependencies do.
            worst = int(np.flatnonzero(vif >= vif.max() * (1 - 1e-9))[-1])
            if vif[worst] < least_vif:
                return
            column = remaining.pop(worst)
            goal = max(_SPARSITY_SLACK / vif[worst], _SMALLEST_SHARE)
            partners = [
                remaining[k] for k in _select(self.r[:, remaining], self.r[:, column], goal)
            ]
            r = triangle(self.r[:, [*partners, column]])
            yield column, partners, np.linalg.solve(r[:-1, :-1], r[:-1, -1]), float(r[-1, -1] ** 2)
            inverse = np.linalg.inv(triangle(self.r[:, remaining]))


def triangle(columns: Floats) -> Floats:
    """The R of a QR decomposition."""
    return np.asarray(np.linalg.qr(columns, mode="r"))


def _log_volume(columns: Floats) -> float:
    pivots = np.abs(triangle(columns).diagonal())
    return 2 * float(np.log(pivots).sum())


def _select(candidates: Floats, target: Floats, goal: float) -> list[int]:
    """Forward selection, until no more than `goal` of the target's variance is left.

    If that takes very many, all are chosen.
    """
    chosen: list[int] = []
    while len(chosen) < min(candidates.shape[1], _MOST_PARTNERS) and target @ target > goal:
        lengths = np.maximum(np.linalg.norm(candidates, axis=0), _SMALLEST_SHARE)
        gains = np.abs(target @ candidates) / lengths
        gains[chosen] = -1.0
        chosen.append(int(gains.argmax()))
        direction = candidates[:, chosen[-1]] / lengths[chosen[-1]]
        target = target - direction * (direction @ target)
        candidates = candidates - np.outer(direction, direction @ candidates)
    return sorted(chosen) if target @ target <= goal else list(range(candidates.shape[1]))
