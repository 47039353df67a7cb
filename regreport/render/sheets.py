"""The plots of a figure, two abreast, as one picture."""

import re
from collections.abc import Sequence
from typing import TypeVar

from regreport.document.plots import Picture
from regreport.document.text import join

T = TypeVar("T")

# In inches.
_GAP = 0.1
_MOST_HEIGHT = 7.6
_OPENING = re.compile(rb".*?<svg [^>]*>", re.DOTALL)


def paged(plots: Sequence[Picture]) -> list[Picture]:
    """As few as will each fit a page."""
    groups: list[list[Picture]] = [[]]
    for row in rows(plots):
        if groups[-1] and _height([*groups[-1], *row]) > _MOST_HEIGHT:
            groups.append([])
        groups[-1] += row
    return [*map(joined, groups)]


def joined(plots: Sequence[Picture]) -> Picture:
    if len(plots) == 1:
        return plots[0]
    width, height = 2 * plots[0].width + _GAP, _height(plots)
    parts, top = list[bytes](), 0.0
    for row in rows(plots):
        for column, plot in enumerate(row):
            left = column * (plot.width + _GAP)
            place = f'<g transform="translate({72 * left:.2f} {72 * top:.2f})">'
            content = _OPENING.sub(b"", plot.svg, 1).rpartition(b"</svg>")[0]
            parts += place.encode(), content, b"</g>"
        top += max(plot.height for plot in row) + _GAP
    ground = b'<rect width="100%" height="100%" fill="#fff"/>'
    svg = svg_of(ground + b"".join(parts), width, height)
    return Picture(join(plot.alt for plot in plots), svg, width, height)


def svg_of(content: bytes, width: float, height: float) -> bytes:
    """Its unit is the point, as in matplotlib's."""
    across, down = f"{72 * width:.2f}", f"{72 * height:.2f}"
    size = f'width="{across}pt" height="{down}pt" viewBox="0 0 {across} {down}"'
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {size} {spaces}>".encode() + content + b"</svg>\n"


def rows(plots: Sequence[T]) -> list[Sequence[T]]:
    return [plots[start : start + 2] for start in range(0, len(plots), 2)]


def _height(plots: Sequence[Picture]) -> float:
    return sum(max(plot.height for plot in row) + _GAP for row in rows(plots)) - _GAP
