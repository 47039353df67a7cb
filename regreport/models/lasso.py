"""The lasso and elastic net, with the penalty chosen by K-fold cross-validation."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace

from regreport.arrays import Floats
from regreport.errors import DataError
from regreport.models.cross_validation import Folds, fold_losses
from regreport.models.fitted import Table
from regreport.models.penalised import Penalised, Penalty, edge_of
from regreport.models.ridge import default_grid
from regreport.models.standardised import Standardised
from regreport.numerics.folds import ProductLosses, RowLosses, dense
from regreport.numerics.lasso import ROUNDING, Sparse
from regreport.numerics.teams import Teams
from regreport.results.estimates import Statistics
from regreport.results.penalties import Entrant
from regreport.results.record import defined
from regreport.sources.chunk import Chunk

_GRID_POINTS = 100
_WIDENING_POINTS = 25
# The smallest penalty as a share of the largest: at first, as in glmnet, and after widening.
_TALL_RANGE, _TALL_LIMIT = 1e-4, 1e-7
_WIDE_RANGE, _WIDE_LIMIT = 1e-2, 1e-4
# While a widening still lowers the error by this share, a tall grid may reach this much further.
_STEEP, _STEEP_REACH = 0.01, 1e-3


class Lasso(Penalised):
    def __init__(
        self,
        problem: Standardised,
        penalty: Penalty,
        l1_ratio: float,
        folds: Folds,
        rule: Literal["min", "1se"],
    ) -> None:
        super().__init__(problem, penalty)
        self.l1_ratio, self.folds, self._rule = l1_ratio, folds, rule
        if self._is_wide and 0 in ([self.given] if self.own_grid is None else self.own_grid):
            raise DataError("With more columns than rows, the penalty must be above 0.")

    @cached_property
    def penalty(self) -> float:
        if self.given is not None:
            return self.given
        return float(self.scores["penalty"][self._choices[self._rule]])

    def optimum(self) -> Floats:
        if self.given is None:
            optimum = self._optima[-1][self._choices[self._rule]]
        else:
            losses = fold_losses(self.problem, None)
            paths, grid = Teams(losses, self.l1_ratio), self._default_grid(losses)
            paths.extend(np.append(grid[grid > self.given][::4], self.given))
            optimum = paths.optima[-1][-1]
        return np.asarray(self._dense([optimum])[0])

    @cached_property
    def effective_df(self) -> float:
        """The non-zero weights, each counted less than once where a ridge part shrinks it."""
        values = np.linalg.svd(self.problem.root[:, self.weights != 0], compute_uv=False)
        values = values[values > 1e-7 * values.max(initial=0.0)]
        return float((values**2 / (values**2 + self.penalty * (1 - self.l1_ratio))).sum())

    @property
    def scores(self) -> Table:
        return self._cross_validation[0]

    def statistics(self, loocv_mse: float) -> Statistics:
        return replace(
            super().statistics(loocv_mse), cv_mse=float(self.scores["cv_mse"][self._place])
        )

    def observe(self, rows: Chunk) -> Table:
        return super().observe(rows) | {"fold": self.folds.of(rows.positions) + 1.0}

    def path_weights(self) -> Floats:
        return self._dense(self._optima[-1])

    def details(self) -> dict[str, Any]:
        penalties, grid = self.scores["penalty"], default_grid(self.problem)
        ridge = {"penalty": grid, "df": self.problem.spectrum.effective_df(grid)}
        return {
            "chosen_by": self._rule if self.given is None else "given",
            "best": float(penalties[self._choices["min"]]),
            "one_se": float(penalties[self._choices["1se"]]),
            "folds": self.folds.count,
            "seed": self.folds.seed,
            "optimality": defined(self.optimality),
            "ridge_path": self.path_record(ridge, self.problem.spectrum.weights(grid)),
            "entrants": self.entrants,
        }

    @cached_property
    def optimality(self) -> float:
        """Checked on the root, not on the cross-products that the solver used."""
        root, weights = self.problem.root, self.weights
        pulls = (self.problem.target - root @ weights) @ root
        pulls -= self.penalty * (1 - self.l1_ratio) * weights
        threshold = self.penalty * self.l1_ratio / 2
        breaches = np.where(
            weights, np.abs(pulls - np.copysign(threshold, weights)), np.abs(pulls) - threshold
        )
        # Rounding the weights to doubles moves each pull by up to this, which no solver can undo.
        lengths = np.sqrt(np.einsum("ij,ij->j", root, root))
        breaches -= np.finfo(float).eps * lengths * (lengths @ np.abs(weights))
        largest = float(np.abs(self.problem.target @ root).max())
        breaches -= 4 * ROUNDING * largest  # The solver's own, and that of forming these pulls.
        return max(float(breaches.max()), 0.0) / (threshold or largest)

    @cached_property
    def entrants(self) -> list[Entrant]:
        """In order of entry; of columns that enter together, the larger weight first."""
        path = np.abs(self.path_weights())
        kept = np.count_nonzero(
            self._dense([optima[self._place] for optima in self._optima[:-1]]), 0
        )
        used = np.flatnonzero(path.any(axis=0))
        first = (path[:, used] > 0).argmax(axis=0)
        penalties, names = self.scores["penalty"], self.problem.names
        return [
            Entrant(names[used[k]], float(penalties[first[k]]), int(kept[used[k]]))
            for k in np.lexsort((-path[first, used], first))
        ]

    @cached_property
    def _choices(self) -> dict[str, int]:
        errors = self.scores["cv_mse"]
        best = int(errors.argmin())
        within = errors <= errors[best] + self.scores["cv_std_error"][best]
        return {"min": best, "1se": int(within.argmax())}

    @property
    def _place(self) -> int:
        return int(np.flatnonzero(self.scores["penalty"] == self.penalty)[0])

    @property
    def _optima(self) -> list[list[Sparse]]:
        """Along the grid, for each fold and last for all the rows."""
        return self._cross_validation[1]

    @cached_property
    def _cross_validation(self) -> tuple[Table, list[list[Sparse]]]:
        losses, count = fold_losses(self.problem, self.folds), self.folds.count
        paths, default = Teams(losses, self.l1_ratio), self._default_grid(losses)
        floor = default[0] * (_WIDE_LIMIT if self._is_wide else _TALL_LIMIT)
        more = default if self.own_grid is None else self.own_grid
        if self.given is not None:
            more = np.unique(np.append(default, self.given))[::-1]
        penalties = more[:0]
        shares = losses.held_out_weights / losses.held_out_weights.sum()
        while len(more):
            paths.extend(more)
            penalties = np.append(penalties, more)
            errors = np.array([losses.held_out_errors(k, paths.optima[k]) for k in range(count)])
            errors /= losses.held_out_weights[:, None]
            mean = shares @ errors
            more = penalties[-1] * (default[1] / default[0]) ** np.arange(1.0, _WIDENING_POINTS + 1)
            is_steep = mean[-1] < (1 - _STEEP) * mean[-_WIDENING_POINTS:][0]
            more = more[more >= floor * (_STEEP_REACH if is_steep and not self._is_wide else 1.0)]
            more = more if self.own_grid is None and edge_of(mean) == "smallest" else more[:0]
        scores = {
            "penalty": penalties,
            "df": np.array([float(len(optimum.columns)) for optimum in paths.optima[count]]),
            "cv_mse": mean,
            "cv_std_error": np.sqrt(shares @ np.square(errors - mean) / (count - 1)),
        }
        return scores, paths.optima

    def _default_grid(self, losses: ProductLosses | RowLosses) -> Floats:
        """From the least penalty at which every weight is zero."""
        largest = 2 * np.abs(losses.correlations[-1]).max() / self.l1_ratio or 1.0
        smallest = _WIDE_RANGE if self._is_wide else _TALL_RANGE
        return np.asarray(largest * (1 + 1e-12) * np.geomspace(1, smallest, _GRID_POINTS))

    def _dense(self, optima: list[Sparse]) -> Floats:
        return dense(optima, len(self.design.names) - 1)[:, self.problem.free - 1]
