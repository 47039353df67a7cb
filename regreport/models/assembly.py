"""Each kind of model as the one record that checks and reports read."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from regreport.models import curves
from regreport.models.collinearity import CollinearityAnalysis
from regreport.models.columns import Columns
from regreport.models.descent import DescentOptions, run_descent
from regreport.models.description import describe, source_labels, summarise_rows
from regreport.models.diagnostics import Diagnosis
from regreport.models.extent import Extent
from regreport.models.fitted import Fitted
from regreport.models.hypotheses import test_hypothesis
from regreport.models.layout import column_records, term_records
from regreport.models.least_squares import LeastSquares
from regreport.models.means import reported_means
from regreport.models.penalised import Penalised, edge_of
from regreport.models.ratios import log_base, log_jacobian, ratios, smearing
from regreport.models.row_pass import LeaveOneOut, RowPass
from regreport.models.sandwiches import effective_clusters, heteroskedastic
from regreport.models.scan import Totals, row_labels, scan
from regreport.models.solution import Solution
from regreport.models.standardised import Standardised
from regreport.models.term_tests import type_two
from regreport.results.descent import Descent
from regreport.results.description import Description, RowDetail
from regreport.results.estimates import Statistics
from regreport.results.generalised import Ratio, RatioKind
from regreport.results.model import Model, RowSet
from regreport.results.penalties import Penalisation
from regreport.results.plots import Plots
from regreport.results.record import Value, defined, defined_list

_MOST_TESTED_COLUMNS = 500


class CollinearityModel:
    """The columns of a formula by themselves."""

    kind: Any = "collinearity"

    def __init__(self, solution: Columns) -> None:
        self.solution = solution

    @cached_property
    def collinearity(self) -> CollinearityAnalysis:
        return CollinearityAnalysis(self.solution)

    @cached_property
    def totals(self) -> Totals:
        design = self.solution.design
        return scan(design, lambda rows: summarise_rows(design, rows, None))

    def record(self, detail: RowDetail) -> Model:
        return self._outline(describe(self.solution, self.totals, detail))

    def _outline(self, data: Description) -> Model:
        design, tally = self.solution.design, self.solution.tally
        return Model(
            name=design.formula,
            kind=self.kind,
            formula=design.formula,
            n_obs=self.solution.n,
            n_dropped=tally.n_read - tally.n_used,
            response=design.response.label if design.response else None,
            offset=design.offset.label if design.offset else None,
            offset_inputs=design.offset.columns if design.offset else [],
            intercept=design.intercept,
            collinearity=self.collinearity.record,
            terms=term_records(self.solution),
            columns=column_records(self.solution),
            extended_precision=self.solution.is_exact,
            data=data,
            plots=Plots(),
            labels=source_labels(design),
        )


class FittedModel(CollinearityModel):
    descent: Descent | None = None

    def __init__(self, fit: Fitted) -> None:
        super().__init__(fit.solution)
        self.fit = fit

    @cached_property
    def row_pass(self) -> RowPass:
        return RowPass(self.fit, self.collinearity, lambda rows: (self.fit.observe(rows), {}))

    @cached_property
    def totals(self) -> Totals:
        return self.row_pass.totals

    @cached_property
    def statistics(self) -> Statistics:
        """From a pass much lighter than the report's, unless that has been made."""
        if "row_pass" in self.__dict__:
            return self.fit.statistics(self.row_pass.leave_one_out.mse)
        fit = self.fit
        left_out, _ = fit.design.reduce(
            lambda rows: LeaveOneOut.of(fit, rows, fit.observe(rows)), operator.add
        )
        return fit.statistics(left_out.mse)

    def record(self, detail: RowDetail) -> Model:
        data = describe(self.solution, self.totals, detail)
        model = self.supporting_record(data, self.row_pass.leave_one_out, detail)
        plots = self.row_pass.plots(binned=detail == "none")
        if self._least_squares:
            pairs = self.collinearity.strongest_pairs
            plots = replace(plots, contours=curves.loss_contours(self._least_squares, pairs))
        return replace(model, supporting=False, plots=plots, descent=self.descent)

    def supporting_record(
        self, data: Description, left_out: LeaveOneOut, detail: RowDetail
    ) -> Model:
        """Without plots, for a model that a report mentions only in a comparison."""
        rows = left_out.leverage_one
        labels = [] if detail == "none" else row_labels(self.solution.design, rows.positions)
        return replace(
            self._outline(data),
            supporting=True,
            response_mean=defined(self.solution.means[-1]),
            response_sd=defined(self.solution.sds[-1]),
            coefficients=self.fit.coefficients(),
            statistics=self.fit.statistics(left_out.mse),
            leverage_one=RowSet(rows.count, labels),
        )

    @cached_property
    def _least_squares(self) -> LeastSquares | None:
        if isinstance(self.fit, LeastSquares):
            return self.fit
        return LeastSquares(self.solution, 0.95) if isinstance(self.solution, Solution) else None


