"""Ridge regression at any penalty, from one singular value decomposition."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from regreport.arrays import Floats

# Past this ratio of column lengths, the usual SVD loses digits of its small singular values.
_GRADED = 1e4
_WIDE = 2
# Of the largest eigenvalue. One at this share of it keeps 11 digits.
_SAFE_SHARE = 1e-5
_NEIGHBOURS = 7
_FINE_STEPS = 1001


@dataclass(frozen=True)
class Spectrum:
    """Of ‖target − root·w‖²: singular values, directions as rows, and the target's parts.

    `scores` holds root·directionsᵀ. The directions are the product of `factors`, which for a wide
    root costs as much as all the rest, and which weights do not need.
    """

    values: Floats
    factors: list[Floats]
    parts: Floats
    scores: Floats

    @classmethod
    def of(cls, root: Floats, target: Floats) -> Spectrum:
        rows = root.any(axis=1)
        left, values, *factors = _decomposed(root if rows.all() else root[rows])
        scores = np.zeros((len(root), len(values)))
        scores[rows] = left * values
        return cls(values, factors, target[rows] @ left, scores)

    @cached_property
    def directions(self) -> Floats:
        return reduce(np.matmul, self.factors)

    def gains(self, penalties: Floats) -> Floats:
        """1/(s² + penalty), with one row for each penalty."""
        return np.asarray(1 / (self.values**2 + penalties[:, None]))

    def coordinates(self, penalties: Floats) -> Floats:
        """The weights along each direction."""
        return self.gains(penalties) * self.values * self.parts

    def weights(self, penalties: Floats) -> Floats:
        return reduce(np.matmul, self.factors, self.coordinates(penalties))

    def effective_df(self, penalties: Floats) -> Floats:
        return self.gains(penalties) @ self.values**2

    def variances(self, penalty: float) -> Floats:
        """The diagonal of (C + λ)⁻¹ C (C + λ)⁻¹, which Marquardt's VIF scales."""
        [gains] = self.gains(np.array([penalty]))
        return np.asarray(np.square(gains * self.values) @ np.square(self.directions))

    def condition_number(self, penalty: float) -> float:
        least = self.values[-1] ** 2 if len(self.values) == self.factors[-1].shape[1] else 0.0
        if not least + penalty:
            return np.inf
        return float(np.sqrt((self.values[0] ** 2 + penalty) / (least + penalty)))


def refined_minimum(penalties: Floats, errors: Floats) -> float:
    """Between grid points. The error is so smooth in log(penalty) that a polynomial finds it."""
    best = int(np.nanargmin(errors))
    near = np.s_[max(best - _NEIGHBOURS, 0) : best + _NEIGHBOURS + 1]
    logs = np.log(penalties)
    if best in (0, len(errors) - 1) or np.isnan(errors[near]).any():
        return float(penalties[best])
    curve = np.polynomial.Chebyshev.fit(
        logs[near], errors[near] - errors[best], len(logs[near]) - 1
    )
    fine = np.linspace(logs[best - 1], logs[best + 1], _FINE_STEPS)
    at = fine[curve(fine).argmin()]
    polished = at - curve.deriv()(at) / (curve.deriv(2)(at) or np.inf)
    return float(np.exp(polished if abs(polished - at) < abs(fine[1] - fine[0]) else at))


def _decomposed(root: Floats) -> tuple[Floats, ...]:
    """Without the null directions."""
    lengths = np.sqrt(np.einsum("ij,ij->j", root, root))
    is_graded = lengths.max() > _GRADED * lengths.min()
    if len(lengths) > _WIDE * len(root) and not is_graded and (found := _by_rows(root)):
        return found
    tall = root if len(root) >= len(lengths) else root.T
    left, values, right = _jacobi_svd(tall) if is_graded else np.linalg.svd(tall, False)
    if tall is not root:
        left, right = right.T, left.T
    # What is below rounding for the columns that a direction is made of is a null direction.
    real = values > len(root) * np.finfo(float).eps * np.linalg.norm(right * lengths, axis=1)
    return left[:, real], values[real], right[real]


def _by_rows(root: Floats) -> tuple[Floats, ...] | None:
    """From the rows' cross-products, which is several times faster. None if that loses digits."""
    squares, left = np.linalg.eigh(root @ root.T)
    is_sound = squares > _SAFE_SHARE * squares[-1]
    # Centring and repeated rows leave null directions. Any other small one needs the SVD.
    null = len(root) * np.finfo(float).eps * np.sqrt(squares[-1])
    if (np.linalg.norm(left[:, ~is_sound].T @ root, axis=1) > null).any():
        return None
    values, left = np.sqrt(squares[is_sound][::-1]), left[:, is_sound][:, ::-1]
    return left, values, (left / values).T, root


def _jacobi_svd(tall: Floats) -> tuple[Floats, Floats, Floats]:
    """Accurate for every singular value, however rows and columns are scaled."""
    from scipy.linalg.lapack import dgejsv

    values, left, right, work, *_ = dgejsv(tall, joba=2, jobu=0, jobv=0, jobr=0, jobp=1)
    return left, values * work[0] / work[1], right.T
