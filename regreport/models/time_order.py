"""What needs the rows in order of time: Newey-West errors and the Durbin-Watson test."""

from __future__ import annotations

from math import floor, nan, sqrt

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.design.learning import Question
from regreport.errors import DataError
from regreport.models.projection import FittedRows
from regreport.models.solution import Solution
from regreport.numerics import distributions
from regreport.results.diagnostics import Test
from regreport.results.record import defined

_BLOCK_ROWS = 16_384


class TimeOrder:
    """Successive rows are one step apart, whatever the gap between their times."""

    def __init__(self, solution: Solution, lags: int | None) -> None:
        self._solution = solution
        n, size = solution.n, len(solution.design.names)
        self.lags = floor(4 * (n / 100) ** (2 / 9)) if lags is None else lags
        if self.lags >= n:
            raise DataError(f"lags is {self.lags:,}, but there are only {n:,} rows. Use fewer.")
        self.meat, self._steps = np.zeros((size, size)), np.zeros((size, size))
        self._bends = self._squares = self._jumps = self._neighbours = 0.0
        self._visit(self._order())

    @property
    def autocorrelation(self) -> float:
        return self._neighbours / (self._squares or nan)

    def durbin_watson(self, df: int) -> Test:
        """The two-sided p-value is from a normal with the statistic's exact mean and variance."""
        n, statistic = self._solution.n, self._jumps / (self._squares or nan)
        first = 2 * (n - 1) - float(np.trace(self._steps))
        second = 2 * (3 * n - 4) - 2 * self._bends + float(np.square(self._steps).sum())
        variance = 2 * (second - first**2 / df) / (df * (df + 2))
        score = (statistic - first / df) / sqrt(variance) if variance > 1e-12 else nan
        return Test(defined(statistic), None, defined(distributions.chi2_p_value(score**2, 1)))

    def _order(self) -> Integers:
        rows, name = self._solution.design.rows, self._solution.design.roles.time
        assert name is not None
        parts = rows.ask(Question(lambda chunk: [(chunk.positions, chunk.numbers(name))]))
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
        return np.asarray(positions[order])

    def _visit(self, order: Integers) -> None:
        rows, window = self._solution.design.rows, self.lags + 1
        step = max(_BLOCK_ROWS, window)
        for start in range(0, len(order), step):
            # Earlier rows come along, as far back as any sum reaches.
            back = min(start, max(self.lags, 2))
            is_last = start + step >= len(order)
            fitted = FittedRows(
                self._solution,
                rows.source.rows_at(rows.columns, order[start - back : start + step]),
            )
            self._add_windows(fitted.influences, back, window, is_last)
            roots = np.sqrt(fitted.precisions)
            self._add_differences(fitted.scores * roots, fitted.residual * roots, back, is_last)

    def _add_windows(self, influences: Floats, back: int, window: int, is_last: bool) -> None:
        """Bartlett's weights are the overlaps of moving sums."""
        running = np.pad(influences, ((0, 0), (window, self.lags * is_last))).cumsum(axis=1)
        sums = (running[:, window:] - running[:, :-window])[:, back:]
        self.meat += sums @ sums.T / window

    def _add_differences(self, scores: Floats, residual: Floats, back: int, is_last: bool) -> None:
        own = np.s_[max(back - 1, 0) :]
        self._squares += float(residual[back:] @ residual[back:])
        self._jumps += float(np.square(np.diff(residual[own])).sum())
        self._neighbours += float(residual[own][1:] @ residual[own][:-1])
        steps = np.diff(scores[:, own])
        self._steps += steps @ steps.T
        ends = np.pad(
            np.diff(scores[:, max(back - 2, 0) :]), ((0, 0), (int(not back), int(is_last)))
        )
        self._bends += float(np.square(np.diff(ends)).sum())
