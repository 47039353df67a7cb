"""Fitted models. What needs another pass over the rows is computed on first use."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from regreport.api.collinearity_view import CollinearityView
from regreport.api.reports import Layout, Report, summary_text, with_findings
from regreport.errors import require_choice
from regreport.models import observations
from regreport.models.assembly import CollinearityModel, LeastSquaresModel
from regreport.results.description import RowDetail
from regreport.results.estimates import AnovaRow, Coefficient, Statistics
from regreport.results.findings import Finding
from regreport.results.frames import frame, records_frame
from regreport.results.model import Model
from regreport.sources import open_source

if TYPE_CHECKING:
    import pandas as pd


class Analysis:
    """What every kind of fit offers."""

    def __init__(self, model: CollinearityModel) -> None:
        self._model = model
        self._records: dict[RowDetail, Model] = {}
        tally = model.solution.tally
        self.formula = model.solution.design.formula
        self.n_obs = tally.n_used
        self.n_dropped = tally.n_read - tally.n_used

    @property
    def collinearity(self) -> CollinearityView:
        return CollinearityView(self._model.collinearity)

    @property
    def findings(self) -> list[Finding]:
        """What the checks found, gravest first."""
        return list(self._record("flagged").findings)

    def report(
        self,
        *,
        title: str | None = None,
        sections: Sequence[str] | None = None,
        omit: Sequence[str] = (),
        rows: RowDetail = "flagged",
        paper: Literal["a4", "letter"] = "a4",
    ) -> Report:
        """A report to `save`. `rows="none"` bins every plot and names no row; "all" lists them."""
        layout = Layout(title, sections, omit, rows, paper)
        path = self._model.solution.design.rows.source.path
        return Report.of([self._record(rows)], layout, inputs=[path] if path else [])

    def __repr__(self) -> str:
        return summary_text(self._record("flagged"))

    def _record(self, detail: RowDetail) -> Model:
        if detail not in self._records:
            self._records[detail] = with_findings(self._model.record(detail))
        return self._records[detail]


class CollinearityFit(Analysis, CollinearityView):
    """The result of `collinearity`: the measures themselves, with findings and a report."""

    def __init__(self, model: CollinearityModel) -> None:
        Analysis.__init__(self, model)
        CollinearityView.__init__(self, model.collinearity)


class Fit(Analysis):
    """A least squares fit. In its tables, NaN marks a value that is undefined."""

    _model: LeastSquaresModel

    @property
    def coefficients(self) -> pd.DataFrame:
        """One row for each model column, indexed by `term`."""
        fit = self._model.fit
        columns = Coefficient.__struct_fields__[1:]
        return frame(fit.coefficient_table, fit.design.names[fit.first :], columns, "term")

    @property
    def statistics(self) -> Statistics:
        return self._model.statistics

    def anova(self) -> pd.DataFrame:
        """Sequential sums of squares, in the order of the formula, and then the residual's."""
        fit = self._model.fit
        variance = fit.sigma**2 if fit.df_residual else None
        residual = AnovaRow("Residuals", fit.df_residual, fit.rss, variance, None, None)
        return records_frame([*fit.anova(), residual], AnovaRow)

    def observations(self) -> pd.DataFrame:
        """The rows used, under the frame's own index or by their line in the file."""
        positions, table = observations.all_observations(self._model.fit)
        source = self._model.solution.design.rows.source
        return frame(table, source.index(positions))

    def predict(
        self,
        data: pd.DataFrame | str | os.PathLike[str],
        *,
        interval: Literal["confidence", "prediction"] | None = None,
    ) -> pd.DataFrame:
        """`fitted` and its `std_error` for each new row; with `interval`, `lower` and `upper`."""
        if interval is not None:
            require_choice("interval", interval, ["confidence", "prediction"])
        source = open_source(data)
        table = observations.all_predictions(self._model.fit, source, interval)
        return frame(table, source.index(range(len(table["fitted"]))))
