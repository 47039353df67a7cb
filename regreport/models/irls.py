"""Iteratively reweighted least squares: one summary for each iteration."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import exp, inf, log

import numpy as np

from regreport.arrays import Floats, Mask
from regreport.models.linearisation import Linearisation, Point
from regreport.models.separation import with_separation
from regreport.models.solution import Solution
from regreport.numerics.families import theta_derivatives
from regreport.numerics.summary import Summary
from regreport.sources.chunk import Chunk

MOST_THETA = 1e6

_MOST_ITERATIONS = 200
_MOST_HALVINGS = 30
# The squared length of the last step, in standard errors, for each row.
_TOLERANCE = 1e-17
# Under separation some row's linear predictor moves by more than this at every step. So a fit
# that settles has none, and only one that is slow to settle needs the linear programs.
_SETTLED = 0.01
_ITERATIONS_BEFORE_SEARCH = 9
_SAMPLE_ROWS = 32_768


@dataclass(frozen=True)
class Totals:
    summary: Summary | None
    # The deviance; the objective; the rows left live; two derivatives in log θ; blocks at an edge.
    sums: Floats
    movement: float

    def __add__(self, other: Totals) -> Totals:
        summary = self.summary + other.summary if self.summary and other.summary else None
        return Totals(summary, self.sums + other.sums, max(self.movement, other.movement))


@dataclass(frozen=True)
class Optimum:
    """`solution` is the last least squares problem. It is None if every row is separated."""

    model: Linearisation
    solution: Solution | None
    deviance: float
    n_live: int
    iterations: int
    converged: bool


class Irls:
    """`columns` and `rows` restrict the model, for analysis of deviance and cross-validation."""

    def __init__(
        self,
        base: Solution,
        firth: bool = False,
        fixed_theta: bool = False,
        columns: Mask | None = None,
        rows: Callable[[Chunk], Mask] | None = None,
        sample: Chunk | None = None,
    ) -> None:
        self._base, self._firth, self._fixed_theta = base, firth, fixed_theta
        kept = base.own.factor.kept[:-1]
        self._asked = np.append(np.ones_like(kept) if columns is None else columns, True)
        self._columns = self._asked & np.append(kept, True)
        self._rows, self._sample, self._exact = rows, sample, base.is_exact

    def fit(self, model: Linearisation) -> Optimum | None:
        """None if no weights were found that keep every mean in range."""
        if self._base.tally.n_used > 4 * _SAMPLE_ROWS and not self._firth and model.weights is None:
            sample = model.design.rows.sample(_SAMPLE_ROWS)
            trial = Irls(self._base, sample=sample, columns=self._asked[:-1]).iterate(
                model, _ITERATIONS_BEFORE_SEARCH
            )
            model = trial.model if trial and trial.converged else model
        can_separate = any(model.family.link.open_ends) and model.family.distribution.is_discrete
        if self._firth or not can_separate:
            found = self.iterate(model, _MOST_ITERATIONS)
            # A start at the responses can land beyond a pole of the link. One at their mean cannot.
            return (
                found
                if found and found.converged
                else self.iterate(self._flat(model), _MOST_ITERATIONS) or found
            )
        first = self.iterate(model, _ITERATIONS_BEFORE_SEARCH)
        if first is None or first.converged:
            return first
        searched = with_separation(model, self._base.summary.norms[:-1], self._columns[:-1])
        restart = first.model if searched.separating is None else searched
        return self.iterate(restart, _MOST_ITERATIONS - first.iterations, first.iterations)

    def iterate(
        self, model: Linearisation, most: int, done: int = 0, rough: bool = False
    ) -> Optimum | None:
        """A `rough` fit stops within a tenth of a standard error."""
        last, best, decrement, pace = None, inf, inf, 1.0
        optimum = None
        for iteration in range(done + 1, done + most + 1):
            for _ in range(_MOST_HALVINGS):
                totals = self._pass(model, last)
                if totals.summary and (
                    self._firth or totals.sums[1] <= best + 1e-9 * (abs(best) + 1)
                ):
                    break
                last = last or self._flat(model)
                model = _between(last, model, 0.5)
            else:
                return optimum
            n_live = int(totals.sums[2])
            if not n_live:
                return Optimum(model, None, 0.0, 0, iteration, True)
            solution = self._solve(model, totals.summary) or self._solve_exactly(model, last)
            factor, goal = solution.own.factor, self._next(model, solution, totals)
            converged = False
            if model.weights is not None and goal.weights is not None:
                before, decrement = (
                    decrement,
                    float(np.square(factor.r[:-1, :-1] @ (goal.weights - model.weights)).sum()),
                )
                n = self._base.tally.n_used
                scale = n if model.family.has_unit_dispersion else factor.pivots[-1] ** 2
                noise = (1e-15 * factor.amplification * factor.norms[-1]) ** 2
                converged = (
                    decrement <= _TOLERANCE * scale + min(noise, 1e-10 * factor.norms[-1] ** 2)
                    and totals.movement < _SETTLED
                )
                converged &= not abs(log(goal.theta / model.theta)) > 1e-8 * (1 + model.theta / 10)
                converged &= not self._firth or model.firth is not None
                # Firth's objective is not at hand, so slow down when a step fails to shrink.
                pace = pace / 2 if self._firth and decrement > before else min(1.0, pace * 1.2)
                optimum = Optimum(
                    model, solution, float(totals.sums[0]), n_live, iteration, converged
                )
                last, best = model, float(totals.sums[1])
            if converged and totals.sums[5]:  # At the edge of the range, errors mean nothing.
                return optimum and replace(optimum, converged=False)
            if converged or (rough and decrement < 1e-2):
                break
            model = goal if last is None else _between(last, goal, pace)
        return optimum

    def _flat(self, model: Linearisation) -> Linearisation:
        """Every row at the mean response, to fall back on if the first step is out of range."""
        weights = np.zeros(len(self._columns) - 1)
        weights[0] = model.family.link.link(model.mean_response) if model.design.intercept else 0.0
        return replace(model, weights=weights)

    def _next(self, model: Linearisation, solution: Solution, totals: Totals) -> Linearisation:
        factor, theta = solution.own.factor, model.theta
        slope, curvature = totals.sums[3:5]
        if slope:
            step = -slope / curvature if curvature < 0 else np.sign(slope)
            theta = min(theta * exp(np.clip(step, -1, 1)), MOST_THETA)
        weights = -factor.relations.high[:-1, -1]
        return replace(model, weights=weights, theta=theta, firth=factor if self._firth else None)

    def _solve(self, model: Linearisation, summary: Summary) -> Solution | None:
        base, solution = self._base, None
        # Aliased columns stay in for their dependencies, unless the weights' rounding frees one.
        for columns in (self._asked, self._columns):
            chosen = summary.only(columns | (np.arange(len(columns)) == 0))
            solution = Solution.of(base.design, chosen, base.tally)
            if solution is None or not (solution.own.factor.kept & ~self._columns).any():
                break
        if solution:
            solution.n, solution.reweigh = base.n, model.weighted_block
        return solution

    def _solve_exactly(self, model: Linearisation, last: Linearisation | None) -> Solution:
        self._exact = True
        summary = self._pass(model, last).summary
        solution = self._solve(model, summary) if summary else None
        assert solution is not None
        return solution

    def _pass(self, model: Linearisation, last: Linearisation | None) -> Totals:
        def summarise(rows: Chunk) -> Totals:
            point = model.at(rows, self._exact)
            if not point.is_valid:
                return Totals(None, np.zeros(6), inf)
            counts = point.counts if self._rows is None else point.counts * self._rows(rows)
            movement = inf
            if last and last.weights is not None and model.weights is not None:
                steps = (model.weights - last.weights) @ point.columns
                movement = float(np.abs(steps * point.is_live).max()) * any(
                    model.family.link.open_ends
                )
            sums = self._sums(point, counts)
            return Totals(
                Summary.reweighted(point.working_block(), point.precisions * counts), sums, movement
            )

        totals: Totals = (
            summarise(self._sample)
            if self._sample
            else model.design.reduce(summarise, operator.add)[0]
        )
        return totals

    def _sums(self, point: Point, counts: Floats | float) -> Floats:
        model = point.model
        deviance = float((point.deviances * counts).sum())
        sums = np.array(
            [
                deviance,
                deviance,
                np.broadcast_to(point.is_live, len(point.y)).sum(),
                0,
                0,
                point.is_at_edge,
            ]
        )
        if (
            model.family.base == "negative.binomial"
            and not self._fixed_theta
            and model.weights is not None
        ):
            weights = np.broadcast_to(point.priors * counts * point.is_live, len(point.y))
            sums[1] = (
                -2
                * weights
                @ model.family.distribution.log_density(point.y, point.mu, 1, model.theta)
            )
            sums[3:5] = theta_derivatives(point.y, point.mu, model.theta) @ weights
        return sums


def _between(start: Linearisation, end: Linearisation, share: float) -> Linearisation:
    if share == 1 or start.weights is None:
        return end
    weights = (
        start.weights
        if end.weights is None
        else start.weights + share * (end.weights - start.weights)
    )
    return replace(end, weights=weights, theta=start.theta * (end.theta / start.theta) ** share)
