"""A least squares fit as the one record that checks and reports read."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from regreport.models import curves
from regreport.models.assembly import InferenceModel
from regreport.models.descent import DescentOptions, run_descent
from regreport.models.diagnostics import Diagnosis
from regreport.models.fitted import Predictor, Scale
from regreport.models.least_squares import LeastSquares
from regreport.models.row_pass import LeaveOneOut, RowPass
from regreport.models.standardised import Standardised
from regreport.models.transformed_response import log_base, log_jacobian, smearing, unlogging
from regreport.results.description import Description, RowDetail
from regreport.results.estimates import Statistics
from regreport.results.model import Model
from regreport.results.plots import Plots
from regreport.results.record import defined, defined_list


class LeastSquaresModel(InferenceModel):
    kind = "ols"

    def __init__(
        self,
        fit: LeastSquares,
        descent: DescentOptions | None = None,
        hypotheses: Sequence[str] = (),
    ) -> None:
        if descent:
            solution = fit.solution
            problem = Standardised(solution, True, solution.own.kept[solution.design.intercept :])
            exact = fit.estimates[problem.free] * problem.scales
            self.descent, weights = run_descent(problem, 0.0, exact, descent)
            if self.descent.converged:
                fit = LeastSquares(
                    solution.with_estimates(problem.estimates(weights)), fit.level, fit.options
                )
        super().__init__(fit, hypotheses)
        base = log_base(fit.design)
        self._is_logged, self.log_base = base is not None, base or math.e
        self.ratio_kind = "geometric mean" if self._is_logged else None

    @cached_property
    def row_pass(self) -> RowPass:
        return RowPass(self.fit, self.collinearity, self._diagnosis.observe)

    @cached_property
    def statistics(self) -> Statistics:
        statistics = super().statistics
        if not self._is_logged or statistics.aic is None:
            return statistics
        aic = statistics.aic - 2 * log_jacobian(self.fit.design)
        return replace(statistics, smearing=self._smearing, aic_unlogged=defined(aic))

    def predictor(self, scale: Scale) -> Predictor:
        if scale == "link" or not self._is_logged:
            return self.fit.predict
        return unlogging(self.fit.predict, self.log_base, self._smearing)

    def record(self, detail: RowDetail) -> Model:
        model = super().record(detail)
        diagnostics = self._diagnosis.record(self.totals, named=detail != "none")
        return replace(model, diagnostics=diagnostics)

    def supporting_record(
        self, data: Description, left_out: LeaveOneOut, detail: RowDetail
    ) -> Model:
        """Without plots, for a model that a report mentions only in a comparison."""
        model = self._estimated(data, left_out, detail)
        return replace(model, supporting=True, statistics=self.fit.statistics(left_out.mse))

    def _estimated(self, data: Description, left_out: LeaveOneOut, detail: RowDetail) -> Model:
        return replace(
            super()._estimated(data, left_out, detail),
            anova=self.fit.anova(),
            partial_correlations=defined_list(self.fit.partial_correlations[1:]),
        )

    def _plots(self, binned: bool) -> Plots:
        plots = self._diagnosis.with_plots(super()._plots(binned), self.totals, binned)
        contours = curves.loss_contours(self.fit, self.collinearity.strongest_pairs)
        return replace(plots, contours=contours)

    @cached_property
    def _smearing(self) -> float:
        return smearing(self.fit, self.log_base) if self.fit.df_residual else math.nan

    @cached_property
    def _diagnosis(self) -> Diagnosis:
        return Diagnosis(self.fit)
