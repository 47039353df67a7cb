"""The least squares loss over standardised weights, which penalties and descent work on."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.design.design import Design
from regreport.design.limits import MOST_SUMMARY_COLUMNS
from regreport.errors import DataError
from regreport.models.columns import Columns, HeldRows
from regreport.models.solution import solve
from regreport.numerics.ridge import Spectrum

_FEWEST_ROWS = 3


def standardised(design: Design, standardize: bool) -> Standardised:
    """From the summary or, with no more rows than columns, from the rows."""
    n_columns = len(design.names) - 1
    columns: Columns | None = None
    if n_columns < min(
        design.rows.source.count_rows(design.rows.columns), MOST_SUMMARY_COLUMNS + 1
    ):
        columns = solve(design, needs_rows=False)
    if columns is None or n_columns >= columns.tally.n_used:
        columns = HeldRows(design)
    if columns.tally.n_used < _FEWEST_ROWS:
        raise DataError(f"A penalised fit needs at least {_FEWEST_ROWS} usable rows. Add rows.")
    constants = np.flatnonzero((columns.sds == 0) & (columns.means != 0))[1:].tolist()
    if not design.intercept and (named := [design.names[c] for c in constants if c <= n_columns]):
        raise DataError(
            f"{named[0]} is constant, so it would be a penalised intercept. Remove it, and the "
            "'0 +', to get the free one."
        )
    return Standardised(columns, standardize)


class Standardised:
    """MSE(w) = ‖target − root·w‖², for the `free` model columns divided by their `scales`."""

    def __init__(self, columns: Columns, standardize: bool, free: Integers | None = None) -> None:
        self.columns, self.design, self.standardize = columns, columns.design, standardize
        self.free = np.flatnonzero(columns.sds[1:-1]) + 1 if free is None else free
        if not len(self.free):
            raise DataError("No predictor varies in the rows used. Add one that does.")
        self.sds = columns.sds[self.free]
        # A slice spares a wide matrix the slow gathering of its columns.
        is_run = self.free[-1] - self.free[0] + 1 == len(self.free)
        self._places = np.s_[self.free[0] : self.free[-1] + 1] if is_run else self.free
        self.scales = (
            np.where(self.sds > 0, self.sds, 1.0) if standardize else np.ones(len(self.free))
        )
        self.target = columns.root[:, -1] / np.sqrt(columns.total_weight)

    @cached_property
    def names(self) -> list[str]:
        return [self.design.names[column] for column in self.free]

    @cached_property
    def root(self) -> Floats:
        lengths = self.scales * np.sqrt(self.columns.total_weight)
        return np.asarray(self.columns.root[:, self._places] / lengths)

    @cached_property
    def spectrum(self) -> Spectrum:
        return Spectrum.of(self.root, self.target)

    def mse(self, weights: Floats) -> Floats:
        """For one row of weights, or several."""
        return np.asarray(np.square(self.target - weights @ self.root.T).sum(axis=-1))

    def per_sd(self, weights: Floats) -> Floats:
        return weights * (self.sds / self.scales)

    def spread(self, values: Floats) -> Floats:
        """Values for the free columns, along the last axis, with zeros for all other columns."""
        spread = np.zeros((*values.shape[:-1], len(self.columns.sds)))
        spread[..., self._places] = values
        return spread

    def estimates(self, weights: Floats) -> Floats:
        """In the units of the data, with the intercept first."""
        estimates = self.spread(weights / self.scales)
        if self.design.intercept:
            estimates[0] = self.columns.means[-1] - estimates @ self.columns.means
        return estimates[:-1]
