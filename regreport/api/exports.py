"""Values for every row, written to Parquet a block at a time."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any

from regreport.api import outputs
from regreport.arrays import Integers
from regreport.errors import UsageError
from regreport.progress import progress
from regreport.sources.source import Source

_GROUP_ROWS = 500_000


def write_rows(
    to: outputs.AnyPath,
    source: Source,
    n_rows: int,
    blocks: Iterable[tuple[Integers, Mapping[str, Any]]],
) -> Path:
    """The first column is each row's number in the source. The file appears whole or not at all."""
    import pyarrow as pa
    import pyarrow.parquet

    path = Path(to).expanduser()
    if path.suffix.lower() != ".parquet":
        raise UsageError(
            f"to is the path of a Parquet file, which ends in .parquet, not {path.name}."
        )
    outputs.refuse_input(path, [source.path] if source.path else [])

    def as_arrow(positions: Integers, table: Mapping[str, Any]) -> Any:
        numbers = pa.array(source.row_numbers(positions.tolist()), pa.int64())
        columns = {
            name: pa.array(values, "string" if values.dtype == object else None, from_pandas=True)
            for name, values in table.items()
        }
        return pa.table({source.row_noun: numbers, **columns})

    def write(file: IO[bytes]) -> None:
        waiting: list[Any] = []
        with contextlib.ExitStack() as stack:
            advance = stack.enter_context(progress(f"Writing {path.name}", n_rows, "row"))
            writer = None
            for positions, table in blocks:
                waiting.append(as_arrow(positions, table))
                writer = writer or stack.enter_context(
                    pyarrow.parquet.ParquetWriter(file, waiting[0].schema, use_dictionary=False)
                )
                if sum(map(len, waiting)) >= _GROUP_ROWS:
                    writer.write_table(pa.concat_tables(waiting))
                    waiting.clear()
                advance(len(positions))
            if writer and waiting:
                writer.write_table(pa.concat_tables(waiting))

    with outputs.Batch() as batch:
        batch.stage(path, write)
    return path
