"""A plot as SVG, in our own style whatever the user's matplotlib settings are."""

from __future__ import annotations

import functools
import io
import itertools
import math
import re
import textwrap
import threading
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from regreport.document.plots import Axis, HeatMap, Intervals, Label, Picture, Plot
from regreport.language import current
from regreport.render import palette
from regreport.render.layers import draw_layer
from regreport.render.lettering import Lettering, lettered
from regreport.render.text import plain, printed_width
from regreport.render.ticks import Ticks, choices

# Sizes are in inches. Margins are worked out from the labels: a layout engine doubles the time.
WIDE, HALF = 5.6, 3.15
_FONT_SIZE = 8.0
_DIGIT = 0.62 * _FONT_SIZE / 72
_LINE = 1.25 * _FONT_SIZE / 72
_PAD = 0.1
_TICK, _TICK_GAP = 2.5 / 72, 3.5 / 72
_USUAL_MARGINS = 0.75
_HEAT_HEIGHT = 4.2
_MOST_HEIGHT = 6.0
_MOST_LABEL_LINES = 3

_STYLE: Any = {
    "font.size": _FONT_SIZE,
    "font.family": ["sans-serif"],
    # The PDF has the first, and a browser one of the others. Margins allow for the widest.
    "font.sans-serif": ["Libertinus Serif", "Helvetica", "Arial", "DejaVu Sans"],
    "text.parse_math": False,
    "text.color": palette.INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "regreport",
    "axes.linewidth": 0.6,
    "axes.edgecolor": palette.MUTED,
}
# To read the backend would choose one.
_DEFAULTS = {k: matplotlib.rcParamsDefault[k] for k in matplotlib.rcParamsDefault if k != "backend"}
_PATH = re.compile(rb'<path d="[^"]*"')
_SPARE_DIGITS = re.compile(rb"(?<=\.\d\d)\d+")
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
# rcParams are global while we draw.
_DRAWING = threading.Lock()


def draw(plot: Plot, width: float) -> Picture:
    with _DRAWING, matplotlib.rc_context(_settings()), warnings.catch_warnings():
        # Text stays text in the SVG, so it is the viewer's fonts that supply the glyphs.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        axes = _wiped(_axes(plot.x.scale == "log", plot.y.scale == "log"))
        for layer in plot.layers:
            draw_layer(layer, axes)
        height, labels = _lay_out(plot, axes, width)
        _spare_clipping(axes)
        canvas: Any = axes.figure.canvas
        canvas.print_svg(output := io.BytesIO(), metadata=_NO_METADATA)  # savefig would draw twice.
    svg = lettered(_PATH.sub(_shortened, output.getvalue()), labels, height, _fonts())
    return Picture(plot.alt, svg, width, height)


def warm_up() -> None:
    """The first plot also loads a font."""
    draw(Plot("", Axis(), Axis(), [Label(5, 5, "1")]), HALF)


def _fonts() -> list[str]:
    return [*current().fonts, *_STYLE["font.sans-serif"]]


def _settings() -> Any:
    """Those of the defaults and of our style that are not in force, since each is slow to set."""
    wanted = _DEFAULTS | _STYLE | {"font.sans-serif": _fonts()}
    return {key: value for key, value in wanted.items() if matplotlib.rcParams[key] != value}


@functools.cache
def _axes(is_log_x: bool, is_log_y: bool) -> Axes:
    """Used again and again, since making them takes a third of a plot's time."""
    axes = FigureCanvasSVG(Figure(dpi=72)).figure.add_axes((0, 0, 1, 1))
    axes.set(xscale="log" if is_log_x else "linear", yscale="log" if is_log_y else "linear")
    # Their ticks would take half the time, so we draw our own.
    axes.xaxis.set_visible(False)
    axes.yaxis.set_visible(False)
    axes.set_title("", y=1)  # A given place saves measuring everything to find one.
    return axes


def _wiped(axes: Axes) -> Axes:
    figure = axes.figure
    drawn = axes.lines, axes.patches, axes.collections, axes.texts
    for artist in [*itertools.chain(*drawn, figure.artists, figure.legends)]:
        artist.remove()
    axes.relim()
    axes.set_xlim(1, 10, auto=True)
    axes.set_ylim(1, 10, auto=True)
    for side, spine in axes.spines.items():
        spine.set_visible(side in ("left", "bottom"))
    return axes


def _spare_clipping(axes: Axes) -> None:
    """Of shapes that lie within the axes. Each clip costs a layer when SVG becomes pixels."""
    (left, bottom), (right, top) = axes.bbox.padded(0.01).get_points()
    shapes: list[Any] = [*axes.patches, *axes.lines]
    for shape in shapes:
        path = shape.get_path()
        drawn = path.vertices if path.codes is None else path.vertices[path.codes != path.CLOSEPOLY]
        x, y = shape.get_transform().transform(drawn).T
        shape.set_clip_on(bool(((x < left) | (x > right) | (y < bottom) | (y > top)).any()))


def _shortened(path: re.Match[bytes]) -> bytes:
    """A hundredth of a point is exact enough, and halves the file."""
    return _SPARE_DIGITS.sub(b"", path[0]).replace(b" \n", b"")


