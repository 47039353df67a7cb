"""A pandas data frame, read in place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from regreport.arrays import Integers
from regreport.sources.chunk import (
    CONTAINERS,
    DATES,
    DOUBLE,
    DURATIONS,
    StoredColumn,
    level_text,
    numeric_type,
    unusable,
)
from regreport.sources.reader import Reader
from regreport.sources.reading import Reading
from regreport.sources.texts import Spelling, categories, stored_as_text

_NUMBER_OBJECTS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_DAY = pd.Timedelta(days=1)


class Frame(Reader):
    read_text = staticmethod(stored_as_text)

    def __init__(self, frame: pd.DataFrame, options: Reading) -> None:
        options.allow_only("a data frame")
        # Under copy-on-write this is a snapshot that costs no memory.
        self._frame = frame.copy(deep=False)
        super().__init__("the data frame", [*map(str, frame.columns.tolist())], options)

    def index(self, positions: Sequence[int] | Integers) -> Any:
        index = self._frame.index
        return index if len(positions) == len(index) else index.take(np.asarray(positions))

    def _read(self, places: Sequence[int]) -> list[StoredColumn]:
        stored = self._read_wide(places) if len(places) > len(self._frame) else {}
        rest = [place for place in places if place not in stored]
        if 3 * len(rest) > self._frame.shape[1]:  # All of them then come sooner than some.
            columns: Any = [column for _, column in self._frame.items()]
        else:
            columns = {place: self._frame.iloc[:, place] for place in rest}
        return [stored.get(k) or _store(columns[k], self.spelling(k)) for k in places]

    def _read_wide(self, places: Sequence[int]) -> dict[int, StoredColumn]:
        """Plain numbers in bulk: pandas is slower to hand out a short column than to copy it."""
        dtypes, groups = self._frame.dtypes.tolist(), defaultdict(list)
        for place in sorted(places):
            groups[dtypes[place]].append(place)
        stored: dict[int, StoredColumn] = {}
        for dtype, group in groups.items():
            if isinstance(dtype, np.dtype) and dtype.kind in "iuf":
                is_run = group[-1] - group[0] + 1 == len(group)  # A slice needs no copy.
                part = self._frame.iloc[:, slice(group[0], group[-1] + 1) if is_run else group]
                values = np.ascontiguousarray(part.to_numpy().T)
                column_type = numeric_type(dtype, values.ravel())
                stored |= {
                    k: StoredColumn(column_type, v) for k, v in zip(group, values, strict=True)
                }
        return stored


def _store(column: pd.Series[Any], spelling: Spelling) -> StoredColumn:
    dtype = column.dtype
    if isinstance(dtype, pd.ArrowDtype) and str(dtype).startswith("dictionary"):
        from regreport.sources.arrow import arrow_column

        return arrow_column(column.array.__arrow_array__(), spelling, stored_as_text)
    if isinstance(dtype, pd.CategoricalDtype):
        texts = [*map(level_text, dtype.categories.tolist())]
        return categories(column.cat.codes.to_numpy(), texts, spelling)
    if isinstance(dtype, pd.PeriodDtype):
        return _store(column.dt.to_timestamp(), spelling)
    if isinstance(dtype, pd.SparseDtype):
        return _store(pd.Series(np.asarray(column)), spelling)
    if dtype.kind in "biuf":
        plain = isinstance(dtype, np.dtype)
        values = column.to_numpy() if plain else column.to_numpy(np.float64, na_value=np.nan)
        return StoredColumn(numeric_type(dtype, values), values)

    inferred = pd.api.types.infer_dtype(column, skipna=True)
    if inferred == "boolean":
        return _store(column.astype("boolean"), spelling)
    if inferred in _NUMBER_OBJECTS:
        return StoredColumn(DOUBLE, column.to_numpy(np.float64, na_value=np.nan))
    if dtype.kind == "M" or inferred in ("date", "datetime"):
        days = (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")) / _DAY
        return StoredColumn(DATES, days.to_numpy(np.float64))
    if dtype.kind == "m":
        days = (
            column.dt.total_seconds().to_numpy(np.float64, na_value=np.nan) / _DAY.total_seconds()
        )
        return StoredColumn(DURATIONS, days)
    if inferred == "complex":
        return unusable(len(column), "holds complex numbers")
    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, NotImplementedError):
        return unusable(len(column), CONTAINERS)
    return stored_as_text(codes, [*map(level_text, distinct.tolist())], spelling)
