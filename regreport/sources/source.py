"""A table as a model sees it, and the pass that maps and merges its chunks."""

from __future__ import annotations

import contextlib
import copy
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import xxhash

from regreport.arrays import Integers
from regreport.errors import DataChangedError, DataError, suggestion
from regreport.parallel import map_reduce
from regreport.progress import progress
from regreport.sources.chunk import Chunk, ColumnType, Labels, StoredColumn
from regreport.sources.reader import Reader
from regreport.sources.reading import folded

T = TypeVar("T")

CHUNK_ROWS = 16_384


class Source:
    """Read many times, a chunk at a time and only in the columns asked for.

    Several sources can share one reader, each with its own names or rows.
    """

    always_required: Sequence[str] = ()

    def __init__(
        self,
        reader: Reader,
        names: Sequence[str] | None = None,
        chosen: Integers | None = None,
        conditions: Sequence[str] = (),
    ) -> None:
        self.reader, self._chosen, self.conditions = reader, chosen, conditions
        self.name, self.row_noun = reader.name, reader.row_noun
        self.path = reader.file.path if reader.file else None
        self.column_names = list(names or reader.names)
        self._places = {name: place for place, name in enumerate(self.column_names)}
        self._has_repeats = len(self._places) < len(self.column_names)
        self._stored: dict[str, StoredColumn] = {}
        self._checksums: dict[tuple[str, ...], str] = {}
        self._just_checked: set[tuple[str, ...]] | None = None

    def answering_to(self, wanted: Collection[str]) -> Source:
        """With these spellings for the columns that they alone resemble."""
        if not (unknown := [name for name in wanted if name not in self]):
            return self
        alike, names = defaultdict(list), self.column_names.copy()
        for place, name in enumerate(names):
            alike[folded(name)].append(place)
        for name in unknown:
            if len(places := alike[folded(name)]) == 1 and names[places[0]] not in wanted:
                names[places[0]] = name
        return self if names == self.column_names else self.renamed(names)

    def renamed(self, names: Sequence[str]) -> Source:
        other = Source(self.reader, names, self._chosen, self.conditions)
        return other.requiring(self.always_required)

    def only(self, positions: Integers, condition: str) -> Source:
        """The rows that meet a condition. They keep the numbers by which a user finds them."""
        chosen = positions if self._chosen is None else self._chosen[positions]
        return Source(self.reader, self.column_names, chosen, [*self.conditions, condition])

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        return self.reader.row_numbers(self._in_reader(positions))

    def index(self, positions: Sequence[int] | Integers) -> Any:
        """A pandas index for a table about these rows."""
        return self.reader.index(self._in_reader(positions))

    def digest(self, names: Sequence[str]) -> tuple[str, str]:
        """The name of a hash function, and its value for the file or else for these columns."""
        if self.reader.file:
            return "SHA-256", self.reader.file.sha256
        stored = (self._stored[name].values for name in names)
        levels = [values.levels for values in stored if isinstance(values, Labels)]
        content = repr((self._checksums[tuple(names)], levels))
        return "XXH3-128", xxhash.xxh3_128_hexdigest(content.encode())

    def own_name(self, name: str) -> str:
        """As the data spells it."""
        return self.reader.names[self._places[name]]

    def label(self, name: str) -> str | None:
        return self.reader.labels.get(self._places[name])

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def require(self, name: str) -> None:
        """Refuse a name that does not pick out exactly one column."""
        if name not in self:
            hint = suggestion(name, filter(None, self.column_names), "columns")
            if self.reader.facts.get("header", True) is None:
                hint += " No header was found; if there is one, give its number as header."
            raise DataError(f"{self.name} has no column {name!r}. {hint}")
        if self._has_repeats and (count := self.column_names.count(name)) > 1:
            number = self._places[name] + 1
            raise DataError(
                f"{self.name} has {count} columns named {name!r}. Give all but one another name, "
                f"as with rename={{{number}: 'other'}} (--rename {number}=other) for column "
                f"{number}."
            )

    def types(self, names: Sequence[str]) -> dict[str, ColumnType]:
        return {name: column.type for name, column in self.stored(names).items()}

    def count_rows(self, names: Sequence[str]) -> int:
        return len(self.stored(names[:1])[names[0]].values)

    def place(self, position: int) -> str:
        """A row as messages name it."""
        number = self.row_numbers([position])[0]
        return f"{self.row_noun} {number} of {self.name}"

    def settle(self, name: str, as_factor: bool = False) -> None:
        """Refuse a column that could be misread."""
        doubt = self.types([name])[name].doubt
        if doubt and (doubt.even_as_factor or not as_factor):
            number = self.reader.row_numbers([doubt.position])[0]
            levels = (
                ""
                if doubt.even_as_factor
                else f" If the values are categories, write factor({name})."
            )
            raise DataError(
                f"Column {name!r} {doubt.what} in {self.row_noun} {number} of {self.name}. "
                f"{doubt.remedy}{levels}"
            )

    def rows_at(self, names: Sequence[str], positions: Integers) -> Chunk:
        return Chunk(
            {n: column.part(positions) for n, column in self.stored(names).items()}, positions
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
        # Other code can write to the arrays of a frame.
        is_checked = not self.reader.file and key not in (self._just_checked or ())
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
        columns = {name: column.part(rows) for name, column in self.stored(names).items()}
        return Chunk(columns, np.arange(rows.start, rows.stop))

    def stored(self, names: Sequence[str]) -> dict[str, StoredColumn]:
        if unread := [name for name in names if name not in self._stored]:
            for name in unread:
                self.require(name)
            columns = self.reader.columns([self._places[name] for name in unread])
            if self._chosen is not None:
                columns = [replace(c, values=c.values[self._chosen]) for c in columns]
            self._stored.update(zip(unread, columns, strict=True))
        return {name: self._stored[name] for name in names}

    def _in_reader(self, positions: Sequence[int] | Integers) -> Any:
        return (
            positions if self._chosen is None else self._chosen[np.asarray(positions, int)].tolist()
        )


def _checksum(chunk: Chunk) -> bytes:
    hasher = xxhash.xxh3_128()
    for values in chunk.columns.values():
        if isinstance(values, Labels):
            hasher.update(values.codes.tobytes())
        else:
            hasher.update(values.data)
    return hasher.digest()
