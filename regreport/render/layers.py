"""How each kind of layer is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from regreport.arrays import Floats
from regreport.document import plots
from regreport.render import palette
from regreport.render.text import plain

_SERIES_ORDER = 2.5
_POINT_PATHS = 6
_DENSITY_SHADES = 6
_HEAT_SHADES = 10
_MOST_LABEL_CHARACTERS = 24


def draw_layer(layer: plots.Layer, axes: Axes) -> None:
    match layer:
        case plots.Points():
            _draw_points(layer, axes)
        case plots.Cells():
            _draw_cells(layer, axes)
        case plots.Line():
            axes.plot(
                layer.x,
                layer.y,
                label=layer.label and " " + plain(layer.label),
                **_pen(layer, axes),
            )
        case plots.Region(x, y):
            axes.fill(x, y, color=palette.VERMILION, alpha=0.2, linewidth=0)
        case plots.Marker():
            _draw_marker(layer, axes)
        case plots.Ribbon(x, low, high):
            axes.fill_between(x, low, high, color=palette.MUTED, alpha=0.16, linewidth=0)
        case plots.Guide(line):
            _draw_guide(line, axes)
        case plots.Label():
            _draw_label(layer, axes)
        case plots.Intervals(names, centre, low, high):
            places = range(1, len(names) + 1)
            axes.hlines(places, low, high, color=palette.BLUE, linewidth=1.2)
            axes.plot(centre, places, "o", color=palette.BLUE, markersize=3.5)
            axes.set_ylim(len(names) + 0.6, 0.4)
            axes.spines["left"].set_visible(False)
        case plots.HeatMap():
            _draw_heat_map(layer, axes)


def _draw_points(points: plots.Points, axes: Axes) -> None:
    """Each is a stroke of no length with round ends, which costs a tenth of a marker.

    The dots of one path do not darken each other, so they are dealt out among several.
    """
    count = len(points.x)
    # Dots over a density stay small.
    few = count <= 60 and not any(
        patch.get_fill() for patch in axes.patches if isinstance(patch, PathPatch)
    )
    places = np.column_stack([points.x, points.y]).astype(float)
    places = places[np.isfinite(places).all(axis=1)]
    colour = palette.VERMILION if points.emphasised else palette.BLUE
    size, alpha = (4, 0.9) if few else (2.5, 0.7 if count <= 500 else 0.45)
    n_paths = min(len(places), 1 if few else _POINT_PATHS)
    for start in range(n_paths):
        ends = places[start::n_paths].repeat(2, axis=0)
        if (ends == ends[0]).all():  # A PDF would leave out a path that has no extent.
            axes.plot(*ends[0], "o", color=colour, markersize=size, mew=0, alpha=alpha, zorder=3)
            continue
        path = Path(ends, [Path.MOVETO, Path.LINETO] * (len(ends) // 2))
        path.should_simplify = False
        dots = PathPatch(
            path,
            fill=False,
            edgecolor=colour,
            linewidth=size,
            capstyle="round",
            alpha=alpha,
            zorder=3,
            snap=False,
        )
        axes.add_artist(dots)
    axes.update_datalim(places)
    axes.autoscale_view()


def _pen(line: plots.Line, axes: Axes) -> dict[str, Any]:
    if line.role == "series":
        count = sum(other.get_zorder() == _SERIES_ORDER for other in axes.lines)
        # Dashes tell lines apart where colours do not.
        dashes = ["-", "--", "-."][count // 4 % 3]
        colour = palette.SERIES[count % len(palette.SERIES)]
        return {"color": colour, "linewidth": 0.9, "linestyle": dashes, "zorder": _SERIES_ORDER}
    colour, width, order = {
        "fit": (palette.VERMILION, 1.9 if line.label else 1.3, 4),
        "contour": (palette.BLUE, 0.7, 2),
        "faint": (palette.RULE, 0.5, 1),
    }[line.role]
    return {"color": colour, "linewidth": width, "zorder": order}


def _draw_marker(marker: plots.Marker, axes: Axes) -> None:
    """Its text is below that of any earlier marker, on the side with more room."""
    axes.axvline(marker.x, color=palette.MUTED, linewidth=0.7, linestyle=":")
    low, here, high = axes.xaxis.get_transform().transform(sorted([*axes.get_xlim(), marker.x]))
    is_right = here > (low + high) / 2
    axes.annotate(
        marker.text,
        (marker.x, 1),
        (-2 if is_right else 2, -1 - 9 * len(axes.texts)),
        xycoords=("data", "axes fraction"),
        textcoords="offset points",
        ha="right" if is_right else "left",
        va="top",
        size=7,
        color=palette.MUTED,
        # Another marker's line would cut it.
        bbox={"facecolor": "white", "linewidth": 0, "pad": 0.3} if len(axes.texts) else None,
    )


def _draw_guide(line: str, axes: Axes) -> None:
    if line == "y=0":
        guide = axes.axhline(0)
    elif line == "x=0":
        guide = axes.axvline(0)
    else:
        ends = [
            min(*axes.get_xlim(), *axes.get_ylim(), 0),
            max(*axes.get_xlim(), *axes.get_ylim(), 1),
        ]
        axes.autoscale(False)
        [guide] = axes.plot(ends, ends)
    guide.set(color=palette.MUTED, linewidth=0.6, linestyle=(0, (4, 3)), zorder=3.5)


def _draw_label(label: plots.Label, axes: Axes) -> None:
    """Beside its point, on the side with more room, and below any label already there."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    width, line = right - left, 0.055 * (top - bottom)
    side = -1 if label.x > left + width / 2 else 1
    x, y = label.x + side * 0.018 * width, label.y
    others = [other.get_position() for other in axes.texts]
    while any(abs(x - a) < 0.15 * width and abs(y - b) < line for a, b in others):
        y += line / 4 if label.y < (bottom + top) / 2 else -line / 4
    written = plain(label.text)
    if len(written) > _MOST_LABEL_CHARACTERS:
        written = written[: _MOST_LABEL_CHARACTERS - 1] + "…"
    alignment = "left" if side > 0 else "right"
    axes.text(x, y, written, ha=alignment, va="center", size=7, color=palette.MUTED, zorder=5)


