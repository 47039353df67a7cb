"""Some whole lines of delimited text, parsed."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
from msgspec import Struct
from msgspec.structs import replace

from regreport.errors import DataError
from regreport.sources.arrow import arrow_column
from regreport.sources.chunk import Notation, StoredColumn
from regreport.sources.layout import Row
from regreport.sources.reading import SPACE
from regreport.sources.texts import MISSING, Spelling, tidy, typed_in

FIRST_BYTES = 200_000
_RULE = re.compile(r"[-+=|: ]*(---|===)[-+=|: ]*")
_NO_MARK = "\x01"
_QUOTED = rb'"(?:[^"]++|"")*+"'


class Lines(Struct):
    """The rows of `text` from `start` to `stop`. `footer` is how many were left out after them."""

    name: str
    text: bytes
    separator: str
    start: int
    stop: int
    first_line: int = 1
    footer: int | None = 0

    def rows(self) -> Iterator[Row]:
        try:
            yield from parsed_rows(
                self.text, self.separator, self.start, self.first_line, self.stop
            )
        except csv.Error:
            raise DataError(
                f"{self.name} has a value of over {csv.field_size_limit():,} characters. Look for "
                "a stray quotation mark."
            ) from None

    def columns(
        self, width: int, spellings: Mapping[int, Spelling], mark: str | None, threads: bool = True
    ) -> list[StoredColumn]:
        """With no decimal `mark`, any number that has one is left for its spelling to judge."""
        has_quotes = self.text.find(b'"', self.start, self.stop) >= 0
        if has_quotes:
            self._refuse_stray_quotes(width)
        table = self._parse(width, spellings, mark, has_quotes, threads)
        # Rows of bare separators are rare, and show in every column.
        if all(map(_has_gaps, table.columns)):
            blank = re.escape(self.separator).encode()
            empty = re.compile(
                rb'(?<![^\r\n])(?=[%b \t"])(?:[ \t%b]|"")++(?![^\r\n])' % (blank, blank)
            )
            self.text, count = empty.subn(lambda found: b" " * len(found[0]), self.text)
            table = self._parse(width, spellings, mark, has_quotes, threads) if count else table
        columns = []
        for spelling, values in zip(spellings.values(), table.columns, strict=True):
            column = arrow_column(values, spelling, typed_in)
            if pa.types.is_floating(values.type):
                marked = replace(column.type, notation=Notation(decimal=mark))
                column = StoredColumn(marked, column.values)
            columns.append(column)
        return columns

    def open_quote(self) -> int | None:
        """The start of the line in which a quotation mark is opened and never closed.

        One inside a value, as in 5" pipe, opens nothing.
        """
        if (
            not self.text.count(b'"', self.start, self.text.rfind(b'"', self.start, self.stop) + 1)
            % 2
        ):
            return None
        starts = rb"\n" + re.escape(self.separator).encode()
        sound = re.compile(rb'(?:[^"]++|(?<![^%b])%b|(?<=[^%b])")*+' % (starts, _QUOTED, starts))
        found = sound.match(self.text, self.start, self.stop)
        assert found is not None
        return None if found.end() == self.stop else self.text.rfind(b"\n", 0, found.end()) + 1

    def refuse_open_quote(self) -> None:
        if (start := self.open_quote()) is not None:
            raise DataError(
                f"Line {self._line_at(start)} of {self.name} has a quotation mark that is never "
                "closed. The file may have been cut off."
            )

    def _line_at(self, place: int) -> int:
        return self.first_line + self.text.count(b"\n", self.start, place)

    def _refuse_stray_quotes(self, width: int) -> None:
        """Two of them would make one value of the rows between."""
        text, separator = self.text, self.separator.encode()
        within_line = rb'"(?:[^"\n]++|"")*+"'
        starts = rb"\n" + re.escape(separator)
        # One match runs to the next value that spans lines.
        pattern = re.compile(rb'(?:[^"]++|(?<=[^%b])"|%b)*+(%b)' % (starts, within_line, _QUOTED))
        place = self.start
        while width > 1 and (found := pattern.match(text, place, self.stop)):
            start, place = text.rfind(b"\n", 0, found.start(1)) + 1, found.end()
            stop = text.find(b"\n", place)
            lines = text[start : stop if stop >= 0 else None].split(b"\n")
            if all(line.count(separator) + 1 == width for line in lines):
                raise DataError(
                    f"A quotation mark in line {self._line_at(start)} of {self.name} would make "
                    f"one value of {len(lines):,} whole rows. Remove it, or double it inside "
                    "quotes."
                )

    def _parse(
        self,
        width: int,
        spellings: Mapping[int, Spelling],
        mark: str | None,
        has_quotes: bool,
        threads: bool,
    ) -> Any:
        # Each block costs memory for every column, so a wide file needs long ones.
        block_size = min(max(2**20, 2000 * width), 2**30)
        try:
            return arrow_csv.read_csv(
                pa.py_buffer(self.text)[self.start : self.stop]
                if self.stop > self.start
                else pa.py_buffer(b"\n"),
                read_options=arrow_csv.ReadOptions(
                    use_threads=threads,
                    block_size=block_size,
                    column_names=[*map(str, range(width))],
                ),
                parse_options=arrow_csv.ParseOptions(
                    delimiter=self.separator,
                    newlines_in_values=has_quotes,
                    invalid_row_handler=self._on_ragged,
                ),
                convert_options=arrow_csv.ConvertOptions(
                    include_columns=[*map(str, spellings)],
                    column_types={str(k): pa.binary() for k, s in spellings.items() if s.as_text},
                    null_values=MISSING,
                    decimal_point=mark or _NO_MARK,
                ),
            )
        except pa.ArrowException as error:
            raise self._explain(width, error) from None

    def _on_ragged(self, row: Any) -> str:
        is_empty = not row.text.replace(self.separator, "").strip() or _RULE.fullmatch(row.text)
        return "skip" if is_empty else "error"

    def _explain(self, width: int, error: Exception) -> DataError:
        for row in self.rows():
            if (count := len(row.cells)) != width:
                remedy = (
                    "The file may have been cut off. If that line is a note, leave it out with "
                    f"footer={self.footer + 1}."
                    if row.stop >= self.stop and self.footer is not None
                    else "Look for a separator in a value that lacks quotes, or give sep or header."
                )
                return DataError(
                    f"Line {row.line} of {self.name} has {count} field{'s' * (count != 1)}, but "
                    f"the table has {width} columns. {remedy}"
                )
        return DataError(f"Cannot read {self.name} as a table: {error}")


def parsed_rows(
    text: bytes, separator: str, start: int = 0, line: int = 1, stop: int | None = None
) -> Iterator[Row]:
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


def line_ends(text: bytes, start: int, stop: int) -> int:
    """Ten times as fast as `bytes.count`, in slices that stay in the cache."""
    codes = np.frombuffer(text, np.uint8)[start:stop]
    slices = np.split(codes, range(2**18, len(codes), 2**18))
    return sum(int(np.count_nonzero(part == ord("\n"))) for part in slices)


def regular(text: bytes, separator: str) -> bytes:
    """In a form that Arrow parses, with the same lines."""
    if b"\n" not in text[:FIRST_BYTES]:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    padded = re.compile(re.escape(separator).encode() + rb' +"')
    if separator != SPACE and not padded.search(text, 0, FIRST_BYTES):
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


def _has_gaps(column: Any) -> bool:
    """Text may have, since a blank is a text too."""
    return bool(column.null_count or column.type in (pa.string(), pa.binary()))
