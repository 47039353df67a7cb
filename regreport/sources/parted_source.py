"""A source whose reader has its rows in parts. Only how chunks are found and merged differs."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct

from regreport.arrays import Integers, Mask
from regreport.parallel import map_reduce
from regreport.sources.chunk import Chunk, ColumnType, Labels, StoredColumn, compacted, joined
from regreport.sources.parts import Columns, Parted
from regreport.sources.source import Source, chunk_rows, spans

T = TypeVar("T")


class _Rows(Struct, frozen=True):
    """Those in use: where each part's begin among them, and a bit for each row if some are not."""

    starts: Integers
    masks: Sequence[Any] | None
    step: int

    def within(self, index: int) -> Integers | None:
        return None if self.masks is None else np.flatnonzero(np.unpackbits(self.masks[index]))

    def chunks(self, names: Sequence[str], index: int, columns: Columns) -> Iterator[Chunk]:
        start, kept = int(self.starts[index]), self.within(index)
        for rows in spans(size, self.step) if (size := int(self.starts[index + 1]) - start) else ():
            chosen = rows if kept is None else kept[rows]
            values = {
                name: column.part(chosen) for name, column in zip(names, columns, strict=True)
            }
            yield Chunk(values, np.arange(start + rows.start, start + rows.stop))

    def located(self, positions: Integers) -> Iterator[tuple[int, Mask, Integers]]:
        """Each part that has some of these rows, which of them, and their places in it."""
        owners = np.searchsorted(self.starts, positions, "right") - 1
        for index in np.unique(owners).tolist():
            own = owners == index
            places, kept = positions[own] - self.starts[index], self.within(index)
            yield index, own, places if kept is None else kept[places]


class PartedSource(Source):
    reader: Parted
    _masks: Sequence[Any] | None = None

    def types(self, names: Sequence[str]) -> dict[str, ColumnType]:
        plans = self.reader.plans(self.places_of(names))
        return {name: plan.type for name, plan in zip(names, plans, strict=True)}

    def levels(self, name: str) -> list[str]:
        return self.reader.plans(self.places_of([name]))[0].levels

    def count_rows(self, names: Sequence[str]) -> int:
        self.types(names)
        return int(self._rows.starts[-1])

    def where(self, names: Sequence[str], test: Callable[[Chunk], Mask], condition: str) -> Source:
        self.types(names)
        rows = self._rows

        def mask(index: int, columns: Columns) -> list[Any]:
            is_kept, kept = np.zeros(len(columns[0].values), bool), rows.within(index)
            answers = np.concatenate([is_kept[:0], *map(test, rows.chunks(names, index, columns))])
            is_kept[np.s_[:] if kept is None else kept] = answers
            return [np.packbits(is_kept)]

        other = self.renamed(self.column_names)
        other.__dict__.pop("_rows", None)
        other._masks = self.reader.gather(self.places_of(names), mask, operator.iadd)
        other.conditions = [*self.conditions, condition]
        return other

    def stored(self, names: Sequence[str]) -> dict[str, StoredColumn]:
        """All the rows, in memory."""
        whole, types = self.rows_at(names, np.arange(self.count_rows(names))), self.types(names)
        return {name: StoredColumn(types[name], values) for name, values in whole.columns.items()}

    def rows_at(self, names: Sequence[str], positions: Integers) -> Chunk:
        self.types(names)
        order = np.argsort(positions, kind="stable")
        ends = np.searchsorted(positions[order], self._rows.starts)
        wanted = {
            index: next(self._rows.located(positions[order[start:stop]]))[2]
            for index, (start, stop) in enumerate(itertools.pairwise(ends.tolist()))
            if stop > start
        }
        if not wanted:
            return self._empty(names)
        parts = self.reader.gather(
            self.places_of(names),
            lambda index, columns: [[compacted(column.part(wanted[index])) for column in columns]],
            operator.iadd,
            list(wanted),
        )
        columns = {
            name: joined(values, self.levels(name))
            for name, *values in zip(names, *parts, strict=True)
        }
        rows = Chunk(columns, positions[order])
        return rows if (np.diff(positions) >= 0).all() else rows[np.argsort(order)]

    def chunks(self, names: Sequence[str]) -> Iterator[Chunk]:
        count, done = self.count_rows(names), 0
        if not count:
            yield self._empty(names)
        elif self.reader.is_remote:  # Most callers want only the first, which spares a whole part.
            yield self.rows_at(names, np.arange(done := min(count, self._rows.step)))
        for index, columns in enumerate(
            self.reader.iterate(self.places_of(names)) if done < count else ()
        ):
            for chunk in self._rows.chunks(names, index, columns):
                if chunk.positions[-1] >= done:
                    yield chunk[max(done - int(chunk.positions[0]), 0) :]

    def _map(
        self,
        names: Sequence[str],
        visit: Callable[[Chunk], T],
        merge: Callable[[T, T], T],
        is_packed: bool = False,
    ) -> T:
        """Parts keep their own chunks, packed or not."""
        if not self.reader.is_remote or not self.count_rows(names):
            with self._progress(names) as advance:
                return map_reduce(
                    lambda chunk: (visit(chunk), advance(len(chunk)))[0], self.chunks(names), merge
                )
        rows = self._rows
        return self.reader.gather(
            self.places_of(names),
            lambda index, columns: functools.reduce(
                merge, map(visit, rows.chunks(names, index, columns))
            ),
            merge,
            np.flatnonzero(np.diff(rows.starts)).tolist(),
        )

    @functools.cached_property
    def _rows(self) -> _Rows:
        masks = self._masks
        sizes = (
            self.reader.sizes if masks is None else [int(np.bitwise_count(m).sum()) for m in masks]
        )
        return _Rows(np.cumsum([0, *sizes]), masks, chunk_rows(sum(sizes), len(self.reader.names)))

    def _in_reader(self, positions: Sequence[int] | Integers) -> Any:
        if self._masks is None:
            return positions
        starts, found = np.cumsum([0, *self.reader.sizes]), np.array(positions, int)
        for index, own, places in self._rows.located(found.copy()):
            found[own] = starts[index] + places
        return found.tolist()

    def _empty(self, names: Sequence[str]) -> Chunk:
        none = np.arange(0)
        columns = {
            n: Labels(none, self.levels(n)) if t.is_text else none * 1.0
            for n, t in self.types(names).items()
        }
        return Chunk(columns, none)
