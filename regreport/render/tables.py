"""Laying a table out: written cells, decimal alignment, and panels that fit the page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from regreport.document.blocks import Table
from regreport.document.text import Number, Textual
from regreport.render.numbers import split_at_point, write, write_column
from regreport.render.palette import tint
from regreport.render.text import plain

_GAP = 2.4
_WIDEST_GAP = 5.0
# Longer text wraps, so it claims no more room than this.
_MOST_TEXT_WIDTH = 32
_MOST_HEADER_WIDTH = 12


@dataclass(frozen=True)
class Cell:
    """A number is cut at its decimal point into `head` and `tail`. Text is all `head`."""

    head: str
    tail: str = ""
    fill: str | None = None


@dataclass(frozen=True)
class Column:
    header: str
    cells: Sequence[Cell]
    numeric: bool
    head_width: float
    tail_width: float
    header_width: float

    @property
    def width(self) -> float:
        return max(self.head_width + self.tail_width, self.header_width)

    @property
    def least_width(self) -> float:
        """With the header, and any text, wrapped."""
        body = self.head_width + self.tail_width
        body = body if self.numeric else min(body, _MOST_TEXT_WIDTH)
        return max(body, min(self.header_width, _MOST_HEADER_WIDTH))

    @property
    def is_ragged(self) -> bool:
        """Whether right alignment alone would leave the decimal points out of line."""
        return len({len(cell.tail) for cell in self.cells if cell.head}) > 1


@dataclass(frozen=True)
class Panel:
    """`spare` is the room left over when nothing wraps."""

    columns: Sequence[Column]
    spare: float

    @property
    def is_tight(self) -> bool:
        return self.spare < 0

    @property
    def padding(self) -> float:
        """On each side of a cell."""
        return min(_GAP + max(self.spare, 0) / len(self.columns), _WIDEST_GAP) / 2

    @property
    def rows(self) -> list[list[tuple[Column, Cell]]]:
        cells = zip(*(column.cells for column in self.columns), strict=True)
        return [list(zip(self.columns, row, strict=True)) for row in cells]


def panels(table: Table, room: float, measure: Callable[[str], float]) -> list[Panel]:
    """Split the columns after the first evenly over as few panels as will fit in `room`."""
    stub, *others = (
        _column(header, [row[index] for row in table.rows], table.mixed_units, measure)
        for index, header in enumerate(table.headers)
    )
    groups = [others]
    for count in range(1, len(others) + 1):
        size = -(-len(others) // count)
        groups = [others[start : start + size] for start in range(0, len(others), size)]
        if all(sum(c.least_width + _GAP for c in [stub, *group]) <= room for group in groups):
            break
    return [
        Panel([stub, *group], room - sum(column.width + _GAP for column in [stub, *group]))
        for group in groups
    ]


def _column(
    header: Textual, values: Sequence[Textual], mixed_units: bool, measure: Callable[[str], float]
) -> Column:
    numbers = [value for value in values if isinstance(value, Number)]
    written = iter(map(write, numbers) if mixed_units else write_column(numbers))
    cells = [
        _number_cell(value, next(written)) if isinstance(value, Number) else Cell(plain(value))
        for value in values
    ]
    return Column(
        header=plain(header),
        cells=cells,
        numeric=bool(numbers),
        head_width=max((measure(cell.head) for cell in cells), default=0),
        tail_width=max((measure(cell.tail) for cell in cells), default=0),
        header_width=measure(plain(header)),
    )


def _number_cell(number: Number, written: str) -> Cell:
    fill = None if number.shade is None else tint(number.shade)
    return Cell(*split_at_point(written), fill)
