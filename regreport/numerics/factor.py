"""The triangular factor of a summary, with rank judged once, in column order."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from regreport.arrays import Floats, Mask
from regreport.numerics.double_double import DoubleDouble, inner_products, power_of_two_above
from regreport.numerics.summary import Summary

# A pivot below this share of its columns' size is the error of our own 32-digit arithmetic.
_ARITHMETIC_NOISE = 2e-15
# Cross-products in doubles lose the square of the amplification: 200 leaves 11 digits.
_SAFE_FOR_PRODUCTS = 200.0
# Working on rows in doubles loses its first power.
_SAFE_FOR_ROWS = 1e4
_PANEL = 32


@dataclass(frozen=True)
class Factor:
    """R with RᵀR = WᵀW, and the regression of each column of W on the kept ones before it.

    `W @ relations[:, j]` is the residual of column j. It has the norm `pivots[j]`, and would have
    the norm `noise[j]` from rounding alone. A column that does not rise above that is not `kept`,
    and its row of R is zero. With the response last, the last relation holds the coefficients,
    negated.
    """

    r: Floats
    relations: DoubleDouble
    kept: Mask
    pivots: Floats
    noise: Floats
    norms: Floats

    @cached_property
    def inverse(self) -> Floats:
        """R⁻¹ on the kept columns, and zero elsewhere."""
        return np.asarray(self.relations.high * self.inverse_pivots)

    @cached_property
    def inverse_pivots(self) -> Floats:
        return np.divide(1.0, self.pivots, out=np.zeros(len(self.r)), where=self.kept)

    @cached_property
    def amplification(self) -> float:
        """About how many times a relative error in the columns grows in the results."""
        return float(np.linalg.norm(self.inverse * self.norms[:, None]))

    @property
    def needs_exact_rows(self) -> bool:
        return self.amplification > _SAFE_FOR_ROWS

    def residuals(self, columns: Floats | DoubleDouble) -> Floats:
        """Each column's residual on those before it, for a block with one column in each row."""
        if not isinstance(columns, DoubleDouble):
            return np.asarray(self.relations.high.T @ columns)
        units = power_of_two_above(self.norms)[:, None]
        product = inner_products(self.relations.scaled(units).T, columns.scaled(1 / units).T)
        return np.asarray(product.high)


def factorise(summary: Summary, rounding: Floats) -> Factor | None:
    """Factor a summary whose columns carry rounding errors of the given norms.

    Returns None when the summary is not exact and 10 digits might not survive.
    """
    rounding = rounding + _ARITHMETIC_NOISE * summary.norms
    return _eliminate(summary, rounding) if summary.exact else _cholesky(summary, rounding)


def _cholesky(summary: Summary, rounding: Floats) -> Factor | None:
    kept = summary.norms > 0
    try:
        r = np.linalg.cholesky(summary.products.high + np.diag(~kept)).T
        relations = np.linalg.inv(r) * r.diagonal()
    except np.linalg.LinAlgError:
        return None
    np.fill_diagonal(relations, 1.0)
    r = r * kept
    noise = np.linalg.norm(relations * rounding[:, None], axis=0)
    factor = Factor(r, DoubleDouble(relations), kept, r.diagonal(), noise, summary.norms)
    trusted = (factor.pivots > noise)[kept].all() and factor.amplification <= _SAFE_FOR_PRODUCTS
    return factor if trusted else None


def _eliminate(summary: Summary, rounding: Floats) -> Factor:
    """Cholesky elimination of [WᵀW | I] in double-double, which leaves [R | R⁻ᵀ]."""
    size = len(rounding)
    units = power_of_two_above(summary.norms)
    rounding = rounding / units
    table = DoubleDouble.zeros(size, 2 * size)
    table[:, :size] = summary.products.scaled(1 / units).scaled(1 / units[:, None])
    table[:, size:] = np.eye(size)
    relations = DoubleDouble.zeros(size, size)
    pivots, noise = np.zeros(size), np.zeros(size)

    for start in range(0, size, _PANEL):
        stop = min(start + _PANEL, size)
        if start:
            done, panel = table[:start].T, np.s_[start:stop, start : size + start]
            table[panel] -= inner_products(done[start:stop], done[start : size + start])
        for j in range(start, stop):
            relations[:, j] = table[j, size:]
            errors = table.high[j, size:] * rounding
            noise[j] = sqrt(errors @ errors)
            pivots[j] = sqrt(max(table.high[j, j], 0.0))
            if pivots[j] <= noise[j]:
                table[j] = 0.0
                continue
            pivot = DoubleDouble(float(table.high[j, j]), float(table.low[j, j]))
            row = table[j, j : size + j + 1] * pivot.inverse_sqrt()
            table[j, j : size + j + 1] = row
            table[j + 1 : stop, j + 1 : size + j + 1] -= row[1 : stop - j, None] * row[1:]

    r = np.triu(table.high[:, :size]) * units
    relations = relations.scaled(units / units[:, None])
    return Factor(r, relations, pivots > noise, pivots * units, noise * units, summary.norms)
