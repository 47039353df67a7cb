"""One pass over the rows that answers many questions at once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from regreport.arrays import Integers
from regreport.design.design import Design
from regreport.sources.chunk import Chunk

# Each value merges with `+`. A key that a block has nothing for is left out.
Totals = dict[Hashable, Any]

_MOST_NAMED_ROWS = 10


class FirstRows(Struct, frozen=True):
    """A count of rows, with the positions of the first few."""

    count: int
    positions: list[int]

    @classmethod
    def of(cls, positions: Integers) -> FirstRows:
        return cls(len(positions), positions[:_MOST_NAMED_ROWS].tolist())

    def __add__(self, other: FirstRows) -> FirstRows:
        positions = self.positions + other.positions
        return FirstRows(self.count + other.count, positions[:_MOST_NAMED_ROWS])


def scan(design: Design, summarise: Callable[[Chunk], Totals]) -> Totals:
    return design.total(summarise, _merge)


def row_labels(design: Design, positions: Sequence[int]) -> list[str]:
    """Rows as a report names them: by the id column, else by their number in the source."""
    source, column = design.rows.source, design.roles.id
    if not positions:
        return []
    numbers = source.row_numbers(positions)
    if column is None:
        return [str(number) for number in numbers]
    ids = design.types[column].labels(source.rows_at([column], np.array(positions)).columns[column])
    return [
        ids.levels[code] if code >= 0 else f"({source.row_noun} {number})"
        for code, number in zip(ids.codes.tolist(), numbers, strict=True)
    ]


def _merge(left: Totals, right: Totals) -> Totals:
    return left | {key: left[key] + value if key in left else value for key, value in right.items()}
