"""Plain text, for a terminal or a log."""

import textwrap

from regreport.render.pages import Pages
from regreport.render.tables import Cell, Column
from regreport.render.templating import Dialect
from regreport.render.text import cell_width

_WIDTH = 100


def render_text(pages: Pages) -> str:
    return pages.fill(_TEXT).replace("\xa0", " ").rstrip()


def _aligned(column: Column, cell: Cell | None = None) -> str:
    """A cell, or the header, padded to the column's width."""
    if cell is None or not cell.is_number:
        written = column.header if cell is None else cell.head
    else:
        written = cell.head + cell.tail + " " * (int(column.tail_width) - cell_width(cell.tail))
    padding = " " * (int(column.width) - cell_width(written))
    return padding + written if column.numeric else written + padding


def _wrapped(line: str, indent: int = 0) -> str:
    return textwrap.fill(line, _WIDTH, subsequent_indent=" " * indent, break_on_hyphens=False)


_TEXT = Dialect(
    "text",
    "txt",
    str,
    {"aligned": _aligned, "wrapped": _wrapped},
    room=_WIDTH + 20,
    measure=cell_width,
)
