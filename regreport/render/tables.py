"""Laying a table out: written cells, decimal alignment, and panels that fit the page."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from regreport.document.blocks import Table
from regreport.document.text import Number, Textual
from regreport.render.numbers import split_at_point, write, write_column
from regreport.render.palette import tint
from regreport.render.text import plain, printed_width

# Small type is 8 points, against 9.
_SMALL = 8 / 9
_GAP = 2.4
_WIDEST_GAP = 5.0
# Longer text wraps, so it claims no more room than this.
_MOST_TEXT_WIDTH = 26
_MOST_HEADER_WIDTH = 12
_MOST_WORD_WIDTH = 17
_BOLD = 1.1
_LATIN_DOUBT = 0.15


class Cell(Struct, frozen=True):
    """A number is cut at its decimal point into `head` and `tail`. Text is all `head`."""

    head: str
    tail: str = ""
    fill: str | None = None
    is_number: bool = False
    link: str = ""


@dataclasses.dataclass(frozen=True)
class Column:
    header: str
    cells: Sequence[Cell]
    numeric: bool
    body_width: float
    tail_width: float
    header_width: float

    @property
    def width(self) -> float:
        return max(self.body_width, self.header_width)

    @property
    def least_width(self) -> float:
        """With the header, and any text, wrapped."""
        body = self.body_width if self.numeric else min(self.body_width, _MOST_TEXT_WIDTH)
        word = min(_BOLD * max(map(printed_width, self.header.split(" "))), _MOST_WORD_WIDTH)
        return max(body, min(self.header_width, max(word, _MOST_HEADER_WIDTH)))

    @cached_property
    def is_ragged(self) -> bool:
        """Whether right alignment alone would leave the decimal points out of line."""
        return len({len(cell.tail) for cell in self.cells if cell.is_number}) > 1

    @cached_property
    def places(self) -> int | None:
        """The length of the longest tail, if every one is just a decimal mark and digits."""
        tails = [cell.tail for cell in self.cells if cell.is_number]
        return max(map(len, tails)) if tails and all(t[1:].isdecimal() for t in tails) else None


class Panel(Struct, frozen=True):
    """`spare` is the room left over when nothing wraps. Small type is used to save a panel.

    Rows that have values only in other panels, as in a triangular matrix, are not `shown`.
    """

    columns: Sequence[Column]
    spare: float
    shown: Sequence[int]
    is_small: bool

    @property
    def is_tight(self) -> bool:
        return self.spare < 0

    @property
    def padding(self) -> float:
        """On each side of a cell."""
        return min(_GAP + max(self.spare, 0) / len(self.columns), _WIDEST_GAP) / 2

    @property
    def may_wrap(self) -> bool:
        """Whether a row might, since the width of text is only estimated."""
        texts = (column for column in self.columns if not column.numeric)
        doubt = sum(
            column.width * (_LATIN_DOUBT if all(c.head.isascii() for c in column.cells) else 1.0)
            for column in texts
        )
        unused = self.spare - (2 * self.padding - _GAP) * len(self.columns)
        return self.is_tight or doubt > unused + _GAP

    @property
    def widths(self) -> list[float]:
        """Without the padding. In a tight panel, columns give up what they can in proportion."""
        slack = [column.width - column.least_width for column in self.columns]
        share = min(max(-self.spare, 0) / (sum(slack) or 1), 1)
        return [c.width - share * own for c, own in zip(self.columns, slack, strict=True)]

    @property
    def rows(self) -> list[list[tuple[Column, Cell]]]:
        return [[(column, column.cells[place]) for column in self.columns] for place in self.shown]

    @property
    def tied(self) -> set[int]:
        """The `rows` that must share a page with the next, which has their errors in brackets."""
        stub, *others = (column.cells for column in self.columns)
        return {
            row
            for row, (own, below) in enumerate(itertools.pairwise(self.shown))
            if stub[own].head and not stub[below].head
            if any(cells[below].head.startswith("(") for cells in others)
        }


def panels(
    table: Table, room: float, measure: Callable[[str], float], can_shrink: bool = False
) -> list[Panel]:
    """Split the columns after the first evenly over as few panels as will fit in `room`."""
    written = _written(table)
    stub, *others = (
        _column(header, [row[index] for row in table.rows], written[index], measure)
        for index, header in enumerate(table.headers)
    )
    if table.links:
        linked = zip(stub.cells, table.links, strict=True)
        stub = dataclasses.replace(stub, cells=[replace(cell, link=link) for cell, link in linked])
    sizes = [math.ceil(len(others) / count) for count in range(1, len(others) + 1)] or [1]
    if table.best_break:
        sizes.insert(1, table.best_break - 1)
    for size, is_small in itertools.product(sizes, [False, True] if can_shrink else [False]):
        own_room = room / _SMALL if is_small else room
        groups = [others[start : start + size] for start in range(0, len(others) or 1, size)]
        if all(sum(c.least_width + _GAP for c in [stub, *group]) <= own_room for group in groups):
            break
    spares = [own_room - sum(column.width + _GAP for column in [stub, *group]) for group in groups]
    filled = [{k for c in group for k, cell in enumerate(c.cells) if cell.head} for group in groups]
    filled[0] |= set(range(len(table.rows))).difference(*filled)
    for shown in filled:  # A row with no name goes on from the one above.
        for place in reversed(range(1, len(table.rows))):
            if place in shown and not stub.cells[place].head:
                shown.add(place - 1)
    return [
        Panel([stub, *group], spare, sorted(shown), is_small)
        for group, spare, shown in zip(groups, spares, filled, strict=True)
    ]


def _written(table: Table) -> dict[int, Iterator[str]]:
    """Each column's numbers as text. Linked columns share one run of them, taken in turn."""
    alone = [[index] for index in range(len(table.headers)) if index not in table.linked]
    written = {}
    for group in [list(table.linked), *alone]:
        cells = (row[index] for index in group for row in table.rows)
        numbers = [cell for cell in cells if isinstance(cell, Number)]
        run = iter(map(write, numbers) if table.mixed_units else write_column(numbers))
        written.update(dict.fromkeys(group, run))
    return written


def _column(
    header: Textual,
    values: Sequence[Textual],
    written: Iterator[str],
    measure: Callable[[str], float],
) -> Column:
    cells = [
        _number_cell(value, next(written)) if isinstance(value, Number) else Cell(plain(value))
        for value in values
    ]
    tail_width = max((measure(cell.tail) for cell in cells), default=0)
    return Column(
        header=plain(header),
        cells=cells,
        numeric=any(isinstance(value, Number) for value in values),
        body_width=max(
            (measure(cell.head) + tail_width * cell.is_number for cell in cells), default=0
        ),
        tail_width=tail_width,
        header_width=measure(plain(header)),
    )


def _number_cell(number: Number, written: str) -> Cell:
    fill = None if number.shade is None else tint(number.shade)
    head, tail = split_at_point(written)
    return Cell(head, tail + number.mark, fill, is_number=True)
