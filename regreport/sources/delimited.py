"""A CSV file, or one with another separator, as a source."""

from __future__ import annotations

import csv
import hashlib
import io
import itertools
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

# One for each script: a table has too few letters to tell the many Latin code pages apart.
_ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "cp1252",
    "cp1251",
    "gb18030",
    "cp932",
    "cp949",
]
_SEPARATORS = "\t;,|"
_TOTAL = re.compile(
    r"\W*(grand |sub)?(totale?s?|sum|suma|summe|gesamt|合计|总计)\W*", re.IGNORECASE
)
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
        self._separator = max(_SEPARATORS, key=lambda mark: unquoted.count(mark.encode()))
        if self._separator.encode() not in unquoted:
            self._separator = ","
        self._header: list[str] = next((fields for _, fields in self._records()), [])
        if not self._header:
            raise DataError(f"{self.name} is empty. It needs a header line and rows of data.")
        super().__init__([name.strip() for name in self._header])

    def require(self, name: str) -> None:
        for line, fields in () if name in self else itertools.islice(self._records(), 1, 30):
            if name in re.split(f"[{_SEPARATORS}]", ",".join(fields)):
                raise DataError(
                    f"The header of {self.name} seems to be on line {line}, since {name!r} is "
                    "there. Remove the lines above it."
                )
        super().require(name)

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        lines = self._uneven_lines
        return [lines[position] if lines else position + 2 for position in positions]

    def digest(self, names: Sequence[str]) -> tuple[str, str]:
        return "SHA-256", hashlib.sha256(self._bytes).hexdigest()

    def _as_utf8(self) -> bytes:
        encoding = chardet.detect(self._bytes, include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise DataError(f"{self.name} is not a text file. Save it as CSV.")
        if encoding == "utf-8":
            return self._bytes
        return self._bytes.decode(encoding, errors="replace").encode()

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        """Each non-empty record with the line that it starts on."""
        text = io.TextIOWrapper(io.BytesIO(self._text), "utf-8", errors="replace", newline="")
        reader = csv.reader(text, delimiter=self._separator)
        line = 1
        try:
            for fields in reader:
                if len(fields) > 1 or "".join(fields).strip():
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
        # Each block costs memory for every column, so a wide file needs long ones.
        block_size = min(max(2**20, 2000 * len(self._header)), 2**30)
        try:
            table = arrow_csv.read_csv(
                pa.BufferReader(self._text),
                read_options=arrow_csv.ReadOptions(block_size=block_size),
                parse_options=arrow_csv.ParseOptions(
                    delimiter=self._separator,
                    newlines_in_values=b'"' in self._text,
                    invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
                ),
                convert_options=arrow_csv.ConvertOptions(
                    include_columns=[as_written[name] for name in names], null_values=_MISSING
                ),
            )
        except pa.ArrowException as error:
            raise self._explain(error) from None
        columns = [_store(column.combine_chunks()) for column in table.columns]
        self._refuse_total(columns)
        return columns

    def _refuse_total(self, columns: list[StoredColumn]) -> None:
        numbers = [c.values for c in columns if c.type.kind == "number"]
        sums = [_ends_in_sum(values) for values in numbers if isinstance(values, np.ndarray)]
        last_line = self._text[-4096:].rstrip().splitlines()[-1].decode(errors="replace")
        is_labelled = any(_TOTAL.fullmatch(field) for field in last_line.split(self._separator))
        # A few short columns can end in their sum by chance, as 1, 2, 3 does.
        if (is_labelled and any(sums)) or (len(sums) > 1 and all(sums) and len(numbers[0]) > 5):
            raise DataError(
                f"The last line of {self.name} is the total of the others, not a row of data. "
                "Remove it."
            )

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


def _ends_in_sum(values: Any) -> bool:
    if len(values) < 3 or not 0 < abs(values[-1]) < np.inf:
        return False
    with np.errstate(all="ignore"):
        return bool(abs(np.nansum(values[:-1], dtype=float) / values[-1] - 1) < 1e-3)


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
