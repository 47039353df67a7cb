"""A ridge or lasso fit as the one record that checks and reports read."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from regreport.models import curves
from regreport.models.assembly import FittedModel
from regreport.models.descent import DescentOptions, run_descent
from regreport.models.fitted import Predictor, Scale, Table
from regreport.models.least_squares import LeastSquares
from regreport.models.penalised import Penalised, edge_of
from regreport.models.sandwiches import heteroskedastic
from regreport.models.scan import Totals
from regreport.models.solution import Solution
from regreport.models.transformed_response import log_base, smearing, unlogging
from regreport.results.description import RowDetail
from regreport.results.model import Model
from regreport.results.penalties import Penalisation
from regreport.results.plots import Plots
from regreport.results.record import Value, defined, defined_list
from regreport.sources.chunk import Chunk

_MOST_TESTED_COLUMNS = 500
# Of the MSE on left-out rows. Below it, residuals tell little of the errors.
_BENT_SHARE = 0.25


class PenalisedModel(FittedModel):
    fit: Penalised

    def __init__(self, fit: Penalised, descent: DescentOptions | None = None) -> None:
        weights = fit.optimum()
        if descent:
            self.descent, weights = run_descent(fit.problem, fit.penalty, weights, descent)
        fit.weights = weights
        super().__init__(fit)

    def predictor(self, scale: Scale) -> Predictor:
        return self.fit.predict if scale == "link" else self._response_predictor

    @cached_property
    def _response_predictor(self) -> Predictor:
        """Kept, since the smearing factor of a logged response takes a pass."""
        if (base := log_base(self.fit.design)) is None:
            return self.fit.predict
        return unlogging(self.fit.predict, base, smearing(self.fit, base))

    def record(self, detail: RowDetail) -> Model:
        fit, plain = self.fit, self._least_squares
        sklearn, glmnet = fit.in_peers_terms()
        curve = self.row_pass.curve(plain, binned=detail == "none") if plain else None
        edge: Any = edge_of(fit.scores["cv_mse"])
        penalisation = Penalisation(
            penalty=fit.penalty,
            l1_ratio=fit.l1_ratio,
            standardize=fit.problem.standardize,
            own_grid=fit.own_grid is not None,
            edge=edge,
            bound=fit.bound,
            sklearn=sklearn,
            glmnet=glmnet,
            path=fit.path_record(fit.scores, fit.path_weights()),
            unpenalised=defined_list((plain.estimates * plain.solution.sds[:-1])[1:])
            if plain
            else None,
            unpenalised_errors=_cautious_errors(plain) if plain else None,
            unpenalised_curve=curve.curve if curve else None,
            ball=curves.ball(fit.problem, fit.weights, fit.l1_ratio, fit.bound),
            excess_kurtosis=defined(self._excess_kurtosis()),
            **fit.details(),
        )
        kind = "lasso" if fit.l1_ratio else "ridge"
        return replace(super().record(detail), kind=kind, penalisation=penalisation)

    def _observe(self, rows: Chunk) -> tuple[Table, Totals]:
        table = self.fit.observe(rows)
        precisions, counts = self.fit.design.rows.precisions_and_counts(rows)
        errors = table.get("loo_residual", table["residual"])
        both = np.nan_to_num([errors, table["observed"] - self.solution.means[-1]])
        squares = precisions * np.square(both / self.solution.sds[-1])
        return table, {"tails": (counts * np.array([squares, np.square(squares)])).sum(axis=2)}

    def _excess_kurtosis(self) -> float:
        """That of the response counts too where the fit may have bent to an outlier."""
        second, fourth = self.totals["tails"]
        ratios = fourth / np.where(second > 0, second, np.inf) ** 2
        is_bent = (self.statistics.mse or 0.0) < _BENT_SHARE * self.statistics.held_out_mse
        return float(self.solution.n * (ratios.max() if is_bent else ratios[0]) - 3)

    def _plots(self, binned: bool) -> Plots:
        plain = self._least_squares
        contours = plain and curves.loss_contours(plain, self.collinearity.strongest_pairs)
        return replace(super()._plots(binned), contours=contours)

    @cached_property
    def _least_squares(self) -> LeastSquares | None:
        """The fit with no penalty, which held rows do not have."""
        return LeastSquares(self.solution, 0.95) if isinstance(self.solution, Solution) else None


def _cautious_errors(fit: LeastSquares) -> list[Value] | None:
    """For one SD of each column: the larger of the classical error and HC3, given rows enough."""
    if fit.df_residual < fit.rank or fit.rank > _MOST_TESTED_COLUMNS:
        return None
    robust = heteroskedastic(fit.solution, fit.classical, "HC3")
    errors = np.fmax(*(kind.errors(fit.solution.own.inverse) for kind in (fit.classical, robust)))
    return list(defined_list((errors * fit.solution.sds[:-1])[1:]))
