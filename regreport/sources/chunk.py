"""A run of consecutive rows, in the two column types that models need."""

from __future__ import annotations

import datetime
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from regreport.arrays import Floats, Integers, Mask
from regreport.sources.pack import CACHED_CELLS, Pack

CONTAINERS = "holds lists or other containers, where a model needs one value"

Kind = Literal["number", "logical", "date", "duration", "text", "category"]


class Labels(Struct, frozen=True):
    """Text as indices into `levels`, with -1 for a missing value."""

    codes: Integers
    levels: list[str]

    @classmethod
    def from_texts(cls, codes: NDArray[Any], texts: Sequence[str | None]) -> Labels:
        """Join the codes whose texts are equal. None, like the code -1, is missing."""
        place: dict[str, int] = {}
        lookup = [-1 if text is None else place.setdefault(text, len(place)) for text in texts]
        levels = list(place)
        return cls(
            np.array([*lookup, -1], dtype=np.min_scalar_type(-len(levels) - 1))[codes], levels
        )

    def compacted(self) -> Labels:
        """With only the levels that occur, in the same order."""
        present, codes = np.unique(self.codes, return_inverse=True)
        return Labels.from_texts(
            codes, [None if k < 0 else self.levels[k] for k in present.tolist()]
        )

    def __getitem__(self, rows: slice | Mask | Integers) -> Labels:
        return Labels(self.codes[rows], self.levels)

    def __len__(self) -> int:
        return len(self.codes)


Values = Floats | Labels


class Doubt(NamedTuple):
    """Why a column was left as text. It stops only a model that uses the column."""

    position: int
    what: str
    remedy: str
    even_as_factor: bool = False
    # Whether other rows could settle it.
    is_ambiguous: bool = False


class OddValuesError(Exception):
    """Some of a column's distinct texts keep it from being read as numbers or dates."""

    def __init__(
        self, is_odd: ArrayLike, what: str, remedy: str, is_ambiguous: bool = False
    ) -> None:
        self.is_odd, self.what, self.remedy, self.is_ambiguous = is_odd, what, remedy, is_ambiguous


class Notation(NamedTuple):
    """How numbers or dates were written, where a report should say."""

    unit: str = ""
    decimal: str | None = None
    dayfirst: bool | None = None


class ColumnType(Struct, frozen=True):
    """What a column holds. A "category" is text whose levels, and their order, were declared.

    `rounding` bounds the relative error of a stored number. `written` gives numbers their names as
    levels, and one that `is_coded` is a factor unless a formula computes with it.
    """

    kind: Kind
    rounding: float = 0.0
    notation: Notation = Notation()
    written: Mapping[float, str] = {}
    is_coded: bool = False
    doubt: Doubt | None = None

    def labels(self, values: Values) -> Labels:
        """The values as levels, with numbers in their own order."""
        if isinstance(values, Labels):
            return values
        distinct, codes = np.unique(values, return_inverse=True)
        return Labels(np.where(np.isnan(values), -1, codes), [*map(self.level, distinct.tolist())])

    def level(self, value: float) -> str:
        if value in self.written:
            return self.written[value]
        if self.kind == "date" and -700_000 < value < 2_900_000:
            moment = datetime.datetime(1970, 1, 1) + datetime.timedelta(
                milliseconds=round(value * 864e5)
            )
            return str(moment).removesuffix(" 00:00:00")
        return level_text(value)

    def value(self, level: str) -> float:
        """The number that a level stands for."""
        for value, text in self.written.items():
            if text == level:
                return value
        if self.kind == "date" and "-" in level[1:]:
            return float(np.datetime64(level, "ms").astype(float) / 864e5)
        return float(level)

    @property
    def contents(self) -> str:
        names = {"date": "dates", "duration": "durations"}
        return "text" if self.is_text else names.get(self.kind, "numbers")

    @property
    def is_text(self) -> bool:
        return self.kind in ("text", "category")

    @property
    def is_quantity(self) -> bool:
        """Whether, as a term, it gets a slope and not levels."""
        return self.kind in ("number", "date", "duration") and not self.is_coded


