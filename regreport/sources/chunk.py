"""A run of consecutive rows, in the two column types that models need."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from regreport.arrays import Floats, Integers, Mask

PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")

Kind = Literal["number", "logical", "date", "duration", "text", "category"]


@dataclass(frozen=True)
class Labels:
    """Text as indices into `levels`, with -1 for a missing value."""

    codes: Integers
    levels: list[str]

    @classmethod
    def from_texts(cls, codes: Integers, texts: Sequence[str | None]) -> Labels:
        """Join the codes whose texts are equal. None, like the code -1, is missing."""
        levels = [text for text in dict.fromkeys(texts) if text is not None]
        place = {text: index for index, text in enumerate(levels)}
        lookup = [-1 if text is None else place[text] for text in texts]
        return cls(
            np.array([*lookup, -1], dtype=np.min_scalar_type(-len(levels) - 1))[codes], levels
        )

    def __getitem__(self, rows: slice | Mask | Integers) -> Labels:
        return Labels(self.codes[rows], self.levels)

    def __len__(self) -> int:
        return len(self.codes)


Values = Floats | Labels


@dataclass(frozen=True)
class ColumnType:
    """What a column holds. A "category" is text whose levels, and their order, were declared.

    `rounding` bounds the relative error of a stored number.
    """

    kind: Kind
    rounding: float = 0.0

    @property
    def contents(self) -> str:
        names = {"date": "dates", "duration": "durations"}
        return "text" if self.is_text else names.get(self.kind, "numbers")

    @property
    def is_text(self) -> bool:
        return self.kind in ("text", "category")


# Spreadsheets and R write doubles with 15 significant digits.
DOUBLE = ColumnType("number", 5e-15)


def whole_number_type(values: Floats) -> ColumnType:
    """Integers carry no rounding error while a double can hold them."""
    largest = max(np.fmax.reduce(values, initial=0), -float(np.fmin.reduce(values, initial=0)))
    return ColumnType("number") if largest < 2**53 else DOUBLE


@dataclass(frozen=True)
class Chunk:
    """Columns of equal length, with each row's position in the source (from 0)."""

    columns: dict[str, Values]
    positions: Integers

    def __len__(self) -> int:
        return len(self.positions)

    def numbers(self, name: str) -> Floats:
        values = self.columns[name]
        assert not isinstance(values, Labels)
        return values

    def __getitem__(self, rows: slice | Mask | Integers) -> Chunk:
        columns = {name: values[rows] for name, values in self.columns.items()}
        return Chunk(columns, self.positions[rows])


def missing(values: Values) -> Mask:
    return values.codes < 0 if isinstance(values, Labels) else np.isnan(values)


def as_labels(values: Values) -> Labels:
    """Numbers as levels, in numeric order and written without needless decimals."""
    if isinstance(values, Labels):
        return values
    distinct, codes = np.unique(values, return_inverse=True)
    return Labels(np.where(np.isnan(values), -1, codes), [level_text(v) for v in distinct.tolist()])


def level_text(value: object) -> str:
    if isinstance(value, float):
        return repr(float(value) + 0.0).removesuffix(".0")
    return str(value)
