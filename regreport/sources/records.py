"""JSON Lines, or one JSON list of records."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.json as arrow_json

from regreport.errors import DataError
from regreport.sources.arrow import arrow_column
from regreport.sources.cells import column_of
from regreport.sources.chunk import StoredColumn
from regreport.sources.decoding import as_utf8
from regreport.sources.reader import File, Reader
from regreport.sources.reading import Reading
from regreport.sources.texts import saved_as_text


class JsonRecords(Reader):
    """Arrow is quick, but stops at a key of mixed types, even one that no model uses."""

    def __init__(self, file: File, options: Reading) -> None:
        options.allow_only("a JSON file", "encoding")
        self.name, self._text = file.name, as_utf8(file.content, file.name, options.encoding)[0]
        self._table = None
        if not self._text[:1000].lstrip().startswith(b"["):
            self.row_noun = "line"
            with contextlib.suppress(pa.ArrowException, UnicodeError):
                table = arrow_json.read_json(pa.py_buffer(self._text))
                self._keys, self._table = table.column_names, table
        if self._table is None:
            self._keys = list({key: None for record in self._records for key in record})
        if not self._keys:
            raise DataError(f"{file.name} is empty. It needs rows of data.")
        super().__init__(file, [key.strip() for key in self._keys], options, format="JSON")

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        lines = self._numbers
        return [
            lines[position] if position < len(lines) else position + 1 for position in positions
        ]

    @cached_property
    def _numbers(self) -> list[int]:
        return list(self._lines) if self.row_noun == "line" else []

    @property
    def _lines(self) -> dict[int, bytes]:
        return {k: line for k, line in enumerate(self._text.splitlines(), 1) if line.strip()}

    @cached_property
    def _records(self) -> list[dict[str, Any]]:
        if self.row_noun == "line":
            records = [self._decoded(line, number) for number, line in self._lines.items()]
        else:
            records = self._decoded(self._text, 1)
        for position, record in enumerate(records):
            if not isinstance(record, dict):
                place = f"{self.row_noun.capitalize()} {self.row_numbers([position])[0]}"
                raise DataError(f'{place} of {self.name} is not a record such as {{"x": 1}}.')
        return records

    def _decoded(self, text: bytes, line: int) -> Any:
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise DataError(
                f"Line {line + getattr(error, 'lineno', 1) - 1} of {self.name} is not valid JSON: "
                f"{getattr(error, 'msg', error)}. The file may have been cut off."
            ) from None

    def _read(self, places: Sequence[int]) -> list[StoredColumn]:
        if self._table is not None:
            return [arrow_column(self._table[k], self.spelling(k), saved_as_text) for k in places]
        return [
            column_of(
                [row.get(self._keys[k]) for row in self._records], self.spelling(k), saved_as_text
            )
            for k in places
        ]
