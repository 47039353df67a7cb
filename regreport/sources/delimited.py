"""A CSV file, or one with another separator."""

from __future__ import annotations

import csv
import io
import itertools
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.csv as arrow_csv

from regreport.errors import DataError
from regreport.sources.arrow import arrow_column
from regreport.sources.chunk import Notation, StoredColumn
from regreport.sources.decoding import as_utf8
from regreport.sources.grid import Grid
from regreport.sources.layout import Row, RowNames, matches
from regreport.sources.reader import File
from regreport.sources.reading import SPACE, Reading
from regreport.sources.texts import MISSING, are_values, tidy, typed_in

_SEPARATORS = "\t;|," + SPACE
_FIRST_ROWS, _FIRST_BYTES, _FEWEST_ROWS = 1000, 200_000, 12
_SNIFFED_ROWS = 80
_LAST_ROWS = 120
_RULE = re.compile(r"[-+=|: ]*(---|===)[-+=|: ]*")
_NO_MARK = "\x01"


class DelimitedFile(Grid):
    row_noun = "line"

    def __init__(self, file: File, options: Reading, wanted: Collection[str]) -> None:
        options.allow_only("a text file", "sep", "encoding", "header", "footer")
        self.name = file.name
        text, encoding = as_utf8(file.content.removesuffix(b"\x1a"), file.name, options.encoding)
        separator = options.sep or _sniffed(text, wanted)
        self._text, self._separator = _regular(text, separator), separator
        self._trusts_points, self._is_searched = separator != ";", False
        self._last_quote = self._text.rfind(b'"')
        if self._text.count(b'"', 0, self._last_quote + 1) % 2:
            self._refuse_open_quote()
        first: list[Row] = []
        for row in itertools.islice(self._rows(), _FIRST_ROWS):
            first.append(row)
            if row.start > _FIRST_BYTES and len(first) >= _FEWEST_ROWS:
                break
        is_quoted = len(first) > 1 and all(self._text[row.start] == ord('"') for row in first)
        row_names: RowNames = "quoted" if is_quoted else "never" if separator == "," else "perhaps"
        is_cut = not self._text.endswith((b"\n", b"\r"))
        super().__init__(
            file, options, wanted, first + self._last_rows(first, options.footer or 0), len(first),
            is_cut, row_names, format="text", sep=separator, encoding=encoding,
        )  # fmt: skip
        if self._last_quote >= self._start:
            self._refuse_stray_quotes()

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        lines = self._uneven_lines
        return [
            lines[position] if lines else position + self._body[0].line for position in positions
        ]

    def _typed_cells(self, row: Row) -> list[str]:
        return row.cells

    def _rows(self, start: int = 0, line: int = 1, stop: int | None = None) -> Iterator[Row]:
        try:
            yield from _rows(self._text, self._separator, start, line, stop)
        except csv.Error:
            raise DataError(
                f"{self.name} has a quotation mark that is never closed, or a value of over "
                f"{csv.field_size_limit():,} characters. Correct the export."
            ) from None

    def _refuse_open_quote(self) -> None:
        """It would swallow every later line. A mark inside a value, as in 5" pipe, does no harm."""
        [row] = deque(self._rows(), 1) or [Row(1, 0, 0, [])]
        rest = self._text[row.start :] + b"\n?"
        if len(list(_rows(rest, self._separator, 0, 1, None))) == 1:
            raise DataError(
                f"Line {row.line} of {self.name} has a quotation mark that is never closed. The "
                "file may have been cut off."
            )

    def _refuse_stray_quotes(self) -> None:
        """Two of them would make one value of the rows between."""
        text, separator = self._text, self._separator.encode()
        closed = rb'"(?:[^"\n]++|"")*+"'
        spanning = rb'(?<![^\n%b])(?:%b|("(?:[^"]++|"")*+"))' % (re.escape(separator), closed)
        pattern = re.compile(rb'(?=")' + spanning)
        for found in pattern.finditer(text, self._start, self._stop):
            if found[1]:
                start, stop = text.rfind(b"\n", 0, found.start()) + 1, text.find(b"\n", found.end())
                lines = text[start : stop if stop >= 0 else None].split(b"\n")
                if len(self.names) > 1 and all(
                    line.count(separator) + 1 == len(self.names) for line in lines
                ):
                    number = text.count(b"\n", 0, start) + 1
                    raise DataError(
                        f"A quotation mark in line {number} of {self.name} would make one value of "
                        f"{len(lines):,} whole rows. Remove it, or double it inside quotes."
                    )

    def _last_rows(self, first: list[Row], fewest: int) -> list[Row]:
        """The last few of those after the first. Their lines are not counted."""
        known = first[-1].stop if first else 0
        stop, blank = len(self._text), (self._separator + ' \t\r\n"').encode()
        while stop > known and not self._text[max(stop - 4096, known) : stop].strip(blank):
            stop = max(stop - 4096, known)
        start = stop
        for count in range(_LAST_ROWS):
            start = max(self._text.rfind(b"\n", known, max(start - 1, known)) + 1, known)
            if stop - start > _FIRST_BYTES and count > 2 * fewest + 3:
                break
        if start > known and self._text.count(b'"', start) % 2:  # It began inside a value.
            start = self._text.find(b"\n", self._text.find(b'"', start)) + 1 or known
        return list(self._rows(start, stop=self._text.find(b"\n", stop) + 1))

    @cached_property
    def _uneven_lines(self) -> list[int]:
        """Each row's line, or nothing when every line is a row."""
        if self._text.count(b"\n", self._start, self._stop - 1) + 1 == self.n_rows:
            return []
        return [row.line for row in self._data_rows()]

    def _data_rows(self) -> Iterator[Row]:
        return self._rows(self._start, self._body[0].line, self._stop)

    def _read(self, places: Sequence[int]) -> list[StoredColumn]:
        mark = self._decimal or ("." if self._trusts_points else _NO_MARK)
        table = self._parse(places, mark)
        # Rows of bare separators are rare, and show in every column.
        if not self._is_searched and all(map(_has_gaps, table.columns)):
            self._is_searched = True
            blank = re.escape(self._separator).encode()
            empty = re.compile(rb'(?<=[\r\n])(?:[ \t%b]|"")++(?![^\r\n])' % blank)
            self._text, count = empty.subn(lambda found: b" " * len(found[0]), self._text)
            table = self._parse(places, mark) if count else table
        columns = []
        for place, values in zip(places, table.columns, strict=True):
            column = arrow_column(values, self.spelling(place), typed_in)
            if mark == "," and pa.types.is_floating(values.type):
                column = replace(column, type=replace(column.type, notation=Notation(decimal=",")))
            columns.append(column)
        return columns

    def _parse(self, places: Sequence[int], mark: str) -> Any:
        # Each block costs memory for every column, so a wide file needs long ones.
        block_size = min(max(2**20, 2000 * len(self.names)), 2**30)
        try:
            return arrow_csv.read_csv(
                pa.py_buffer(self._text)[self._start : self._stop],
                read_options=arrow_csv.ReadOptions(
                    block_size=block_size, column_names=[*map(str, range(len(self.names)))]
                ),
                parse_options=arrow_csv.ParseOptions(
                    delimiter=self._separator,
                    newlines_in_values=self._last_quote >= self._start,
                    invalid_row_handler=self._on_ragged,
                ),
                convert_options=arrow_csv.ConvertOptions(
                    include_columns=[*map(str, places)], null_values=MISSING, decimal_point=mark
                ),
            )
        except pa.ArrowException as error:
            raise self._explain(error) from None

    def _on_ragged(self, row: Any) -> str:
        return (
            "error"
            if row.text.replace(self._separator, "").strip() and not _RULE.fullmatch(row.text)
            else "skip"
        )

    def _explain(self, error: Exception) -> DataError:
        for row in self._data_rows():
            if (count := len(row.cells)) != len(self.names):
                remedy = (
                    "The file may have been cut off. If that line is a note, leave it out with "
                    f"footer={self.facts.get('footer', 0) + 1}."
                    if row.stop >= self._stop
                    else "Look for a separator in a value that lacks quotes, or give sep or header."
                )
                return DataError(
                    f"Line {row.line} of {self.name} has {count} field{'s' * (count != 1)}, but "
                    f"the table has {len(self.names)} columns. {remedy}"
                )
        return DataError(f"Cannot read {self.name} as a table: {error}")


