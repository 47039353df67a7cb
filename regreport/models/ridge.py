"""Ridge regression, with its penalty chosen by exact leave-one-out cross-validation."""

from __future__ import annotations

from functools import cached_property
from math import ceil, log, nan
from typing import Any

import numpy as np

from regreport.arrays import Floats
from regreport.errors import DataError
from regreport.models.columns import HeldRows
from regreport.models.fitted import Table
from regreport.models.penalised import Penalised, Penalty, edge_of
from regreport.models.standardised import Standardised
from regreport.numerics.ridge import refined_minimum
from regreport.results.penalties import Shrinkage
from regreport.results.record import defined, defined_list
from regreport.sources.chunk import Chunk

_GRID_POINTS = 100
# In log(penalty). Any coarser, and refining between grid points would lose its fifth digit.
_WIDEST_STEP = 0.25
_WIDENING_POINTS = 40
# The grid is widened until the error is this flat, or the penalty this far from the eigenvalues.
_FLAT = 1e-6
_REACH = 1e12
_BLOCK_ROWS = 1024
_LEAST_GAP = 1e-13


class Ridge(Penalised):
    l1_ratio = 0.0

    def __init__(self, problem: Standardised, penalty: Penalty) -> None:
        super().__init__(problem, penalty)
        self._spectrum = problem.spectrum
        tried = [self.given] if self.own_grid is None else self.own_grid
        if 0 in tried and len(self._spectrum.values) < len(problem.free):
            raise DataError(
                "At penalty 0 these columns have no unique solution, because some determine "
                "others. Give a positive penalty, or none."
            )

    @cached_property
    def penalty(self) -> float:
        return self._best if self.given is None else self.given

    def optimum(self) -> Floats:
        return np.asarray(self._spectrum.weights(np.array([self.penalty]))[0])

    @property
    def effective_df(self) -> float:
        return float(self._spectrum.effective_df(np.array([self.penalty]))[0])

    @cached_property
    def scores(self) -> Table:
        penalties = self.own_grid if self.own_grid is not None else default_grid(self.problem)
        errors = self._loocv(penalties)
        if np.isnan(errors).all():
            raise DataError("The LOOCV error is undefined at every penalty. Give larger ones.")
        eigenvalues = self._spectrum.values**2
        while self.own_grid is None and (edge := edge_of(errors)):
            steps = (penalties[0] / penalties[1]) ** np.arange(1.0, _WIDENING_POINTS + 1)
            more = penalties[0] * steps[::-1] if edge == "largest" else penalties[-1] / steps
            more = more[(eigenvalues[-1] / _REACH < more) & (more < eigenvalues[0] * _REACH)]
            end, beside = errors[:2] if edge == "largest" else errors[:-3:-1]
            if not len(more) or not beside - end > _FLAT * end:
                break
            at = 0 if edge == "largest" else len(errors)
            penalties, errors = (
                np.insert(penalties, at, more),
                np.insert(errors, at, self._loocv(more)),
            )
        return {
            "penalty": penalties,
            "df": self._spectrum.effective_df(penalties),
            "cv_mse": errors,
        }

    def path_weights(self) -> Floats:
        return self._spectrum.weights(self.scores["penalty"])

    def leverage(self, rows: Chunk, block: Floats) -> Floats:
        rotated = self._rotation @ (self._block(rows) if self._is_wide else block)
        return np.asarray(self._leverages(rows, rotated, np.array([self.penalty]))[0])

    def details(self) -> dict[str, Any]:
        problem = self.problem
        vif = problem.spread(
            self._spectrum.variances(self.penalty) * (problem.sds / problem.scales) ** 2
        )
        return {
            "chosen_by": "min" if self.given is None else "given",
            "best": self._best,
            "shrinkage": Shrinkage(
                vif=defined_list(np.where(self.solution.sds > 0, vif, nan)[1:-1]),
                condition_before=defined(self._spectrum.condition_number(0.0)),
                condition_after=defined(self._spectrum.condition_number(self.penalty)),
            ),
        }

    @cached_property
    def _best(self) -> float:
        penalties, errors = self.scores["penalty"], self.scores["cv_mse"]
        if self.own_grid is not None:
            return float(penalties[np.nanargmin(errors)])
        return refined_minimum(penalties, errors)

    @cached_property
    def _rotation(self) -> Floats:
        """From a block of columns to its coordinates along the singular directions."""
        if self._is_wide:
            return np.eye(count := len(self._spectrum.values), count + 1)
        return self.problem.spread(self._spectrum.directions / self.problem.scales)

    def _block(self, rows: Chunk) -> Floats:
        """With the response last. Held rows have their coordinates already, and far fewer."""
        if not isinstance(held := self.solution, HeldRows):
            return held.block(rows)
        places = np.searchsorted(held.rows.positions, rows.positions)
        block = np.vstack([self._spectrum.scores[places].T, self.problem.target[places]])
        return np.asarray(block * (np.sqrt(held.total_weight) / held.roots[places]))

    def _leverages(self, rows: Chunk, rotated: Floats, penalties: Floats) -> Floats:
        leverages = self._spectrum.gains(penalties) @ np.square(rotated)
        leverages += self.design.intercept
        leverages *= self.precisions(rows) / self.solution.total_weight
        return leverages

    def _loocv(self, penalties: Floats) -> Floats:
        """The closed form, with the scaling and n·penalty held at their values for all the rows."""
        coordinates, rotation = self._spectrum.coordinates(penalties), self._rotation

        def summarise(rows: Chunk) -> Floats:
            block, weights = self._block(rows), self.design.weights(rows)
            total = np.zeros(len(penalties))
            for start in range(0, len(rows), _BLOCK_ROWS):  # Small enough to stay in the cache.
                part = np.s_[start : start + _BLOCK_ROWS]
                rotated = rotation @ block[:, part]
                gaps = self._leverages(
                    rows[part] if weights is not None else rows, rotated, penalties
                )
                gaps -= 1.0
                errors = coordinates @ rotated
                errors -= block[-1, part]
                with np.errstate(all="ignore"):
                    errors /= gaps
                weighted = errors if weights is None else errors * weights[part]
                total += np.where(gaps.max(axis=1) < -_LEAST_GAP, np.vecdot(weighted, errors), nan)
            return total

        held = self.solution
        total = summarise(held.rows) if isinstance(held, HeldRows) else self.design.total(summarise)
        return np.asarray(total / self.solution.total_weight)


def default_grid(problem: Standardised) -> Floats:
    """Falling, from where the weights are almost zero to where they have almost stopped growing."""
    eigenvalues = problem.spectrum.values**2
    variances = (problem.sds / problem.scales) ** 2
    high = 100 * eigenvalues[0]
    low = max(1e-7 * variances.min(), 1e-6 * eigenvalues[-1])
    return np.geomspace(high, low, max(_GRID_POINTS, ceil(log(high / low) / _WIDEST_STEP)))
