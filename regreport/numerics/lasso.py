"""The lasso and elastic net along a path of penalties, by an active-set method.

With the signs of the non-zero weights known, the optimum solves a linear system. So zeros are
exact, and collinearity, which stalls coordinate descent, costs nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.numerics.active_set import InverseRoot

_TOLERANCE = 1e-9
_ROUNDING = 1e-15
_EPSILON, _TINY = float(np.finfo(float).eps), float(np.finfo(float).tiny)
_MOST_ROUNDS = 500
_FEWEST_ENTRANTS = 8
# A column tried in vain costs less than one that is missed.
_EAGERNESS = 0.999
_ROUNDS_BEFORE_REFRESH = 8
# Paths that share a sweep. More would push each other's columns out of the cache.
_TEAM = 4


@dataclass(frozen=True)
class Sparse:
    """The non-zero weights and their columns."""

    columns: Integers
    weights: Floats


class Losses(Protocol):
    """Several losses of the form wᵀGw − 2cᵀw, such as those of the folds of one data set."""

    def correlations(self, loss: int) -> Floats:
        """c."""

    def gram(self, loss: int, columns: Integers, first: int) -> Floats:
        """The block of G for these columns, from its row `first` on."""

    def move(self, loss: int, point: Sparse) -> Floats:
        """Go to a new w. Gives the pulls on its columns."""

    def strengths(self, losses: list[int]) -> Sequence[Floats]:
        """Bounds on the sizes of all pulls, tight to about five digits, from one shared sweep."""

    def pulls(self, loss: int, columns: Integers) -> Floats:
        """Entries of c − Gw, at the last move."""


class LassoPath:
    """The optima of one loss, for penalties that are given in falling order."""

    def __init__(self, losses: Losses, loss: int, l1_ratio: float) -> None:
        self._losses, self._loss, self._l1_ratio = losses, loss, l1_ratio
        strengths = np.abs(losses.correlations(loss))
        self._largest = float(strengths.max(initial=0.0))
        self.optima: list[Sparse] = []
        self._point = Sparse(np.arange(0), np.zeros(0))
        self._pulls: Floats = np.zeros(0)
        self._inverse = InverseRoot()
        self._ridge = 0.0
        # The threshold and the pulls' sizes at each of the last two optima.
        self._recent: list[tuple[float, Floats]] = [(self._largest, strengths)] * 2

    def extend(
        self, penalties: Sequence[float], advance: Callable[[int], object]
    ) -> Generator[None, Floats, None]:
        """Pauses after each move, to be sent the strengths there."""
        for penalty in penalties:
            threshold, ridge = penalty * self._l1_ratio / 2, penalty * (1 - self._l1_ratio)
            slack = _TOLERANCE * threshold + _ROUNDING * self._largest
            entrants = self._strongest(self._forecast(threshold), threshold * _EAGERNESS)
            for attempt in range(1, _MOST_ROUNDS):
                if ridge != self._ridge or not attempt % _ROUNDS_BEFORE_REFRESH:
                    self._ridge = ridge
                    self._inverse.reset(
                        self._losses.gram(self._loss, self._point.columns, 0), ridge
                    )
                point = self._point = self._descend(entrants, threshold)
                self._pulls = self._losses.move(self._loss, point)
                strengths = yield
                if not attempt % _ROUNDS_BEFORE_REFRESH:
                    slack = max(slack, self._rounding(point))
                entrants = self._strongest(strengths, threshold + slack, verify=True)
                balance = ridge * point.weights + np.copysign(threshold, point.weights)
                if not len(entrants) and (np.abs(self._pulls - balance) <= slack).all():
                    break
            self._recent = [self._recent[1], (min(threshold, self._largest), strengths)]
            self.optima.append(self._point)
            advance(1)

    def _rounding(self, point: Sparse) -> float:
        """Large weights that cancel leave an error of their own size in the pulls."""
        gram = self._losses.gram(self._loss, point.columns, 0)
        return _EPSILON * float((np.abs(gram) @ np.abs(point.weights)).max(initial=0.0))

    def _forecast(self, threshold: float) -> Floats:
        """The lasso's pulls are straight between the path's kinks, so carry the last step on."""
        (before, old), (last, strengths) = self._recent
        step = min((last - threshold) / (before - last), 1.0) if before > last else 0.0
        return strengths + step * (strengths - old)

    def _strongest(self, strengths: Floats, threshold: float, verify: bool = False) -> Integers:
        """Of the columns that are pulled away from zero."""
        is_pulled = strengths > threshold
        is_pulled[self._point.columns] = False
        entrants = is_pulled.nonzero()[0]
        if verify and len(entrants):
            entrants = entrants[np.abs(self._losses.pulls(self._loss, entrants)) > threshold]
        most = max(_FEWEST_ENTRANTS, len(self._point.columns) // 4)
        if len(entrants) > most:
            entrants = entrants[np.argsort(-strengths[entrants], kind="stable")[:most]]
        return entrants

    def _descend(self, entrants: Integers, threshold: float) -> Sparse:
        """Newton steps that keep every sign, dropping each weight that reaches zero."""
        columns = np.concatenate([self._point.columns, entrants])
        weights = np.concatenate([self._point.weights, np.zeros(len(entrants))])
        own = np.concatenate([self._pulls, self._losses.pulls(self._loss, entrants)])
        signs = np.sign(np.where(weights, weights, own))
        errors = own - threshold * signs - self._ridge * weights
        if len(entrants):
            old = self._inverse.size
            products = self._losses.gram(self._loss, columns, old)
            chosen, step = self._inverse.admit(products, self._ridge, errors, signs[old:])
            size = old + len(chosen)
            columns[old:size], signs[old:size] = entrants[chosen], signs[old + chosen]
            columns, weights, signs = columns[:size], weights[:size], signs[:size]
        else:
            step = self._inverse.solve(errors)
        while len(crossing := ((weights + step) * signs <= 0).nonzero()[0]):
            reaches = np.abs(weights[crossing]) / np.maximum(np.abs(step[crossing]), _TINY)
            first, reach = int(crossing[reaches.argmin()]), min(reaches.min(), 1.0)
            weights += reach * step
            removed = self._inverse.remove(first)
            step = (1 - reach) * (step - removed * (step[first] / removed[first]))
            for values in (columns, weights, signs, step):
                values[first] = values[-1]
            columns, weights, signs, step = columns[:-1], weights[:-1], signs[:-1], step[:-1]
        return Sparse(columns, weights + step)


def extend_paths(
    losses: Losses,
    paths: dict[int, LassoPath],
    penalties: Sequence[float],
    advance: Callable[[int], object],
) -> None:
    """Run several losses' paths side by side. `advance` is called at each optimum."""
    for start in range(0, len(paths), _TEAM):
        team = list(paths)[start : start + _TEAM]
        runs = {loss: paths[loss].extend(penalties, advance) for loss in team}
        for run in runs.values():
            next(run)
        while runs:
            for loss, strengths in zip(list(runs), losses.strengths(list(runs)), strict=True):
                try:
                    runs[loss].send(strengths)
                except StopIteration:
                    del runs[loss]
