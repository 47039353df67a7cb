"""Values as Typst source."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from regreport.render.tables import Cell, Column, Panel

_FIGURE_SPACE = "\u2007"
_LONG_WORD = re.compile(r'(?<![^\s"])(?![0-9a-f]{64}\W?["\s])(?:\\"|[^\s"]){28}')


def literal(value: object) -> str:
    """Every value enters the source as a string or number literal, so none can act as markup."""
    if isinstance(value, int | float):
        return repr(value).lower()
    return _string(str(value))


def has_long_word(source: str) -> bool:
    """Other than a hash. Typst's own search for them takes a tenth of its time."""
    return bool(_LONG_WORD.search(source))


def widths(panel: Panel) -> Markup:
    """In a tight table, text shares the room that the numbers leave."""
    padding = 2 * panel.padding

    def width(column: Column) -> str:
        if panel.is_tight:
            least = column.least_width
            return f"{least + padding} * digit" if column.numeric else f"{least}fr"
        return f"known({column.width + padding} * digit)" if column.numeric else "auto"

    return Markup(f"({', '.join(map(width, panel.columns))},)")


def cells(panel: Panel) -> Markup:
    """A table's body. A macro called for each cell would take a tenth of a small PDF's time."""
    rows = [*map(_row, panel.rows)]
    for place in panel.tied:
        rows[place][0] = f"table.cell(rowspan: 2, breakable: false, {rows[place][0]})"
        del rows[place + 1][0]
    return Markup("".join(", ".join(row) + ",\n" for row in rows))


def _row(row: Sequence[tuple[Column, Cell]]) -> list[str]:
    """The empty end of a triangular matrix's row is one cell, which is quicker to set."""
    written = [_cell(column, cell) for column, cell in row]
    while len(written) > 1 and written[-1] == '""':
        written.pop()
    if n_empty := len(row) - len(written):
        written.append(f"table.cell(colspan: {n_empty}, inset: 0pt, none)")
    return written


def _cell(column: Column, cell: Cell) -> str:
    """Figure spaces line the points up where they can, since boxes are slow to set."""
    if cell.is_number and column.places:
        body = _string(cell.head + cell.tail.ljust(column.places, _FIGURE_SPACE))
    elif cell.is_number and column.is_ragged:
        body = f"decimal({_string(cell.head)}, {_string(cell.tail)}, {column.tail_width} * digit)"
    elif cell.link:
        body = f"link({_string(cell.link)}, underline({_string(cell.head)}))"
    else:
        body = _string(cell.head + cell.tail)
    return f"table.cell(fill: rgb({_string(cell.fill)}), {body})" if cell.fill else body


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
