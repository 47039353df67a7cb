"""The pulls c − Gw on the weights of a team of losses, each of the form wᵀGw − 2cᵀw."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.numerics.thin_products import RoughCosines, few_by_many


class Pulls(Protocol):
    """Arrays have a row for each member. The slots hold the columns of the last move."""

    correlations: Floats

    def move(self, columns: Integers, weights: Floats) -> tuple[Floats, Floats]:
        """Go to a new w. Gives the pulls by slot, and upper bounds on the sizes of all pulls."""

    def at(self, members: Integers, columns: Integers) -> Floats:
        """Some pulls, exactly."""

    def gram(self, member: int) -> Floats:
        """The block of G for its slots."""

    def products(self, columns: Integers) -> tuple[Floats, Floats]:
        """The blocks of G for these columns with the slots, and with themselves."""


class ProductPulls:
    """From the whole of each G."""

    def __init__(self, grams: Floats, correlations: Floats) -> None:
        self._grams = grams
        self.correlations = self._pulls = correlations
        self._members = np.arange(len(grams))[:, None]
        self._slots = np.zeros((len(grams), 0), int)

    def move(self, columns: Integers, weights: Floats) -> tuple[Floats, Floats]:
        self._slots = columns
        explained = [
            w @ g.take(c, 0) for w, g, c in zip(weights, self._grams, columns, strict=True)
        ]
        self._pulls = self.correlations - explained
        return self._pulls[self._members, columns], np.abs(self._pulls)

    def at(self, members: Integers, columns: Integers) -> Floats:
        return self._pulls[members, columns]

    def gram(self, member: int) -> Floats:
        slots = self._slots[member]
        return np.asarray(self._grams[member].take(slots, 0).take(slots, 1))

    def products(self, columns: Integers) -> tuple[Floats, Floats]:
        rows = self._members[..., None], columns[..., None]
        return self._grams[*rows, self._slots[:, None]], self._grams[*rows, columns[:, None]]


@dataclass(frozen=True)
class Training:
    """For each loss: its columns' centres and inverse scales, its rows' factors, and its target."""

    centres: Floats
    scales: Floats
    masks: Floats
    targets: Floats
    correlations: Floats

    def __getitem__(self, losses: slice) -> Training:
        return Training(*(values[losses] for values in vars(self).values()))

    def standardise(
        self, values: Floats, roots: Floats, losses: Integers | int, columns: Integers
    ) -> Floats:
        """Overwrites some rows of these columns, which are multiplied by those rows' `roots`."""
        values -= self.centres[losses, columns, None] * roots
        values *= self.scales[losses, columns, None]
        return values


class RowPulls:
    """From the rows. Cross-products are formed only as the solver asks for them."""

    def __init__(
        self, columns: Floats, roots: Floats, training: Training, sweep: RoughCosines
    ) -> None:
        self._columns, self._roots, self._training, self._sweep = columns, roots, training, sweep
        self.correlations = training.correlations
        self._residuals = training.targets * training.masks
        self._reaches = training.scales * sweep.lengths
        count = len(self._residuals)
        self._members = np.arange(count)[:, None]
        # The slots' columns lie side by side in memory, and few change from one step to the next.
        self._stored = np.full((count, min(columns.shape)), -1)
        self._store = np.empty((*self._stored.shape, len(roots)))
        self._values = self._store[:, :0]

    def move(self, columns: Integers, weights: Floats) -> tuple[Floats, Floats]:
        self._hold(columns)
        residuals = self._training.targets - (weights[:, None] @ self._values)[:, 0]
        pulls = (self._values @ residuals[..., None])[..., 0]
        self._residuals = residuals * self._training.masks
        return pulls, self._sweep.bounds(self._residuals) * self._reaches

    def at(self, members: Integers, columns: Integers) -> Floats:
        sums = np.vecdot(self._columns[columns], self._residuals[members])
        return np.asarray(sums * self._training.scales[members, columns])

    def gram(self, member: int) -> Floats:
        values = self._values[member]
        return np.asarray(values @ values.T)

    def products(self, columns: Integers) -> tuple[Floats, Floats]:
        values = self._standardised(self._members, columns)
        return few_by_many(values, self._values), values @ values.mT

    def _hold(self, columns: Integers) -> None:
        count, width = columns.shape
        if width > self._stored.shape[1]:
            self._stored = np.full((count, 2 * width), -1)
            self._store = np.empty((*self._stored.shape, len(self._roots)))
        stale = (self._stored[:, :width] != columns).nonzero()
        self._stored[:, :width] = columns
        self._store[stale] = self._standardised(stale[0], columns[stale])
        self._values = self._store[:, :width]

    def _standardised(self, members: Integers, columns: Integers) -> Floats:
        """On the training rows."""
        values = self._training.standardise(self._columns[columns], self._roots, members, columns)
        values *= self._training.masks[members]
        return values
