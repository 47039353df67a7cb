"""Which of several models can be compared, and the tests between those that are nested."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Sequence
from math import nan

import numpy as np

from regreport.arrays import Floats
from regreport.design.design import Design
from regreport.design.expressions import Column
from regreport.models.fitted import Fitted
from regreport.models.least_squares import LeastSquares
from regreport.models.projection import Projection
from regreport.results.inference import Comparison, NestedTest
from regreport.results.model import Model
from regreport.results.record import defined
from regreport.sources.chunk import Chunk

_NESTING_GAP = 1e-9
_SLOPE_STEP = 1e-5


def compare(fits: Sequence[Fitted | None], records: Sequence[Model], refitted: bool) -> Comparison:
    """Each model is tested against the nearest earlier one that it nests or is nested in."""
    same_rows = len({record.data.rows_key for record in records}) == 1
    same_response = len({(record.response, record.data.response_key) for record in records}) == 1
    corrections = [nan] * len(fits)
    if same_rows and len({record.data.response_key for record in records}) == 1:
        corrections = [
            0.0 if same_response or not fit else -2 * _log_jacobian(fit.design) for fit in fits
        ]
    criteria = {
        key: [
            defined((nan if (value := r.statistics[key]) is None else value) + c)
            for r, c in zip(records, corrections, strict=True)
        ]
        for key in ("aic", "bic")
    }
    nested: list[NestedTest] = []
    plain = [
        (fit, r) for fit, r in zip(fits, records, strict=True) if isinstance(fit, LeastSquares)
    ]
    for place, later in enumerate(plain):
        tests = (
            _nested(*sorted([earlier, later], key=lambda pair: pair[0].rank))
            for earlier in reversed(plain[:place])
        )
        nested += itertools.islice(filter(None, tests), 1)
    return Comparison(same_rows, same_response, refitted, criteria["aic"], criteria["bic"], nested)


def _nested(
    smaller: tuple[LeastSquares, Model], larger: tuple[LeastSquares, Model]
) -> NestedTest | None:
    """Nesting is read from the columns' values, so x is found within ns(x, 3)."""
    (small, small_record), (large, large_record) = smaller, larger
    keys = {
        (r.data.rows_key, r.data.response_key, r.data.weights_key, r.response, r.offset)
        for r in (small_record, large_record)
    }
    if len(keys) > 1 or small.rank == large.rank:
        return None

    def summarise(rows: Chunk) -> Floats:
        own = small.design.rows
        scores = Projection(small.solution, own.source.rows_at(own.columns, rows.positions)).scores
        weights = large.design.weights(rows)
        return (
            Projection(large.solution, rows).scores
            @ (scores if weights is None else scores * weights).T
        )

    kept = large.solution.own.kept
    overlap = large.design.reduce(summarise, operator.add)[0][np.ix_(kept, small.solution.own.kept)]
    if abs(np.square(overlap).sum() - small.rank) > _NESTING_GAP * large.rank:
        return None
    added = np.zeros((len(large.design.names), large.rank - small.rank))
    added[kept] = np.linalg.qr(overlap, mode="complete")[0][:, small.rank :]
    test = large.test("", *large.restricted(added.T), added.shape[1])
    return NestedTest(
        small_record.name,
        large_record.name,
        test.df,
        large.covariance.df,
        test.statistic,
        test.p_value,
    )


def _log_jacobian(design: Design) -> float:
    """Σ log |d response / d y|, or NaN unless the response is monotone in one column."""
    response = design.response
    if response is None or isinstance(response, Column):
        return 0.0
    if len(response.columns) > 1 or design.types[response.columns[0]].is_text:
        return nan
    [name], weighting = response.columns, design.rows.weighting

    def summarise(rows: Chunk) -> Floats:
        y = rows.numbers(name)
        step = _SLOPE_STEP * np.where(y, np.abs(y), np.abs(y).mean() or 1.0)
        counts = rows.numbers(weighting.column) if weighting and weighting.is_frequency else 1.0
        with np.errstate(all="ignore"):
            high, low = (
                response.evaluate(Chunk({name: y + side * step}, rows.positions))
                for side in (1, -1)
            )
            slopes = (high - low) / (2 * step)
            return np.array(
                [(counts * np.log(np.abs(slopes))).sum(), (slopes > 0).sum(), (slopes < 0).sum()]
            )

    total, rising, falling = design.reduce(summarise, operator.add)[0]
    return nan if rising and falling else float(total)
