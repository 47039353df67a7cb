"""The inverse of a cross-product matrix, kept up to date as columns come and go."""

from __future__ import annotations

from math import copysign, sqrt

import numpy as np
from scipy.linalg.blas import dger
from scipy.linalg.lapack import dpotrf, dtrtri

from regreport.arrays import Floats

# Added to the diagonal, relatively, so that dependent columns still give a direction to move in.
_DAMPING = 1e-13


class InverseRoot:
    """A square T with T·Tᵀ = G⁻¹. Row k belongs to the k-th column in the set."""

    def __init__(self) -> None:
        self.size = 0
        self._store = np.zeros((0, 0))

    def clear(self) -> None:
        self._store[: self.size] = 0.0
        self.size = 0

    def solve(self, right: Floats) -> Floats:
        root = self._store[: self.size, : self.size]
        return root @ (right @ root)

    def append(self, products: Floats, ridge: float) -> None:
        """Add columns, given as rows of their products with the whole set, themselves last."""
        old, new = self.size, products.shape[1]
        if new > len(self._store):
            store = np.zeros((capacity := new + new // 8 + 16, capacity))
            store[:old, :old] = self._store[:old, :old]
            self._store = store
        root = self._store[:old, :old]
        known = products[:, :old] @ root
        fresh = products[:, old:] - known @ known.T
        damping, failed = _DAMPING, True
        while failed:
            upper, failed = dpotrf(fresh + np.diag(ridge + damping * products.diagonal(old)))
            damping *= 100
        corner = dtrtri(upper)[0]
        self._store[:old, old:new] = root @ (known.T @ -corner)
        self._store[old:new, old:new] = corner
        self.size = new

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
