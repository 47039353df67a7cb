"""A table as a model sees it, and the pass that maps and merges its chunks."""

from __future__ import annotations

import contextlib
import copy
import operator
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, Self, TypeVar

import numpy as np
import xxhash

from regreport.arrays import Integers, Mask
from regreport.errors import DataChangedError, DataError, suggestion
from regreport.parallel import map_reduce
from regreport.progress import progress
from regreport.sources.chunk import Chunk, ColumnType, Labels, StoredColumn
from regreport.sources.pack import CACHED_CELLS
from regreport.sources.reader import Reader
from regreport.sources.reading import Hint, folded

T = TypeVar("T")

CHUNK_ROWS = 16_384
_MOST_JOINED, _FEWEST_CHUNKS = 4, 12


class Source:
    """Read many times, a chunk at a time and only in the columns asked for.

    Several sources can share one reader, each with its own names or rows.
    """

    always_required: Sequence[str] = ()

    conditions: Sequence[str] = ()
    _chosen: Integers | None = None

    def __init__(self, reader: Reader, names: Sequence[str] | None = None) -> None:
        self.reader, self.name, self.row_noun = reader, reader.name, reader.row_noun
        self.path = reader.file.path if reader.file else None
        self.column_names = list(names or reader.names)
        self._places = {name: place for place, name in enumerate(self.column_names)}
        self._has_repeats = len(self._places) < len(self.column_names)
        self._stored: dict[str, StoredColumn] = {}
        self._checksums: dict[tuple[str, ...], str] = {}
        self._just_checked: set[tuple[str, ...]] | None = None

    @property
    def is_held(self) -> bool:
        """Whether any row is at hand in memory."""
        return type(self) is Source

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

    def renamed(self, names: Sequence[str]) -> Self:
        other = copy.copy(self)
        Source.__init__(other, self.reader, names)
        return other

    def only(self, positions: Integers, condition: str) -> Source:
        """Some of the rows held. They keep the numbers by which a user finds them."""
        other = self.renamed(self.column_names)
        other._chosen = positions if self._chosen is None else self._chosen[positions]
        other.conditions = [*self.conditions, condition]
        return other

    def where(self, names: Sequence[str], test: Callable[[Chunk], Mask], condition: str) -> Source:
        """The rows that pass a test of some columns."""
        kept = self.reduce(names, lambda rows: [rows.positions[test(rows)]], operator.iadd)
        return self.only(np.concatenate(kept), condition)

    def as_written(self, name: str) -> Labels:
        """A column held, with 01 and 1, or two very long numbers, told apart."""
        [column] = self.reader.hinted({self._places[name]: Hint(as_text=True)})
        assert isinstance(column.values, Labels)
        return column.values if self._chosen is None else column.values[self._chosen]

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        return self.reader.row_numbers(self._in_reader(positions))

    def index(self, positions: Sequence[int] | Integers) -> Any:
        """A pandas index for a table about these rows."""
        return self.reader.index(self._in_reader(positions))

    def digest(self, names: Sequence[str]) -> tuple[str, str]:
        """The name of a hash function, and its value for the file or else for these columns."""
        if self.reader.file:
            return "SHA-256", self.reader.file.sha256
        levels = [self.levels(name) for name, kind in self.types(names).items() if kind.is_text]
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

    def levels(self, name: str) -> list[str]:
        values = self.stored([name])[name].values
        return values.levels if isinstance(values, Labels) else []

    def places_of(self, names: Sequence[str]) -> list[int]:
        for name in names:
            if self._has_repeats or name not in self._places:
                self.require(name)
        return [self._places[name] for name in names]

    def place(self, position: int) -> str:
        return self.reader.place(self._in_reader([position])[0])

    def settle(self, name: str, as_factor: bool = False) -> None:
        """Refuse a column that could be misread."""
        doubt = self.types([name])[name].doubt
        if doubt and (doubt.even_as_factor or not as_factor):
            levels = (
                ""
                if doubt.even_as_factor
                else f" If the values are categories, write factor({name})."
            )
            raise DataError(
                f"Column {name!r} {doubt.what} in {self.reader.place(doubt.position)}. "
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
        return (self._chunk(names, rows) for rows in self._spans(names, is_packed=True))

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

        def visit(chunk: Chunk) -> tuple[T, bytes]:
            chunk = chunk.packed() if is_checked else chunk
            checksum = _checksum(chunk) if is_checked else b""
            return summarise(chunk), checksum

        def join(a: tuple[T, bytes], b: tuple[T, bytes]) -> tuple[T, bytes]:
            return merge(a[0], b[0]), xxhash.xxh3_128_digest(a[1] + b[1])

        result, checksum = self._map(names, visit, join, is_packed=is_checked)
        if is_checked and self._checksums.setdefault(key, checksum.hex()) != checksum.hex():
            raise DataChangedError(
                f"{self.name} has changed since the model was fitted, so its rows no longer match "
                "the estimates. Fit the model again."
            )
        return result

    def _map(
        self,
        names: Sequence[str],
        visit: Callable[[Chunk], T],
        merge: Callable[[T, T], T],
        is_packed: bool = False,
    ) -> T:
        """Chunks that are to be packed are kept short enough for it."""

        def at(rows: slice) -> T:
            result = visit(self._chunk(names, rows))
            advance(rows.stop - rows.start)
            return result

        with self._progress(names) as advance:
            return map_reduce(at, self._spans(names, is_packed), merge)

    def _spans(self, names: Sequence[str], is_packed: bool) -> list[slice]:
        n_rows = self.count_rows(names)
        return spans(n_rows, chunk_rows(n_rows, len(names), is_packed))

    def _progress(self, names: Sequence[str]) -> Any:
        return progress(f"Reading {self.name}", self.count_rows(names), "row")

    def _chunk(self, names: Sequence[str], rows: slice) -> Chunk:
        columns = {name: column.part(rows) for name, column in self.stored(names).items()}
        return Chunk(columns, np.arange(rows.start, rows.stop))

    def stored(self, names: Sequence[str]) -> dict[str, StoredColumn]:
        if unread := [name for name in names if name not in self._stored]:
            columns = self.reader.columns(self.places_of(unread))
            if self._chosen is not None:
                columns = [StoredColumn(c.type, c.values[self._chosen]) for c in columns]
            self._stored.update(zip(unread, columns, strict=True))
        return {name: self._stored[name] for name in names}

    def _in_reader(self, positions: Sequence[int] | Integers) -> Any:
        return (
            positions if self._chosen is None else self._chosen[np.asarray(positions, int)].tolist()
        )


def chunk_rows(n_rows: int, n_columns: int, is_packed: bool = False) -> int:
    """Longer in a long, narrow table, so that threads wait less for the interpreter's lock."""
    cells = CACHED_CELLS * (1 if is_packed else _MOST_JOINED)
    most = min(n_rows // _FEWEST_CHUNKS, cells // max(n_columns, 1))
    return CHUNK_ROWS * min(max(most // CHUNK_ROWS, 1), _MOST_JOINED)


def spans(n_rows: int, step: int) -> list[slice]:
    """With no rows there is one, which is empty."""
    return [slice(start, min(start + step, n_rows)) for start in range(0, max(n_rows, 1), step)]


def _checksum(chunk: Chunk) -> bytes:
    hasher = xxhash.xxh3_128()
    if chunk.pack:
        hasher.update(chunk.pack.content)
    for values in chunk.columns.values():
        if isinstance(values, Labels):
            hasher.update(values.codes.tobytes())
        elif not chunk.pack:
            hasher.update(values.data)
    return hasher.digest()
