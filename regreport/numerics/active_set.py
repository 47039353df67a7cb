"""The inverses of several cross-product matrices, kept up to date as columns come and go."""

from __future__ import annotations

import itertools
from math import copysign, sqrt
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.blas import dger
from scipy.linalg.lapack import dpotrf, dtrtri

from regreport.arrays import Floats, Integers, Mask
from regreport.numerics.thin_products import few_by_many

# Added to the diagonal, relatively, so that dependent columns still give a direction to move in.
_DAMPING = 1e-13
# Trials in which a candidate that was turned away may come back. More could go round in circles.
_SECOND_CHANCES = 4


class Candidates(NamedTuple):
    """A row of columns for each member, filled out with ones whose sign is 0."""

    with_set: Floats
    with_themselves: Floats
    right: Floats
    signs: Floats


class InverseRoots:
    """For each member of a team, a square T with T·Tᵀ = G⁻¹.

    Each column in a member's set has a slot. The row and column of T for an empty slot are zero,
    so sets of different sizes go through one call.
    """

    def __init__(self, count: int) -> None:
        self.used: Mask = np.zeros((count, 0), bool)
        self._members = np.arange(count)[:, None]
        self._store = self._roots = np.zeros((count, 0, 0))

    def reset(self, member: int, gram: Floats, ridge: float) -> None:
        """Start afresh from the cross-products of all its slots."""
        if (used := self.used[None, member]).any():
            self._roots[member] = _inverse_roots(gram[None], gram.diagonal(), ridge, used)[0]

    def solve(self, right: Floats) -> Floats:
        return np.asarray(right[:, None] @ self._roots @ self._roots.mT)[:, 0]

    def admit(
        self, candidates: Candidates, ridges: Floats, right: Floats
    ) -> tuple[Integers, Integers, Floats]:
        """Add the candidates whose entries in G⁻¹·right have their signs.

        Returns places among the candidates, the slots for them, and G⁻¹·right. A slot stays empty
        if its candidate was turned away, which takes only a small matrix; to remove it later would
        take two sweeps of the large one.
        """
        members, roots = self._members, self._roots
        both = few_by_many(np.concatenate([candidates.with_set, right[:, None]], 1), roots.mT)
        known, solved = both[:, :-1], both[:, -1:]
        left = known @ both.mT
        fresh = candidates.with_themselves - left[..., :-1]
        pulls = (candidates.right - left[..., -1])[:, None]
        squares, chosen = candidates.with_themselves.diagonal(0, 1, 2), candidates.signs != 0
        for trial in itertools.count():
            corner = _inverse_roots(fresh, squares, ridges[:, None], chosen)
            steps = (pulls @ corner @ corner.mT)[:, 0]
            kept = steps * candidates.signs > 0
            if trial < _SECOND_CHANCES:
                kept |= ~chosen & ((pulls - steps[:, None] @ fresh)[:, 0] * candidates.signs > 0)
            if (kept == chosen).all():
                break
            chosen = kept
        places = np.argsort(~chosen, kind="stable")[:, : chosen.sum(axis=1).max()]
        known, steps = known[members, places], steps[members, places]
        corner = corner[members[..., None], places[..., None], places[:, None]]
        few = np.concatenate([-corner.mT @ known, solved - steps[:, None] @ known], 1)
        images = few_by_many(few, roots)

        slots = self._empty_slots(places.shape[1])
        self.used[members, slots] = chosen[members, places]
        self._store[members, : roots.shape[1], slots] = images[:, :-1]
        self._store[members[..., None], slots[..., None], slots[:, None]] = corner
        step = self.widened(images[:, -1])
        step[members, slots] = steps
        return places, slots, step

    def remove(self, member: int, slot: int) -> Floats:
        """Returns the removed column of G⁻¹."""
        root = self._store[member, : self.used.shape[1]]
        normal = root[slot].copy()
        removed = root.dot(normal)
        # A reflection confines the row to its own entry, whose column is then dropped.
        lift = copysign(sqrt(removed[slot]), normal[slot])
        normal[slot] += lift
        images = removed + lift * root[:, slot]
        dger(-2 / (normal @ normal), normal, images, a=root.T, overwrite_a=True)
        root[slot] = root[:, slot] = 0.0
        self.used[member, slot] = False
        return np.asarray(removed)

    def widened(self, values: Any) -> Any:
        """With zeros in the slots that are new."""
        return _padded(values, self.used.shape)

    def _empty_slots(self, count: int) -> Integers:
        members, width = self.used.shape
        width = max(width, int(self.used.sum(axis=1).max()) + count)
        if width > self._store.shape[1]:
            capacity = width + width // 6 + 32
            self._store = _padded(self._roots, (members, capacity, capacity))
        self._roots = self._store[:, :width, :width]
        self.used = _padded(self.used, (members, width))
        return np.argsort(self.used, kind="stable")[:, :count]


def _padded(values: Any, shape: tuple[int, ...]) -> Any:
    padded = np.zeros(shape, values.dtype)
    padded[tuple(map(slice, values.shape))] = values
    return padded


def _inverse_roots(grams: Floats, squares: Floats, ridges: Floats | float, used: Mask) -> Floats:
    """Of the rows and columns that are used, and zero elsewhere."""
    roots = np.multiply(grams, used[:, None] & used[..., None], order="C")
    step = grams.shape[1] + 1
    roots.reshape(len(grams), -1)[:, ::step] += np.where(used, ridges + _DAMPING * squares, 1.0)
    for member in np.flatnonzero(used.any(axis=1)).tolist():
        damped, damping = roots[member], _DAMPING
        while (factored := dpotrf(damped.T))[1]:
            damping *= 100
            damped.flat[::step] += damping * np.broadcast_to(squares, used.shape)[member]
        roots[member] = dtrtri(factored[0], overwrite_c=True)[0]
    roots *= used[:, None]
    return np.asarray(roots)
