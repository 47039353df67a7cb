"""Products of a few rows with a large matrix.

BLAS would first copy all of the large one. With AVX-512, OpenBLAS does not do that for small blocks
of it; on other processors, blocks only add calls.
"""

from __future__ import annotations

import numpy as np

from regreport.arrays import Floats

_SIMD = np.show_config("dicts").get("SIMD Extensions", {}).get("found", [])
_ARE_BLOCKS_QUICK = not {"AVX512_SKX", "X86_V4"}.isdisjoint(_SIMD)
_BLOCK_WORK = 1_000_000
_PANEL = 64
_TILE_ROWS, _TILE_LENGTH, _MOST_TILED = 16, 256, 64
_SINGLE_ROUNDING = 2.0**-24


def few_by_many(few: Floats, many: Floats) -> Floats:
    """few @ many.mT, for stacks of matrices."""
    if not _ARE_BLOCKS_QUICK:
        return few @ many.mT
    count = many.shape[1]
    padded = np.zeros((len(few), few.shape[2], _whole_lanes(few.shape[1])))
    padded[..., : few.shape[1]] = few.mT
    products = np.empty((len(many), count, padded.shape[2]))
    step = _BLOCK_WORK // max(padded[0].size, 1) // 32 * 32 or count + 1
    for start in range(0, count, step):
        np.matmul(many[:, start : start + step], padded, out=products[:, start : start + step])
    return products.mT[:, : few.shape[1]]


def cross_products(rows: Floats) -> Floats:
    """rows @ rows.T. A few long rows go faster in tiles."""
    count, whole = len(rows), rows.shape[1] // _TILE_LENGTH * _TILE_LENGTH
    if not _ARE_BLOCKS_QUICK or count > _MOST_TILED or whole < 8 * _TILE_LENGTH:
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

    def bounds(self, few: Floats) -> Floats:
        """Upper bounds on their sizes, tight to about five digits, times the lengths of the few."""
        lengths = _lengths(few)
        units = np.zeros((_whole_lanes(len(few)), few.shape[1]), np.float32)
        np.divide(few, lengths[:, None], out=units[: len(few)])
        cosines = np.empty((len(units), len(self._panels), _PANEL), np.float32)
        np.matmul(units, self._panels, out=cosines.transpose(1, 0, 2))
        cosines = np.abs(cosines[: len(few)])
        cosines += (few.shape[1] + 4) * _SINGLE_ROUNDING
        return cosines.reshape(len(few), -1)[:, : len(self.lengths)] * lengths[:, None]


def _whole_lanes(count: int) -> int:
    """BLAS takes rows four at a time, and is slower with some left over than with more."""
    return count if count == 1 else count + -count % 4


def _lengths(rows: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", rows, rows)) + np.finfo(float).tiny)
