"""The base of every result."""

from math import isfinite
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

Value = float | None


class Record(msgspec.Struct, frozen=True):
    """Read a field as `record.aic` or `record["aic"]`; `dict(record)` gives them all."""

    def keys(self) -> tuple[str, ...]:
        return self.__struct_fields__

    def __getitem__(self, key: str) -> Any:
        if key not in self.__struct_fields__:
            raise KeyError(key)
        return getattr(self, key)


def defined(value: float) -> Value:
    """A plain float, or None in place of NaN and infinity."""
    return float(value) + 0.0 if isfinite(value) else None


def defined_list(values: ArrayLike) -> Any:
    """Nested lists of plain floats, with None in place of NaN and infinity."""
    array = np.asarray(values, dtype=np.float64) + 0.0
    return np.ma.masked_invalid(array).tolist()