# Spreadsheets and R write doubles with 15 significant digits.
DOUBLE = ColumnType("number", 5e-15)
# Both in days.
DATES = ColumnType("date", DOUBLE.rounding)
DURATIONS = ColumnType("duration", DOUBLE.rounding)


def whole_number_type(values: Floats) -> ColumnType:
    """Integers carry no rounding error while a double can hold them."""
    largest = max(np.fmax.reduce(values, initial=0), -float(np.fmin.reduce(values, initial=0)))
    return ColumnType("number") if largest < 2**53 else DOUBLE


def numeric_type(dtype: Any, values: Any) -> ColumnType:
    if dtype.kind == "b":
        return ColumnType("logical")
    if dtype.kind == "f":
        # A value computed in a short type has usually been rounded more than once.
        epsilon = float(np.finfo(f"f{dtype.itemsize}").eps)
        return ColumnType("number", max(DOUBLE.rounding, 2 * epsilon))
    return whole_number_type(values)


class StoredColumn(Struct, frozen=True, gc=False):
    """A whole column in its own storage type, which becomes doubles one chunk at a time."""

    type: ColumnType
    values: NDArray[Any] | Labels

    def part(self, rows: slice | Integers) -> Values:
        values = self.values[rows]
        return values if isinstance(values, Labels) else np.ascontiguousarray(values, np.float64)


def unusable(n_rows: int, what: str, position: int = 0) -> StoredColumn:
    doubt = Doubt(
        position, what + ",", "Convert it, or leave it out of the model.", even_as_factor=True
    )
    return StoredColumn(ColumnType("text", doubt=doubt), Labels(np.full(n_rows, -1), []))


def is_most(chosen: ArrayLike, counts: Integers) -> bool:
    """Whether some distinct values are most of them, or stand for most of the rows."""
    mask = np.asarray(chosen, bool)
    return bool(2 * mask.sum() > len(mask) or 2 * counts[mask].sum() > counts.sum())


class Chunk(Struct, frozen=True):
    """Columns of equal length, with each row's position in the source (from 0)."""

    columns: dict[str, Values]
    positions: Integers
    pack: Pack | None = None

    def __len__(self) -> int:
        return len(self.positions)

    def numbers(self, name: str) -> Floats:
        values = self.columns[name]
        assert not isinstance(values, Labels)
        return values

    def packed(self) -> Chunk:
        """With a pack, if one would fit the cache."""
        if self.pack or not 0 < len(self) * len(self.columns) <= CACHED_CELLS:
            return self
        numbers = {n: v for n, v in self.columns.items() if not isinstance(v, Labels)}
        return Chunk(self.columns, self.positions, Pack(numbers, len(self))) if numbers else self

    def stacked(self, names: list[str], spare: Floats | None = None) -> Floats:
        """Numeric columns as rows, to be read only: from the pack, or copied into any `spare`."""
        if self.pack and (view := self.pack.view(names)) is not None:
            return view
        return np.concatenate([self.numbers(name)[None] for name in names], out=spare)

    def __getitem__(self, rows: slice | Mask | Integers) -> Chunk:
        columns = {name: values[rows] for name, values in self.columns.items()}
        return Chunk(columns, self.positions[rows])


def joined(parts: Sequence[Values], levels: Sequence[str]) -> Values:
    """One after another. Labels start from these `levels`."""
    labels = [part for part in parts if isinstance(part, Labels)]
    if not labels:
        return np.concatenate(parts)  # type: ignore[arg-type]
    place = {level: index for index, level in enumerate(levels)}
    codes = [
        np.array([*(place.setdefault(v, len(place)) for v in part.levels), -1])[part.codes]
        for part in labels
    ]
    return Labels(np.concatenate(codes), list(place))


def compacted(values: Any) -> Any:
    """Without the levels of other rows, so that few rows take little room."""
    return values.compacted() if isinstance(values, Labels) else values


def missing(values: Values) -> Mask:
    return values.codes < 0 if isinstance(values, Labels) else np.isnan(values)


def as_labels(values: Values) -> Labels:
    """Numbers as levels, in numeric order and written without needless decimals."""
    return DOUBLE.labels(values)


def level_text(value: object) -> str:
    if isinstance(value, float):
        return repr(float(value) + 0.0).removesuffix(".0")
    return str(value)
