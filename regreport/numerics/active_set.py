"""The inverse of a cross-product matrix, kept up to date as columns come and go."""

from __future__ import annotations

from math import copysign, sqrt

import numpy as np
from scipy.linalg.blas import dger
from scipy.linalg.lapack import dpotrf, dtrtri

from regreport.arrays import Floats, Integers
from regreport.numerics.thin_products import few_by_many

# Added to the diagonal, relatively, so that dependent columns still give a direction to move in.
_DAMPING = 1e-13


class InverseRoot:
    """A square T with T·Tᵀ = G⁻¹. Row k belongs to the k-th column in the set."""

    def __init__(self) -> None:
        self.size = 0
        self._store = np.zeros((0, 0))

    def reset(self, gram: Floats, ridge: float) -> None:
        """Start afresh with these columns."""
        self._store[: self.size] = 0.0
        self._grow(len(gram))
        if len(gram):
            self._store[: self.size, : self.size] = _inverse_root(gram, gram.diagonal(), ridge)

    def solve(self, right: Floats) -> Floats:
        root = self._store[: self.size, : self.size]
        return root @ (right @ root)

    def admit(
        self, products: Floats, ridge: float, right: Floats, signs: Floats
    ) -> tuple[Integers, Floats]:
        """Add those columns whose entries in G⁻¹·right have their `signs`. Returns both.

        `products` has a row for each, with the set and then with themselves. To turn a column away
        here takes only a small matrix; to remove it later takes two sweeps of the large one.
        """
        old = self.size
        root = self._store[:old, :old]
        both = few_by_many(np.concatenate([products[:, :old], right[None, :old]]), root.T)
        known, solved = both[:-1], both[-1]
        left = known @ both.T
        fresh, pulls = products[:, old:] - left[:, :-1], right[old:] - left[:, -1]
        chosen, squares = np.arange(len(signs)), products.diagonal(old)
        while True:
            corner = _inverse_root(fresh, squares, ridge)
            steps = corner @ (pulls @ corner)
            if len(kept := (steps * signs > 0).nonzero()[0]) == len(chosen):
                break
            if not len(kept):
                return kept, root @ solved
            chosen, squares, pulls, signs = chosen[kept], squares[kept], pulls[kept], signs[kept]
            fresh = fresh.take(kept, 0).take(kept, 1)
        known = known.take(chosen, 0)
        images = few_by_many(np.vstack([-corner.T @ known, solved - steps @ known]), root)
        self._grow(old + len(chosen))
        self._store[:old, old : self.size] = images[:-1].T
        self._store[old : self.size, old : self.size] = corner
        return chosen, np.concatenate([images[-1], steps])

    def remove(self, place: int) -> Floats:
        """The last column takes the place. Returns the removed column of G⁻¹, in the old order."""
        store, last = self._store, self.size - 1
        normal = store[place].copy()
        removed = store[: self.size] @ normal
        # A reflection confines the row to its last entry, which is then dropped.
        lift = copysign(sqrt(removed[place]), normal[last])
        normal[last] += lift
        images = removed + lift * store[: self.size, last]
        images[place], store[place] = images[last], store[last]
        store[last] = 0.0
        if last:
            dger(-2 / (normal @ normal), normal, images[:last], a=store[:last].T, overwrite_a=True)
            store[:last, last] = 0.0
        self.size = last
        return np.asarray(removed)

    def _grow(self, size: int) -> None:
        if size > len(self._store):
            store = np.zeros((capacity := size + size // 6 + 32, capacity))
            store[: self.size, : self.size] = self._store[: self.size, : self.size]
            self._store = store
        self.size = size


def _inverse_root(gram: Floats, squares: Floats, ridge: float) -> Floats:
    damping, failed = _DAMPING, True
    while failed:
        damped = gram.copy()
        damped.flat[:: len(gram) + 1] += ridge + damping * squares
        upper, failed = dpotrf(damped.T, overwrite_a=True)
        damping *= 100
    return np.asarray(dtrtri(upper)[0])