class LeastSquaresModel(FittedModel):
    kind = "ols"
    fit: LeastSquares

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
        super().__init__(fit)
        # These may refuse the data, and the passes of other work must not have to start them.
        self._errors = fit.errors_record()
        self._hypotheses = [test_hypothesis(fit, text) for text in hypotheses]

    @property
    def log_base(self) -> float | None:
        return log_base(self.fit.design)

    @property
    def ratio_kind(self) -> RatioKind | None:
        return "geometric mean" if self.log_base else None

    @property
    def ratios(self) -> list[Ratio]:
        return ratios(self.fit, self.log_base or math.e) if self.ratio_kind else []

    @cached_property
    def statistics(self) -> Statistics:
        return self._with_unlogged(super().statistics)

    def _with_unlogged(self, statistics: Statistics) -> Statistics:
        if not self.log_base or statistics.aic is None:
            return statistics
        aic = statistics.aic - 2 * log_jacobian(self.fit.design)
        return replace(statistics, smearing=self.smearing, aic_unlogged=defined(aic))

    @cached_property
    def smearing(self) -> float:
        return smearing(self.fit, self.log_base or math.e)

    @cached_property
    def extent(self) -> Extent:
        return Extent(self.fit.solution)

    def record(self, detail: RowDetail) -> Model:
        model = super().record(detail)
        model = replace(model, statistics=self._with_unlogged(model.statistics))
        return replace(
            model,
            ratio_kind=self.ratio_kind,
            ratios=self.ratios,
            plots=self._diagnosis.with_plots(model.plots, self.totals, binned=detail == "none"),
            diagnostics=self._diagnosis.record(self.totals, named=detail != "none"),
            means=reported_means(self.fit, self.totals),
            hypotheses=self._hypotheses,
            effective_clusters=defined_list(effective_clusters(self.fit.solution)[self.fit.first :])
            if self._errors.n_clusters
            else [],
        )

    def supporting_record(
        self, data: Description, left_out: LeaveOneOut, detail: RowDetail
    ) -> Model:
        return replace(
            super().supporting_record(data, left_out, detail),
            level=self.fit.level,
            errors=self._errors,
            anova=self.fit.anova(),
            term_tests=type_two(self.fit),
            partial_correlations=defined_list(self.fit.partial_correlations[1:]),
        )

    @cached_property
    def row_pass(self) -> RowPass:
        return RowPass(self.fit, self.collinearity, self._diagnosis.observe)

    @cached_property
    def _diagnosis(self) -> Diagnosis:
        return Diagnosis(self.fit)


class PenalisedModel(FittedModel):
    fit: Penalised

    def __init__(self, fit: Penalised, descent: DescentOptions | None = None) -> None:
        weights = fit.optimum()
        if descent:
            self.descent, weights = run_descent(fit.problem, fit.penalty, weights, descent)
        fit.weights = weights
        super().__init__(fit)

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
            **fit.details(),
        )
        kind = "lasso" if fit.l1_ratio else "ridge"
        return replace(super().record(detail), kind=kind, penalisation=penalisation)


def _cautious_errors(fit: LeastSquares) -> list[Value] | None:
    """For one SD of each column: the larger of the classical error and HC3, given rows enough."""
    if fit.df_residual < fit.rank or fit.rank > _MOST_TESTED_COLUMNS:
        return None
    robust = heteroskedastic(fit.solution, fit.classical, "HC3")
    errors = np.fmax(*(kind.errors(fit.solution.own.inverse) for kind in (fit.classical, robust)))
    return list(defined_list((errors * fit.solution.sds[:-1])[1:]))
