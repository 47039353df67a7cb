"""A generalised linear model near some weights, as a weighted least squares problem."""

from __future__ import annotations

from math import nan
from typing import Any

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Mask
from regreport.design.design import Design
from regreport.numerics.double_double import DoubleDouble
from regreport.numerics.factor import Factor
from regreport.numerics.families import Family
from regreport.sources.chunk import Chunk

# Rows and directions have unit length, so this is a cosine.
SEPARATING_MARGIN = 1e-8
_EDGE = 1e-7


class Linearisation(Struct, frozen=True):
    """`weights` are on the working columns; with none, each mean starts at its own response,
    but `start_share` of the way to the mean of all.

    Rows on which a `separating` direction is not zero are fitted perfectly, and carry no weight.
    `firth` is the factor that gives Firth's leverages.
    """

    design: Design
    family: Family
    mean_response: float
    weights: Floats | None = None
    theta: float = nan
    separating: Floats | None = None
    units: Floats | None = None
    firth: Factor | None = None
    start_share: float = 0.5

    def at(self, rows: Chunk, exact: bool = False) -> Point:
        return Point(self, rows, exact)

    def weighted_block(self, rows: Chunk, exact: bool) -> tuple[Floats | DoubleDouble, Floats]:
        point = self.at(rows, exact)
        return point.working_block(), point.precisions


class Point:
    """Some rows under a linearisation. `priors` are precisions, times trials."""

    def __init__(self, model: Linearisation, rows: Chunk, exact: bool) -> None:
        self.model, self.rows = model, rows
        design, link = model.design, model.family.link
        self._block = design.matrix.block(rows, exact)
        values = self._block.high if isinstance(self._block, DoubleDouble) else self._block
        self.columns, self.y = values[:-1], values[-1].copy()
        self.offset = design.offsets(rows)
        self.trials: Any = design.trial_counts(rows)
        self.priors, self.counts = design.rows.precisions_and_counts(rows)
        self.priors = self.priors * self.trials
        with np.errstate(all="ignore"):
            if model.weights is None:
                self.eta = link.link(self.y + model.start_share * (model.mean_response - self.y))
                self.eta = np.where(np.isfinite(self.eta), self.eta, link.link(model.mean_response))
            else:
                self.eta = model.weights @ self.columns + self.offset
            self.mu = link.mean(self.eta)
            self.variance = model.family.distribution.variance(self.mu, model.theta)
            self.slope = link.slope(self.eta, self.mu)
            self.is_live: Any = True if model.separating is None else ~self._is_separated()
            self.precisions = self._live(self.priors * self.slope**2 / self.variance)

    @property
    def is_valid(self) -> bool:
        return bool(
            np.isfinite(self.precisions.sum()) and (self._live(self.variance, 1.0) > 0).all()
        )

    @property
    def is_at_edge(self) -> bool:
        """Whether a mean has reached an end of its range that the link does not keep it from."""
        family = self.model.family
        low, high = family.link.open_ends
        at_zero = (
            family.distribution.is_discrete
            and not low
            and self.mu.min() < _EDGE * self.model.mean_response
        )
        return bool(
            at_zero or (family.base == "binomial" and not high and self.mu.max() > 1 - _EDGE)
        )

    @property
    def fitted(self) -> Floats:
        return self._live(self.mu, self.y)

    @property
    def total_weights(self) -> Any:
        return self.priors * self.counts

    @property
    def deviances(self) -> Floats:
        """For one observation in each row."""
        with np.errstate(all="ignore"):
            units = self.model.family.distribution.deviance(self.y, self.mu, self.model.theta)
        return np.asarray(self._live(np.maximum(units, 0.0)) * self.priors)

    @property
    def total_deviance(self) -> float:
        return float((self.deviances * self.counts).sum())

    @property
    def sides(self) -> Floats:
        """+1 or −1 where the response is at an end that the mean can only approach, else 0."""
        low, high = self.model.family.link.open_ends
        is_bounded = self.model.family.base == "binomial"
        return np.asarray((self.y == 1) * float(high and is_bounded) - (self.y == 0) * float(low))

    @property
    def unit_rows(self) -> Floats:
        assert self.model.units is not None
        rows = self.columns * self.model.units[:, None]
        lengths = np.linalg.norm(rows, axis=0)
        return np.asarray(rows / np.where(lengths, lengths, 1.0))

    @property
    def scores(self) -> Floats:
        """Each row's slope of the log-likelihood in its linear predictor."""
        with np.errstate(all="ignore"):
            return self._live(self.precisions * (self.y - self.mu) / self.slope)

    def working_block(self) -> Floats | DoubleDouble:
        """With the working response last."""
        gap = self.y - self.mu
        if factor := self.model.firth:
            leverage = (
                np.square(factor.inverse[:-1, :-1].T @ self.columns).sum(axis=0) * self.precisions
            )
            gap = gap + np.minimum(leverage, 1.0) * (0.5 - self.mu) / self.priors
        with np.errstate(all="ignore"):
            self._block[-1] = self._live(self.eta - self.offset + gap / self.slope)
        return self._block

    def _live(self, values: Floats, otherwise: Any = 0.0) -> Floats:
        return values if self.is_live is True else np.where(self.is_live, values, otherwise)

    def _is_separated(self) -> Mask:
        assert self.model.separating is not None
        margins = np.abs(self.model.separating @ self.unit_rows)
        return np.asarray((margins > SEPARATING_MARGIN).any(axis=0) & (self.sides != 0))
