"""A factor's adjusted means, and their pairwise differences."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from math import nan

import numpy as np

from regreport.arrays import Floats
from regreport.design.expressions import BadValueError
from regreport.errors import DataError, UsageError, suggestion
from regreport.models.description import level_moments
from regreport.models.least_squares import NEGLIGIBLE_T, LeastSquares
from regreport.models.projection import Projection
from regreport.models.scan import Totals
from regreport.models.typical import typical_rows
from regreport.numerics import distributions
from regreport.results.inference import Adjustment, CellMeans, Contrast, Estimate, FactorMeans
from regreport.results.record import defined_list

_MOST_COMPARED_LEVELS = 200
_MOST_REPORTED_FACTORS = 3
_MOST_REPORTED_LEVELS = 20
_MOST_REPORTED_PAIRS = 28
_MOST_REPORTED_INTERACTIONS = 3
_MOST_REPORTED_CELLS = 24


class AdjustedMeans:
    """As emmeans: numbers at their means, and the levels of other factors weighted equally.

    `held` keeps some of those at one level, given by its place.
    """

    def __init__(
        self, fit: LeastSquares, totals: Totals, name: str, held: Mapping[str, int] | None = None
    ) -> None:
        factors = fit.design.factor_columns
        if name not in factors:
            hint = suggestion(str(name), factors, "factors") if factors else "It has none."
            raise UsageError(f"{name!r} is not a factor of the model. {hint}")
        self._fit, self._name, self._levels = fit, name, factors[name].levels
        codes = np.arange(len(self._levels))
        values = {name: factors[name].column(codes)}
        values |= {k: factors[k].column(np.full_like(codes, v)) for k, v in (held or {}).items()}
        rows = self._rows = typical_rows(fit.design, totals, values, equal_levels=True)
        try:
            projection = Projection(fit.solution, rows, new=True)
            means = (
                fit.design.matrix.response_origin - projection.residual + fit.design.offsets(rows)
            )
        except BadValueError as error:
            raise DataError(f"There are no adjusted means: {error.what} at the means.") from None
        # Arbitrary where a row is off an exact dependency, though a difference may not be.
        self._fitted = np.where(fit.is_solved, means, nan)
        self._means = np.where(projection.broken > 0, nan, self._fitted)
        self._scores, self._breaches = projection.scores.T, projection.breaches

    def record(self, has_link: bool) -> FactorMeans:
        count = len(self._levels)
        pairs = self.contrasts("holm") if count * (count - 1) / 2 <= _MOST_REPORTED_PAIRS else []
        return FactorMeans(self._name, self.means(), pairs, self.predicted() if has_link else [])

    def means(self) -> list[Estimate]:
        means, errors = self._means, self._errors(self._means, self._scores)
        means = np.where(np.abs(means) < NEGLIGIBLE_T * errors, 0.0, means)
        margins = self._fit.critical_t * errors
        table = np.column_stack([means, errors, means - margins, means + margins])
        return [
            Estimate(level, *row)
            for level, row in zip(self._levels, defined_list(table), strict=True)
        ]

    def predicted(self) -> list[Estimate]:
        """Taken back through a link, if all can be."""
        if np.isnan(self._means).any():
            return []
        table = self._fit.predict(self._rows, "confidence")
        values = np.column_stack([table[k] for k in ("fitted", "std_error", "lower", "upper")])
        return [
            Estimate(v, *row) for v, row in zip(self._levels, defined_list(values), strict=True)
        ]

    def contrasts(self, adjust: Adjustment) -> list[Contrast]:
        """Each later level less each earlier one."""
        fit, levels = self._fit, self._levels
        if len(levels) > _MOST_COMPARED_LEVELS:
            raise UsageError(
                f"Contrasts are for factors of up to {_MOST_COMPARED_LEVELS} levels. Use means()."
            )
        earlier, later = np.triu_indices(len(levels), 1)
        differences = self._fitted[later] - self._fitted[earlier]
        for breach in self._breaches:
            differences[~np.isclose(breach[later], breach[earlier], rtol=1e-9, atol=1)] = nan
        errors = self._errors(differences, self._scores[later] - self._scores[earlier])
        differences[np.abs(differences) < NEGLIGIBLE_T * errors] = 0.0
        t = differences / np.where(errors > 0, errors, nan)
        groups = len(np.union1d(*(ends[np.isfinite(differences)] for ends in (earlier, later))))
        p_values, critical = distributions.simultaneous(
            t, fit.covariance.df, fit.level, groups, adjust
        )
        margins = errors * (nan if fit.degeneracy else critical)
        table = np.column_stack(
            [differences, errors, differences - margins, differences + margins, t, p_values]
        )
        labels = (f"{levels[j]} − {levels[i]}" for i, j in zip(earlier, later, strict=True))
        return [
            Contrast(label, *row) for label, row in zip(labels, defined_list(table), strict=True)
        ]

    def _errors(self, estimates: Floats, scores: Floats) -> Floats:
        return np.where(np.isnan(estimates), nan, self._fit.covariance.errors(scores))


def reported_means(
    fit: LeastSquares, totals: Totals, has_link: bool, fewest_rows: int
) -> list[FactorMeans]:
    """For the first few factors that are small enough to read, with rows enough at each level."""
    found: list[FactorMeans] = []
    levels = level_moments(totals)
    for name, factor in fit.design.factor_columns.items():
        count = len(factor.levels)
        if fit.degeneracy or count > _MOST_REPORTED_LEVELS or len(found) == _MOST_REPORTED_FACTORS:
            continue
        if min(moments.count for moments in levels[name].values()) < fewest_rows:
            continue
        with contextlib.suppress(DataError):
            found.append(AdjustedMeans(fit, totals, name).record(has_link))
    return found


def reported_cell_means(fit: LeastSquares, totals: Totals, has_link: bool) -> list[CellMeans]:
    """For the first few pairs of factors that interact: the smaller within the larger."""
    found: list[CellMeans] = []
    levels = {name: factor.levels for name, factor in fit.design.factor_columns.items()}
    pairs = (
        t.inputs for t in fit.design.terms if len(t.inputs) == 2 and levels.keys() >= {*t.inputs}
    )
    for name, within in (sorted(pair, key=lambda n: len(levels[n])) for pair in pairs):
        is_small = len(levels[name]) * len(levels[within]) <= _MOST_REPORTED_CELLS
        if fit.degeneracy or not is_small or len(found) == _MOST_REPORTED_INTERACTIONS:
            continue
        with contextlib.suppress(DataError):
            by_level = {
                level: AdjustedMeans(fit, totals, name, {within: code}).record(has_link)
                for code, level in enumerate(levels[within])
            }
            means = [mean.estimate for own in by_level.values() for mean in own.means]
            # Most cells are empty where each inner level has a name of its own.
            if 2 * means.count(None) < len(means):
                found.append(CellMeans(name, within, by_level))
    return found
