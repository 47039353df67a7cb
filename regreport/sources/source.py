"""What every source of rows offers, and the pass that maps and merges its chunks."""

from __future__ import annotations

import contextlib
import copy
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
import xxhash
from numpy.typing import NDArray

from regreport.arrays import Integers
from regreport.errors import DataChangedError, DataError, suggestion
from regreport.parallel import map_reduce
from regreport.progress import progress
from regreport.sources.chunk import Chunk, ColumnType, Labels, Values

T = TypeVar("T")

CHUNK_ROWS = 16_384


@dataclass(frozen=True)
class StoredColumn:
    """A whole column in its own storage type, which becomes doubles one chunk at a time."""

    type: ColumnType
    values: NDArray[Any] | Labels

    def part(self, rows: slice | Integers) -> Values:
        if isinstance(self.values, Labels):
            return self.values[rows]
        return np.ascontiguousarray(self.values[rows], dtype=np.float64)


class Source(ABC):
    """A table that can be read many times, a chunk at a time and only in the columns asked for."""

    name: str
    path: Path | None = None
    row_noun: Literal["row", "line"] = "row"
    # Whether other code can write to our arrays, so that each pass must check them.
    shares_memory = False
    always_required: Sequence[str] = ()

    def __init__(self, column_names: Sequence[str]) -> None:
        self.column_names = list(column_names)
        self._occurrences = Counter(self.column_names)
        self._stored: dict[str, StoredColumn] = {}
        self._checksums: dict[tuple[str, ...], str] = {}
        self._just_checked: set[tuple[str, ...]] | None = None

    @abstractmethod
    def _read(self, names: Sequence[str]) -> list[StoredColumn]:
        """Load columns that are known to exist."""

    @abstractmethod
    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        """The numbers by which a user finds these rows."""

    @abstractmethod
    def digest(self, names: Sequence[str]) -> tuple[str, str]:
        """The name of a hash function and its value for this data."""

    def index(self, positions: Sequence[int] | Integers) -> Any:
        """A pandas index for a table about these rows."""
        import pandas as pd

        return pd.Index(self.row_numbers(list(positions)), dtype="int64", name=self.row_noun)

    def __contains__(self, name: str) -> bool:
        return name in self._occurrences

    def require(self, name: str) -> None:
        """Refuse a name that does not pick out exactly one column."""
        if name not in self:
            hint = suggestion(name, self.column_names, "columns")
            raise DataError(f"{self.name} has no column {name!r}. {hint}")
        if self._occurrences[name] > 1:
            count = self._occurrences[name]
            raise DataError(f"{self.name} has {count} columns named {name!r}. Rename all but one.")

    def types(self, names: Sequence[str]) -> dict[str, ColumnType]:
        return {name: column.type for name, column in self._columns(names).items()}

    def count_rows(self, names: Sequence[str]) -> int:
        return len(self._columns(names[:1])[names[0]].values)

    def place(self, position: int) -> str:
        """A row as messages name it."""
        number = self.row_numbers([position])[0]
        return f"{self.row_noun} {number} of {self.name}"

    def rows_at(self, names: Sequence[str], positions: Integers) -> Chunk:
        return Chunk(
            {n: column.part(positions) for n, column in self._columns(names).items()}, positions
        )

    def requiring(self, names: Sequence[str]) -> Source:
        """The same table, for a model that must use only the rows complete in these columns too."""
        other = copy.copy(self)
        other.always_required = names
        return other

    def chunks(self, names: Sequence[str]) -> Iterator[Chunk]:
        """The rows in order. A table with no rows has one empty chunk."""
        return (self._chunk(names, rows) for rows in self._spans(names))

    @contextlib.contextmanager
    def checked_once(self) -> Iterator[None]:
        """For passes that follow each other at once, with no code of the user's in between."""
        self._just_checked = set()
        try:
            yield
        finally:
            self._just_checked = None

    def reduce(
        self, names: Sequence[str], summarise: Callable[[Chunk], T], merge: Callable[[T, T], T]
    ) -> T:
        """Summarise every chunk, on all cores, and merge the results in row order."""

        key = tuple(names)
        is_checked = self.shares_memory and key not in (self._just_checked or ())
        if self._just_checked is not None:
            self._just_checked.add(key)

        def visit(rows: slice) -> tuple[T, bytes]:
            chunk = self._chunk(names, rows)
            checksum = _checksum(chunk) if is_checked else b""
            summary = summarise(chunk)
            advance(len(chunk))
            return summary, checksum

        def join(a: tuple[T, bytes], b: tuple[T, bytes]) -> tuple[T, bytes]:
            return merge(a[0], b[0]), xxhash.xxh3_128_digest(a[1] + b[1])

        with progress(f"Reading {self.name}", self.count_rows(names), "row") as advance:
            result, checksum = map_reduce(visit, self._spans(names), join)
        if is_checked and self._checksums.setdefault(key, checksum.hex()) != checksum.hex():
            raise DataChangedError(
                f"{self.name} has changed since the model was fitted, so its rows no longer match "
                "the estimates. Fit the model again."
            )
        return result

    def _spans(self, names: Sequence[str]) -> list[slice]:
        n_rows = self.count_rows(names)
        starts = range(0, max(n_rows, 1), CHUNK_ROWS)
        return [slice(start, min(start + CHUNK_ROWS, n_rows)) for start in starts]

    def _chunk(self, names: Sequence[str], rows: slice) -> Chunk:
        columns = {name: column.part(rows) for name, column in self._columns(names).items()}
        return Chunk(columns, np.arange(rows.start, rows.stop))

    def _columns(self, names: Sequence[str]) -> dict[str, StoredColumn]:
        if unread := [name for name in names if name not in self._stored]:
            for name in unread:
                self.require(name)
            self._stored.update(zip(unread, self._read(unread), strict=True))
        return {name: self._stored[name] for name in names}


def _checksum(chunk: Chunk) -> bytes:
    hasher = xxhash.xxh3_128()
    for values in chunk.columns.values():
        if isinstance(values, Labels):
            hasher.update(values.codes.tobytes())
        else:
            hasher.update(values.data)
    return hasher.digest()