def _lay_out(plot: Plot, axes: Axes, width: float) -> tuple[float, list[Lettering]]:
    """Set ticks and margins, and return the height and the labels."""
    named = next((layer for layer in plot.layers if isinstance(layer, Intervals | HeatMap)), None)
    inner_height = 1.85 if width < WIDE else 2.4
    if plot.same_scale:
        _widen_to_ratio(axes, (width - _USUAL_MARGINS) / inner_height)
    if named is not None and named.names:
        count = len(named.names)
        pitch = (_HEAT_HEIGHT if isinstance(named, HeatMap) else _MOST_HEIGHT) / count
        lines = min(max(int(pitch / _LINE - 0.4), 1), _MOST_LABEL_LINES)
        names = [_wrap(plain(name), 0.36 * width, lines) for name in named.names]
        y_ticks = Ticks([*range(1, count + 1)], names, 0.0)
        y_style = 0.0, min(_FONT_SIZE, 68 * pitch)
        tallest = max(name.count("\n") + 1 for name in names)
        least = 0.75 if width == WIDE else inner_height
        inner_height = max(least, count * min(pitch, (tallest + 0.4) * _LINE))
    else:
        y_ticks, y_style = _ticks(axes, "y", plot.y, inner_height), (_TICK, _FONT_SIZE)

    y_lines = [line for label in y_ticks.labels for line in label.split("\n")]
    y_label = _wrap(plain(plot.y.label), inner_height, _MOST_LABEL_LINES)
    tick_room = _PAD + _widest(y_lines)
    left = tick_room + _height(y_label) + _PAD
    inner_width = width - left - 2 * _PAD
    if isinstance(named, HeatMap):
        inner_height = _HEAT_HEIGHT if named.names else inner_width
    x_ticks = _ticks(axes, "x", plot.x, inner_width)
    inner_width -= max(0.0, _widest(x_ticks.labels) / 2 - 2 * _PAD)
    x_label = _wrap(plain(plot.x.label), inner_width, _MOST_LABEL_LINES)
    bottom = _PAD + _LINE + _height(x_label) + _PAD / 2
    bottom += _add_legend(axes, width)
    height = bottom + inner_height + _PAD

    axes.set_position((left / width, bottom / height, inner_width / width, inner_height / height))
    figure: Any = axes.figure
    figure.set_size_inches(width, height)
    beside = left - tick_room - _PAD / 2, bottom + inner_height / 2
    return height, [
        *_draw_ticks(axes, x_ticks, y_ticks, *y_style),
        Lettering(x_label, left + inner_width / 2, bottom - _PAD - _LINE, _FONT_SIZE),
        Lettering(y_label, *beside, _FONT_SIZE, across="bottom", is_upright=True),
    ]


def _draw_ticks(
    axes: Axes, x_ticks: Ticks, y_ticks: Ticks, y_length: float, y_size: float
) -> list[Lettering]:
    figure: Any = axes.figure
    inches = figure.dpi_scale_trans
    in_inches = (axes.transData - inches).transform
    x_start, y_start = axes.get_xlim()[0], axes.get_ylim()[0]
    marks, labels = [], []
    for place, label in zip(x_ticks.places, x_ticks.labels, strict=True):
        x, y = in_inches((place, y_start))
        marks += [(x, y), (x, y - _TICK), (np.nan, np.nan)]
        labels.append(Lettering(label, x, y - _TICK - _TICK_GAP, _FONT_SIZE))
    for place, label in zip(y_ticks.places, y_ticks.labels, strict=True):
        x, y = in_inches((x_start, place))
        marks += [(x, y), (x - y_length, y), (np.nan, np.nan)]
        labels.append(Lettering(label, x - y_length - _TICK_GAP, y, y_size, "end", "middle"))
    pen: Any = {"color": palette.MUTED, "linewidth": 0.6, "solid_capstyle": "butt"}
    figure.add_artist(Line2D(*np.reshape(marks, (-1, 2)).T, transform=inches, **pen))
    return labels


def _widen_to_ratio(axes: Axes, ratio: float) -> None:
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    half = max((right - left) / ratio, top - bottom) / 2
    axes.set_xlim((left + right) / 2 + half * ratio * np.array([-1, 1]))
    axes.set_ylim((bottom + top) / 2 + half * np.array([-1, 1]))


def _add_legend(axes: Axes, width: float) -> float:
    """Below the plot, in as many columns as fit. Returns its height."""
    labels = axes.get_legend_handles_labels()[1]
    if not labels:
        return 0.0
    entry = _widest(labels) + 0.45
    rows = math.ceil(len(labels) / max(int(width / entry), 1))
    axes.figure.legend(
        loc="lower center", ncols=math.ceil(len(labels) / rows), frameon=False, borderaxespad=0,
        labelspacing=0.25, columnspacing=1.2, handletextpad=0.2,
    )  # fmt: skip
    return rows * _LINE + _PAD


def _ticks(axes: Axes, which: str, axis: Axis, length: float) -> Ticks:
    """Choose as many round ticks as their labels leave room for."""
    is_x = which == "x"
    limits = axis.limits or (axes.get_xlim() if is_x else axes.get_ylim())
    low, high = sorted(limits)
    for ticks in choices(low, high, 7 if length > 3 else 6, axis.scale):
        if not is_x or _widest(ticks.labels) + _PAD < length * ticks.spacing:
            break
    (axes.set_xlim if is_x else axes.set_ylim)(limits)
    return ticks


def _wrap(label: str, room: float, most_lines: int) -> str:
    characters = max(int(room / _DIGIT * len(label) / max(printed_width(label), 1.0) * 1.08), 8)
    lines = textwrap.wrap(label, characters)
    if len(lines) > most_lines:
        # Long names tend to differ at their ends, so keep both.
        half = characters * most_lines // 2 - 2
        short = f"{label[:half]}…{label[-half:]}"
        lines = [short[i : i + characters] for i in range(0, len(short), characters)]
    return "\n".join(lines)


def _widest(labels: list[str]) -> float:
    return _DIGIT * max(map(printed_width, labels), default=0)


def _height(label: str) -> float:
    return _LINE * (label.count("\n") + 1) if label else 0.0
