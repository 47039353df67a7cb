"""Where the table lies in a sheet or a text file: under any titles, and over any notes."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from regreport.errors import DataError
from regreport.sources.reading import Reading, folded
from regreport.sources.texts import MISSING, are_values

_MOST_TITLES = 60
# Enough columns to tell a header from data, however wide the table.
_MOST_JUDGED = 200
_NAMED_NOTE = re.compile(r"(notes?|sources?|fuente|notas?|quelle)\b|\(\d+ rows?\)", re.IGNORECASE)
_NOTE = re.compile(rf"[#*†`(\[©]|[^\d:：]{{1,30}}[:：]|{_NAMED_NOTE.pattern}", re.IGNORECASE)
_ID = re.compile(r"id|no\.?|nr|obs|row|index|case|subject|.*[ _]id", re.IGNORECASE)
_YEAR = re.compile(r"(19|20)\d\d")


# Whether a header may lack the first column's name, as R writes it.
RowNames = Literal["never", "perhaps", "quoted"]


class Row(NamedTuple):
    """A row that is not empty. `line` is its number; a reader finds it from `start` to `stop`."""

    line: int
    start: int
    stop: int
    cells: list[str]
    after_gap: bool = False


class Top(NamedTuple):
    """The names, the header's row if there is one, and how many rows come before the data."""

    names: list[str]
    header: Row | None
    n_rows: int
    n_subheaders: int = 0


def matches(cells: Sequence[str], wanted: Collection[str]) -> int:
    """How many of the wanted names, which are folded, are among some cells."""
    return len({*map(folded, cells[:_MOST_JUDGED]), *map(folded, cells[-9:])} & set(wanted))


