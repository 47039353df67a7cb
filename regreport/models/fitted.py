"""What any fitted model offers: coefficients, and values for single rows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from math import nan
from typing import Literal

import numpy as np

from regreport.arrays import Floats
from regreport.models.columns import Columns
from regreport.results.estimates import Coefficient, Statistics
from regreport.results.record import defined_list
from regreport.sources.chunk import Chunk

Table = dict[str, Floats]
Scale = Literal["response", "link"]
# From new rows, and the kind of interval if any, to their predictions.
Predictor = Callable[[Chunk, str | None], Table]


class Fitted(ABC):
    """Arrays are indexed by model column, with the constant at 0."""

    # Whether its plotted residuals are partly random, so that the largest mean little.
    has_jitter = False

    def __init__(self, solution: Columns) -> None:
        self.solution, self.design = solution, solution.design
        # The first column that has a coefficient.
        self.first = 0 if self.design.intercept else 1

    @property
    @abstractmethod
    def estimates(self) -> Floats:
        """NaN for a column that has none."""

    @property
    @abstractmethod
    def sigma(self) -> float: ...

    @property
    def typical_error(self) -> float:
        """σ for a row of average weight, which unlike σ does not depend on the weights' scale."""
        return float(self.sigma * np.sqrt(self.solution.n / self.solution.total_weight))

    @abstractmethod
    def statistics(self, loocv_mse: float) -> Statistics: ...

    @abstractmethod
    def observe(self, rows: Chunk) -> Table:
        """Values for rows that were fitted."""

    @abstractmethod
    def predict(self, rows: Chunk, interval: str | None) -> Table:
        """Values for new rows, `fitted` among them."""

    @cached_property
    def needed_columns(self) -> list[str]:
        """Those of the source on which a prediction depends."""
        return self.design.predictor_columns

    @cached_property
    def stand_ins(self) -> Chunk:
        """A copy of one fitted row, in the columns that make no difference."""
        if not (spare := {*self.design.predictor_columns} - {*self.needed_columns}):
            return Chunk({}, np.arange(0))
        row = self.design.rows.first()[np.zeros(1, int)]
        return Chunk({name: row.columns[name] for name in spare}, row.positions)

    @property
    def sds(self) -> Floats:
        """Those that standardise the weights."""
        return self.solution.sds

    def inference(self) -> list[Floats]:
        """Standard errors, statistics, p-values and the two limits, where there are any."""
        return [np.full(len(self.estimates), nan)] * 5

    @cached_property
    def coefficient_table(self) -> Floats:
        """One row for each model column, with the fields of a Coefficient after `term`."""
        sds = self.sds
        per_sd = np.where(sds[:-1] > 0, self.estimates * sds[:-1], nan)
        columns = [self.estimates, *self.inference(), per_sd, per_sd / (sds[-1] or nan)]
        return np.asarray(np.column_stack(columns)[self.first :] + 0.0)

    def coefficients(self) -> list[Coefficient]:
        rows = zip(
            self.design.names[self.first :], defined_list(self.coefficient_table), strict=True
        )
        return [Coefficient(name, *values) for name, values in rows]

    def correlation_with_response(self) -> float:
        """cor(y, ŷ), which takes the slope's sign when there is only one."""
        slopes = np.flatnonzero(np.nan_to_num(self.estimates * self.solution.sds[:-1]))
        root = self.solution.centred_root
        fitted, observed = root[:, slopes] @ self.estimates[slopes], root[:, -1]
        if not len(slopes) or not self.solution.sds[-1]:
            return nan
        sign = np.sign(self.estimates[1]) if len(self.estimates) == 2 else 1.0
        lengths = np.linalg.norm(fitted) * np.linalg.norm(observed)
        return float(np.clip(sign * (fitted @ observed) / (lengths or nan), -1, 1))

    def precisions(self, rows: Chunk) -> Floats | float:
        """The weight of one observation in each row. A frequency is several of weight 1."""
        return self.design.rows.precisions_and_counts(rows)[0]

    def row_table(self, rows: Chunk, residual: Floats, leverage: Floats | None) -> Table:
        """What would be 0/0 at leverage one is NaN."""
        assert self.design.response is not None
        observed = self.design.response.values(rows)
        table = {"observed": observed, "fitted": observed - residual, "residual": residual}
        scaled = residual * np.sqrt(self.precisions(rows)) / (self.sigma or nan)
        if leverage is None:
            return table | {"std_residual": scaled}
        gap = leverage_gap(leverage)
        return table | {
            "leverage": leverage,
            "std_residual": scaled / np.sqrt(gap),
            "loo_residual": residual / gap,
        }


def leverage_gap(leverage: Floats) -> Floats:
    """1 − h, as a divisor: NaN at leverage one."""
    return np.where(leverage < 1, 1 - leverage, nan)
