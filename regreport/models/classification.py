"""How well a binomial model classifies: ROC, calibration, the Brier score, cross-validation."""

from __future__ import annotations

import functools
import operator
from dataclasses import replace
from functools import cached_property
from math import nan

import numpy as np

from regreport.arrays import Floats, Integers, Mask
from regreport.models.cross_validation import Folds
from regreport.models.generalised import Generalised
from regreport.models.irls import Irls
from regreport.models.linearisation import Linearisation
from regreport.numerics import ranking
from regreport.results.generalised import Classification, Confusion
from regreport.results.plots import Curve
from regreport.results.record import defined
from regreport.sources.chunk import Chunk

FOLDS = 5
_ROC_POINTS = 200
_BINS = 10
_ROWS_PER_BIN = 15
_FOLD_ITERATIONS = 12


def at_least(probabilities: Floats, threshold: float) -> Floats:
    """Rounding must not move a probability that is exactly at the threshold below it."""
    return np.asarray(probabilities >= threshold - 1e-12)


def _outside(assignment: Integers, fold: int, rows: Chunk) -> Mask:
    return np.asarray(assignment[rows.positions] != fold)


class Classifier:
    def __init__(self, fit: Generalised, threshold: float) -> None:
        self._fit, self._threshold = fit, threshold
        self._scores, self._events, self._others = self._gather(fit.model)

    @cached_property
    def _roc(self) -> tuple[Floats, Floats, float]:
        return ranking.roc(self._scores, self._events, self._others)

    @property
    def auc(self) -> float:
        return self._roc[2]

    @property
    def brier(self) -> float:
        squares = self._events @ np.square(1 - self._scores) + self._others @ np.square(
            self._scores
        )
        return float(squares / (self._events.sum() + self._others.sum()))

    @cached_property
    def cv_auc(self) -> float:
        """The mean over folds, each predicted from the others. Those of one class do not count."""
        fit = self._fit
        if fit.base.tally.n_used < 2 * FOLDS:
            return nan
        folds, areas = Folds(fit.base, FOLDS, 0), []
        assignment = folds.by_position
        start = (
            fit.model
            if fit.model.separating is None
            else replace(fit.model, weights=None, separating=None)
        )
        for fold in range(FOLDS):
            training = Irls(fit.base, fit.firth, rows=functools.partial(_outside, assignment, fold))
            if optimum := training.iterate(start, _FOLD_ITERATIONS, rough=True):
                areas.append(
                    ranking.roc(*self._gather(optimum.model)[:, folds.in_order == fold])[2]
                )
        areas = [area for area in areas if not np.isnan(area)]
        return float(np.mean(areas)) if areas else nan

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
        called = at_least(scores, self._threshold)
        hits, alarms, misses, passes = (
            float(w @ side) for side in (called, 1 - called) for w in (events, others)
        )
        confusion = Confusion(
            self._threshold, hits, alarms, misses, passes,
            defined(hits / (hits + misses)), defined(passes / (passes + alarms)),
            (hits + passes) / total,
        )  # fmt: skip
        roc = Curve(false[shown].tolist(), true[shown].tolist())
        return Classification(
            float(events.sum()) / total, roc, Curve(*(m.tolist() for m in means)), confusion
        )

    def _gather(self, model: Linearisation) -> Floats:
        """Each row's probability, and its weights as an event and as not one."""

        def collect(rows: Chunk) -> list[Floats]:
            point = model.at(rows)
            # Rounding must not rank rows that the model cannot tell apart.
            scores = np.nan_to_num(point.fitted).round(13)
            return [
                np.array(
                    [scores, point.y * point.total_weights, (1 - point.y) * point.total_weights]
                )
            ]

        return np.hstack(self._fit.design.reduce(collect, operator.iadd)[0])