@dataclass(frozen=True)
class Sample:
    """The first rows, and what they show of each column."""

    name: str
    noun: str
    rows: list[Row]

    @cached_property
    def width(self) -> int:
        """The usual number of cells."""
        counts = Counter(len(row.cells) for row in self.rows)
        return max(counts, key=lambda width: (width > 1, counts[width], width))

    @cached_property
    def measured(self) -> list[int]:
        """The columns that hold numbers or dates."""
        body = self.rows[len(self.rows) // 3 :][-50:]
        columns = itertools.zip_longest(*(row.cells[:_MOST_JUDGED] for row in body), fillvalue="")
        present = ([cell for cell in column if cell not in MISSING] for column in columns)
        return [
            k
            for k, cells in enumerate(present)
            if cells and 2 * sum(are_values(cells)) >= len(cells)
        ]

    def top(self, wanted: Collection[str], options: Reading, row_names: RowNames) -> Top:
        header = options.header
        is_r = (
            row_names == "quoted" and header is None and len(self.rows[0].cells) + 1 == self.width
        )
        place = 0 if is_r and self.width == 2 else self._header_place(wanted, header)
        if place is None:
            start = next((k for k, row in enumerate(self.rows) if self._is_full(row)), 0)
            return Top(self._numbered(start), None, start)
        row, below = self.rows[place], place + 1
        if header is None and any(map(self._is_whole_data, self.rows[:place])):
            raise DataError(
                f"{self.noun.capitalize()} {row.line} of {self.name} looks like the header, but "
                "has data above it. Move it to the top, or leave those out with "
                f"header={row.line}."
            )
        missing = {text for _, text in options.na_values.items}
        while below < min(place + 3, len(self.rows) - 1) and self._is_subheader(below, missing):
            below += 1
        return Top(
            self._fitted(row.cells, self.rows[below:], row_names), row, below, below - place - 1
        )

    def _is_subheader(self, place: int, missing: Collection[str]) -> bool:
        """Units, the columns' numbers, or their names again in another language."""
        cells, below = self.rows[place].cells, self.rows[place + 1 :]
        words = [cells[k] for k in self.measured if k < len(cells) and cells[k] not in MISSING]
        if words and words == [f"({k + 1})" for k in range(len(words))]:
            return len(words) > 1
        if (
            not words
            or self._kinds(self.rows[place])[0]
            or any(w in missing or w[0] in "<>≤≥~" for w in words)
        ):
            return False
        texts = {
            k: cell
            for k, cell in enumerate(cells[:_MOST_JUDGED])
            if cell and k not in self.measured
        }
        if any(row.cells[k : k + 1] == [cell] for k, cell in texts.items() for row in below):
            return False
        return (len(words) > 1 and (not texts or len(set(words)) > 1)) or (
            not texts and len(cells) > 1 == len(self.measured)
        )

    def n_notes(self, last: Sequence[Row], is_cut: bool) -> int:
        """How many of the last rows are notes. If `is_cut`, the very last has no line end."""
        count = 0
        for place in reversed(range(len(last))):
            row = last[place]
            filled = [cell for cell in row.cells if cell]
            is_even = len(row.cells) == self.width
            is_sparse = not is_even or len(filled) <= max(self._usual_fill // 2, 1)
            is_apart = (
                row.after_gap and not is_even and not self.rows[len(self.rows) // 2].after_gap
            )
            is_named = bool(_NAMED_NOTE.match(filled[0]))
            is_marked = is_apart or bool(_NOTE.match(filled[0]))
            has_values = self._kinds(row)[0] and (is_even or not is_marked)
            if not is_sparse or (not is_named and (has_values or are_values(filled[:1])[0])):
                break
            is_prose = len(filled[0].split()) > 2 and not (is_cut and place == len(last) - 1)
            if is_marked or ((is_prose or row.after_gap) and self._usual_fill > 1):
                count = len(last) - place
        # In a lone column of text, a note is like any other value.
        return count if self._usual_fill > 1 or self.measured else 0

    def _header_place(self, wanted: Collection[str], header: bool | int | None) -> int | None:
        if header is False:
            return None
        if header is not None and header is not True:
            for place, row in enumerate(self.rows):
                if row.line == header:
                    return place
            raise DataError(f"{self.name} has no header in {self.noun} {header}. Check the option.")
        full = [k for k, row in enumerate(self.rows[:_MOST_TITLES]) if self._is_full(row)] or [0]
        scores = {k: matches(self.rows[k].cells, wanted) for k in full} if wanted else {}
        if most := max(scores.values(), default=0):
            best = [k for k in full if scores[k] == most]
            return max(best, key=lambda k: (not self._is_data(self.rows[k]), self._is_wide(k), -k))
        above = itertools.takewhile(lambda k: not self._is_whole_data(self.rows[k]), full)
        if self.measured and (named := [k for k in above if not self._is_data(self.rows[k])]):
            return (
                max(named, key=lambda k: (_fill(self.rows[k]), -k))
                if len(named) < len(full)
                else full[0]
            )
        numbers = [cell for cell in self.rows[full[0]].cells[1:] if cell]
        has_years = len(set(numbers)) == len(numbers) > 1 and all(map(_YEAR.fullmatch, numbers))
        is_numbered = any(re.fullmatch(r"v\d+", name) for name in wanted)
        return (
            full[0]
            if header or (not is_numbered and (has_years or not self._kinds(self.rows[full[0]])[0]))
            else None
        )

    @cached_property
    def _usual_fill(self) -> int:
        fills = sorted(map(_fill, self.rows))
        return fills[len(fills) * 3 // 4]

    def _is_full(self, row: Row) -> bool:
        """Unlike a title. A row of data may be all but empty, and still have a value."""
        is_even = len(row.cells) == self.width
        has_value = is_even and self._kinds(row) >= (1, 0) and not _NOTE.match(row.cells[0])
        return has_value or _fill(row) >= max(min(self._usual_fill, 2), self._usual_fill / 2)

    def _is_wide(self, place: int) -> bool:
        return _fill(self.rows[place]) >= self._usual_fill - 1

    def _kinds(self, row: Row) -> tuple[int, int]:
        """How many values, and how many words, a row has in the columns that hold values."""
        cells = [row.cells[k] for k in self.measured if k < len(row.cells)]
        found = are_values([cell for cell in cells if cell not in MISSING])
        return sum(found), len(found) - sum(found)

    def _is_data(self, row: Row) -> bool:
        values, words = self._kinds(row)
        return values >= words

    def _is_whole_data(self, row: Row) -> bool:
        values, words = self._kinds(row)
        return len(row.cells) == self.width and values >= min(2, self.width) and not words

    def _numbered(self, start: int) -> list[str]:
        used = [k for row in self.rows[start:] for k, cell in enumerate(row.cells) if cell]
        first, last = min(used), max(used)
        return [f"V{k - first + 1}" if first <= k <= last else "" for k in range(self.width)]

    def _fitted(self, names: list[str], body: Sequence[Row], row_names: RowNames) -> list[str]:
        """The header and the rows may differ in separators at their ends."""
        if names[0] == "#" and len(names) == self.width + 1:  # As NumPy writes it.
            return names[1:]
        if len(names) >= self.width or not body:
            return names if any(names[self.width :]) or not body else names[: self.width]
        if not any(cell for row in body for cell in row.cells[len(names) :]):
            return names + [""] * (self.width - len(names))
        firsts = [row.cells[0] for row in body]
        counted = [*map(str, range(len(firsts) + 1))]
        is_index = firsts in (counted[:-1], counted[1:]) and not _ID.fullmatch(names[0])
        are_names = row_names == "quoted" or is_index or self.measured[:1] == [1]
        if (
            row_names != "never"
            and are_names
            and len(set(firsts)) == len(firsts)
            and len(names) + 1 == self.width
        ):
            return ["", *names]
        return names


def _fill(row: Row) -> int:
    return len(row.cells) - row.cells.count("")
