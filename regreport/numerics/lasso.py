"""The lasso and elastic net along a path of penalties, by an active-set method.

With the signs of the non-zero weights known, the optimum solves a linear system. So zeros are
exact, and collinearity, which stalls coordinate descent, costs nothing.
"""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.numerics.active_set import InverseRoot

_TOLERANCE = 1e-9
_ROUNDING = 1e-15
_TINY = float(np.finfo(float).tiny)
_MOST_ROUNDS = 500
_FEWEST_ENTRANTS = 8
_ROUNDS_BEFORE_REFRESH = 8


@dataclass(frozen=True)
class Sparse:
    """The non-zero weights and their columns."""

    columns: Integers
    weights: Floats


class Losses(Protocol):
    """Several losses of the form wᵀGw − 2cᵀw, such as those of the folds of one data set."""

    def correlations(self, loss: int) -> Floats:
        """c."""

    def gram(self, loss: int, rows: Integers, columns: Integers) -> Floats:
        """A block of G. Each of `columns` is among `rows` now or was before."""

    def pulls(self, points: dict[int, Sparse]) -> Sequence[Floats]:
        """c − Gw for each loss. Together, they can share one sweep over a large matrix."""


class LassoPath:
    """The optima of one loss, for penalties that are given in falling order."""

    def __init__(self, losses: Losses, loss: int, l1_ratio: float) -> None:
        self._losses, self._loss, self._l1_ratio = losses, loss, l1_ratio
        self._correlations = losses.correlations(loss)
        self._largest = float(np.abs(self._correlations).max(initial=0.0))
        self.optima: list[Sparse] = []
        self._point = Sparse(np.arange(0), np.zeros(0))
        self._inverse = InverseRoot()
        self._ridge = 0.0
        # The threshold and the pulls at each of the last two optima.
        self._recent = [(self._largest, self._correlations)] * 2

    def extend(
        self, penalties: Sequence[float], advance: Callable[[int], object]
    ) -> Generator[Sparse, Floats, None]:
        """Yields each point at which it needs the pulls, and is sent them."""
        for penalty in penalties:
            threshold, ridge = penalty * self._l1_ratio / 2, penalty * (1 - self._l1_ratio)
            pulls = self._recent[1][1]
            entrants = self._entrants(self._forecast(threshold), threshold)
            for attempt in range(1, _MOST_ROUNDS):
                if ridge != self._ridge or not attempt % _ROUNDS_BEFORE_REFRESH:
                    self._ridge = ridge
                    self._inverse.clear()
                point = self._point = self._descend(pulls, entrants, threshold)
                pulls = yield point
                slack = _TOLERANCE * threshold + _ROUNDING * self._largest
                entrants = self._entrants(pulls, threshold + slack)
                balance = ridge * point.weights + np.copysign(threshold, point.weights)
                if not len(entrants) and (np.abs(pulls[point.columns] - balance) <= slack).all():
                    break
            self._recent = [self._recent[1], (min(threshold, self._largest), pulls)]
            self.optima.append(self._point)
            advance(1)

    def _forecast(self, threshold: float) -> Floats:
        """The lasso's pulls are straight between the path's kinks, so carry the last step on."""
        (before, old_pulls), (last, pulls) = self._recent
        step = min((last - threshold) / (before - last), 1.0) if before > last else 0.0
        return pulls + step * (pulls - old_pulls)

    def _entrants(self, pulls: Floats, threshold: float) -> Integers:
        """The strongest of the columns that are pulled away from zero."""
        strength = np.abs(pulls)
        strength[self._point.columns] = 0.0
        entrants = (strength > threshold).nonzero()[0]
        most = max(_FEWEST_ENTRANTS, len(self._point.columns) // 4)
        if len(entrants) > most:
            entrants = entrants[np.argsort(-strength[entrants], kind="stable")[:most]]
        return entrants

    def _descend(self, pulls: Floats, entrants: Integers, threshold: float) -> Sparse:
        """Newton steps that keep every sign, dropping each weight that reaches zero."""
        columns = np.concatenate([self._point.columns, entrants])
        weights = np.concatenate([self._point.weights, np.zeros(len(entrants))])
        own = pulls[columns]
        signs = np.sign(np.where(weights, weights, own))
        errors = own - threshold * signs - self._ridge * weights
        if len(new := columns[self._inverse.size :]):
            self._inverse.append(self._losses.gram(self._loss, new, columns), self._ridge)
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
    helper: Executor | None,
) -> None:
    """Run several losses' paths side by side. `advance` is called at each optimum.

    With a `helper`, half of the paths wait there for their pulls while the other half step.
    """

    def request(points: dict[int, Sparse]) -> tuple[list[int], Callable[[], Sequence[Floats]]]:
        answer = (
            helper.submit(losses.pulls, points).result if helper else partial(losses.pulls, points)
        )
        return list(points), answer

    runs = {loss: path.extend(penalties, advance) for loss, path in paths.items()}
    teams = [list(runs)[::2], list(runs)[1::2]] if helper else [list(runs)]
    waiting = deque(request({loss: next(runs[loss]) for loss in team}) for team in teams if team)
    while waiting:
        team, answer = waiting.popleft()
        points = {}
        for loss, pulls in zip(team, answer(), strict=True):
            with contextlib.suppress(StopIteration):
                points[loss] = runs[loss].send(pulls)
        if points:
            waiting.append(request(points))
