"""Fitted models. What needs another pass over the rows is computed on first use."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from regreport.api.analysis import Analysis
from regreport.api.collinearity_view import CollinearityView
from regreport.api.data import DataOptions, open_data
from regreport.api.exports import write_rows
from regreport.api.outputs import AnyPath
from regreport.errors import UsageError, require_choice
from regreport.models import observations
from regreport.models.assembly import CollinearityModel, FittedModel, InferenceModel
from regreport.models.degrees import Degrees
from regreport.models.fitted import Predictor, Scale, Table
from regreport.models.hypotheses import test_hypothesis
from regreport.models.means import AdjustedMeans
from regreport.models.penalised_assembly import PenalisedModel
from regreport.models.term_tests import type_two
from regreport.results.descent import Descent
from regreport.results.description import RowDetail
from regreport.results.diagnostics import Diagnostics
from regreport.results.estimates import AnovaRow, Coefficient, Statistics
from regreport.results.frames import frame, records_frame
from regreport.results.generalised import Ratio
from regreport.results.inference import Adjustment, Contrast, Estimate, Hypothesis
from regreport.results.model import Model
from regreport.results.penalties import Penalisation

if TYPE_CHECKING:
    import pandas as pd

    from regreport.api.data import Data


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

    def observations(self, *, to: AnyPath | None = None) -> Any:
        """The rows used, under the frame's own index or by their line in the file.

        With `to`, they go to that Parquet file a block at a time, and its path is returned.
        """
        source, fit = self._model.solution.design.rows.source, self._model.fit
        if to is not None:
            return write_rows(
                to, source, self._model.solution.tally.n_used, observations.each_observation(fit)
            )
        positions, table = observations.all_observations(fit)
        return frame(table, source.index(positions))

    def _predict(
        self,
        data: object,
        reading: DataOptions,
        to: AnyPath | None,
        interval: str | None,
        predictor: Predictor,
        finish: Callable[[Table], Table] = dict,
    ) -> Any:
        design = self._model.fit.design
        fitted = design.rows.source.reader.options
        source = open_data(data, reading, self._model.fit.needed_columns, like=fitted)
        new = observations.Predictions(
            self._model.fit, source, interval, self._model.extent, predictor
        )
        if to is not None:
            return write_rows(
                to, source, new.size, ((rows, finish(table)) for rows, table in new.blocks())
            )
        return frame(finish(new.whole()), source.index(range(new.size)))


class Fit(Regression):
    """A least squares fit."""

    _model: InferenceModel

    @property
    def diagnostics(self) -> Diagnostics | None:
        """The tests of the assumptions, or None if too little residual variation is left."""
        return self._featured.diagnostics

    @property
    def ratios(self) -> pd.DataFrame:
        """Exponentiated coefficients, for a logged response or a log or logit link."""
        return records_frame(self._model.ratios, Ratio)

    @property
    def partial_correlations(self) -> pd.Series[float]:
        """Of each model column with the response, given all the others."""
        fit = self._model.fit
        return frame(fit.partial_correlations[1:], fit.design.names[1:], ["partial_r"], "term")[
            "partial_r"
        ]

    def anova(self, type: Literal[1, 2] = 1) -> pd.DataFrame:
        """Type 1 is sequential. Type 2 tests each term given all that do not contain it."""
        if type not in (1, 2):
            raise UsageError(f"type is 1 (sequential) or 2, not {type!r}.")
        fit = self._model.fit
        variance = fit.sigma**2 if fit.df_residual else None
        residual = AnovaRow("Residuals", fit.df_residual, fit.rss, variance, None, None)
        return records_frame([*(fit.anova() if type == 1 else type_two(fit)), residual], AnovaRow)

    def test(self, hypothesis: str) -> Hypothesis:
        """Test linear restrictions together, as in "a = b" or "a + b = 1, c = 0"."""
        return test_hypothesis(self._model.fit, hypothesis)

    def means(self, factor: str) -> pd.DataFrame:
        """The mean at each level, with numbers at their means and other factors' levels equal."""
        return records_frame(
            AdjustedMeans(self._model.fit, self._model.totals, factor).means(), Estimate
        )

    def contrasts(self, factor: str, *, adjust: Adjustment = "holm") -> pd.DataFrame:
        """The difference of each pair of adjusted means, corrected for how many there are."""
        require_choice("adjust", adjust, ["holm", "bonferroni", "tukey", "none"])
        adjusted = AdjustedMeans(self._model.fit, self._model.totals, factor)
        return records_frame(adjusted.contrasts(adjust), Contrast)

    def dfbetas(self) -> pd.DataFrame:
        """How far each row moves each coefficient, in standard errors."""
        fit = self._model.fit
        positions, shifts = observations.all_dfbetas(fit)
        return frame(shifts, fit.design.rows.source.index(positions), fit.design.names[fit.first :])

    def predict(
        self,
        data: Data,
        *,
        interval: Literal["confidence", "prediction"] | None = None,
        scale: Scale = "response",
        to: AnyPath | None = None,
        **reading: Unpack[DataOptions],
    ) -> Any:
        """`fitted`, its `std_error`, any `lower` and `upper` limits, and whether `extrapolated`.

        A model of log(y) predicts y itself, with the smearing correction, unless `scale="link"`.
        """
        if interval is not None:
            require_choice("interval", interval, ["confidence", "prediction"])
        require_choice("scale", scale, ["response", "link"])
        model = self._model
        return self._predict(data, reading, to, interval, model.predictor(scale))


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

    def predict(
        self,
        data: Data,
        *,
        scale: Scale = "response",
        to: AnyPath | None = None,
        **reading: Unpack[DataOptions],
    ) -> Any:
        """`fitted` for each new row, and whether it is `extrapolated` beyond a column's range."""
        require_choice("scale", scale, ["response", "link"])
        return self._predict(data, reading, to, None, self._model.predictor(scale))
