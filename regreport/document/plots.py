"""What a figure shows, as layers of data. How they look is the renderer's choice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from regreport.document.text import Textual

Series = Sequence[float]


class Points(Struct, frozen=True):
    x: Series
    y: Series
    emphasised: bool = False


class Cells(Struct, frozen=True):
    """Counts in equal cells, given by their centres."""

    x: Series
    y: Series
    counts: Sequence[int]
    width: float
    height: float


class Line(Struct, frozen=True):
    """Each "series" takes the next colour. A line with a `label` is in the legend."""

    x: Series
    y: Series
    role: Literal["fit", "contour", "series", "faint"] = "fit"
    label: Textual = ""


class Region(Struct, frozen=True):
    """A shaded polygon."""

    x: Series
    y: Series


class Marker(Struct, frozen=True):
    """A named place on the x axis."""

    x: float
    text: str


class Ribbon(Struct, frozen=True):
    x: Series
    low: Series
    high: Series


class Guide(Struct, frozen=True):
    """A reference line across the whole plot."""

    line: Literal["y=0", "x=0", "y=x"]


class Label(Struct, frozen=True):
    x: float
    y: float
    text: Textual


class Intervals(Struct, frozen=True):
    """One horizontal interval for each name, from the top down."""

    names: Sequence[str]
    centre: Series
    low: Series
    high: Series


class HeatMap(Struct, frozen=True):
    """A square matrix of values from −1 to 1, over `size` items. `names` may be empty."""

    values: Sequence[Sequence[float | None]]
    size: int
    names: Sequence[str]


Layer = Points | Cells | Line | Region | Ribbon | Marker | Guide | Label | Intervals | HeatMap


class Axis(Struct, frozen=True):
    """`limits` overrides the range of the layers."""

    label: Textual = ""
    scale: Literal["linear", "whole", "log", "date"] = "linear"
    limits: tuple[float, float] | None = None


class Plot(Struct, frozen=True, eq=False):
    alt: Textual
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    same_scale: bool = False


class Picture(Struct, frozen=True, eq=False):
    """A plot once it is drawn, or a user's own image. Its size is in inches."""

    alt: Textual
    svg: bytes
    width: float
    height: float
