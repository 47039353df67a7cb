"""Parts that are read on this machine, one after another."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar

from regreport.progress import progress
from regreport.sources.chunk import Labels, StoredColumn
from regreport.sources.parts import Columns, Parted, Request, Unit
from regreport.sources.reader import File, Reader
from regreport.sources.spool import Spool
from regreport.sources.storage import LargeFiles

T = TypeVar("T")


class LocalParts(Parted):
    """Parquet is read again for each pass. Anything else is parsed once, and spooled."""

    def __init__(
        self, origin: File | str, first: Reader, units: Sequence[Unit], **more: Any
    ) -> None:
        super().__init__(origin, first, **more)
        self.units = units
        self._is_cheap = all(unit.sizes is not None for unit in units)
        self._spool, self._spooled = Spool(), set[Hashable]()
        self._unit_names: list[str] = []
        if self._is_cheap:
            self.sizes = [size for unit in units for size in unit.sizes or ()]
            self._unit_names = [unit.name for unit in units for _ in unit.sizes or ()]

    def place(self, position: int) -> str:
        """Counted within its own file."""
        ends = list(itertools.accumulate(self.sizes))
        name = self._unit_names[next(k for k, end in enumerate(ends) if position < end)]
        if name == self.name:
            return super().place(position)
        return f"row {position + 1 - sum(self.sizes[: self._unit_names.index(name)])} of {name}"

    def _gather(
        self,
        request: Request,
        task: Callable[[int, Columns], T],
        merge: Callable[[T, T], T],
        which: Sequence[int] | None,
    ) -> T:
        def results(advance: Callable[[int], object]) -> Iterator[T]:
            for index, columns in self._numbered(request, which):
                yield task(index, columns)
                advance(len(columns[0].values))

        total = sum(self.sizes[k] for k in which) if which else self.n_rows or self._guess_rows()
        with progress(f"Reading {self.name}", total, "row") as advance:
            return functools.reduce(merge, results(advance))

    def _guess_rows(self) -> int | None:
        return None

    def _iterate(self, request: Request) -> Iterator[Columns]:
        return (columns for _, columns in self._numbered(request, None))

    def _numbered(
        self, request: Request, which: Sequence[int] | None
    ) -> Iterator[tuple[int, Columns]]:
        self._check()
        keys = list(request.hints.items())
        if self._is_cheap:
            yield from self._reread(request, None if which is None else set(which))
        elif self._spooled.issuperset(keys):
            for index in range(len(self.sizes)) if which is None else which:
                yield index, [self._spool.get((index, key)) for key in keys]
        else:
            self._unit_names = []
            parts = ((unit, columns) for unit in self.units for columns in unit.parts(request))
            for index, (unit, columns) in enumerate(parts):
                self._unit_names.append(unit.name)
                for key, column in zip(keys, columns, strict=True):
                    self._spool.put((index, key), column, _size(column))
                yield index, columns
            self._spooled.update(keys)
        self._check()

    def _reread(self, request: Request, which: set[int] | None) -> Iterator[tuple[int, Columns]]:
        start = 0
        for unit in self.units:
            indexes = range(start, start := start + len(unit.sizes or ()))
            wanted = [index for index in indexes if which is None or index in which]
            parts = zip(
                range(indexes.start, max(wanted, default=-1) + 1), unit.parts(request), strict=False
            )
            yield from (pair for pair in parts if pair[0] in wanted)

    def _check(self) -> None:
        for stamp in self.file.stamps if isinstance(self.file, LargeFiles) else ():
            stamp.check()


def _size(column: StoredColumn) -> int:
    values = column.values
    if isinstance(values, Labels):
        return values.codes.nbytes + sum(60 + len(level) for level in values.levels)
    return values.nbytes
