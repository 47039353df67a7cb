"""A generalised linear model as the one record that checks and reports read."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from math import nan

import numpy as np
from msgspec.structs import replace

from regreport.arrays import Floats
from regreport.models import influence
from regreport.models.assembly import InferenceModel
from regreport.models.classification import Classifier
from regreport.models.collinearity import CollinearityAnalysis
from regreport.models.curvature import Curvature
from regreport.models.diagnostics import influence_totals
from regreport.models.fitted import Predictor, Scale, Table
from regreport.models.generalised import Generalised
from regreport.models.marginal_effects import marginal_effects
from regreport.models.projection import FittedRows
from regreport.models.ratios import ratio_kind
from regreport.models.row_pass import RowPass
from regreport.models.scan import Totals
from regreport.numerics import distributions
from regreport.results import generalised
from regreport.results.description import RowDetail
from regreport.results.estimates import Statistics
from regreport.results.model import Model
from regreport.results.record import defined
from regreport.sources.chunk import Chunk

# Terms × rows × columns². Above this a report leaves the analysis of deviance to `anova()`.
_MOST_DEVIANCE_WORK = 5e9


class GeneralisedModel(InferenceModel):
    fit: Generalised

    def __init__(
        self, fit: Generalised, kind: str, threshold: float, hypotheses: Sequence[str]
    ) -> None:
        super().__init__(fit, hypotheses)
        self.solution, self.kind, self.threshold = fit.base, kind, threshold
        self.ratio_kind = ratio_kind(fit.family)

    @cached_property
    def collinearity(self) -> CollinearityAnalysis:
        """From the final weights, unless separation has taken some rows' away."""
        is_sound = self.fit.optimum.converged and self.fit.separation is None
        return CollinearityAnalysis(
            self.fit.solution if is_sound else self.fit.base, with_response=False
        )

    @cached_property
    def row_pass(self) -> RowPass:
        return RowPass(self.fit, self.collinearity, partial(_observe, self.fit, self._curvature))

    @cached_property
    def statistics(self) -> Statistics:
        statistics = self.fit.statistics(nan)
        if not (found := self._classifier):
            return statistics
        return replace(
            statistics, auc=defined(found.auc), cv_auc=defined(found.cv_auc), brier=found.brier
        )

    def predictor(self, scale: Scale) -> Predictor:
        return self.fit.predict if scale == "response" else self.fit.predict_link

    def record(self, detail: RowDetail) -> Model:
        model = super().record(detail)
        tests = [replace(test, sum_sq=None, mean_sq=None) for test in model.term_tests]
        return replace(model, term_tests=tests, generalised=self._details(detail))

    def _details(self, detail: RowDetail) -> generalised.Generalised:
        fit, family = self.fit, self.fit.family
        effects, averaged = marginal_effects(fit) if family.base == "binomial" else ([], 0)
        work = len(fit.design.terms) * fit.base.tally.n_used * len(fit.design.names) ** 2
        has_table = work <= _MOST_DEVIANCE_WORK and fit.optimum.converged and not fit.firth
        is_binary = family.base == "binomial" and fit.design.classes is not None
        df = fit.n - (fit.separation.count if fit.separation else 0) - len(fit.solution.own.kept)
        ratio = nan if is_binary or np.isnan(fit.sigma) or df < 1 else fit.rss / df
        unusual = (
            influence.unusual_rows(fit, self.totals["candidates"])
            if "candidates" in self.totals
            else []
        )
        robust_ratio, robust_p_value = self._robust_ratio()
        other, event = fit.design.classes or (None, None)
        return generalised.Generalised(
            family=family.name,
            distribution=family.base,
            link=family.link_name,
            method="firth" if fit.firth else "ml",
            event=event,
            other=other,
            converged=fit.optimum.converged,
            iterations=fit.optimum.iterations,
            has_unit_dispersion=family.has_unit_dispersion,
            pearson_ratio=defined(ratio),
            pearson_p_value=defined(distributions.chi2_p_value(ratio * df, df)),
            robust_ratio=defined(robust_ratio),
            robust_p_value=defined(robust_p_value),
            theta_at_limit=fit.is_theta_at_limit,
            separation=fit.separation,
            residual_kind="deviance" if family.is_quasi else "quantile",
            deviance_table=fit.deviance_table() if has_table else [],
            marginal_effects=effects,
            marginal_rows=averaged,
            classification=self._classifier.record() if self._classifier else None,
            unusual=[] if detail == "none" else unusual,
            largest_cooks_distance=unusual[0].cooks_distance if unusual else None,
            curve=self._curvature.test(self.totals)[1] if self._curvature else None,
        )

    def _robust_ratio(self) -> tuple[float, float]:
        """For counts that are all 0 or 1, as deaths in person-time are, with its p-value.

        That is from the χ² which has the mean and variance of Σ h·r² under the model.
        """
        n_above_one, found, mean, variance = self.totals.get("excess", np.ones(4))
        if n_above_one or not variance:
            return nan, nan
        df = 2 * mean**2 / variance
        return found / mean, distributions.chi2_p_value(df * found / mean, df)

    @cached_property
    def _curvature(self) -> Curvature | None:
        fit = self.fit
        applies = fit.sigma > 0 and fit.rss and not fit.separation
        return Curvature(fit, is_robust=True) if applies else None

    @cached_property
    def _classifier(self) -> Classifier | None:
        applies = self.fit.family.base == "binomial" and self.fit.optimum.converged
        return Classifier(self.fit, self.threshold) if applies else None


def _observe(fit: Generalised, curvature: Curvature | None, chunk: Chunk) -> tuple[Table, Totals]:
    """Plots show quantile residuals, where the family has them."""
    rows = fit.fitted_rows(chunk)
    table = fit.observed(chunk, rows)
    if not np.isfinite(fit.sigma):
        return table | {"plotted": np.full(len(chunk), nan)}, {}
    quantile = table["quantile_residual"]
    shown = quantile if np.isfinite(quantile).any() else table["std_residual"]
    curves = curvature.summarise(rows, curvature.powers(curvature.axes(rows))) if curvature else {}
    totals = influence_totals(rows, table) | curves
    if fit.family.has_unit_dispersion and fit.family.base != "binomial":
        totals["excess"] = _excess(rows, table)
    return table | {"plotted": shown}, totals


def _excess(rows: FittedRows, table: Table) -> Floats:
    """Σ h·r² over Σ h is the mean eigenvalue of the HC0 covariance against the classical one."""
    leverage = np.nan_to_num(table["leverage"])
    found = leverage * np.nan_to_num(table["pearson_residual"]) ** 2
    variance = leverage**2 * (2 + 1 / np.where(table["fitted"] > 0, table["fitted"], 1.0))
    parts = np.array([table["observed"] > 1, found, leverage, variance])
    return np.asarray((parts * rows.counts).sum(axis=1))
