"""The mergeable summary of a model's rows: their cross-products, held to 32 digits."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Mask
from regreport.numerics.double_double import DoubleDouble, inner_products
from regreport.numerics.thin_products import cross_products


class Summary(Struct, frozen=True):
    """The weighted cross-products of some columns, of which the first is the constant 1.

    Summaries of disjoint rows add. `exact` says that each product was formed to 32 digits too.
    """

    products: DoubleDouble
    n_rows: int
    exact: bool
    log_weights: float = 0.0

    @classmethod
    def of(cls, columns: Floats | DoubleDouble, weights: Floats | None = None) -> Summary:
        """Summarise a block that holds one column in each of its rows."""
        log_weights = 0.0
        if weights is not None:
            columns = columns * np.sqrt(weights)
            log_weights = float(np.log(weights).sum())
        if isinstance(columns, DoubleDouble):
            return cls(inner_products(columns, columns), columns.high.shape[1], True, log_weights)
        return cls(DoubleDouble(cross_products(columns)), columns.shape[1], False, log_weights)

    @classmethod
    def reweighted(cls, columns: Floats | DoubleDouble, weights: Floats) -> Summary:
        """For weights that may be 0, and that enter no likelihood. Overwrites the block."""
        columns *= np.sqrt(weights)
        return cls.of(columns)

    def __add__(self, other: Summary) -> Summary:
        return Summary(
            self.products + other.products,
            self.n_rows + other.n_rows,
            self.exact and other.exact,
            self.log_weights + other.log_weights,
        )

    def select(self, columns: Sequence[int]) -> Summary:
        """The summary of a sub-model."""
        products = self.products[np.ix_(columns, columns)]
        return Summary(products, self.n_rows, self.exact, self.log_weights)

    def only(self, kept: Mask) -> Summary:
        """With the other columns set to zero, so that all keep their places."""
        products = self.products.scaled(1.0 * np.outer(kept, kept))
        return Summary(products, self.n_rows, self.exact, self.log_weights)

    @property
    def total_weight(self) -> float:
        return float(self.products.high[0, 0])

    @property
    def norms(self) -> Floats:
        return np.asarray(np.sqrt(self.products.high.diagonal()))