def _rows(text: bytes, separator: str, start: int, line: int, stop: int | None) -> Iterator[Row]:
    end, after_gap = start, False

    def lines() -> Iterator[str]:
        nonlocal end
        stream = io.BytesIO(text)
        stream.seek(start)
        for content in io.TextIOWrapper(stream, "latin-1", newline=""):
            if end >= (stop or len(text)):
                return
            end += len(content)
            yield content.encode("latin-1").decode(errors="replace")

    reader, first = csv.reader(lines(), delimiter=separator), line
    for fields in reader:
        cells = [*map(tidy, fields)]
        if any(cells) and not all(_RULE.fullmatch(cell) for cell in cells if cell):
            yield Row(line, start, end, cells, after_gap)
        line, start, after_gap = first + reader.line_num, end, not any(cells)


def _regular(text: bytes, separator: str) -> bytes:
    """In a form that Arrow parses, with the same lines."""
    if b"\n" not in text[:_FIRST_BYTES]:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    padded = re.compile(re.escape(separator).encode() + rb' +"')
    if separator != SPACE and not padded.search(text, 0, _FIRST_BYTES):
        return text
    parts = text.split(b'"')
    if separator != SPACE:
        parts[:-1:2] = [part.rstrip(b" ") for part in parts[:-1:2]]
        return b'"'.join(parts)
    outside = b'"'.join(parts[::2]).replace(b"\t", b" ")
    while b"  " in outside:
        outside = outside.replace(b"  ", b" ")
    outside = outside.replace(b" \r", b"\r").replace(b" \n", b"\n").replace(b"\n ", b"\n")
    parts[::2] = outside.strip(b" ").split(b'"')
    return b'"'.join(parts)


