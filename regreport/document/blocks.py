"""The blocks that a document is made of."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from regreport.document.maths import Math
from regreport.document.plots import Picture, Plot
from regreport.document.text import Text, Textual, join, sentence


class Heading(Struct, frozen=True):
    """Within a section."""

    text: str


class Paragraph(Struct, frozen=True):
    """A "lead" introduces the next block, and stays on its page."""

    text: Textual
    role: Literal["body", "lead", "note"] = "body"


class Bullets(Struct, frozen=True):
    items: Sequence[Textual]


class Relation(Struct, frozen=True):
    """An equation in the user's own names. It may break between its terms."""

    terms: Sequence[Textual]
    remark: Textual = ""


class Equation(Struct, frozen=True):
    """Equations in symbols, side by side where they fit."""

    parts: Sequence[Math]
    alt: str


class Facts(Struct, frozen=True):
    """A few headline figures, each as (label, value)."""

    items: Sequence[tuple[Textual, Textual]]


class Callout(Struct, frozen=True):
    tone: Literal["passed", "note", "warning", "problem"]
    badge: str
    title: Textual
    text: Textual

    @property
    def opening(self) -> Text:
        return sentence(self.title)


class Card(Struct, frozen=True):
    title: str
    callouts: Sequence[Callout]


class Table(Struct, frozen=True, eq=False):
    """The first column names the rows, and is repeated in each panel of a wide table.

    A column of Numbers is aligned on the decimal point. With `mixed_units`, each of its cells
    chooses its own decimals. The `linked` columns, given by place, choose theirs together. If
    the table must be split, a second panel should start at the column `best_break`.
    """

    name: str
    caption: Textual
    headers: Sequence[Textual]
    rows: Sequence[Sequence[Textual]]
    notes: Sequence[Textual] = ()
    mixed_units: bool = False
    linked: Sequence[int] = ()
    best_break: int | None = None
    # For each row, an address to which its name leads, or nothing.
    links: Sequence[str] = ()

    @property
    def note(self) -> Text:
        return join(self.notes)


class Figure(Struct, frozen=True, eq=False):
    name: str
    caption: Textual
    plots: Sequence[Plot | Picture]


Block = Heading | Paragraph | Bullets | Relation | Equation | Facts | Card | Table | Figure


class Section(Struct, frozen=True):
    name: str
    title: str
    blocks: Sequence[Block]


class Document(Struct, frozen=True):
    title: Textual
    subtitle: str
    byline: str
    sections: Sequence[Section]
