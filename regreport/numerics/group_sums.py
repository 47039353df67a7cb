"""Mergeable sums of vectors by key."""

from __future__ import annotations

from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from regreport.arrays import Floats

_Part = tuple[NDArray[Any], Floats]


class GroupSums(Struct, frozen=True):
    """Parts are joined only when the later ones outgrow the first, so merging stays linear."""

    parts: tuple[_Part, ...]

    @classmethod
    def of(cls, keys: NDArray[Any], vectors: Floats) -> GroupSums:
        """One vector in each column."""
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]])[: len(keys)])
        return cls(((keys[starts], np.add.reduceat(vectors.take(order, 1), starts, axis=1)),))

    def __add__(self, other: GroupSums) -> GroupSums:
        merged = GroupSums(self.parts + other.parts)
        first, *rest = (len(keys) for keys, _ in merged.parts)
        return merged._joined() if sum(rest) > first else merged

    @property
    def sums(self) -> Floats:
        return self._joined().parts[0][1]

    def _joined(self) -> GroupSums:
        keys, sums = zip(*self.parts, strict=True)
        return GroupSums.of(np.concatenate(keys), np.hstack(sums))
