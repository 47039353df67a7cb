"""Arithmetic with about 32 digits, on pairs of doubles. Unlike longdouble, it is portable."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from regreport.arrays import Floats

_SPLITTER = 2.0**27 + 1

# Products of two 21-bit slices, summed over 2,048 terms, fit the 53 bits of a double exactly.
_SLICE_BITS = 21
_EXACT_TERMS = 2048
_SLICES = 3
_STRETCH_CELLS = 150_000


class DoubleDouble:
    """A scalar or array held as the unevaluated sum `high + low`."""

    __slots__ = ("high", "low")
    __array_ufunc__ = None  # An ndarray on the left must defer to us, not broadcast over us.

    def __init__(self, high: Any, low: Any = None) -> None:
        self.high = high
        self.low = high * 0.0 if low is None else low

    @classmethod
    def zeros(cls, *shape: int) -> DoubleDouble:
        return cls(np.zeros(shape), np.zeros(shape))

    @classmethod
    def difference(cls, values: Floats, origin: float) -> DoubleDouble:
        return cls(*_two_sum(values, -origin))

    @property
    def T(self) -> DoubleDouble:  # noqa: N802
        return DoubleDouble(self.high.T, self.low.T)

    def __getitem__(self, index: Any) -> DoubleDouble:
        return DoubleDouble(self.high[index], self.low[index])

    def __setitem__(self, index: Any, value: DoubleDouble | Floats | float) -> None:
        self.high[index], self.low[index] = _parts(value)

    def __neg__(self) -> DoubleDouble:
        return DoubleDouble(-self.high, -self.low)

    def __add__(self, other: DoubleDouble | Floats | float) -> DoubleDouble:
        high, low = _parts(other)
        total, error = _two_sum(self.high, high)
        return _renormalised(total, error + (self.low + low))

    def __sub__(self, other: DoubleDouble | Floats | float) -> DoubleDouble:
        return self + -other

    def __mul__(self, other: DoubleDouble | Floats | float) -> DoubleDouble:
        high, low = _parts(other)
        product, error = _two_product(self.high, high)
        return _renormalised(product, error + (self.high * low + self.low * high))

    __rmul__ = __mul__

    def scaled(self, power_of_two: Floats | float) -> DoubleDouble:
        """Multiply by powers of two, which needs no rounding."""
        return DoubleDouble(self.high * power_of_two, self.low * power_of_two)

    def inverse_sqrt(self) -> DoubleDouble:
        """One Newton step from the double-precision value."""
        guess = self.high**-0.5
        excess = (self * guess * guess - 1.0).high
        return _renormalised(guess, -0.5 * guess * excess)


def power_of_two_above(values: Floats) -> Floats:
    """The least power of two that exceeds each value, and 1 for a zero."""
    return np.asarray(np.ldexp(1.0, np.frexp(values)[1]))


def inner_products(left: DoubleDouble, right: DoubleDouble) -> DoubleDouble:
    """`left @ right.T`, with an error near 1e-32 of the product of two rows' largest entries.

    Rows are cut into slices so short that BLAS multiplies them without rounding (Ozaki's scheme).
    """
    total, (count, length) = None, left.high.shape
    for start, stop, tiles in _stretches(length, _STRETCH_CELLS // (max(count, 1) * _EXACT_TERMS)):
        a, b = (_tiled(rows[:, start:stop], tiles) for rows in (left, right))
        first, *others = _half_parts(a) if right is left else _all_parts(a, b)
        sums = sum(others, DoubleDouble(first))
        for tile in range(tiles):
            total = sums[tile] if total is None else total + sums[tile]
    if total is None:
        return DoubleDouble.zeros(count, len(right.high))
    return total + total.T if right is left else total


def _stretches(length: int, most_tiles: int) -> Iterator[tuple[int, int, int]]:
    """Starts, stops and counts of tiles. Threads wait less for the interpreter in longer calls."""
    start = 0
    while start < length:
        tiles = max(min((length - start) // _EXACT_TERMS, most_tiles), 1)
        yield start, (start := start + tiles * _EXACT_TERMS), tiles


def _tiled(rows: DoubleDouble, tiles: int) -> DoubleDouble:
    shape = len(rows.high), tiles, rows.high.shape[1] // tiles
    return DoubleDouble(*(part.reshape(shape).swapaxes(0, 1) for part in (rows.high, rows.low)))


def _all_parts(left: DoubleDouble, right: DoubleDouble) -> Iterator[Floats]:
    """Matrices that add up to the product, smallest first. All but the first are exact."""
    (a, a_rest), (b, b_rest) = _slices(left), _slices(right)
    yield sum((a[i] @ b_rest[_SLICES - i].mT for i in range(_SLICES)), a_rest[-1] @ b_rest[0].mT)
    for i in reversed(range(_SLICES)):
        for j in reversed(range(_SLICES - i)):
            yield a[i] @ b[j].mT


def _half_parts(rows: DoubleDouble) -> Iterator[Floats]:
    """The same for rows with themselves, to be added to their transposes: 6 products for 10."""
    (first, second, third), rest = _slices(rows)
    yield first @ rest[3].mT + (second + rest[2] / 2) @ rest[2].mT
    yield first @ third.mT
    yield second @ second.mT / 2
    yield first @ second.mT
    yield first @ first.mT / 2


def _slices(rows: DoubleDouble) -> tuple[list[Floats], list[Floats]]:
    """The leading slices of each row, and what remains after taking 0, 1, 2, ... of them."""
    unit = power_of_two_above(np.abs(rows.high).max(axis=-1, keepdims=True))
    slices, remainders = [], [rows.high]
    rest = rows.high
    for index in range(_SLICES):
        unit = unit * 2.0**-_SLICE_BITS
        rounder = unit * (1.5 * 2.0**52)
        # The low part first reaches the last slice, where it must be taken exactly.
        piece = (remainders[-1] if index == _SLICES - 1 else rest) + rounder
        piece -= rounder
        rest = rest - piece
        slices.append(piece)
        remainders.append(rest + rows.low)
    return slices, remainders


def _parts(value: DoubleDouble | Floats | float) -> tuple[Any, Any]:
    return (value.high, value.low) if isinstance(value, DoubleDouble) else (value, 0.0)


def _renormalised(high: Any, low: Any) -> DoubleDouble:
    total = high + low
    return DoubleDouble(total, low - (total - high))


def _two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def _two_product(a: Any, b: Any) -> tuple[Any, Any]:
    a_high, a_low = _halves(a)
    b_high, b_low = _halves(b)
    product = a * b
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


def _halves(value: Any) -> tuple[Any, Any]:
    spread = _SPLITTER * value
    high = spread - (spread - value)
    return high, value - high
