"""The lasso and elastic net along a path of penalties, by an active-set method.

With the signs of the non-zero weights known, the optimum solves a linear system. So zeros are
exact, and collinearity, which stalls coordinate descent, costs nothing.

A team of losses, such as those of some folds, takes its steps together, each at its own penalty.
Arrays have a row for each member, so the calls are few and long enough to share out among cores.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Integers, Mask
from regreport.numerics.active_set import Candidates, InverseRoots
from regreport.numerics.pulls import Pulls

_TOLERANCE = 1e-9
# Of the largest pull at zero: what rounding leaves in any pull, however small the penalty.
ROUNDING = 1e-15
_EPSILON, _TINY = float(np.finfo(float).eps), float(np.finfo(float).tiny)
_MOST_ROUNDS = 500
_FEWEST_ENTRANTS = 8
# A column tried in vain costs less than one that is missed.
_EAGERNESS = 0.997
_ROUNDS_BEFORE_REFRESH = 8


class Sparse(Struct, frozen=True):
    """The non-zero weights and their columns."""

    columns: Integers
    weights: Floats


class LassoPaths:
    """The optima of a team's losses, for penalties that are given in falling order."""

    def __init__(self, team: Pulls, l1_ratio: float) -> None:
        self._team, self._l1_ratio = team, l1_ratio
        strengths = np.abs(team.correlations)
        count = len(strengths)
        self.optima: list[list[Sparse]] = [[] for _ in range(count)]
        self._largest = strengths.max(axis=1)
        self._inverses = InverseRoots(count)
        self._ridges: Floats = np.zeros(count)
        # By slot.
        self._columns = np.zeros((count, 0), int)
        self._weights: Floats = np.zeros((count, 0))
        self._pulls: Floats = np.zeros((count, 0))
        self._is_outside = np.ones(strengths.shape, bool)
        # At the last optimum: the threshold and the pulls' sizes, and how far each came to it.
        self._threshold, self._strengths = self._largest.copy(), strengths
        self._fall, self._rise = np.zeros(count), np.zeros_like(strengths)

    def extend(self, penalties: Floats, advance: Callable[[int], object]) -> None:
        """`advance` is called after each step, with the number of optima that it found."""
        count = len(self.optima)
        found, attempts = np.zeros((2, count), int)
        rounding = np.zeros(count)
        strengths: Floats = np.zeros_like(self._strengths)
        while (is_live := found < len(penalties)).any():
            own = penalties.take(found, mode="clip")
            thresholds, ridges = own * self._l1_ratio / 2, own * (1 - self._l1_ratio)
            slack = np.maximum(_TOLERANCE * thresholds + ROUNDING * self._largest, rounding)
            is_new = is_live & (attempts == 0)
            attempts += is_live
            is_stale = is_live & (attempts % _ROUNDS_BEFORE_REFRESH == 0)
            self._refresh(is_stale, ridges)

            np.copyto(strengths, self._forecast(thresholds), where=is_new[:, None])
            limits = np.where(is_new, thresholds * _EAGERNESS, thresholds + slack)
            self._descend(*self._entrants(strengths, np.where(is_live, limits, np.inf)), thresholds)
            self._pulls, strengths = self._team.move(self._columns, self._weights)

            for member in is_stale.nonzero()[0]:
                rounding[member] = slack[member] = max(slack[member], self._rounding(member))
            is_done = self._is_optimal(strengths, thresholds, slack) | (attempts >= _MOST_ROUNDS)
            is_done &= is_live
            self._keep(is_done, thresholds, strengths)
            found += is_done
            attempts[is_done] = rounding[is_done] = 0
            advance(int(is_done.sum()))

    def _refresh(self, is_stale: Mask, ridges: Floats) -> None:
        for member in (is_stale | (ridges != self._ridges)).nonzero()[0]:
            self._inverses.reset(member, self._team.gram(member), ridges[member])
        self._ridges = ridges

    def _rounding(self, member: int) -> float:
        """Large weights that cancel leave an error of their own size in the pulls."""
        errors = np.abs(self._team.gram(member)) @ np.abs(self._weights[member])
        return _EPSILON * float(errors.max(initial=0.0, where=self._inverses.used[member]))

    def _forecast(self, thresholds: Floats) -> Floats:
        """The lasso's pulls are straight between the path's kinks, so carry the last step on."""
        share = (self._threshold - thresholds) / np.where(self._fall > 0, self._fall, np.inf)
        return np.asarray(self._strengths + np.minimum(share, 1.0)[:, None] * self._rise)

    def _pulled(self, strengths: Floats, limits: Floats) -> tuple[Integers, Integers]:
        """The members and columns that are at zero, and pulled away from it."""
        places = ((strengths > limits[:, None]) & self._is_outside).ravel().nonzero()[0]
        return np.divmod(places, strengths.shape[1])

    def _entrants(self, strengths: Floats, limits: Floats) -> tuple[Integers, Floats]:
        """The strongest few columns for each member, and their pulls. Pulls of 0 fill the rows."""
        members, columns = self._pulled(strengths, limits)
        if not len(members):
            return self._columns[:, :0], self._pulls[:, :0]
        columns = columns[np.lexsort((-strengths[members, columns], members))]
        ranks = np.arange(len(members)) - members.searchsorted(members)
        is_kept = ranks < max(_FEWEST_ENTRANTS, self._columns.shape[1] // 4)
        members, columns, ranks = members[is_kept], columns[is_kept], ranks[is_kept]
        entrants = np.zeros((len(limits), ranks.max() + 1), int)
        pulls = np.zeros(entrants.shape)
        entrants[members, ranks], pulls[members, ranks] = columns, self._team.at(members, columns)
        return entrants, pulls

    def _descend(self, entrants: Integers, pulls: Floats, thresholds: Floats) -> None:
        """Newton steps that keep every sign, dropping each weight that reaches zero."""
        inverses, signs = self._inverses, np.sign(self._weights)
        errors = self._imbalances(thresholds)
        if entrants.size:
            own = np.sign(pulls)
            right = pulls - thresholds[:, None] * own
            candidates = Candidates(*self._team.products(entrants), right, own)
            places, slots, steps = inverses.admit(candidates, self._ridges, errors)
            self._columns, self._weights, signs = map(
                inverses.widened, (self._columns, self._weights, signs)
            )
            members = np.arange(len(slots))[:, None]
            self._columns[members, slots] = entrants[members, places]
            signs[members, slots] = own[members, places]
        else:
            steps = inverses.solve(errors)
        is_crossing = ((self._weights + steps) * signs <= 0) & inverses.used
        crossed = np.flatnonzero(is_crossing.any(axis=1)).tolist()
        for member in crossed:
            steps[member] = self._step_within_signs(member, steps[member], signs[member])
        self._weights += steps
        if entrants.size or crossed:
            self._is_outside[:] = True
            self._is_outside[inverses.used.nonzero()[0], self._columns[inverses.used]] = False

    def _step_within_signs(self, member: int, step: Floats, signs: Floats) -> Floats:
        """Goes as far as the last weight that reaches zero, and returns the rest of the step."""
        weights, used = self._weights[member], self._inverses.used[member]
        while len(crossing := (((weights + step) * signs <= 0) & used).nonzero()[0]):
            reaches = np.abs(weights[crossing]) / np.maximum(np.abs(step[crossing]), _TINY)
            first, reach = int(crossing[reaches.argmin()]), min(reaches.min(), 1.0)
            weights += reach * step
            removed = self._inverses.remove(member, first)
            step = (1 - reach) * (step - removed * (step[first] / removed[first]))
            weights[first] = step[first] = 0.0
        return step

    def _imbalances(self, thresholds: Floats) -> Floats:
        """By slot, what is left of each pull once the penalty has pulled back."""
        back = self._ridges[:, None] * self._weights + thresholds[:, None] * np.sign(self._weights)
        return np.asarray((self._pulls - back) * self._inverses.used)

    def _is_optimal(self, strengths: Floats, thresholds: Floats, slack: Floats) -> Mask:
        """Also makes exact those strengths whose bounds leave a doubt."""
        is_optimal = np.abs(self._imbalances(thresholds)).max(axis=1, initial=0.0) <= slack
        limits = thresholds + slack
        members, columns = self._pulled(strengths, limits)
        if len(members):
            strengths[members, columns] = exact = np.abs(self._team.at(members, columns))
            is_optimal[members[exact > limits[members]]] = False
        return np.asarray(is_optimal)

    def _keep(self, is_done: Mask, thresholds: Floats, strengths: Floats) -> None:
        for member in is_done.nonzero()[0].tolist():
            used = self._inverses.used[member]
            self.optima[member].append(
                Sparse(self._columns[member][used], self._weights[member][used])
            )
        threshold = np.minimum(thresholds, self._largest)
        np.subtract(self._threshold, threshold, out=self._fall, where=is_done)
        np.copyto(self._threshold, threshold, where=is_done)
        np.subtract(strengths, self._strengths, out=self._rise, where=is_done[:, None])
        np.copyto(self._strengths, strengths, where=is_done[:, None])
