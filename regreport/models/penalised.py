"""What ridge and the lasso share: estimates, fitted values and statistics from chosen weights."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from math import nan, sqrt
from typing import Any

import numpy as np

from regreport.arrays import Floats
from regreport.errors import DataError
from regreport.models.columns import HeldRows
from regreport.models.fitted import Fitted, Table
from regreport.models.standardised import Standardised
from regreport.results.estimates import Statistics
from regreport.results.penalties import Path
from regreport.results.record import defined, defined_list
from regreport.sources.chunk import Chunk

Penalty = float | Sequence[float] | None

# A lasso path rarely has more columns; ridge's has them all.
_MOST_STORED_COLUMNS = 1000


class Penalised(Fitted, ABC):
    """Minimises MSE + penalty·(l1_ratio·‖w‖₁ + (1 − l1_ratio)·‖w‖²), with a free intercept."""

    l1_ratio: float
    # Of the problem's free columns, in the units that are penalised. Set once they are solved for.
    weights: Floats

    def __init__(self, problem: Standardised, penalty: Penalty) -> None:
        super().__init__(problem.columns)
        if not problem.columns.sds[-1]:
            raise DataError(
                "The response has one value in the rows used, so there is nothing to fit."
            )
        self.problem, self._is_wide = problem, isinstance(problem.columns, HeldRows)
        self.given = penalty if isinstance(penalty, float) else None
        self.own_grid = np.unique(penalty)[::-1] if isinstance(penalty, Sequence) else None

    @property
    @abstractmethod
    def penalty(self) -> float: ...

    @abstractmethod
    def optimum(self) -> Floats: ...

    @property
    @abstractmethod
    def effective_df(self) -> float:
        """Not counting the intercept."""

    @abstractmethod
    def path_weights(self) -> Floats:
        """One row of weights for each penalty of `scores`."""

    @property
    @abstractmethod
    def scores(self) -> Table:
        """`penalty`, falling, with `df`, `cv_mse` and perhaps `cv_std_error` at each."""

    @abstractmethod
    def details(self) -> dict[str, Any]:
        """The fields of a Penalisation that are particular to this kind of fit."""

    @cached_property
    def estimates(self) -> Floats:
        estimates = self.problem.estimates(self.weights)
        estimates[1:][self.solution.sds[1:-1] == 0] = nan
        return estimates

    @cached_property
    def mse(self) -> float:
        return float(self.problem.mse(self.weights))

    @cached_property
    def sigma(self) -> float:
        df = self.solution.n - self.design.intercept - self.effective_df
        return sqrt(self.mse * self.solution.total_weight / df) if df >= 1 else nan

    @property
    def bound(self) -> float:
        weights = self.weights
        return float(
            self.l1_ratio * np.abs(weights).sum() + (1 - self.l1_ratio) * weights @ weights
        )

    def statistics(self, loocv_mse: float) -> Statistics:
        total, weight = float(self.problem.target @ self.problem.target), self.solution.total_weight
        n = self.solution.n
        return Statistics(
            r=defined(self.correlation_with_response()),
            r_squared=1 - self.mse / total,
            r_squared_centred=self.design.intercept,
            variance_total=total,
            mse=self.mse,
            sigma=defined(self.sigma),
            typical_error=defined(self.typical_error),
            null_cv_mse=total * (n / (n - self.design.intercept)) ** 2,
            loocv_mse=defined(loocv_mse),
            deviance=self.mse * weight,
            null_deviance=total * weight,
            penalty=self.penalty,
            effective_df=self.effective_df,
        )

    def observe(self, rows: Chunk) -> Table:
        block = self.solution.block(rows)
        residual = block[-1] - self._slopes @ block
        return self.row_table(rows, residual, self.leverage(rows, block))

    def leverage(self, rows: Chunk, block: Floats) -> Floats | None:
        return None

    def predict(self, rows: Chunk, interval: str | None) -> Table:
        centre = self.solution.means[-1] * self.design.intercept
        return {
            "fitted": centre
            + self._slopes @ self.solution.block(rows, new=True)
            + self.design.offsets(rows)
        }

    @cached_property
    def needed_columns(self) -> list[str]:
        """Not those of weight 0, unless a function that mixes columns could then fail."""
        design = self.design
        needed = {
            n for term in design.terms if self._slopes[term.columns].any() for n in term.inputs
        }
        mixed = (v.expression.columns for v in design.variables if len(v.expression.columns) > 1)
        needed.update(*mixed, design.offset.columns if design.offset else ())
        return [name for name in design.predictor_columns if name in needed]

    @cached_property
    def _slopes(self) -> Floats:
        return self.problem.spread(self.weights / self.problem.scales)

    def path_record(self, scores: Table, weights: Floats) -> Path:
        per_sd = self.problem.per_sd(weights)
        ever, now = np.abs(per_sd).max(axis=0), np.abs(self.problem.per_sd(self.weights))
        used = np.flatnonzero(ever)
        stored = np.sort(used[np.lexsort((-ever[used], -now[used]))[:_MOST_STORED_COLUMNS]])
        errors = scores.get("cv_std_error")
        return Path(
            penalties=scores["penalty"].tolist(),
            columns=[self.problem.names[column] for column in stored],
            per_sd=(per_sd[:, stored] + 0.0).tolist(),
            complete=len(stored) == len(used),
            df=scores["df"].tolist(),
            cv_mse=defined_list(scores.get("cv_mse", [])),
            cv_std_error=None if errors is None else errors.tolist(),
        )

    def in_peers_terms(self) -> tuple[dict[str, float], dict[str, float]]:
        """The arguments of scikit-learn and of glmnet, which scales ridge's part by y's SD."""
        l1, l2 = self.penalty * self.l1_ratio / 2, self.penalty * (1 - self.l1_ratio)
        sklearn = {"alpha": l2 * self.solution.total_weight if not self.l1_ratio else l1 + l2}
        if 0 < self.l1_ratio < 1:
            sklearn["l1_ratio"] = l1 / (l1 + l2) if self.penalty else self.l1_ratio
        strength = l1 + l2 * float(np.linalg.norm(self.problem.target))
        return sklearn, {"lambda": strength, "alpha": l1 / strength if strength else self.l1_ratio}


def edge_of(errors: Floats) -> str | None:
    """Whether the least error, along falling penalties, is at either end."""
    ends = {0: "largest", len(errors) - 1: "smallest"}
    return ends.get(int(np.nanargmin(errors))) if len(errors) > 1 else None
