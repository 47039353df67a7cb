"""The options that say how data is read, checked."""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from regreport.errors import UsageError, require_choice
from regreport.sources.chunk import StoredColumn, level_text

SPACE = " "
_OF_SOME_SOURCES = ("sep", "encoding", "header", "footer", "sheet", "query", "params", "scheduler")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": SPACE, "\\s+": SPACE}


class Declared(Struct, frozen=True):
    """Values that the user has called missing, or real, in one column or (None) in all."""

    items: tuple[tuple[str | None, str], ...] = ()

    @classmethod
    def of(cls, option: str, given: object) -> Declared:
        """From a value, a list in which 'age=99' names a column, or a dict by column."""
        items: list[tuple[str | None, str]] = []
        groups = given.items() if isinstance(given, Mapping) else [(None, given)]
        for column, values in groups:
            for value in one_or_several(values):
                if isinstance(value, bool) or not isinstance(value, str | Real):
                    raise UsageError(f"{option} lists numbers or words, not {value!r}.")
                name, text = column, level_text(value).strip()
                if column is None and "=" in text[1:]:
                    name, text = (part.strip() for part in text.rsplit("=", 1))
                items.append((None if name is None else str(name), text))
        return cls(tuple(items))

    def texts(self, column: str) -> set[str]:
        return {text for name, text in self.items if name is None or folded(name) == folded(column)}

    def numbers(self, column: str) -> list[float]:
        numbers = []
        for text in self.texts(column):
            try:
                numbers.append(float(re.sub(r",(?!\d{3}$)", ".", text.replace("−", "-"))))
            except ValueError:
                continue
        return numbers

    def for_columns(self, columns: Collection[str]) -> Declared:
        among = set(map(folded, columns)) if self.items else set()
        return Declared(
            tuple(item for item in self.items if item[0] is None or folded(item[0]) in among)
        )

    def __add__(self, other: Declared) -> Declared:
        return Declared(self.items + other.items)

    @property
    def written(self) -> list[str]:
        return [text if name is None else f"{name}={text}" for name, text in self.items]


class Hint(NamedTuple):
    """What other parts of a table have shown about a column; or a wish for its text as written."""

    decimal: str | None = None
    dayfirst: bool | None = None
    as_text: bool = False


class Reading(Struct, frozen=True):
    """None leaves a choice to the evidence in the data."""

    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | int | None = None
    footer: int | None = None
    rename: Mapping[str, str] = {}
    na_values: Declared = Declared()
    keep_values: Declared = Declared()
    dayfirst: bool | None = None
    sheet: str | int | None = None
    query: str | None = None
    params: Mapping[str, Any] = {}
    scheduler: str | None = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Reading:
        return cls(**{k: _CHECKS[k](k, value) for k, value in given.items() if value is not None})

    def for_columns(self, names: Collection[str]) -> Reading:
        """For a frame of only these columns, which have their final names."""
        na_values, keep_values = (
            own.for_columns(names) for own in (self.na_values, self.keep_values)
        )
        return replace(
            self, rename={}, scheduler=None, na_values=na_values, keep_values=keep_values
        )

    def without_codes(self, name: str, column: StoredColumn) -> StoredColumn:
        values = column.values
        if (
            not self.na_values.items
            or not isinstance(values, np.ndarray)
            or column.type.kind != "number"
        ):
            return column
        # In single precision, −999.9 is not the double of that name.
        codes = np.array(
            self.na_values.numbers(name), values.dtype if values.dtype.kind == "f" else float
        )
        is_code = np.isin(values, codes)
        if not is_code.any():
            return column
        return StoredColumn(column.type, np.where(is_code, np.nan, values))

    def allow_only(self, source: str, *options: str) -> None:
        """An option that this kind of data has no use for is a mistake."""
        for name in _OF_SOME_SOURCES:
            if name not in options and getattr(self, name) not in (None, {}):
                raise UsageError(f"The option {name} does not apply to {source}. Leave it out.")


def one_or_several(value: object) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def folded(name: str) -> str:
    """Equal for names that differ only in case, Unicode form or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _separator(option: str, value: object) -> str:
    mark = _SEPARATOR_NAMES.get(str(value), value)
    if not isinstance(mark, str) or len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
        raise UsageError(f"sep is one character, 'tab' or 'space', not {value!r}.")
    return mark


def _decimal(option: str, value: object) -> object:
    require_choice(option, value, ".,")
    return value


def _encoding(option: str, value: Any) -> str:
    try:
        "".encode(value)
    except (LookupError, TypeError, ValueError):
        raise UsageError(
            f"encoding {value!r} is not known. Use a name such as 'utf-8', 'cp1252' or 'gbk'."
        ) from None
    return codecs.lookup(value).name


def _header(option: str, value: object) -> bool | int:
    if isinstance(value, bool):
        return value
    if not isinstance(value, Integral) or int(value) < 1:
        raise UsageError(f"header is true, false or the number of its line, from 1, not {value!r}.")
    return int(value)


def _footer(option: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) <= 50:
        raise UsageError(f"footer is a number of rows from 0 to 50, not {value!r}.")
    return int(value)


def _rename(option: str, value: object) -> dict[str, str]:
    if not isinstance(value, Mapping) or not all(isinstance(v, str) for v in value.values()):
        raise UsageError("rename maps a column's name or number to a name, as in {3: 'weight'}.")
    return {str(old): new for old, new in value.items()}


def _of_type(kind: Any, description: str) -> Any:
    def check(option: str, value: object) -> object:
        if not isinstance(value, kind):
            raise UsageError(f"{option} is {description}, not {type(value).__name__}.")
        return value

    return check


_CHECKS = {
    "sep": _separator,
    "decimal": _decimal,
    "encoding": _encoding,
    "header": _header,
    "footer": _footer,
    "rename": _rename,
    "na_values": Declared.of,
    "keep_values": Declared.of,
    "dayfirst": _of_type(bool, "true or false"),
    "sheet": _of_type(str | int, "a sheet's name, or its number from 1"),
    "query": _of_type(str, "the text of an SQL query"),
    "scheduler": _of_type(str, "the address of a Dask scheduler"),
    "params": _of_type(Mapping, "a dict of the query's parameters"),
}
