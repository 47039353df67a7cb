"""A chunk's numeric columns, copied into one array that fits the cache.

The checksum, the search for missing values and the working matrix then share one reading of
memory. Each is also a single call, so threads seldom wait for the interpreter's lock.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from regreport.arrays import Floats, padded_rows

CACHED_CELLS = 2**20


class Pack:
    """Each column is a row, and there is a spare row at each end."""

    def __init__(self, columns: Mapping[str, Floats], length: int) -> None:
        self._names: list[str | None] = [None, *columns, None]
        self._padded = padded_rows(len(self._names), length)
        self._padded[:, length:] = 0.0
        self._rows = self._padded[:, :length]
        np.concatenate([values[None] for values in columns.values()], out=self._rows[1:-1])

    @property
    def content(self) -> memoryview:
        return self._padded[1:-1].data

    def view(self, names: list[str]) -> Floats | None:
        """Of columns that lie together, in this order."""
        start = self._start(names)
        return None if start is None else self._rows[start : start + len(names)]

    def surrender(self, names: list[str], before: int, after: int) -> Floats | None:
        """The same with some rows on each side, to be written over. The pack is then empty."""
        start = self._start(names)
        if start is None or not before <= start <= len(self._names) - len(names) - after:
            return None
        self._names = []
        return self._rows[start - before : start + len(names) + after]

    def _start(self, names: list[str]) -> int | None:
        if names[0] not in self._names:
            return None
        start = self._names.index(names[0])
        return start if self._names[start : start + len(names)] == names else None
