"""Arrow's columns, and so those of Polars, Parquet and Feather."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from regreport.errors import DataError
from regreport.sources.cells import cell_text
from regreport.sources.chunk import (
    CONTAINERS,
    DATES,
    DOUBLE,
    DURATIONS,
    ColumnType,
    StoredColumn,
    numeric_type,
    unusable,
)
from regreport.sources.decoding import as_utf8
from regreport.sources.reader import File, Reader
from regreport.sources.reading import Reading
from regreport.sources.texts import Spelling, TextReader, categories, saved_as_text

_TICKS_A_DAY = {"s": 86_400, "ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


class ArrowTable(Reader):
    """`fetch` gives the columns at some places."""

    def __init__(
        self,
        origin: File | str,
        schema: Any,
        fetch: Callable[[list[int]], Sequence[Any]],
        options: Reading,
        **facts: Any,
    ) -> None:
        names = ["" if _PANDAS_INDEX.fullmatch(name) else name.strip() for name in schema.names]
        super().__init__(origin, names, options, **facts)
        self._fetch = fetch
        # pandas and R save the order of a factor's levels. Elsewhere it is that of first sight.
        self._has_order = bool({b"pandas", b"r"} & set(schema.metadata or ()))

    def _read(self, places: Sequence[int]) -> list[StoredColumn]:
        with refusing(self.name):
            return [
                arrow_column(values, self.spelling(place), saved_as_text, self._has_order)
                for place, values in zip(places, self._fetch(list(places)), strict=True)
            ]


def in_memory(table: Any, origin: File | str, options: Reading, **facts: Any) -> Reader:
    return ArrowTable(
        origin, table.schema, lambda places: [*map(table.column, places)], options, **facts
    )


def from_stream(data: Any, options: Reading) -> Reader:
    options.allow_only("a data frame")
    with refusing("the data frame"):
        return in_memory(pa.table(data), "the data frame", options)


def from_feather(file: File, options: Reading) -> Reader:
    options.allow_only("a Feather file")
    with refusing(file.name):
        table = pa.ipc.open_file(pa.py_buffer(file.content)).read_all()
    return in_memory(table, file, options, format="Feather")


def from_parquet(file: File, options: Reading) -> Reader:
    import pyarrow.parquet

    options.allow_only("a Parquet file")
    with refusing(file.name):
        parquet = pyarrow.parquet.ParquetFile(pa.BufferReader(file.content))
    schema = parquet.schema_arrow

    def fetch(places: list[int]) -> list[Any]:
        every = schema.names
        if len(set(every)) < len(every):
            return [*map(parquet.read().column, places)]
        names = [every[place] for place in places]
        return [*map(parquet.read(names).column, names)]

    return ArrowTable(file, schema, fetch, options, format="Parquet")


def arrow_column(
    chunks: Any, spelling: Spelling, read_text: TextReader, has_order: bool = False
) -> StoredColumn:
    kind, types = chunks.type, pa.types
    if types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        return unusable(len(chunks), CONTAINERS)
    if types.is_integer(kind) or types.is_floating(kind):
        values = _numbers(chunks)
        return StoredColumn(numeric_type(np.dtype(kind.to_pandas_dtype()), values), values)
    if types.is_decimal(kind):  # Through text, since a direct cast does not round to the nearest.
        return StoredColumn(DOUBLE, _numbers(chunks.cast(pa.string()).cast(pa.float64())))
    if types.is_boolean(kind) or types.is_null(kind):
        return StoredColumn(ColumnType("logical"), _numbers(chunks.cast(pa.float64())))
    if types.is_date(kind):
        return arrow_column(chunks.cast(pa.timestamp("ms")), spelling, read_text)
    if types.is_timestamp(kind) or types.is_duration(kind):
        days = _numbers(chunks.cast(pa.int64())) / _TICKS_A_DAY[kind.unit]
        return StoredColumn(DATES if types.is_timestamp(kind) else DURATIONS, days)
    is_category = types.is_dictionary(kind)
    if not is_category:
        chunks = (
            chunks.cast(pa.large_string()) if types.is_string_view(kind) else chunks
        ).dictionary_encode()
    coded = chunks.combine_chunks()
    codes, distinct = _filled(coded.indices.cast(pa.int32()), -1), coded.dictionary.to_pylist()
    if distinct and isinstance(distinct[0], bytes):  # The start of the file was plain ASCII.
        joined = b"\n".join(value.replace(b"\n", b" ") for value in distinct)
        joined = joined if spelling.as_text else as_utf8(joined, "A column of text")[0]
        distinct = joined.decode(errors="replace").split("\n")
    texts = distinct if types.is_string(coded.dictionary.type) else [*map(cell_text, distinct)]
    if not is_category:
        return read_text(codes, texts, spelling)
    if not (has_order or kind.ordered):
        order = sorted(range(len(texts)), key=lambda k: (distinct[k] is None, distinct[k]))
        codes, texts = np.append(np.argsort(order), -1)[codes], [texts[k] for k in order]
    return categories(codes, texts, spelling)


@contextlib.contextmanager
def refusing(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise DataError(f"Cannot read {name}: {error}. It may be damaged or cut off.") from None


def _numbers(chunks: Any) -> Any:
    return _filled(chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks(), np.nan)


def _filled(column: Any, gap: float) -> Any:
    """Arrow's own `to_numpy` would import pandas, a tenth of a short run."""
    if not column.null_count:
        return np.from_dlpack(column)
    known = np.from_dlpack(column.drop_null())
    values = np.full(len(column), gap, np.result_type(known.dtype, gap))
    values[np.from_dlpack(column.is_valid().cast(pa.uint8())).view(bool)] = known
    return values
