"""How well a binomial model classifies: ROC, calibration, the Brier score, cross-validation."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from functools import cached_property
from math import nan
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy import special

from regreport.arrays import Floats
from regreport.design.design import Design
from regreport.models.cross_validation import Folds
from regreport.models.generalised import Generalised
from regreport.models.irls import Irls
from regreport.models.linearisation import Linearisation
from regreport.numerics import ranking
from regreport.numerics.group_sums import GroupSums
from regreport.numerics.hashing import shares
from regreport.results.generalised import Classification, Confusion
from regreport.results.plots import Curve
from regreport.results.record import defined
from regreport.sources.chunk import Chunk

FOLDS = 5
MOST_RANKED = 2_000_000
_ROC_POINTS = 200
_BINS = 10
_ROWS_PER_BIN = 15
_FOLD_ITERATIONS = 12
# So many ties, all between opposite outcomes, are no accident.
_TELLING_PAIRS = 8


def at_least(probabilities: Floats, threshold: float) -> Floats:
    """Rounding must not move a probability that is exactly at the threshold below it."""
    return np.asarray(probabilities >= threshold - 1e-12)


def _outside(design: Design, folds: Folds, has_repeats: bool, fold: int, rows: Chunk) -> Floats:
    """The share of each row that is in other folds. A row's repeats are dealt out at random."""
    inside = 1.0 * (folds.of(rows.positions) == fold)
    counts = design.weights(rows) if has_repeats else None
    if counts is not None:
        left = counts - 1
        for earlier in range(fold + 1):  # Binomial draws, by the normal, that no chunk affects.
            chance = 1 / (FOLDS - earlier)
            noise = special.ndtri(shares(rows.positions, seed=earlier + 1))
            drawn = np.rint(left * chance + np.sqrt(left * chance * (1 - chance)) * noise)
            taken = np.clip(drawn, 0, left)
            left = left - taken
        inside = (inside + taken) / counts
    return np.asarray(1 - inside)


class Classifier:
    """With many rows, probabilities that agree to about four digits are ranked as one."""

    def __init__(self, fit: Generalised, threshold: float) -> None:
        self._fit, self._threshold = fit, threshold
        self._is_binned = fit.base.tally.n_used > MOST_RANKED
        (self._scores, self._events, self._others), self._sums = self._gather(fit.model)

    @cached_property
    def _roc(self) -> tuple[Floats, Floats, float]:
        return ranking.roc(self._scores, self._events, self._others)

    @property
    def auc(self) -> float:
        return self._roc[2]

    @property
    def brier(self) -> float:
        return float(self._sums[0] / self._sums[1:].sum())

    @cached_property
    def cv_auc(self) -> float:
        """The mean over folds, each predicted from the others. Those of one class do not count.

        Rows of many trials are few, and would tie within a fold, so their folds are pooled.
        """
        fit = self._fit
        if fit.n < 2 * FOLDS or fit.base.tally.n_used < FOLDS:
            return nan
        folds, parts = Folds(fit.base, FOLDS, 0), []
        start = (
            fit.model
            if fit.model.separating is None
            else replace(fit.model, weights=None, separating=None)
        )
        for fold in range(FOLDS):
            outside = functools.partial(_outside, fit.design, folds, self._has_repeats, fold)
            training = Irls(fit.base, fit.firth, rows=outside)
            if optimum := training.iterate(start, _FOLD_ITERATIONS, rough=True):
                parts.append(self._gather(optimum.model, outside)[0])
        if parts and not fit.design.classes:
            parts = [np.hstack(parts)]
        areas = [area for part in parts if not np.isnan(area := ranking.roc(*part)[2])]
        return float(np.mean(areas)) if areas else nan

    @cached_property
    def _has_repeats(self) -> bool:
        """Weights count too in a table of counts, where rows pair up and none is like another.

        Taking a survey's weights for repeats would put every respondent in every fold.
        """
        design, scores, weights = self._fit.design, self._scores, self._events + self._others
        if design.rows.has_frequencies or not (design.rows.weighting and design.classes):
            return design.rows.has_frequencies
        n_cells = len(np.unique(np.where(self._events > 0, scores, -1 - scores)))
        n_pairs, n_rows = n_cells - len(np.unique(scores)), self._fit.base.tally.n_used
        is_table = n_cells == n_rows and n_pairs >= min(_TELLING_PAIRS, n_rows / 4)
        return is_table and bool((weights % 1 == 0).all())

    def record(self) -> Classification:
        scores, events, others = self._scores, self._events, self._others
        false, true, _ = self._roc
        shown = np.unique(np.searchsorted(false + true, np.linspace(0, 2 - 1e-12, _ROC_POINTS)))
        weights, total = events + others, float(events.sum() + others.sum())
        bins = ranking.equal_bins(
            scores, weights, int(np.clip(total // _ROWS_PER_BIN, 2, _BINS))
        ).astype(int)
        means = (
            np.bincount(bins, values) / np.bincount(bins, weights)
            for values in (scores * weights, events)
        )
        hits, alarms, misses, passes = self._sums[1:].tolist()
        confusion = Confusion(
            self._threshold, hits, alarms, misses, passes,
            defined(hits / (hits + misses)), defined(passes / (passes + alarms)),
            (hits + passes) / total,
        )  # fmt: skip
        roc = Curve(false[shown].tolist(), true[shown].tolist())
        return Classification(
            float(events.sum()) / total,
            roc,
            Curve(*(m.tolist() for m in means)),
            confusion,
            self._is_binned,
        )

    def _gather(
        self, model: Linearisation, skipped: Callable[[Chunk], Floats] | None = None
    ) -> tuple[Floats, Floats]:
        """Each probability, with the weights of its events and of its other rows; then the squared
        error, and the four cells of the confusion matrix."""
        is_binned, threshold, centre = self._is_binned, self._threshold, model.mean_response

        def collect(rows: Chunk) -> list[Any]:
            point = model.at(rows)
            # Rounding must not rank rows that the model cannot tell apart.
            scores = np.nan_to_num(point.fitted).round(13)
            weights = np.broadcast_to(point.total_weights, len(rows))
            weights = weights * (1 - skipped(rows)) if skipped else weights
            kept = weights > 0 if skipped else np.s_[:]
            scores, weights, y = scores[kept], weights[kept], point.y[kept]
            events, others, called = y * weights, (1 - y) * weights, at_least(scores, threshold)
            cells = (w @ side for side in (called, 1 - called) for w in (events, others))
            sums = np.array([events @ np.square(1 - scores) + others @ np.square(scores), *cells])
            if not is_binned:
                return [[np.array([scores, events, others])], sums]
            values = np.array([scores * weights, events, others])
            return [GroupSums.of(ranking.coarse_ranks(scores, centre), values), sums]

        found, sums = self._fit.design.total(collect, lambda a, b: [*map(operator.iadd, a, b)])
        if not is_binned:
            return np.hstack(found), sums
        totals, events, others = found.sums
        return np.array([totals / (events + others), events, others]), sums
