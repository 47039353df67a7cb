"""A table too large to hold, as parts that are each small enough."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from regreport.errors import DataChangedError, DataError
from regreport.sources.chunk import ColumnType, StoredColumn
from regreport.sources.reader import File, Reader
from regreport.sources.reading import Hint, folded
from regreport.sources.survey import Plan, Seen, planned
from regreport.sources.texts import Spelling, typed_in

T = TypeVar("T")
Columns = list[StoredColumn]


class Request(Struct, frozen=True):
    """Some columns, by their places among all the table's `names`, with any hints."""

    names: Sequence[str]
    hints: Mapping[int, Hint | None]

    def places_in(
        self, names: Sequence[str], part: str, skipped: Collection[str] = ()
    ) -> dict[int, int]:
        """Another file may have them in another order."""
        asked = [place for place in self.hints if self.names[place] not in skipped]
        if list(names) == list(self.names[: len(names)]) and max(asked, default=0) < len(names):
            return dict(zip(asked, asked, strict=True))
        own = [*map(folded, names)]
        for name in (self.names[place] for place in asked):
            if own.count(folded(name)) != 1:
                raise DataError(
                    f"{part} has no single column {name!r}, as the first file has. Check the "
                    "export."
                )
        return {place: own.index(folded(self.names[place])) for place in asked}

    def of(self, part: Reader, constants: Mapping[str, str]) -> Columns:
        """`constants` are the values that a folder's name gives to all of a file's rows."""
        places = self.places_in(part.names, part.name, constants)
        found = part.hinted({own: self.hints[place] for place, own in places.items()} or {0: None})
        columns = dict(zip(places, found, strict=False))
        for place, hint in self.hints.items():
            if place not in columns:
                name = self.names[place]
                spelling = Spelling.of(part.options, name, hint)
                columns[place] = typed_in(
                    np.zeros(len(found[0].values), int), [constants[name]], spelling
                )
        return [columns[place] for place in self.hints]


class Unit(Protocol):
    """What can be read alone, in one part or more: a file, a row group or a stretch of text."""

    @property
    def name(self) -> str: ...

    @property
    def sizes(self) -> list[int] | None:
        """Of its parts, if they are known and are cheap to read again."""

    def parts(self, request: Request) -> Iterator[Columns]: ...


class Parted(Reader):
    """`first` reads the first rows. `known` are the types that need no survey."""

    is_remote = False

    def __init__(
        self,
        origin: File | str,
        first: Reader,
        constants: Sequence[str] = (),
        known: Mapping[int, ColumnType] | None = None,
    ) -> None:
        super().__init__(origin, [*first.names, *constants], replace(first.options, rename={}))
        self.facts = first.facts | {"compression": self.facts.get("compression")}
        self.labels, self._first = first.labels, first
        self.sizes: list[int] = []
        self._plans = {place: Plan(kind) for place, kind in (known or {}).items()}

    @abstractmethod
    def _gather(
        self,
        request: Request,
        task: Callable[[int, Columns], T],
        merge: Callable[[T, T], T],
        which: Sequence[int] | None,
    ) -> T: ...

    @abstractmethod
    def _iterate(self, request: Request) -> Iterator[Columns]: ...

    @property
    def n_rows(self) -> int:
        return sum(self.sizes)

    def plans(self, places: Sequence[int]) -> list[Plan]:
        """Takes a pass for columns that are new, and more only where their parts disagree."""
        pending: dict[int, Hint | None] = {
            place: None for place in places if place not in self._plans
        }
        while pending:
            sizes, found = self._gather(Request(self.names, pending), _look, _merge_looks, None)
            if self.sizes not in ([], sizes):
                raise changed(self.name)
            self.sizes, looked, pending = sizes, pending, {}
            for (place, hint), seen in zip(looked.items(), found, strict=True):
                is_own = place < len(self._first.names)
                spelling = self._first.spelling(place) if is_own else self.spelling(place)
                plan = planned(seen, hint, spelling, self._first.read_text if is_own else typed_in)
                if isinstance(plan, Hint):
                    pending[place] = plan
                else:
                    self._plans[place] = plan
        return [self._plans[place] for place in places]

    def gather(
        self,
        places: Sequence[int],
        task: Callable[[int, Columns], T],
        merge: Callable[[T, T], T],
        which: Sequence[int] | None = None,
    ) -> T:
        """Do a task where each part lies, and merge the results in order."""
        request, conform = self._prepared(places)
        return self._gather(
            request, lambda index, columns: task(index, conform(index, columns)), merge, which
        )

    def iterate(self, places: Sequence[int]) -> Iterator[Columns]:
        request, conform = self._prepared(places)
        return (conform(index, columns) for index, columns in enumerate(self._iterate(request)))

    def _prepared(self, places: Sequence[int]) -> tuple[Request, Callable[[int, Columns], Columns]]:
        plans = self.plans(places)
        sizes, name, names, options = self.sizes, self.name, self.names, self.options

        def conform(index: int, columns: Columns) -> Columns:
            if index >= len(sizes) or len(columns[0].values) != sizes[index]:
                raise changed(name)
            conformed = map(Plan.applied, plans, columns)
            return [
                options.without_codes(names[k], c) for k, c in zip(places, conformed, strict=True)
            ]

        return Request(
            self.names, {k: plan.hint for k, plan in zip(places, plans, strict=True)}
        ), conform

    def _read(self, places: Sequence[int]) -> Columns:
        raise AssertionError("A table in parts is never read whole.")


def changed(name: str) -> DataChangedError:
    return DataChangedError(
        f"{name} has changed since it was first read, so its rows no longer match."
    )


def _look(index: int, columns: Columns) -> tuple[list[int], list[Seen]]:
    return [len(columns[0].values)], [*map(Seen.of, columns)]


def _merge_looks(left: Any, right: Any) -> Any:
    left[0].extend(right[0])
    return left[0], [*map(operator.iadd, left[1], right[1])]
