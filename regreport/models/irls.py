"""Iteratively reweighted least squares: one summary for each iteration."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import exp, inf, log

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from regreport.arrays import Floats, Mask
from regreport.models.linearisation import Linearisation, Point
from regreport.models.separation import with_separation
from regreport.models.solution import Solution
from regreport.numerics.factor import Factor
from regreport.numerics.families import theta_derivatives
from regreport.numerics.summary import Summary
from regreport.parallel import map_reduce
from regreport.sources.chunk import Chunk

MOST_THETA = 1e6

_MOST_ITERATIONS = 200
_MOST_HALVINGS = 30
# The squared length of the last step, in standard errors, for each row.
_TOLERANCE = 1e-17
# Under separation some row's linear predictor moves by about 1 at every step. So a fit whose rows
# together move less than this has none, and only one that is slow to settle needs linear programs.
_SETTLED = 1e-3
_ITERATIONS_BEFORE_SEARCH = 9
_SAMPLE_ROWS, _SAMPLE_TOLERANCE = 32_768, 1e-7
# On old curvature, a squared step must shrink by this to be taken, and by this to be repeated.
_SAFE_RATE, _FAST_RATE = 0.1, 1e-4
_OVERSHOOT = 1.5


class _Pass(Struct, frozen=True):
    """What one pass gives. It has no `summary` if some mean is out of range."""

    summary: Summary | None
    deviance: float = 0.0
    objective: float = 0.0
    n_live: int = 0
    is_at_edge: bool = False
    # Of the log-likelihood in log θ.
    theta_slope: float = 0.0
    theta_curvature: float = 0.0

    def __add__(self, other: _Pass) -> _Pass:
        return _Pass(
            self.summary + other.summary if self.summary and other.summary else None,
            self.deviance + other.deviance,
            self.objective + other.objective,
            self.n_live + other.n_live,
            self.is_at_edge or other.is_at_edge,
            self.theta_slope + other.theta_slope,
            self.theta_curvature + other.theta_curvature,
        )


class Optimum(Struct, frozen=True):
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
        rows: Callable[[Chunk], Floats] | None = None,
        sample: Sequence[Chunk] = (),
    ) -> None:
        self._base, self._firth, self._fixed_theta = base, firth, fixed_theta
        kept = base.own.factor.kept[:-1]
        self._asked = np.append(np.ones_like(kept) if columns is None else columns, True)
        self._columns = self._asked & np.append(kept, True)
        self._rows, self._sample = rows, sample
        self._is_large = base.tally.n_used > 4 * _SAMPLE_ROWS and not firth and not sample
        # Small fits are exact whether they need it or not, which only their last step must be.
        self._exact = base.is_exact and base.tally.n_used > _SAMPLE_ROWS

    def fit(self, model: Linearisation) -> Optimum | None:
        """None if no weights were found that keep every mean in range."""
        if self._is_large and model.weights is None:
            model = self._start_on_sample(model)
        can_separate = any(model.family.link.open_ends) and model.family.distribution.is_discrete
        if self._firth or not can_separate:
            return self._from_several_starts(model)
        first = self.iterate(model, _ITERATIONS_BEFORE_SEARCH)
        if first is None or first.converged:
            return first
        searched = with_separation(model, self._base.summary.norms[:-1], self._columns[:-1])
        restart = first.model if searched.separating is None else searched
        return self.iterate(restart, _MOST_ITERATIONS - first.iterations, first.iterations)

    def _from_several_starts(self, model: Linearisation) -> Optimum | None:
        """A start can land beyond a pole of the link. Some families have false maxima there."""
        family, found = model.family, []
        has_false_maxima = family.link_name == "inverse" and family.base != "Gamma"
        for start in (model, self._flat(model), replace(model, weights=None, start_share=0.0)):
            if optimum := self.iterate(start, _MOST_ITERATIONS):
                found.append(optimum)
                if optimum.converged and not has_false_maxima:
                    break
        return min(found, key=lambda one: (not one.converged, one.deviance), default=None)

    def iterate(
        self, model: Linearisation, most: int, done: int = 0, rough: bool = False
    ) -> Optimum | None:
        """A `rough` fit stops within a tenth of a standard error."""
        last, best, decrement, pace = None, inf, inf, 1.0
        optimum = last_step = None
        for iteration in range(done + 1, done + most + 1):
            for _ in range(_MOST_HALVINGS):
                totals = self._pass(model)
                if totals.summary and (
                    self._firth or totals.objective <= best + 1e-9 * (abs(best) + 1)
                ):
                    break
                last = last or self._flat(model)
                model = _between(last, model, 0.5)
            else:
                return optimum
            if not totals.n_live:
                return Optimum(model, None, 0.0, 0, iteration, True)
            solution = self._solve(model, totals.summary) or self._solve_exactly(model)
            factor, goal = solution.own.factor, self._next(model, solution, totals)
            converged = False
            if model.weights is not None and goal.weights is not None:
                step = goal.weights - model.weights
                before, decrement = decrement, _squared_length(factor, step)
                converged = decrement <= self._tolerance(model, factor)
                converged &= self._is_settled(model, step)
                converged &= not abs(log(goal.theta / model.theta)) > 1e-8 * (1 + model.theta / 10)
                converged &= not self._firth or model.firth is not None
                if self._firth:  # Its leverages lag, so one move says little of the curvature.
                    pace = pace / 2 if decrement > before else min(1.0, pace * 1.2)
                elif last and last.weights is not None and last_step is not None:
                    pace = _pace(factor, model.weights - last.weights, last_step - step)
                if converged and self._base.is_exact and not solution.is_exact:
                    solution = self._solve_exactly(model)
                optimum = Optimum(
                    model, solution, totals.deviance, totals.n_live, iteration, converged
                )
                last, last_step, best = model, step, totals.objective
            if converged and totals.is_at_edge:  # At the edge of the range, errors mean nothing.
                return optimum and replace(optimum, converged=False)
            if converged or (rough and decrement < 1e-2):
                break
            model = goal if last is None else _between(last, goal, pace)
            if self._is_large and decrement < inf:
                model = self._coast(model, factor, decrement)
        return optimum

    def _start_on_sample(self, model: Linearisation) -> Linearisation:
        sample = model.design.rows.sample(_SAMPLE_ROWS, run=16)
        halves = sample[: len(sample) // 2 + 1], sample[len(sample) // 2 + 1 :]
        trial = Irls(self._base, sample=[*filter(len, halves)], columns=self._asked[:-1]).iterate(
            model, _ITERATIONS_BEFORE_SEARCH
        )
        if not (trial and trial.converged and trial.solution):
            return model
        factor, share = trial.solution.own.factor, len(sample) / self._base.tally.n_used
        # How far a sample's estimates usually are from those of all the rows.
        usual = len(factor.r) * factor.pivots[-1] ** 2 / len(sample) / share
        return self._coast(trial.model, factor, 100 * usual, share)

    def _coast(
        self, model: Linearisation, factor: Factor, decrement: float, share: float = 1.0
    ) -> Linearisation:
        """Steps on the curvature of an earlier summary, of some share of the rows. A pass for the
        gradient alone costs half as much. The summary that follows judges where they led."""
        inverse = factor.inverse[:-1, :-1]
        while not self._exact and model.weights is not None:
            gradient = self._gradient(model) @ inverse
            before, decrement = decrement, share * float(gradient @ gradient)
            if not decrement < _SAFE_RATE * before:
                break
            model = replace(model, weights=model.weights + share * inverse @ gradient)
            rate = decrement / before
            if rate > _FAST_RATE or decrement * rate < self._tolerance(model, factor):
                break
        return model

    def _gradient(self, model: Linearisation) -> Floats:
        def summarise(rows: Chunk) -> Floats:
            point = model.at(rows)
            return point.columns @ (point.scores * self._counts(point))

        with np.errstate(all="ignore"):  # A point out of range gives a step that is not taken.
            return model.design.total(summarise)

    def _tolerance(self, model: Linearisation, factor: Factor) -> float:
        if self._sample:
            return float(_SAMPLE_TOLERANCE * factor.pivots[-1] ** 2)
        n = self._base.tally.n_used
        scale = n if model.family.has_unit_dispersion else factor.pivots[-1] ** 2
        # Of the columns alone: a response that is fitted closely must not loosen the rule.
        amplification = np.linalg.norm(factor.inverse[:-1, :-1] * factor.norms[:-1, None])
        noise = (1e-15 * amplification * factor.norms[-1]) ** 2
        return float(_TOLERANCE * scale + min(noise, 1e-10 * factor.norms[-1] ** 2))

    def _is_settled(self, model: Linearisation, step: Floats) -> bool:
        base = self._base
        movement = _squared_length(base.own.factor, step) * base.tally.n_used / base.total_weight
        return not any(model.family.link.open_ends) or movement < (
            1.0 if self._sample else _SETTLED**2
        )

    def _counts(self, point: Point) -> Floats | float:
        return point.counts if self._rows is None else point.counts * self._rows(point.rows)

    def _flat(self, model: Linearisation) -> Linearisation:
        """Every row at the mean response, to fall back on if the first step is out of range."""
        weights = np.zeros(len(self._columns) - 1)
        weights[0] = model.family.link.link(model.mean_response) if model.design.intercept else 0.0
        return replace(model, weights=weights)

    def _next(self, model: Linearisation, solution: Solution, totals: _Pass) -> Linearisation:
        factor, theta = solution.own.factor, model.theta
        slope, curvature = totals.theta_slope, totals.theta_curvature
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

    def _solve_exactly(self, model: Linearisation) -> Solution:
        self._exact = True
        summary = self._pass(model).summary
        solution = self._solve(model, summary) if summary else None
        assert solution is not None
        return solution

    def _pass(self, model: Linearisation) -> _Pass:
        def summarise(rows: Chunk) -> _Pass:
            point = model.at(rows, self._exact)
            return self._summarise(point) if point.is_valid else _Pass(None)

        if self._sample:
            return map_reduce(summarise, self._sample, _Pass.__add__)
        return model.design.total(summarise)

    def _summarise(self, point: Point) -> _Pass:
        model, counts = point.model, self._counts(point)
        objective = deviance = float((point.deviances * counts).sum())
        slope = curvature = 0.0
        has_theta = model.family.base == "negative.binomial" and not self._fixed_theta
        if has_theta and model.weights is not None:
            weights = np.broadcast_to(point.priors * counts * point.is_live, len(point.y))
            densities = model.family.distribution.log_density(point.y, point.mu, 1, model.theta)
            objective = float(-2 * weights @ densities)
            slope, curvature = theta_derivatives(point.y, point.mu, model.theta) @ weights
        n_live = len(point.y) if point.is_live is True else int(point.is_live.sum())
        summary = Summary.reweighted(point.working_block(), point.precisions * counts)
        return _Pass(summary, deviance, objective, n_live, point.is_at_edge, slope, curvature)


def _squared_length(factor: Factor, step: Floats) -> float:
    return float(np.square(factor.r[:-1, :-1] @ step).sum())


def _pace(factor: Factor, move: Floats, fall: Floats) -> float:
    """The share of a step to take, from how far the last move made the steps fall.

    Steps rest on the expected curvature. Where the true one is greater they overshoot, and may
    swing for ever. This is Barzilai and Borwein's remedy.
    """
    move, fall = factor.r[:-1, :-1] @ move, factor.r[:-1, :-1] @ fall
    return float(move @ move / (move @ fall)) if move @ fall > _OVERSHOOT * move @ move else 1.0


def _between(start: Linearisation, end: Linearisation, share: float) -> Linearisation:
    if share == 1 or start.weights is None:
        return end
    weights = (
        start.weights
        if end.weights is None
        else start.weights + share * (end.weights - start.weights)
    )
    return replace(end, weights=weights, theta=start.theta * (end.theta / start.theta) ** share)
