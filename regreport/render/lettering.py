"""The labels of axes and ticks, as SVG text. matplotlib takes longer to set them than to plot."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Literal, NamedTuple

from regreport.render import palette

# In units of the font's size: from one baseline to the next, and from a line's top to its own.
_LEADING, _ASCENT = 1.2, 0.85
_HEIGHT_ABOVE = {"top": 0.0, "middle": 0.5, "bottom": 1.0}


class Lettering(NamedTuple):
    """Placed in inches from the bottom left, and sized in points."""

    text: str
    x: float
    y: float
    size: float
    along: Literal["middle", "end"] = "middle"
    across: Literal["top", "middle", "bottom"] = "top"
    is_upright: bool = False


def lettered(svg: bytes, labels: Iterable[Lettering], height: float, fonts: Sequence[str]) -> bytes:
    family = ", ".join(f"'{font}'" for font in fonts)
    texts = "".join(line for label in labels if label.text for line in _lines(label, height))
    group = f'<g font-family="{family}, sans-serif" fill="{palette.INK}">{texts}</g>\n'
    return svg.rpartition(b"</svg>")[0] + group.encode() + b"</svg>\n"


def _lines(label: Lettering, height: float) -> Iterator[str]:
    lines, x, y = label.text.split("\n"), 72 * label.x, 72 * (height - label.y)
    first = _ASCENT - _HEIGHT_ABOVE[label.across] * (_LEADING * (len(lines) - 1) + 1.1)
    turn = f' transform="rotate(-90 {x:.2f} {y:.2f})"' if label.is_upright else ""
    for number, line in enumerate(lines):
        baseline = y + label.size * (first + _LEADING * number)
        yield (
            f'<text x="{x:.2f}" y="{baseline:.2f}" font-size="{label.size:.3g}" '
            f'text-anchor="{label.along}"{turn}>{escape(line, quote=False)}</text>'
        )
