"""Sketches of many points, turned into the plot records that reports draw."""

from __future__ import annotations

from collections.abc import Mapping
from math import sqrt

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.numerics import distributions
from regreport.numerics.sketch import Sketch
from regreport.numerics.smoothing import local_linear
from regreport.results.plots import Band, Cloud, Curve, Density, NamedPoint, NormalPlot

_PLANE_CELLS = 128
_PLANE_TAIL = 5
_LINE_CELLS = 16_384
_LINE_TAIL = 100
_QUANTILES = 150
_FEWEST_TO_SMOOTH = 20
_BAND_LEVEL = 0.95


def plane_sketch(x: Floats, y: Floats, positions: Integers) -> Sketch:
    return Sketch.of(x, y, positions=positions, most_cells=_PLANE_CELLS, tail=_PLANE_TAIL)


def line_sketch(values: Floats, positions: Integers) -> Sketch:
    return Sketch.of(values, positions=positions, most_cells=_LINE_CELLS, tail=_LINE_TAIL)


def cloud(sketch: Sketch, binned: bool, labels: Mapping[int, str] | None = None) -> Cloud:
    """With `binned`, no single point is kept. The fewer the rows, the larger the cells."""
    density = None
    if binned or not sketch.is_complete:
        grid = sketch.grid.coarsened(_coarse_cells(sketch))
        (x, y), counts = (grid if binned else grid.without(*sketch.points)).occupied()
        sizes = (axis.width for axis in grid.axes)
        density = Density(x.tolist(), y.tolist(), counts.astype(int).tolist(), *sizes)
    if binned:
        return Cloud(Curve([], []), density, [])
    x, y = sketch.points
    return Cloud(Curve(x.tolist(), y.tolist()), density, _named(x, y, sketch.positions, labels))


def smooth(sketch: Sketch, binned: bool, fewest_values: int = 10) -> Curve | None:
    (x, y), counts = sketch.grid.occupied()
    if sketch.is_complete and not binned:
        (x, y), counts = sketch.points, np.ones(sketch.count)
    if sketch.count < _FEWEST_TO_SMOOTH or len(np.unique(x)) < fewest_values:
        return None
    return Curve(*(values.tolist() for values in local_linear(x, y, counts)))


def normal_plot(sketch: Sketch, binned: bool, labels: Mapping[int, str]) -> NormalPlot:
    n = sketch.count
    order = np.argsort(sketch.points[0], kind="stable")
    values, positions = sketch.points[0][order], sketch.positions[order]
    ranks = np.arange(1.0, n + 1) if sketch.is_complete else _tail_ranks(n, len(values))
    named = _named(distributions.normal_scores(ranks, n), values, positions, labels)
    spread = distributions.evenly_scored_ranks(n, _QUANTILES)
    if binned:
        ranks, named = spread, []
        values = sketch.grid.coarsened(4 * _coarse_cells(sketch)).order_statistics(ranks)
    elif not sketch.is_complete:
        middle = spread[(spread > _LINE_TAIL) & (spread <= n - _LINE_TAIL)]
        ranks = np.concatenate([ranks, middle])
        values = np.concatenate([values, sketch.grid.order_statistics(middle)])
    points = Curve(distributions.normal_scores(ranks, n).tolist(), values.tolist())
    low, high = distributions.normal_order_band(spread, n, _BAND_LEVEL)
    band = Band(distributions.normal_scores(spread, n).tolist(), low.tolist(), high.tolist())
    return NormalPlot(Cloud(points, None, named), band, binned or not sketch.is_complete)


def _tail_ranks(n: int, kept: int) -> Floats:
    """The ranks of the values at both ends. Ties can make the two ends share some."""
    ranks = np.arange(1.0, kept + 1)
    return np.where(ranks <= _LINE_TAIL, ranks, ranks + n - kept)


def _coarse_cells(sketch: Sketch) -> int:
    return max(8, round(1.5 * sqrt(sketch.count)))


def _named(
    x: Floats, y: Floats, positions: Integers, labels: Mapping[int, str] | None
) -> list[NamedPoint]:
    labels = labels or {}
    places = np.flatnonzero(np.isin(positions, list(labels)))
    return [NamedPoint(float(x[k]), float(y[k]), labels[int(positions[k])]) for k in places]