def _draw_cells(cells: plots.Cells, axes: Axes) -> None:
    """Darker on a logarithmic scale, from a shade at which a lone row still shows."""
    x, y, logs = np.array(cells.x), np.array(cells.y), np.log(cells.counts)
    shades = np.ceil(logs / max(logs.max(), 1.0) * (_DENSITY_SHADES - 1))
    for shade in np.unique(shades):
        colour = palette.tint(0.35 + 0.65 * shade / (_DENSITY_SHADES - 1), strongest=1.0)
        _fill(axes, x[shades == shade], y[shades == shade], (cells.width, cells.height), colour)
    axes.update_datalim([(x.min() - cells.width, y.min() - cells.height)])
    axes.update_datalim([(x.max() + cells.width, y.max() + cells.height)])
    axes.autoscale_view()


def _draw_heat_map(heat: plots.HeatMap, axes: Axes) -> None:
    shades = np.rint(np.array(heat.values, dtype=np.float64) * _HEAT_SHADES)
    side = heat.size / len(shades)
    for shade in np.unique(shades[np.abs(shades) > 0]):
        y, x = (0.5 + (place + 0.5) * side for place in np.nonzero(shades == shade))
        _fill(axes, x, y, (side, side), palette.tint(shade / _HEAT_SHADES, strongest=1.0))
    axes.set(xlim=(0.5, heat.size + 0.5), ylim=(heat.size + 0.5, 0.5))
    axes.spines[:].set_visible(True)


def _fill(axes: Axes, x: Floats, y: Floats, size: Sequence[float], colour: str) -> None:
    """Equal rectangles as one vector path, with each horizontal run of them joined."""
    order = np.lexsort((x, y))
    x, y = x[order], y[order]
    breaks = (np.diff(y) != 0) | (np.diff(x) > 1.5 * size[0])
    first, last = np.concatenate([[True], breaks]), np.concatenate([breaks, [True]])
    left, right = x[first] - size[0] / 2, x[last] + size[0] / 2
    bottom, top = y[first] - size[1] / 2, y[first] + size[1] / 2
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    path = Path.make_compound_path_from_polys(corners.transpose(2, 0, 1))
    axes.add_artist(PathPatch(path, facecolor=colour, linewidth=0, snap=False))
