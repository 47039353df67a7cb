"""What a figure shows, as layers of data. How they look is the renderer's choice."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from regreport.document.text import Textual

Series = Sequence[float]


@dataclass(frozen=True)
class Points:
    x: Series
    y: Series
    emphasised: bool = False


@dataclass(frozen=True)
class Cells:
    """Counts in equal cells, given by their centres."""

    x: Series
    y: Series
    counts: Sequence[int]
    width: float
    height: float


@dataclass(frozen=True)
class Line:
    """Each "series" takes the next colour. A line with a `label` is in the legend."""

    x: Series
    y: Series
    role: Literal["fit", "contour", "series", "faint"] = "fit"
    label: Textual = ""


@dataclass(frozen=True)
class Region:
    """A shaded polygon."""

    x: Series
    y: Series


@dataclass(frozen=True)
class Marker:
    """A named place on the x axis."""

    x: float
    text: str


@dataclass(frozen=True)
class Ribbon:
    x: Series
    low: Series
    high: Series


@dataclass(frozen=True)
class Guide:
    """A reference line across the whole plot."""

    line: Literal["y=0", "x=0", "y=x"]


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: Textual


@dataclass(frozen=True)
class Intervals:
    """One horizontal interval for each name, from the top down."""

    names: Sequence[str]
    centre: Series
    low: Series
    high: Series


@dataclass(frozen=True)
class HeatMap:
    """A square matrix of values from −1 to 1, over `size` items. `names` may be empty."""

    values: Sequence[Sequence[float | None]]
    size: int
    names: Sequence[str]


Layer = Points | Cells | Line | Region | Ribbon | Marker | Guide | Label | Intervals | HeatMap


@dataclass(frozen=True)
class Axis:
    """`limits` overrides the range of the layers."""

    label: Textual = ""
    scale: Literal["linear", "whole", "log", "date"] = "linear"
    limits: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Plot:
    alt: Textual
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    same_scale: bool = False


@dataclass(frozen=True, eq=False)
class Picture:
    """A plot once it is drawn, or a user's own image. Its size is in inches."""

    alt: Textual
    svg: bytes
    width: float
    height: float
