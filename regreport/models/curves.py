"""Plot data that needs no rows: the fitted curve, and the contours of the loss."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import sqrt

import numpy as np

from regreport.arrays import Floats
from regreport.design.design import Design
from regreport.design.expressions import BadValueError
from regreport.design.factors import Factor
from regreport.errors import DataError
from regreport.models.fitted import Fitted
from regreport.models.least_squares import LeastSquares
from regreport.models.scan import Totals
from regreport.models.standardised import Standardised
from regreport.models.typical import typical_rows
from regreport.numerics.collinear import triangle
from regreport.numerics.moments import Moments
from regreport.results.collinearity import Pair
from regreport.results.penalties import Ball
from regreport.results.plots import Band, Contours, Curve, Effect, FittedCurve
from regreport.sources.chunk import Chunk, Values

_CURVE_POINTS = 241
_MOST_LINES = 6
_ANGLES = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_LOSS_MULTIPLES = (1.1, 1.5, 2.0, 3.0, 5.0)


def effect(fit: Fitted, column: str, totals: Totals, binned: bool) -> Effect | None:
    if not (average := partial_curve(fit, column, totals, binned)):
        return None
    factors = fit.design.factor_columns
    partners = (name for t in fit.design.terms if column in t.inputs for name in t.inputs)
    for name in (n for n in partners if n in factors and len(factors[n].levels) <= _MOST_LINES):
        # The ends of a level's rows are single rows' values, which a binned report withholds.
        by_level, spans = {}, None if binned else _spans(fit.design, column, factors[name])
        for code, level in enumerate(factors[name].levels):
            held = {name: factors[name].column(np.full(_CURVE_POINTS, code))}
            ends = spans[code] if spans and spans[code][0] < spans[code][1] else None
            if curve := partial_curve(fit, column, totals, binned, held, ends):
                by_level[level] = curve
        return Effect(column, average, name, by_level)
    return Effect(column, average)


def _spans(design: Design, column: str, factor: Factor) -> list[tuple[float, float]]:
    """A number's least and greatest value at each level. Takes a pass."""

    def least(rows: Chunk) -> Floats:
        ends, values = np.full((len(factor.levels), 2), np.inf), rows.numbers(column)
        codes = factor.codes(rows)
        for side, signed in zip(ends.T, (values, -values), strict=True):
            np.minimum.at(side, codes, signed)
        return ends

    ends = design.reduce(least, np.minimum)[0]
    return [(low, -high) for low, high in ends.tolist()]


def partial_curve(
    fit: Fitted,
    column: str,
    totals: Totals,
    binned: bool,
    held: Mapping[str, Values] | None = None,
    ends: tuple[float, float] | None = None,
) -> FittedCurve | None:
    """Over one input's range with the others typical, or None if the model is undefined in it."""
    extent: Moments = totals["moments", column]
    low, high = ends or (extent.low, extent.high)
    if binned and low < high:  # The ends are single rows' values, so move in to round ones.
        unit = 10 ** np.floor(np.log10((high - low) / 10))
        low, high = unit * np.ceil(low / unit), unit * np.floor(high / unit)
    x = np.linspace(low, high, _CURVE_POINTS)
    try:
        table = fit.predict(
            typical_rows(fit.design, totals, {column: x, **(held or {})}), "confidence"
        )
    except (BadValueError, DataError):
        return None
    if not np.isfinite(table["fitted"]).all():
        return None
    band = None
    if "lower" in table and np.isfinite(table["lower"]).all():
        band = Band(x.tolist(), table["lower"].tolist(), table["upper"].tolist())
    return FittedCurve(Curve(x.tolist(), table["fitted"].tolist()), band)


def loss_contours(fit: LeastSquares, pairs: list[Pair]) -> Contours | None:
    """Over the weights of the most correlated pair of columns that both have one.

    Without an intercept their shape would not reflect the correlation, so there are none.
    """
    solution, place = fit.solution, {name: k for k, name in enumerate(fit.design.names)}
    for pair in [] if fit.degeneracy or not fit.rss or not fit.design.intercept else pairs:
        columns = [place[pair.first], place[pair.second]]
        if fit.factor.kept[columns].all():
            sds, mse = solution.sds[columns], fit.rss / solution.total_weight
            root = solution.root[:, columns] / sds / sqrt(solution.total_weight)
            rises = [mse * (multiple - 1) for multiple in _LOSS_MULTIPLES]
            centre = fit.estimates[columns] * sds
            return contours_around(root, centre, [pair.first, pair.second], mse, rises)
    return None


def contours_around(
    root: Floats, centre: Floats, names: Sequence[str], least: float, rises: Sequence[float]
) -> Contours:
    """The ellipses on which ‖root·(w − centre)‖² equals each rise."""
    unit_ring = np.linalg.solve(triangle(root), _CIRCLE)
    first, second = (root / np.linalg.norm(root, axis=0)).T
    return Contours(
        columns=(names[0], names[1]),
        centre=(float(centre[0]), float(centre[1])),
        correlation=float(first @ second),
        least=least,
        levels=[least + rise for rise in rises],
        rings=[Curve(*(centre[:, None] + sqrt(rise) * unit_ring).tolist()) for rise in rises],
    )


def ball(problem: Standardised, weights: Floats, l1_ratio: float, bound: float) -> Ball | None:
    """The last ring touches the ball at the penalised weights."""
    if len(weights) != 2 or len(problem.spectrum.values) != 2 or not bound:
        return None
    [free] = problem.spectrum.weights(np.zeros(1))
    rise = float(np.square(problem.root @ (weights - free)).sum())
    contours = contours_around(problem.root, free, problem.names, 0, [rise / 9, rise * 4 / 9, rise])
    linear = l1_ratio * np.abs(_CIRCLE).sum(axis=0)
    radius = 2 * bound / (linear + np.sqrt(linear**2 + 4 * (1 - l1_ratio) * bound))
    touch = float(weights[0]), float(weights[1])
    return Ball(Curve(*(radius * _CIRCLE).tolist()), contours.rings, contours.centre, touch)
