"""What each kind of data must offer: names, whole columns, and the numbers of its rows."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from regreport.arrays import Integers
from regreport.errors import DataError, suggestion
from regreport.sources.chunk import StoredColumn
from regreport.sources.reading import Reading, folded
from regreport.sources.texts import Spelling


@dataclass(frozen=True)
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
        bare = replace(self, saved=b"", content=b"")
        bare.__dict__["sha256"] = self.sha256
        return bare


class Reader(ABC):
    """`facts` say how the data was read, and `labels` describe columns, by their places."""

    row_noun: Literal["row", "line"] = "row"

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
            columns = self._read(unread)
            if self.options.na_values.items:
                columns = [*map(self._without_codes, unread, columns)]
            self._stored.update(zip(unread, columns, strict=True))
        return [self._stored[place] for place in places]

    def spelling(self, place: int) -> Spelling:
        options, name = self.options, self.names[place]
        missing, kept = options.na_values.texts(name), options.keep_values.texts(name)
        return Spelling(missing, kept, options.decimal, options.dayfirst)

    def _without_codes(self, place: int, column: StoredColumn) -> StoredColumn:
        values, codes = column.values, self.options.na_values.numbers(self.names[place])
        if not isinstance(values, np.ndarray) or column.type.kind != "number":
            return column
        # In single precision, −999.9 is not the double of that name.
        is_code = np.isin(
            values, np.array(codes, values.dtype if values.dtype.kind == "f" else float)
        )
        return (
            replace(column, values=np.where(is_code, np.nan, values)) if is_code.any() else column
        )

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
