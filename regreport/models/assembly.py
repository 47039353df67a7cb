"""Each kind of model as the one record that checks and reports read."""

from __future__ import annotations

from functools import cached_property

import msgspec

from regreport.models.collinearity import CollinearityAnalysis
from regreport.models.description import describe, summarise_rows
from regreport.models.layout import column_records, term_records
from regreport.models.least_squares import LeastSquares
from regreport.models.row_pass import RowPass
from regreport.models.scan import Totals, scan
from regreport.models.solution import Solution
from regreport.models.term_tests import type_two
from regreport.results.description import RowDetail
from regreport.results.estimates import Statistics
from regreport.results.model import Model
from regreport.results.plots import Plots


class CollinearityModel:
    """The columns of a formula by themselves."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution

    @cached_property
    def collinearity(self) -> CollinearityAnalysis:
        return CollinearityAnalysis(self.solution)

    @cached_property
    def totals(self) -> Totals:
        design = self.solution.design
        return scan(design, lambda rows: summarise_rows(design, rows, None))

    def record(self, detail: RowDetail) -> Model:
        design, tally = self.solution.design, self.solution.tally
        return Model(
            name=design.formula,
            kind="collinearity",
            formula=design.formula,
            n_obs=tally.n_used,
            n_dropped=tally.n_read - tally.n_used,
            response=design.response.label if design.response else None,
            offset=design.offset.label if design.offset else None,
            intercept=design.intercept,
            collinearity=self.collinearity.record,
            terms=term_records(self.solution),
            columns=column_records(self.solution),
            extended_precision=self.solution.summary.exact,
            data=describe(self.solution, self.totals, detail),
            plots=Plots(),
        )


class LeastSquaresModel(CollinearityModel):
    def __init__(self, solution: Solution, level: float) -> None:
        super().__init__(solution)
        self.fit = LeastSquares(solution, level)

    @cached_property
    def _row_pass(self) -> RowPass:
        return RowPass(self.fit, self.collinearity)

    @cached_property
    def totals(self) -> Totals:
        return self._row_pass.totals

    @cached_property
    def statistics(self) -> Statistics:
        return self.fit.statistics(self._row_pass.loocv_mse)

    def record(self, detail: RowDetail) -> Model:
        return msgspec.structs.replace(
            super().record(detail),
            kind="ols",
            level=self.fit.level,
            coefficients=self.fit.coefficients(),
            statistics=self.statistics,
            anova=self.fit.anova(),
            term_tests=type_two(self.fit),
            leverage_one=self._row_pass.leverage_one(named=detail != "none"),
            plots=self._row_pass.plots(binned=detail == "none"),
        )
