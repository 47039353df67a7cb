"""A pandas data frame as a source."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import xxhash

from regreport.arrays import Integers
from regreport.errors import DataError, UsageError
from regreport.sources.chunk import DOUBLE, ColumnType, Labels, level_text, whole_number_type
from regreport.sources.source import Source, StoredColumn

_NUMBER_OBJECTS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_DAY = pd.Timedelta(days=1)


class FrameSource(Source):
    """Reads a frame in place. Rows are named by position, counting from 1."""

    name = "the data frame"
    shares_memory = True

    def __init__(self, frame: object) -> None:
        if not isinstance(frame, pd.DataFrame):
            raise UsageError(
                "data must be a pandas DataFrame or the path of a CSV file, "
                f"not {type(frame).__name__}."
            )
        # Under copy-on-write this is a snapshot that costs no memory.
        self._frame = frame.copy(deep=False)
        self._labels = {str(label): label for label in frame.columns.tolist()}
        super().__init__([str(label) for label in frame.columns.tolist()])

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        return [position + 1 for position in positions]

    def digest(self, names: Sequence[str]) -> tuple[str, str]:
        stored = (self._stored[name].values for name in names)
        levels = [values.levels for values in stored if isinstance(values, Labels)]
        content = repr((self._checksums[tuple(names)], levels))
        return "XXH3-128", xxhash.xxh3_128_hexdigest(content.encode())

    def index(self, positions: Sequence[int] | Integers) -> Any:
        index = self._frame.index
        return index if len(positions) == len(index) else index.take(np.asarray(positions))

    def _read(self, names: Sequence[str]) -> list[StoredColumn]:
        stored = self._read_wide(names) if len(names) > len(self._frame) else {}
        return [stored.get(name) or _store(name, self._frame[self._labels[name]]) for name in names]

    def _read_wide(self, names: Sequence[str]) -> dict[str, StoredColumn]:
        """Plain numbers in bulk: pandas is slower to hand out a short column than to copy it."""
        places = {name: place for place, name in enumerate(self.column_names)}
        dtypes, groups = self._frame.dtypes.tolist(), defaultdict(list)
        for name in names:
            groups[dtypes[places[name]]].append(name)
        stored: dict[str, StoredColumn] = {}
        for dtype, group in groups.items():
            if isinstance(dtype, np.dtype) and dtype.kind in "iuf":
                values = self._frame.iloc[:, [places[name] for name in group]].to_numpy().T
                column_type = _numeric_type(dtype, values.ravel())
                stored |= {
                    n: StoredColumn(column_type, v) for n, v in zip(group, values, strict=True)
                }
        return stored


def _store(name: str, column: pd.Series[Any]) -> StoredColumn:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _labelled(ColumnType("category"), column.cat.codes.to_numpy(), dtype.categories)
    if isinstance(dtype, pd.PeriodDtype):
        return _store(name, column.dt.to_timestamp())
    if isinstance(dtype, pd.SparseDtype):
        return _store(name, pd.Series(np.asarray(column)))
    if dtype.kind in "biuf":
        plain = isinstance(dtype, np.dtype)
        values = column.to_numpy() if plain else column.to_numpy(np.float64, na_value=np.nan)
        return StoredColumn(_numeric_type(dtype, values), values)

    inferred = pd.api.types.infer_dtype(column, skipna=True)
    if inferred == "boolean":
        return _store(name, column.astype("boolean"))
    if inferred in _NUMBER_OBJECTS:
        return StoredColumn(DOUBLE, column.to_numpy(np.float64, na_value=np.nan))
    if dtype.kind == "M" or inferred in ("date", "datetime"):
        days = (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")) / _DAY
        return StoredColumn(ColumnType("date", DOUBLE.rounding), days.to_numpy(np.float64))
    if dtype.kind == "m":
        days = (
            column.dt.total_seconds().to_numpy(np.float64, na_value=np.nan) / _DAY.total_seconds()
        )
        return StoredColumn(ColumnType("duration", DOUBLE.rounding), days)
    if inferred == "complex":
        raise DataError(f"Column {name!r} holds complex numbers. Use its real part or modulus.")
    try:
        return _labelled(ColumnType("text"), *pd.factorize(column))
    except (TypeError, NotImplementedError):
        raise DataError(
            f"Column {name!r} holds lists or other containers. A model needs one value in a cell."
        ) from None


def _numeric_type(dtype: Any, values: Any) -> ColumnType:
    if dtype.kind == "b":
        return ColumnType("logical")
    if dtype.kind == "f":
        # A value computed in a short type has usually been rounded more than once.
        epsilon = float(np.finfo(f"f{dtype.itemsize}").eps)
        return ColumnType("number", max(DOUBLE.rounding, 2 * epsilon))
    return whole_number_type(values)


def _labelled(column_type: ColumnType, codes: Any, distinct: Any) -> StoredColumn:
    texts = [text if text.strip() else None for text in map(level_text, distinct.tolist())]
    return StoredColumn(column_type, Labels.from_texts(codes, texts))
