"""What every format shares: the set-up, the names and numbers of captions, and drawn figures."""

from __future__ import annotations

import datetime
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from regreport.document.blocks import Document, Figure, Section, Table
from regreport.document.plots import Picture
from regreport.document.text import Text, join
from regreport.language import _, current
from regreport.render import easel, palette, sheets
from regreport.render.templating import Dialect


class Setup(Struct, frozen=True):
    """`templates` is a folder of the user's own."""

    paper: str = "a4"
    created: datetime.datetime = datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC)
    author: str = ""
    accent: str = palette.ACCENT
    logo: Picture | None = None
    templates: Path | None = None


class Pages:
    """A document with what its formats share, so that each figure is drawn once."""

    def __init__(self, document: Document, setup: Setup | None = None) -> None:
        self.document, self.setup = document, setup or Setup()
        # One table or figure, with no title and no number.
        self.alone: Table | Figure | None = None
        self.tables, self.figures = _named(document, Table), _named(document, Figure)
        self.names = {b: n for named in (self.tables, self.figures) for n, b in named.items()}
        self.numbers = {
            block: number
            for named in (self.tables, self.figures)
            for number, block in enumerate(named.values(), 1)
        }
        self.drawings = easel.Drawings(self.figures.values())

    def only(self, block: Table | Figure) -> Pages:
        name = self.names[block]
        pages = Pages(
            Document(name, "", "", [Section("", "", [block])]), replace(self.setup, logo=None)
        )
        pages.alone, pages.names = block, {block: name}
        pages.drawings.ordered = self.drawings.ordered
        return pages

    def label(self, block: Table | Figure, continued: bool = False) -> str:
        """As "Table 2."."""
        if self.alone:
            return ""
        noun = self.words["table" if isinstance(block, Table) else "figure"]
        label = f"{noun} {self.numbers[block]}"
        return f"{label} {self.words['continued']}." if continued else f"{label}."

    def caption(self, block: Table | Figure) -> Text:
        return join([self.label(block), block.caption])

    @property
    def words(self) -> dict[str, str]:
        """The few that templates need."""
        return {
            "table": _("Table"),
            "figure": _("Figure"),
            "continued": _("(continued)"),
            "contents": _("Contents"),
        }

    def sheets(self, figure: Figure) -> dict[str, Picture]:
        """A figure as one picture, or as several if it would not fit a page, by name."""
        parts = sheets.paged([self.drawings[plot] for plot in figure.plots])
        name = self.names[figure]
        return {f"{name}-part-{k}" if k > 1 else name: sheet for k, sheet in enumerate(parts, 1)}

    def pictures(self) -> Iterator[tuple[str, Picture]]:
        """All that a format may keep as files, each drawn as it is asked for."""
        if self.setup.logo:
            yield "logo", self.setup.logo
        for figure in self.figures.values():
            yield from self.sheets(figure).items()

    def fill(self, dialect: Dialect, name: str = "page", **context: Any) -> str:
        shared = {"pages": self, "document": self.document, "setup": self.setup}
        return dialect.fill(
            name, self.setup.templates, {**shared, "language": current(), **context}
        )


def _named(document: Document, kind: type[Any]) -> dict[str, Any]:
    """A name starts with that of its model's section, if any, and a repeat is numbered."""
    seen: Counter[str] = Counter()
    named = {}
    for section in document.sections:
        for block in section.blocks:
            if isinstance(block, kind):
                name = block.name
                if section.name.startswith("model-"):
                    name = f"{section.name}-{name}"
                seen[name] += 1
                named[f"{name}-{seen[name]}" if seen[name] > 1 else name] = block
    return named
