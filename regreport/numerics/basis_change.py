"""The sparse map between the shifted columns that we solve in and those that were asked for."""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Integers
from regreport.numerics.double_double import DoubleDouble


class BasisChange(Struct, frozen=True):
    """The unit upper triangular M in W = X·M, as (row, column, value) in order of column.

    The `moved` columns are in no entry. Each is only measured from one of the `origins`.
    """

    entries: Sequence[tuple[int, int, DoubleDouble]]
    moved: Integers
    origins: Floats

    def without_constant(self) -> BasisChange:
        """The map between the same columns, once both sets are centred."""
        return BasisChange(
            [entry for entry in self.entries if entry[0]], self.moved[:0], self.origins[:0]
        )

    def exact_weights(self, working: DoubleDouble) -> Floats:
        """M·v rounded once, since going back to the origin can cancel many digits."""
        high, low = working.high.tolist(), working.low.tolist()
        parts = [list(pair) for pair in zip(high, low, strict=True)]
        for i, j, value in self.entries:
            product = value * DoubleDouble(high[j], low[j])
            parts[i] += (product.high, product.low)
        product = working[self.moved] * -self.origins
        parts[0] += product.high.tolist() + product.low.tolist()
        return np.array([fsum(terms) for terms in parts])

    def weights(self, working: Floats) -> Floats:
        """M·V: weights on W as weights on X."""
        original = working.copy()
        for i, j, value in self.entries:
            original[i] += value.high * working[j]
        original[0] -= self.origins @ working[self.moved]
        return original

    def columns(self, working: Floats) -> Floats:
        """A·M⁻¹: the columns of W, in any coordinates, as those of X."""
        if not self.entries and not len(self.moved):
            return working
        original = working.T.copy()
        for i, j, value in self.entries:
            original[j] -= value.high * original[i]
        original[self.moved] += np.multiply.outer(self.origins, original[0])
        return original.T

    def inverse_weights(self, original: Floats) -> Floats:
        """M⁻¹·V: weights on X as weights on W."""
        working = original.copy()
        for i, j, value in reversed(self.entries):
            working[i] -= value.high * working[j]
        working[0] += self.origins @ working[self.moved]
        return working

    def inverse_columns(self, original: Floats) -> Floats:
        """A·M: the columns of X as those of W."""
        working = original.T.copy()
        for i, j, value in self.entries:
            working[j] += value.high * original[:, i]
        working[self.moved] -= np.outer(self.origins, original[:, 0])
        return working.T
