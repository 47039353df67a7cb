"""What needs the rows in order of time: Newey-West errors and the Durbin-Watson test."""

from __future__ import annotations

import functools
import operator
from math import floor, nan, sqrt

import numpy as np

from regreport.arrays import Floats
from regreport.design.learning import Question
from regreport.errors import DataError
from regreport.models.projection import FittedRows
from regreport.models.solution import Solution
from regreport.numerics import distributions
from regreport.numerics.serial import Run
from regreport.results.diagnostics import Test
from regreport.results.record import defined
from regreport.sources.chunk import Chunk
from regreport.sources.extract import detached

_BLOCK_ROWS = 16_384
_MOST_SORTED_CELLS = 30_000_000


class TimeOrder:
    """Successive rows are one step apart, whatever the gap between their times."""

    def __init__(self, solution: Solution, lags: int | None) -> None:
        self._solution, n = solution, solution.n
        self.lags = floor(4 * (n / 100) ** (2 / 9)) if lags is None else lags
        if self.lags >= n:
            raise DataError(f"lags is {self.lags:,}, but there are only {n:,} rows. Use fewer.")
        # Every sum is the same with time reversed, so the newest row may come first.
        run = solution.design.total(self._run)
        self._sums = (run if run.is_ordered else self._sorted()).sums
        self.meat = self._sums.meat

    @property
    def autocorrelation(self) -> float:
        return self._sums.neighbours / (self._sums.squares or nan)

    def durbin_watson(self, df: int) -> Test:
        """The two-sided p-value is from a normal with the statistic's exact mean and variance."""
        n, sums = self._solution.n, self._sums
        statistic = sums.jumps / (sums.squares or nan)
        first = 2 * (n - 1) - float(np.trace(sums.steps))
        second = 2 * (3 * n - 4) - 2 * sums.bends + float(np.square(sums.steps).sum())
        variance = 2 * (second - first**2 / df) / (df * (df + 2))
        score = (statistic - first / df) / sqrt(variance) if variance > 1e-12 else nan
        return Test(defined(statistic), None, defined(distributions.chi2_p_value(score**2, 1)))

    def _times(self, rows: Chunk) -> Floats:
        assert self._solution.design.roles.time is not None
        return rows.numbers(self._solution.design.roles.time)

    def _run(self, rows: Chunk) -> Run:
        fitted = FittedRows(self._solution, rows)
        roots = np.sqrt(fitted.precisions)
        return Run.of(
            self._times(rows),
            fitted.influences,
            fitted.scores * roots,
            fitted.residual * roots,
            self.lags,
        )

    def _sorted(self) -> Run:
        rows, name = self._solution.design.rows, self._solution.design.roles.time
        source = rows.source
        if not source.is_held:
            if self._solution.n * len(rows.columns) > _MOST_SORTED_CELLS:
                raise DataError(
                    f"The rows of {source.name} are not in strict order of {name!r}, and are too "
                    "many to sort here. Sort them first or, for several series, use cluster= "
                    "instead."
                )
            source = detached(source, rows.columns)
        parts = rows.ask(Question(lambda chunk: [(chunk.positions, self._times(chunk))]))
        positions, times = (np.concatenate(part) for part in zip(*parts, strict=True))
        order = np.argsort(times, kind="stable")
        if len(ties := np.flatnonzero(np.diff(times[order]) == 0)):
            first, second = (
                rows.source.place(int(p)) for p in positions[order[ties[0] : ties[0] + 2]]
            )
            raise DataError(
                f"{name!r} has the same value in {first} and {second}, so it gives no order. For "
                "several series, use cluster= instead of time=."
            )
        blocks = np.split(positions[order], range(_BLOCK_ROWS, len(order), _BLOCK_ROWS))
        return functools.reduce(
            operator.add, (self._run(source.rows_at(rows.columns, b)) for b in blocks)
        )
