"""Made-up rows in which some inputs vary and the others are typical of the data."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from regreport.design.design import Design
from regreport.design.factors import Mixture
from regreport.models.description import level_moments
from regreport.models.scan import Totals
from regreport.sources.chunk import Chunk, Labels, Values


def typical_rows(
    design: Design, totals: Totals, varied: Mapping[str, Values], equal_levels: bool = False
) -> Chunk:
    """Numbers are at their means. A factor is a blend of its levels, equal or as in the data."""
    size = len(next(iter(varied.values())))
    levels = level_moments(totals)
    columns: dict[str, Any] = {}
    for name in design.predictor_columns:
        if name in varied:
            columns[name] = varied[name]
        elif factor := design.factor_columns.get(name):
            shares = np.array(
                [1.0 if equal_levels else levels[name][v].weight for v in factor.levels]
            )
            columns[name] = Mixture(shares / shares.sum(), size)
        elif name in levels:
            commonest = max(sorted(levels[name]), key=lambda level: levels[name][level].weight)
            columns[name] = Labels(np.zeros(size, np.intp), [commonest])
        else:
            columns[name] = np.full(size, totals["moments", name].mean)
    return Chunk(columns, np.arange(size))
