"""What the kinds of model share of the one record that checks and reports read."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from regreport.models.clusters import effective_clusters
from regreport.models.collinearity import CollinearityAnalysis
from regreport.models.columns import Columns
from regreport.models.description import FEWEST_AVERAGED, describe, source_labels, summarise_rows
from regreport.models.diagnostics import with_influence_and_effects
from regreport.models.extent import Extent
from regreport.models.fitted import Fitted, Predictor, Scale, Table
from regreport.models.hypotheses import test_hypothesis
from regreport.models.layout import column_records, term_records
from regreport.models.least_squares import LeastSquares
from regreport.models.level_slopes import level_slopes
from regreport.models.means import reported_cell_means, reported_means
from regreport.models.pairs import Pairs
from regreport.models.ratios import ratios
from regreport.models.row_pass import LeaveOneOut, RowPass
from regreport.models.scan import Totals, row_labels, scan
from regreport.models.term_tests import type_two
from regreport.results.descent import Descent
from regreport.results.description import Description, RowDetail
from regreport.results.estimates import Statistics
from regreport.results.generalised import Ratio, RatioKind
from regreport.results.model import Model, RowSet
from regreport.results.plots import Plots
from regreport.results.record import defined, defined_list
from regreport.sources.chunk import Chunk


class CollinearityModel:
    """The columns of a formula by themselves."""

    kind: Any = "collinearity"

    def __init__(self, solution: Columns) -> None:
        self.solution = solution

    @cached_property
    def collinearity(self) -> CollinearityAnalysis:
        return CollinearityAnalysis(self.solution)

    def record(self, detail: RowDetail) -> Model:
        design = self.solution.design
        pairs = Pairs(design, self.collinearity.strongest_pairs)
        totals = scan(
            design, lambda rows: summarise_rows(design, rows, None) | pairs.summarise(rows)
        )
        plots = Plots(pairs=pairs.plots(totals, binned=detail == "none"))
        return replace(self._outline(describe(self.solution, totals, detail)), plots=plots)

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
    """A model of a response: it adds coefficients, statistics and plots."""

    descent: Descent | None = None

    def __init__(self, fit: Fitted) -> None:
        super().__init__(fit.solution)
        self.fit = fit

    @cached_property
    def row_pass(self) -> RowPass:
        return RowPass(self.fit, self.collinearity, self._observe)

    def _observe(self, rows: Chunk) -> tuple[Table, Totals]:
        return self.fit.observe(rows), {}

    @cached_property
    def totals(self) -> Totals:
        return self.row_pass.totals

    @cached_property
    def extent(self) -> Extent:
        return Extent(self.solution, is_joint=isinstance(self.fit, LeastSquares))

    @cached_property
    def statistics(self) -> Statistics:
        """From a pass much lighter than the report's, unless that has been made."""
        if "row_pass" in self.__dict__:
            return self.fit.statistics(self.row_pass.leave_one_out.mse)
        fit = self.fit
        left_out = fit.design.total(lambda rows: LeaveOneOut.of(fit, rows, fit.observe(rows)))
        return fit.statistics(left_out.mse)

    def record(self, detail: RowDetail) -> Model:
        data = describe(self.solution, self.totals, detail)
        return replace(
            self._estimated(data, self.row_pass.leave_one_out, detail),
            statistics=self.statistics,
            plots=self._plots(binned=detail == "none"),
            descent=self.descent,
        )

    def _estimated(self, data: Description, left_out: LeaveOneOut, detail: RowDetail) -> Model:
        """The part of the record that needs no row pass of its own."""
        rows = left_out.leverage_one
        labels = [] if detail == "none" else row_labels(self.solution.design, rows.positions)
        return replace(
            self._outline(data),
            response_mean=defined(self.solution.means[-1]),
            response_sd=defined(self.solution.sds[-1]),
            coefficients=self.fit.coefficients(),
            leverage_one=RowSet(rows.count, labels),
        )

    def _plots(self, binned: bool) -> Plots:
        return self.row_pass.plots(binned)


class InferenceModel(FittedModel, ABC):
    """A linear or generalised model: it adds errors, tests, means and ratios."""

    fit: LeastSquares
    ratio_kind: RatioKind | None
    # Of the logarithm that the coefficients are on, where they have ratios.
    log_base = math.e

    def __init__(self, fit: LeastSquares, hypotheses: Sequence[str]) -> None:
        super().__init__(fit)
        # These may refuse the data, and the passes of other work must not have to start them.
        self._errors = fit.errors_record()
        self._hypotheses = [test_hypothesis(fit, text) for text in hypotheses]

    @abstractmethod
    def predictor(self, scale: Scale) -> Predictor: ...

    @property
    def ratios(self) -> list[Ratio]:
        return ratios(self.fit, self.log_base) if self.ratio_kind else []

    def record(self, detail: RowDetail) -> Model:
        fit, has_link, is_private = self.fit, self.kind != "ols", detail == "none"
        return replace(
            super().record(detail),
            ratio_kind=self.ratio_kind,
            ratios=self.ratios,
            means=reported_means(fit, self.totals, has_link, FEWEST_AVERAGED if is_private else 1),
            cell_means=[] if is_private else reported_cell_means(fit, self.totals, has_link),
            level_slopes=[*level_slopes(fit)],
            hypotheses=self._hypotheses,
            effective_clusters=defined_list(effective_clusters(fit.solution)[fit.first :])
            if self._errors.n_clusters
            else [],
        )

    def _estimated(self, data: Description, left_out: LeaveOneOut, detail: RowDetail) -> Model:
        return replace(
            super()._estimated(data, left_out, detail),
            level=self.fit.level,
            errors=self._errors,
            term_tests=type_two(self.fit),
        )

    def _plots(self, binned: bool) -> Plots:
        return with_influence_and_effects(super()._plots(binned), self.fit, self.totals, binned)
