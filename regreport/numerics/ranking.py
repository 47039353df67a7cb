"""How well scores rank and match binary outcomes."""

from __future__ import annotations

from math import nan

import numpy as np

from regreport.arrays import Floats


def roc(scores: Floats, events: Floats, others: Floats) -> tuple[Floats, Floats, float]:
    """False and true positive rates as the threshold falls, and the area. Ties count a half."""
    place = np.unique(-scores, return_inverse=True)[1]
    false, true = (
        np.concatenate([[0.0], np.bincount(place, w).cumsum()]) for w in (others, events)
    )
    if not false[-1] or not true[-1]:
        return false, true, nan
    false, true = false / false[-1], true / true[-1]
    return false, true, float(np.trapezoid(true, false))


def coarse_ranks(scores: Floats, centre: float) -> Floats:
    """Log odds to 12 bits, from those of a typical score so that a narrow range is resolved."""
    clipped = np.clip(scores, 1e-15, 1 - 1e-15)
    fraction, exponent = np.frexp(np.log(clipped / (1 - clipped) * (1 - centre) / centre))
    return np.asarray(np.ldexp(np.rint(fraction * 4096), exponent))


def equal_bins(values: Floats, weights: Floats, count: int) -> Floats:
    """Each value's bin, of about equal weight. Equal values share one."""
    distinct, place = np.unique(values, return_inverse=True)
    totals = np.bincount(place, weights)
    bins = (
        np.arange(len(distinct))
        if len(distinct) <= count
        else (totals.cumsum() - totals / 2) * count // totals.sum()
    )
    return np.asarray(np.unique(bins, return_inverse=True)[1][place])
