"""Python values, as spreadsheets, JSON and databases give them, as a column."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from numbers import Number
from typing import Any

import numpy as np
from msgspec.structs import replace

from regreport.sources.chunk import (
    CONTAINERS,
    DATES,
    DOUBLE,
    DURATIONS,
    ColumnType,
    StoredColumn,
    level_text,
    unusable,
    whole_number_type,
)
from regreport.sources.dates import days_since_1970
from regreport.sources.texts import MISSING, Spelling, TextReader


def column_of(values: Sequence[Any], spelling: Spelling, read_text: TextReader) -> StoredColumn:
    kinds = set(map(type, values)) - {type(None)}
    if str in kinds and len(kinds) > 1:
        absent = MISSING | spelling.missing
        others = [None if isinstance(v, str) and v.strip() in absent else v for v in values]
        if str not in set(map(type, others)):
            values, kinds = others, kinds - {str}
    if kinds <= {bool}:
        return StoredColumn(ColumnType("logical"), np.array(values, float))
    if all(issubclass(kind, Number) for kind in kinds):
        try:
            numbers = np.array(values, float)
        except OverflowError:
            return unusable(len(values), "holds whole numbers too large to compute with")
        is_whole = np.array_equal(numbers, np.rint(numbers), equal_nan=True)
        return StoredColumn(whole_number_type(numbers) if is_whole else DOUBLE, numbers)
    if all(issubclass(kind, datetime.date) for kind in kinds):
        days = [None if value is None else days_since_1970(value) for value in values]
        return StoredColumn(DATES, np.array(days, float))
    if kinds == {datetime.timedelta}:
        days = [None if value is None else value / datetime.timedelta(1) for value in values]
        return StoredColumn(DURATIONS, np.array(days, float))
    if kinds & {list, dict, bytes, memoryview}:
        return unusable(len(values), CONTAINERS)
    if str in kinds and any(issubclass(kind, datetime.date) for kind in kinds):
        # A spreadsheet set to the wrong locale swaps what it can, and leaves the rest as text.
        position = next(
            k for k, v in enumerate(values) if isinstance(v, str) and v.strip() not in MISSING
        )
        return unusable(
            len(values), f"mixes dates with text, such as {values[position][:60]!r}", position
        )
    # Numbers among text are written as the text is said to be, or else with a point.
    if any(isinstance(value, float) and value % 1 for value in values):
        spelling = replace(spelling, decimal=spelling.decimal or ".")
    texts = (
        cell_text(v).replace(".", spelling.decimal or ".") if isinstance(v, float) else cell_text(v)
        for v in values
    )
    places: dict[str, int] = {}
    codes = [places.setdefault(text, len(places)) for text in texts]
    return read_text(np.array(codes), list(places), spelling)


def cell_text(value: object) -> str:
    return "" if value is None else level_text(value)
