"""Products of a few rows with a large matrix.

BLAS would first copy all of the large one, which it does not do for small blocks of it.
"""

from __future__ import annotations

import numpy as np

from regreport.arrays import Floats

_BLOCK_WORK = 1_000_000
_PANEL = 64
_TILE_ROWS, _TILE_LENGTH, _MOST_TILED = 16, 256, 64
_SINGLE_ROUNDING = 2.0**-24


def few_by_many(few: Floats, many: Floats) -> Floats:
    """few @ many.T."""
    step = _BLOCK_WORK // max(few.size, 1) // 32 * 32 or len(many) + 1
    products, few = np.empty((len(many), len(few))), few.T.copy()
    for start in range(0, len(many), step):
        np.matmul(many[start : start + step], few, out=products[start : start + step])
    return products.T


def cross_products(rows: Floats) -> Floats:
    """rows @ rows.T. A few long rows go faster in tiles."""
    count, whole = len(rows), rows.shape[1] // _TILE_LENGTH * _TILE_LENGTH
    if count > _MOST_TILED or whole < 8 * _TILE_LENGTH:
        return rows @ rows.T
    tiles = rows[:, :whole].reshape(count, -1, _TILE_LENGTH).transpose(1, 0, 2)
    products = rows[:, whole:] @ rows[:, whole:].T
    for start in range(0, count, _TILE_ROWS):
        band = np.s_[start : start + _TILE_ROWS]
        products[band, start:] += (tiles[:, band] @ tiles[:, start:].mT).sum(axis=0)
    return np.triu(products) + np.triu(products, 1).T


class RoughCosines:
    """Of the angles with many rows. Single precision halves the memory that each sweep reads."""

    def __init__(self, many: Floats) -> None:
        self.lengths = _lengths(many)
        units = np.zeros((len(many) + -len(many) % _PANEL, many.shape[1]), np.float32)
        np.divide(many, self.lengths[:, None], out=units[: len(many)])
        self._panels = units.reshape(-1, _PANEL, many.shape[1]).transpose(0, 2, 1).copy()

    def bounds(self, few: Floats) -> tuple[Floats, Floats]:
        """Upper bounds on their sizes, and the lengths of the few."""
        lengths = _lengths(few)
        units = (few / lengths[:, None]).astype(np.float32)
        cosines = np.empty((len(few), len(self._panels), _PANEL), np.float32)
        np.matmul(units, self._panels, out=cosines.transpose(1, 0, 2))
        np.abs(cosines, out=cosines)
        cosines += (few.shape[1] + 4) * _SINGLE_ROUNDING
        return cosines.reshape(len(few), -1)[:, : len(self.lengths)].astype(float), lengths


def _lengths(rows: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", rows, rows)) + np.finfo(float).tiny)
