"""What each kind of data must offer: names, whole columns, and the numbers of its rows."""

from __future__ import annotations

import copy
import dataclasses
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal

from msgspec.structs import replace

from regreport.arrays import Integers
from regreport.errors import DataError, suggestion
from regreport.sources.chunk import ColumnType, StoredColumn
from regreport.sources.reading import Hint, Reading, folded
from regreport.sources.texts import Spelling, saved_as_text


@dataclasses.dataclass(frozen=True)
class File:
    """Read once, so that a file which is replaced later cannot mix with the fit.

    `content` is what `saved` holds once it is unpacked, and `suffix` is that content's.
    """

    name: str
    path: Path | None
    saved: bytes
    content: bytes
    suffix: str
    compression: str | None
    modified: float

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.saved).hexdigest()

    def without_content(self) -> File:
        bare = dataclasses.replace(self, saved=b"", content=b"")
        bare.__dict__["sha256"] = self.sha256
        return bare


class Reader(ABC):
    """`facts` say how the data was read, and `labels` describe columns, by their places."""

    row_noun: Literal["row", "line"] = "row"
    read_text = staticmethod(saved_as_text)
    _hints: Mapping[int, Hint | None] = MappingProxyType({})

    def __init__(
        self, origin: File | str, names: Sequence[str], options: Reading, **facts: Any
    ) -> None:
        self.file = origin if isinstance(origin, File) else None
        self.name = origin.name if isinstance(origin, File) else origin
        self.options, self.facts = options, facts
        if self.file:
            facts["compression"] = self.file.compression
        self.labels: dict[int, str] = {}
        self.names = self._renamed(list(names))
        self._stored: dict[int, StoredColumn] = {}
        for option in ("na_values", "keep_values"):
            for column, _ in getattr(options, option).items:
                if column is not None and folded(column) not in map(folded, self.names):
                    raise self._unknown(option, column, self.names)

    @abstractmethod
    def _read(self, places: Sequence[int]) -> list[StoredColumn]: ...

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        """The numbers by which a user finds these rows."""
        return [position + 1 for position in positions]

    def index(self, positions: Sequence[int] | Integers) -> Any:
        """A pandas index for a table about these rows."""
        import pandas as pd

        return pd.Index(self.row_numbers(list(positions)), dtype="int64", name=self.row_noun)

    @property
    def n_rows(self) -> int:
        """Known once a column has been read."""
        return len(next(iter(self._stored.values())).values)

    def columns(self, places: Sequence[int]) -> list[StoredColumn]:
        if unread := [place for place in places if place not in self._stored]:
            self._stored.update(zip(unread, self._cleaned(unread), strict=True))
        return [self._stored[place] for place in places]

    def hinted(self, hints: Mapping[int, Hint | None]) -> list[StoredColumn]:
        """The columns at some places, read afresh."""
        other = copy.copy(self)
        other._hints = hints
        return [
            _as_text(column) if hint and hint.as_text else column
            for hint, column in zip(hints.values(), other._cleaned(list(hints)), strict=True)
        ]

    def place(self, position: int) -> str:
        """A row as messages name it."""
        return f"{self.row_noun} {self.row_numbers([position])[0]} of {self.name}"

    def spelling(self, place: int) -> Spelling:
        return Spelling.of(self.options, self.names[place], self._hints.get(place))

    def _cleaned(self, places: Sequence[int]) -> list[StoredColumn]:
        columns = self._read(places)
        if not self.options.na_values.items:
            return columns
        return [
            self.options.without_codes(self.names[k], c)
            for k, c in zip(places, columns, strict=True)
        ]

    def _renamed(self, names: list[str]) -> list[str]:
        renamed = names.copy()
        for old, new in self.options.rename.items():
            if names.count(old) == 1:
                renamed[names.index(old)] = new
            elif old.isdecimal() and 0 < int(old) <= len(names):
                renamed[int(old) - 1] = new
            else:
                raise self._unknown("rename", old, names)
        return renamed

    def _unknown(self, option: str, name: str, names: list[str]) -> DataError:
        return DataError(
            f"{option} names {name!r}, which is not one column of {self.name}. "
            + suggestion(name, names, "columns")
        )


def _as_text(column: StoredColumn) -> StoredColumn:
    kind = column.type
    if kind.kind == "logical":
        kind = replace(kind, written={0.0: "False", 1.0: "True"})
    return StoredColumn(ColumnType("text", doubt=kind.doubt), kind.labels(column.values))
