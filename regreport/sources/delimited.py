"""A CSV file, or one with another separator."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence
from functools import cached_property

from msgspec.structs import replace

from regreport.sources.chunk import StoredColumn
from regreport.sources.decoding import as_utf8
from regreport.sources.grid import Grid
from regreport.sources.layout import Row, RowNames
from regreport.sources.lines import FIRST_BYTES, Lines, line_ends, regular
from regreport.sources.reader import File
from regreport.sources.reading import Reading
from regreport.sources.separators import sniffed

_FIRST_ROWS, _FEWEST_ROWS, _LAST_ROWS = 1000, 12, 120


class DelimitedFile(Grid):
    row_noun = "line"

    def __init__(self, file: File, options: Reading, wanted: Collection[str]) -> None:
        options.allow_only("a text file", "sep", "encoding", "header", "footer")
        text, self.encoding = as_utf8(
            file.content.removesuffix(b"\x1a"), file.name, options.encoding
        )
        self.separator = options.sep or sniffed(text, wanted)
        text = regular(text, self.separator)
        self._whole = Lines(file.name, text, self.separator, 0, len(text))
        self._whole.refuse_open_quote()
        self._trusts_points = self.separator != ";"
        first: list[Row] = []
        for row in itertools.islice(self._whole.rows(), _FIRST_ROWS):
            first.append(row)
            if row.start > FIRST_BYTES and len(first) >= _FEWEST_ROWS:
                break
        is_quoted = len(first) > 1 and all(text[row.start] == ord('"') for row in first)
        row_names: RowNames = (
            "quoted" if is_quoted else "never" if self.separator == "," else "perhaps"
        )
        super().__init__(
            file, options, wanted, first + self._last_rows(first, options.footer or 0), len(first),
            not text.endswith((b"\n", b"\r")), row_names,
            format="text", sep=self.separator, encoding=self.encoding,
        )  # fmt: skip

    @property
    def mark(self) -> str | None:
        """The decimal mark that can be taken on trust."""
        return self._decimal or ("." if self._trusts_points else None)

    @property
    def data(self) -> Lines:
        line = 1 + self._whole.text.count(b"\n", 0, self._start)
        footer = self.facts.get("footer", 0)
        return replace(
            self._whole, start=self._start, stop=self._stop, first_line=line, footer=footer
        )

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        lines = self._line_numbers
        return [lines[position] for position in positions]

    @cached_property
    def _line_numbers(self) -> Sequence[int]:
        data = self.data
        if line_ends(data.text, data.start, data.stop - 1) + 1 == self.n_rows:
            return range(data.first_line, data.first_line + self.n_rows)
        return [row.line for row in data.rows()]

    def _typed_cells(self, row: Row) -> list[str]:
        return row.cells

    def _last_rows(self, first: list[Row], fewest: int) -> list[Row]:
        """The last few of those after the first. Their lines are not counted."""
        text = self._whole.text
        known = first[-1].stop if first else 0
        stop, blank = len(text), (self.separator + ' \t\r\n"').encode()
        while stop > known and not text[max(stop - 4096, known) : stop].strip(blank):
            stop = max(stop - 4096, known)
        start = stop
        for count in range(_LAST_ROWS):
            start = max(text.rfind(b"\n", known, max(start - 1, known)) + 1, known)
            if stop - start > FIRST_BYTES and count > 2 * fewest + 3:
                break
        if start > known and text.count(b'"', start) % 2:  # It began inside a value.
            start = text.find(b"\n", text.find(b'"', start)) + 1 or known
        return list(
            replace(self._whole, start=start, stop=text.find(b"\n", stop) + 1 or len(text)).rows()
        )

    def _read(self, places: Sequence[int]) -> list[StoredColumn]:
        return self.data.columns(len(self.names), {k: self.spelling(k) for k in places}, self.mark)
