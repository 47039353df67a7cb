"""The working columns of plain terms, which are the source's own but for their origins.

They are handled as arrays, and a run of them is copied in one call. So a wide design is quick, and
threads seldom wait for the interpreter's lock.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regreport.arrays import Floats, Integers, padded_rows
from regreport.numerics.double_double import DoubleDouble
from regreport.sources.chunk import Chunk, ColumnType

_SAMPLE_ROWS = 1024
_WIDE_SAMPLE_ROWS = 32


@dataclass(frozen=True)
class PlainColumns:
    """`places` are in the working matrix, and `roundings` are relative."""

    places: Integers
    names: list[str]
    origins: Floats
    roundings: Floats

    @classmethod
    def of(
        cls, names: Mapping[int, str], intercept: bool, rows: Chunk, types: Mapping[str, ColumnType]
    ) -> PlainColumns:
        own, some = [*names.values()], sampled(len(rows), len(names))
        origins = centres([rows.numbers(n)[some] for n in own]) if intercept else np.zeros(len(own))
        return cls(
            np.fromiter(names, int), own, origins, np.array([types[n].rounding for n in own])
        )

    def restricted(self, kept: Sequence[int]) -> PlainColumns:
        _, own, places = np.intersect1d(self.places, kept, return_indices=True)
        names = [self.names[k] for k in own]
        return PlainColumns(places, names, self.origins[own], self.roundings[own])

    def block(self, rows: Chunk, width: int, exact: bool) -> Floats | DoubleDouble:
        """A working matrix in which only these columns are filled in."""
        if exact:  # One at a time, so that the steps stay in the cache.
            pairs = DoubleDouble.zeros(width, len(rows))
            for place, name, origin in zip(self.places, self.names, self.origins, strict=True):
                pairs[place] = DoubleDouble.difference(rows.numbers(name), origin)
            return pairs
        if rows.pack and len(self._runs) == 1:
            [(places, names, origins)] = self._runs
            if (block := rows.pack.surrender(names, places.start, width - places.stop)) is not None:
                block[places] -= origins
                return block
        block = padded_rows(width, len(rows))[:, : len(rows)]
        for places, names, origins in self._runs:
            own = block[places]
            np.subtract(rows.stacked(names, spare=own), origins, out=own)
        return block

    def rounding(self, norms: Floats) -> Floats:
        return np.asarray(self.roundings * (norms[self.places] + np.abs(self.origins) * norms[0]))

    @cached_property
    def _runs(self) -> list[tuple[slice, list[str], Floats]]:
        starts = np.flatnonzero(np.diff(self.places, prepend=-2) > 1).tolist()
        return [
            (
                np.s_[self.places[a] : self.places[b - 1] + 1],
                self.names[a:b],
                self.origins[a:b, None],
            )
            for a, b in itertools.pairwise([*starts, len(self.places)])
        ]


def sampled(n_rows: int, n_columns: int) -> slice:
    """The rows that give origins. Any point within the data will do, so no pass is spent on it."""
    return np.s_[:: -(-n_rows // (_SAMPLE_ROWS if n_columns < n_rows else _WIDE_SAMPLE_ROWS))]


def centres(columns: Sequence[Floats]) -> Floats:
    """Each one's mean, taken from its first value so that a constant's is exact."""
    if not columns:
        return np.zeros(0)
    values = np.concatenate(columns).reshape(len(columns), -1)
    with np.errstate(all="ignore"):
        return np.asarray(values[:, 0] + (values - values[:, :1]).mean(axis=1))
