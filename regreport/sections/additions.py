"""The author's own paragraphs, tables and figures, placed among the sections."""

import re
from collections.abc import Sequence
from dataclasses import replace

from regreport.document.blocks import Block, Figure, Paragraph, Section, Table
from regreport.document.plots import Picture
from regreport.document.text import Number, Textual
from regreport.options import PLACES
from regreport.results.style import Addition, Image

# Numbers that were typed have no more digits than this, and are shown as they are.
_TYPED_DIGITS = 8


def picture(image: Image, alt: str) -> Picture:
    return Picture(alt, image.svg.encode(), image.width, image.height)


def with_additions(sections: Sequence[Section], additions: Sequence[Addition]) -> list[Section]:
    """One whose section is not in the report goes where that section would have been."""
    placed = [(_rank(section.name), section) for section in sections]
    for number, addition in enumerate(additions, 1):
        rank = PLACES.index(addition.after)
        index = max((k + 1 for k, (other, _) in enumerate(placed) if other <= rank), default=0)
        if addition.title or not index:
            placed.insert(index, (rank, Section(f"added-{number}", addition.title or "", [])))
            index += 1
        own, section = placed[index - 1]
        placed[index - 1] = own, replace(section, blocks=[*section.blocks, *_blocks(addition)])
    return [section for _, section in placed]


def _rank(name: str) -> int:
    """Among several models, each has one section for all from its coefficients to its residuals."""
    return PLACES.index(name if name in PLACES else "coefficients")


def _blocks(addition: Addition) -> list[Block]:
    if addition.image:
        return [Figure("added", addition.caption, [picture(addition.image, addition.caption)])]
    if addition.headers:
        body = list(zip(*map(_cells, zip(*addition.rows, strict=True)), strict=True))
        return [Table("added", addition.caption, addition.headers, body)]
    parts = re.split(r"\n\s*\n", addition.text)
    return [Paragraph(" ".join(part.split())) for part in parts if part.strip()]


def _cells(values: Sequence[str | float | None]) -> list[Textual]:
    numbers = [value for value in values if isinstance(value, int | float)]
    if all(float(f"{v:.{_TYPED_DIGITS}g}") == v or v == round(v) for v in numbers):
        like = Number(None, "plain", 16)
    else:
        like = Number(None)
    return [replace(like, value=v) if isinstance(v, int | float) else v or "" for v in values]
