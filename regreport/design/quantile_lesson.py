"""Quantiles from all the rows, exactly as NumPy's, without holding the rows."""

from __future__ import annotations

from collections.abc import Callable, Generator
from typing import Any

import numpy as np

from regreport.arrays import Floats
from regreport.design.learning import Question
from regreport.numerics.quantiles import Thinned, cells
from regreport.sources.chunk import Chunk


def quantiles(
    values: Callable[[Chunk], Floats], sample: Thinned, shares: Floats
) -> Generator[Question, Any, Floats]:
    """With too many to hold, one pass finds the cells of the ranks, and one more reads those."""
    if sample.stride == 1 or not len(shares):
        return np.quantile(sample.values, shares)
    edges, places = sample.edges, shares * (sample.count - 1)
    counts = yield Question(
        lambda rows: np.bincount(cells(edges, values(rows)), minlength=2 * len(edges) + 1)
    )
    ranks, ends = np.array([np.floor(places), np.ceil(places)], int), counts.cumsum()
    homes = np.searchsorted(ends, ranks, "right")
    between = np.unique(homes[homes % 2 == 0])

    def within(rows: Chunk) -> list[Floats]:
        own = values(rows)
        return [own[np.isin(cells(edges, own), between)]]

    found = np.sort(np.concatenate((yield Question(within))))
    homes_found = cells(edges, found)

    def value(rank: int, home: int) -> float:
        if home % 2:
            return float(edges[home // 2])
        return float(found[np.searchsorted(homes_found, home) + rank - (ends[home] - counts[home])])

    low, high = np.vectorize(value)(ranks, homes)
    return np.asarray(low + (places - ranks[0]) * (high - low))
