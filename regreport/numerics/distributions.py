"""Tail areas and quantiles, from scipy.special because scipy.stats is slow to import."""

import numpy as np
from scipy import special

from regreport.arrays import Floats


def t_p_values(statistics: Floats, df: float) -> Floats:
    if df == np.inf:
        return np.asarray(2 * special.ndtr(-np.abs(statistics)))
    return np.asarray(2 * special.stdtr(df, -np.abs(statistics)))


def t_critical(level: float, df: float) -> float:
    if df == np.inf:
        return -float(special.ndtri((1 - level) / 2))
    return -float(special.stdtrit(df, (1 - level) / 2))


def f_p_value(statistic: float, df_numerator: float, df_denominator: float) -> float:
    if df_denominator == np.inf:
        return chi2_p_value(statistic * df_numerator, df_numerator)
    return float(special.fdtrc(df_numerator, df_denominator, statistic))


def chi2_p_value(statistic: float, df: float) -> float:
    return float(special.chdtrc(df, statistic))


def simultaneous(
    t: Floats, df: float, level: float, groups: int, method: str
) -> tuple[Floats, float]:
    """Adjusted p-values and the critical t for all pairs of some groups. Holm's is Bonferroni's."""
    p_values, count = t_p_values(t, df), max(int(np.isfinite(t).sum()), 1)
    if method == "none" or count == 1:
        return p_values, t_critical(level, df)
    if method == "tukey":
        from scipy.stats import studentized_range  # Slow to import.

        ranges = studentized_range(groups, df)
        return np.asarray(ranges.sf(np.abs(t) * 2**0.5)), float(ranges.ppf(level)) / 2**0.5
    adjusted = p_values * count
    if method == "holm":
        order = np.argsort(p_values)[:count]
        adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(count, 0, -1))
    return np.minimum(adjusted, 1.0), t_critical(1 - (1 - level) / count, df)


def normal_scores(ranks: Floats, n: int) -> Floats:
    """Where the values of the given ranks (from 1) fall in a normal sample, as in R's ppoints."""
    margin = 3 / 8 if n <= 10 else 1 / 2
    return np.asarray(special.ndtri((ranks - margin) / (n + 1 - 2 * margin)))


def evenly_scored_ranks(n: int, count: int) -> Floats:
    """Up to `count` ranks from 1 to n whose normal scores are about evenly spaced."""
    end = float(normal_scores(np.array(float(n)), n))
    ranks = np.rint(special.ndtr(np.linspace(-end, end, count)) * n + 0.5)
    return np.asarray(np.unique(ranks.clip(1, n)))


def normal_order_band(ranks: Floats, n: int, level: float) -> tuple[Floats, Floats]:
    """Pointwise limits for the order statistics of n standard normal values."""
    tail = (1 - level) / 2
    low, high = (special.betaincinv(ranks, n + 1 - ranks, p) for p in (tail, 1 - tail))
    return np.asarray(special.ndtri(low)), np.asarray(special.ndtri(high))
