"""A CSV file, or one with another separator, as a source."""

from __future__ import annotations

import csv
import hashlib
import io
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from regreport.errors import DataError
from regreport.sources.chunk import DOUBLE, PLAIN_NUMBER, ColumnType, Labels, whole_number_type
from regreport.sources.source import Source, StoredColumn

_SEPARATORS = "\t;|,"
_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", ".", "?"]


class DelimitedFile(Source):
    """Reads the bytes once, so a file that is replaced later cannot mix with the fit."""

    row_noun = "line"

    def __init__(self, path: str) -> None:
        self.path = Path(path).expanduser().absolute()
        self.name = self.path.name
        try:
            self._bytes = self.path.read_bytes()
        except OSError as error:
            raise DataError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
        self._text = self._as_utf8()
        first_line = re.match(rb"\s*([^\r\n]*)", self._text)
        assert first_line is not None
        unquoted = re.sub(rb'"[^"]*"', b"", first_line[1])
        self._separator = next((s for s in _SEPARATORS if s.encode() in unquoted), ",")
        self._header: list[str] = next((fields for _, fields in self._records()), [])
        if not self._header:
            raise DataError(f"{self.name} is empty. It needs a header line and rows of data.")
        super().__init__([name.strip() for name in self._header])

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        lines = self._uneven_lines
        return [lines[position] if lines else position + 2 for position in positions]

    def digest(self, names: Sequence[str]) -> tuple[str, str]:
        return "SHA-256", hashlib.sha256(self._bytes).hexdigest()

    def _as_utf8(self) -> bytes:
        encoding = chardet.detect(self._bytes)["encoding"]
        if encoding is None:
            raise DataError(f"{self.name} is not a text file. Save it as CSV.")
        if encoding in ("ascii", "utf-8"):
            return self._bytes
        return self._bytes.decode(encoding, errors="replace").encode()

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        """Each non-empty record with the line that it starts on."""
        text = io.TextIOWrapper(io.BytesIO(self._text), "utf-8", errors="replace", newline="")
        reader = csv.reader(text, delimiter=self._separator)
        line = 1
        try:
            for fields in reader:
                if fields:
                    yield line, fields
                line = reader.line_num + 1
        except csv.Error as error:
            raise DataError(f"Cannot read line {line} of {self.name}: {error}.") from None

    @cached_property
    def _uneven_lines(self) -> list[int]:
        """Each row's line, or nothing when every line after the first is a row."""
        n_rows = len(next(iter(self._stored.values())).values)
        if self._text.count(b"\n") - self._text.endswith(b"\n") == n_rows:
            return []
        return [line for line, _ in self._records()][1:]

    def _read(self, names: Sequence[str]) -> list[StoredColumn]:
        as_written = dict(zip(self.column_names, self._header, strict=True))
        try:
            table = arrow_csv.read_csv(
                pa.BufferReader(self._text),
                parse_options=arrow_csv.ParseOptions(
                    delimiter=self._separator, newlines_in_values=b'"' in self._text
                ),
                convert_options=arrow_csv.ConvertOptions(
                    include_columns=[as_written[name] for name in names], null_values=_MISSING
                ),
            )
        except pa.ArrowException as error:
            raise self._explain(error) from None
        return [_store(column.combine_chunks()) for column in table.columns]

    def _explain(self, error: Exception) -> DataError:
        for line, fields in self._records():
            if len(fields) != len(self._header):
                return DataError(
                    f"Line {line} of {self.name} has {len(fields)} fields, but its header has "
                    f"{len(self._header)}. Check for a cut-off file, a title above the header or "
                    "a separator inside an unquoted value."
                )
        return DataError(f"Cannot read {self.name} as a table: {error}")


def _store(column: Any) -> StoredColumn:
    kind = column.type
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        microseconds = column.cast(pa.timestamp("us"), safe=False).cast(pa.int64())
        return StoredColumn(ColumnType("date", DOUBLE.rounding), _numbers(microseconds) / 86_400e6)
    if pa.types.is_floating(kind):
        return StoredColumn(DOUBLE, _numbers(column))
    if pa.types.is_integer(kind):
        values = _numbers(column)
        return StoredColumn(whole_number_type(values), values)
    if pa.types.is_boolean(kind) or pa.types.is_null(kind):
        return StoredColumn(ColumnType("logical"), _numbers(column.cast(pa.float64())))

    coded = column.dictionary_encode(null_encoding="encode")
    texts = [_stripped(value) for value in coded.dictionary.to_pylist()]
    labels = Labels.from_texts(
        _numbers(coded.indices), [None if t in _MISSING else t for t in texts]
    )
    if all(PLAIN_NUMBER.fullmatch(level) for level in labels.levels):
        return StoredColumn(DOUBLE, np.array([*map(float, labels.levels), np.nan])[labels.codes])
    return StoredColumn(ColumnType("text"), labels)


def _stripped(value: object) -> str:
    return "" if value is None else str(value).strip()


def _numbers(column: Any) -> Any:
    """With NaN for null. Arrow's own `to_numpy` would import pandas, a tenth of a short run."""
    if not column.null_count:
        return np.from_dlpack(column)
    values = np.full(len(column), np.nan)
    present = np.from_dlpack(column.is_valid().cast(pa.uint8())).view(bool)
    values[present] = np.from_dlpack(column.drop_null())
    return values
