"""Fitted models. What needs another pass over the rows is computed on first use."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from msgspec.structs import replace

from regreport.api.collinearity_view import CollinearityView
from regreport.api.reports import Layout, Report, summary_text, with_findings
from regreport.errors import require_choice
from regreport.models import observations
from regreport.models.assembly import (
    CollinearityModel,
    FittedModel,
    LeastSquaresModel,
    PenalisedModel,
)
from regreport.models.degrees import Degrees
from regreport.results.descent import Descent
from regreport.results.description import RowDetail
from regreport.results.estimates import AnovaRow, Coefficient, Statistics
from regreport.results.findings import Finding
from regreport.results.frames import frame, records_frame
from regreport.results.model import Model
from regreport.results.penalties import Penalisation
from regreport.sources import open_source

if TYPE_CHECKING:
    import pandas as pd


class Analysis:
    """What every kind of fit offers."""

    def __init__(self, model: CollinearityModel) -> None:
        self._model = model
        self._stored: dict[RowDetail, list[Model]] = {}
        tally = model.solution.tally
        self.formula = model.solution.design.formula
        self.n_obs = model.solution.n
        self.n_dropped = tally.n_read - tally.n_used

    @property
    def collinearity(self) -> CollinearityView:
        return CollinearityView(self._model.collinearity)

    @property
    def findings(self) -> list[Finding]:
        """What the checks found, gravest first."""
        return list(self._featured.findings)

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
        return report_on({None: self}, Layout(title, sections, omit, rows, paper))

    def __repr__(self) -> str:
        return summary_text(self._featured)

    @property
    def _featured(self) -> Model:
        return next(model for model in self._records("flagged") if not model.supporting)

    def _records(self, detail: RowDetail) -> list[Model]:
        if detail not in self._stored:
            self._stored[detail] = [*map(with_findings, self._make_records(detail))]
        return self._stored[detail]

    def _make_records(self, detail: RowDetail) -> list[Model]:
        return [self._model.record(detail)]


def report_on(fits: Mapping[Any, Analysis], layout: Layout) -> Report:
    """A fit under the name None keeps its own."""
    models, paths = [], []
    for name, fit in fits.items():
        records = fit._records(layout.rows)
        for record in records:
            full_name = f"{name}, {record.name.lower()}" if len(records) > 1 else str(name)
            models.append(record if name is None else replace(record, name=full_name))
        paths.append(fit._model.solution.design.rows.source.path)
    return Report.of(models, layout, inputs=[path for path in paths if path])


class CollinearityFit(Analysis, CollinearityView):
    """The result of `collinearity`: the measures themselves, with findings and a report."""

    def __init__(self, model: CollinearityModel) -> None:
        Analysis.__init__(self, model)
        CollinearityView.__init__(self, model.collinearity)


class Regression(Analysis):
    """A model of a response. In its tables, NaN marks a value that is undefined."""

    _model: FittedModel

    @property
    def coefficients(self) -> pd.DataFrame:
        """One row for each model column, indexed by `term`."""
        fit = self._model.fit
        columns = Coefficient.__struct_fields__[1:]
        return frame(fit.coefficient_table, fit.design.names[fit.first :], columns, "term")

    @property
    def statistics(self) -> Statistics:
        return self._model.statistics

    @property
    def descent(self) -> Descent | None:
        """The run, if the solver was gradient descent."""
        return self._model.descent

    def observations(self) -> pd.DataFrame:
        """The rows used, under the frame's own index or by their line in the file."""
        positions, table = observations.all_observations(self._model.fit)
        source = self._model.solution.design.rows.source
        return frame(table, source.index(positions))

    def _predict(self, data: object, interval: str | None) -> pd.DataFrame:
        source = open_source(data)
        table = observations.all_predictions(self._model.fit, source, interval)
        return frame(table, source.index(range(len(table["fitted"]))))


class Fit(Regression):
    """A least squares fit."""

    _model: LeastSquaresModel

    def anova(self) -> pd.DataFrame:
        """Sequential sums of squares, in the order of the formula, and then the residual's."""
        fit = self._model.fit
        variance = fit.sigma**2 if fit.df_residual else None
        residual = AnovaRow("Residuals", fit.df_residual, fit.rss, variance, None, None)
        return records_frame([*fit.anova(), residual], AnovaRow)

    def predict(
        self,
        data: pd.DataFrame | str | os.PathLike[str],
        *,
        interval: Literal["confidence", "prediction"] | None = None,
    ) -> pd.DataFrame:
        """`fitted` and its `std_error` for each new row; with `interval`, `lower` and `upper`."""
        if interval is not None:
            require_choice("interval", interval, ["confidence", "prediction"])
        return self._predict(data, interval)


class DegreesFit(Fit):
    """The fit of the recommended degree, together with the comparison and the other degrees."""

    def __init__(self, degrees: Degrees) -> None:
        self._degrees = degrees
        self.recommended = degrees.choice.recommended
        self.fits = {degree: Fit(model) for degree, model in degrees.models.items()}
        super().__init__(degrees.models[self.recommended])

    @property
    def table(self) -> pd.DataFrame:
        """The measures of fit, indexed by degree."""
        keys = ["r_squared", "adj_r_squared", "aic", "log_determinant", "loocv_mse"]
        values = np.array([[row[key] for key in keys] for row in self._degrees.choice.rows], float)
        table = frame(values, list(self.fits), keys, "degree")
        return table.assign(determinant=np.exp(table["log_determinant"].fillna(-np.inf)))

    @property
    def weights(self) -> pd.DataFrame:
        """The triangle of `per_sd` weights, with a row for each degree."""
        rows, names = self._degrees.choice.rows, self._degrees.names
        values = [row.per_sd + [None] * (len(names) - len(row.per_sd)) for row in rows]
        return frame(np.array(values, float), list(self.fits), names, "degree")

    def _make_records(self, detail: RowDetail) -> list[Model]:
        return self._degrees.records(detail)


class PenalisedFit(Regression):
    """A ridge, lasso or elastic net fit. Its coefficients have no errors or p-values."""

    _model: PenalisedModel

    @property
    def penalty(self) -> float:
        return self._model.fit.penalty

    @property
    def path(self) -> pd.DataFrame:
        """`per_sd` weights, with a row for each penalty from the largest."""
        fit = self._model.fit
        per_sd = fit.problem.spread(fit.problem.per_sd(fit.path_weights()))[:, 1:-1]
        return frame(per_sd + 0.0, fit.scores["penalty"], fit.design.names[1:], "penalty")

    @property
    def cv(self) -> pd.DataFrame:
        """`df` and `cv_mse` at each penalty of the path and, for the lasso, `cv_std_error`."""
        scores = dict(self._model.fit.scores)
        return frame(scores, scores.pop("penalty"), index_name="penalty")

    @property
    def penalisation(self) -> Penalisation:
        """The choices of penalty, the bound, the peers' arguments and the order of entry."""
        assert self._featured.penalisation is not None
        return self._featured.penalisation

    def predict(self, data: pd.DataFrame | str | os.PathLike[str]) -> pd.DataFrame:
        """`fitted` for each new row."""
        return self._predict(data, None)
