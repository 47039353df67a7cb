"""The author's own paragraphs, tables and figures, placed among the sections."""

import re
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from regreport.document.blocks import Block, Bullets, Figure, Paragraph, Section, Table
from regreport.document.plots import Picture
from regreport.document.text import Number, Textual
from regreport.options import PLACES
from regreport.results.style import Addition, Image

# Numbers that were typed have no more digits than this, and are shown as they are.
_TYPED_DIGITS = 12
_BULLETS = ("- ", "* ", "• ")
# A blank line, or a new line that starts an item of a list.
_BREAK = re.compile(r"\n(?=[^\S\n]*(?:\n|[-*•] |\d{1,2}[.)] ))")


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
    parts = (" ".join(part.split()) for part in _BREAK.split(addition.text))
    blocks: list[Block] = []
    for is_list, group in groupby(filter(None, parts), lambda part: part.startswith(_BULLETS)):
        items = list(group)
        blocks += [Bullets([item[2:] for item in items])] if is_list else map(Paragraph, items)
    return blocks


def _cells(values: Sequence[str | float | None]) -> list[Textual]:
    numbers = [value for value in values if isinstance(value, int | float)]
    if all(float(f"{v:.{_TYPED_DIGITS}g}") == v or v == round(v) for v in numbers):
        like = Number(None, "plain", 16)
    else:
        like = Number(None)
    return [replace(like, value=v) if isinstance(v, int | float) else v or "" for v in values]