def _sniffed(text: bytes, wanted: Collection[str]) -> str:
    """The separator that best shows the wanted names, rows of one length, and numbers.

    `csv.Sniffer` is misled by titles and by decimal commas, and knows no runs of spaces.
    """
    lines = text[: text.find(b"\n", _FIRST_BYTES) + 1 or 5 * _FIRST_BYTES]
    lines = b"".join(lines.splitlines(keepends=True)[:_SNIFFED_ROWS])

    splits = [_split(lines, s, wanted) for s in _SEPARATORS if s.encode() in lines]
    splits = [split for split in splits if split.n_named or 2 * split.n_even > split.n_rows]
    named = max((split.n_named for split in splits), default=0)
    splits = [split for split in splits if split.n_named == named]
    widest = max((split.width for split in splits if split.separator != SPACE), default=0)
    splits = [split for split in splits if split.separator != SPACE or split.width > widest]
    # A title or a note may have the right length by chance.
    even = max((split.n_even for split in splits), default=0)
    splits = [split for split in splits if split.n_even >= max(even - 4, even / 2)]
    best = max(splits, key=lambda split: split.n_values).separator if splits else ","
    # Under a lone name, a comma is a decimal mark.
    is_lone = not named and matches(
        [lines.partition(b"\n")[0].decode(errors="replace").strip('" \r')], wanted
    )
    return ";" if best == "," and is_lone else best


class _Split(NamedTuple):
    separator: str
    width: int
    n_rows: int
    n_even: int
    n_named: int
    n_values: int


def _split(lines: bytes, separator: str, wanted: Collection[str]) -> _Split:
    try:
        rows = [row.cells for row in _rows(_regular(lines, separator), separator, 0, 1, None)]
    except csv.Error:
        rows = []
    divided = [cells for cells in rows if len(cells) > 1]
    width, even = next(iter(Counter(map(len, divided)).most_common(1)), (0, 0))
    named = max((matches(cells, wanted) for cells in divided), default=0) if wanted else 0
    cells = [cell for row in [r for r in divided if len(r) == width][-10:] for cell in row[:100]]
    return _Split(separator, width, len(rows), even, named, sum(are_values(cells)))


def _has_gaps(column: Any) -> bool:
    """Text may have, since a blank is a text too."""
    return bool(column.null_count or column.type in (pa.string(), pa.binary()))
