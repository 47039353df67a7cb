"""The most correlated columns against each other, which shows what their correlations rest on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from regreport.design.design import Design
from regreport.models import clouds
from regreport.models.scan import Totals
from regreport.results.collinearity import Pair
from regreport.results.plots import Scatter
from regreport.sources.chunk import Chunk

_MOST_PAIRS = 4


class Pairs:
    def __init__(self, design: Design, strongest: Sequence[Pair]) -> None:
        self._design = design
        pairs = [[design.names.index(n) for n in (pair.first, pair.second)] for pair in strongest]
        # Two indicators would make only four dots.
        self._pairs = [
            (x, y)
            for x, y in pairs
            if any(piece.level is None for piece in (*design.pieces[x], *design.pieces[y]))
        ][:_MOST_PAIRS]

    def summarise(self, rows: Chunk) -> Totals:
        if not self._pairs:
            return {}
        matrix = self._design.matrix
        values = matrix.change.columns(np.asarray(matrix.block(rows, False)).T).T
        return {
            ("pair", x, y): clouds.plane_sketch(values[x], values[y], rows.positions)
            for x, y in self._pairs
        }

    def plots(self, totals: Totals, binned: bool) -> list[Scatter]:
        names = self._design.names
        return [
            Scatter(names[x], names[y], clouds.cloud(totals["pair", x, y], binned))
            for x, y in self._pairs
        ]
