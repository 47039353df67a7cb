"""The row groups of a Parquet file, each read in batches."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet
from msgspec import Struct

from regreport.sources import source
from regreport.sources.arrow import ArrowTable, refusing
from regreport.sources.chunk import ColumnType, numeric_type
from regreport.sources.parts import Columns, Request
from regreport.sources.reader import Reader
from regreport.sources.reading import Reading
from regreport.sources.storage import Stamp

_BATCH_CELLS = 3_000_000


class RowGroup(Struct, frozen=True):
    name: str
    stamp: Stamp
    options: Reading
    constants: Mapping[str, str]
    group: int
    sizes: list[int]

    def parts(self, request: Request) -> Iterator[Columns]:
        self.stamp.check()
        with refusing(self.name):
            metadata = _metadata(self.stamp)
            header = described(self.name, self.stamp, self.options)
            places = list(request.places_in(header.names, self.name, self.constants).values()) or [
                0
            ]
            # Small reads, so that a row group of any size takes little memory.
            with pyarrow.parquet.ParquetFile(
                self.stamp.path, metadata=metadata, buffer_size=2**20, pre_buffer=False
            ) as file:
                schema = file.schema_arrow
                names = [schema.field(place).name for place in places]
                if not self.sizes[0]:
                    batches = [schema.empty_table()]
                else:
                    batches = map(pa.table, file.iter_batches(self.sizes[0], [self.group], names))  # type: ignore[assignment]
                for batch in batches:
                    fetch = functools.partial(
                        _columns, batch, dict(zip(places, names, strict=True))
                    )
                    yield request.of(
                        ArrowTable(self.name, schema, fetch, self.options), self.constants
                    )


def described(name: str, stamp: Stamp, options: Reading) -> Reader:
    """With the names of the columns, and no rows."""
    options.allow_only("a Parquet file", "scheduler")
    with refusing(name):
        schema = _metadata(stamp).schema.to_arrow_schema()
    return ArrowTable(name, schema, lambda places: [], options, format="Parquet")


def count_cells(name: str, stamp: Stamp) -> int:
    with refusing(name):
        return int(_metadata(stamp).num_rows * _metadata(stamp).num_columns)


def row_groups(
    name: str, stamp: Stamp, options: Reading, constants: Mapping[str, str]
) -> list[RowGroup]:
    """On a cluster, each is one part."""
    with refusing(name):
        metadata = _metadata(stamp)
    step = source.CHUNK_ROWS * max(_BATCH_CELLS // metadata.num_columns // source.CHUNK_ROWS, 1)
    counts = [metadata.row_group(group).num_rows for group in range(metadata.num_row_groups)] or [0]
    return [
        RowGroup(
            name,
            stamp,
            options,
            constants,
            group,
            [
                s.stop - s.start
                for s in source.spans(count, count + 1 if options.scheduler else step)
            ],
        )
        for group, count in enumerate(counts)
    ]


def known_types(stamps: list[Stamp]) -> dict[int, ColumnType]:
    """Those of the columns that are floats in every file, which need no look at the rows."""
    first, *others = (_metadata(stamp).schema.to_arrow_schema() for stamp in stamps)
    if any(not other.equals(first) for other in others):
        return {}
    floats = {k: field.type for k, field in enumerate(first) if pa.types.is_floating(field.type)}
    return {k: numeric_type(np.dtype(kind.to_pandas_dtype()), None) for k, kind in floats.items()}


@functools.lru_cache(maxsize=4)
def _metadata(stamp: Stamp) -> Any:
    return pyarrow.parquet.read_metadata(stamp.path)


def _columns(batch: Any, names: Mapping[int, str], places: list[int]) -> list[Any]:
    return [batch.column(names[place]) for place in places]
