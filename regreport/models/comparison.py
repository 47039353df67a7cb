"""Which of several models can be compared, and the tests between those that are nested."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from math import nan

import numpy as np

from regreport.arrays import Floats
from regreport.design.rows import UsedRows
from regreport.models.fitted import Fitted
from regreport.models.generalised import Generalised
from regreport.models.least_squares import LeastSquares
from regreport.models.projection import Projection
from regreport.models.transformed_response import log_jacobian
from regreport.results.inference import Comparison, NestedTest
from regreport.results.model import Model
from regreport.results.record import defined
from regreport.sources.chunk import Chunk

_NESTING_GAP = 1e-9


def compare(fits: Sequence[Fitted | None], records: Sequence[Model], refitted: bool) -> Comparison:
    """Each model is tested against the nearest earlier one that it nests or is nested in."""
    # One response with different values at the same positions means different rows, too.
    values = {(record.response, record.data.response_key) for record in records}
    same_rows = len({(record.data.rows_key, record.n_obs) for record in records}) == 1
    same_rows &= len(values) == len({record.response for record in records})
    same_response = len({(r.response, None if r.generalised else r.offset) for r in records}) == 1
    corrections = [nan] * len(fits)
    # A probability and a density are not on one scale.
    kinds = {isinstance(fit, Generalised) and fit.family.distribution.is_discrete for fit in fits}
    if same_rows and len(kinds) == 1 and len({record.data.response_key for record in records}) == 1:
        corrections = [
            0.0 if same_response or not fit else -2 * log_jacobian(fit.design) for fit in fits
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
    families = {fit.family if isinstance(fit, Generalised) else None for fit in (small, large)}
    if len(keys) > 1 or len(families) > 1 or small.rank == large.rank:
        return None
    narrow, wide = (
        fit.base if isinstance(fit, Generalised) else fit.solution for fit in (small, large)
    )

    own, rows = small.design.rows, large.design.rows
    # Rows that are not held cannot be looked up, so the larger model's pass brings them along.
    is_carried = not (own.source.is_held and rows.source.is_held)
    if is_carried:
        if (
            small_record.data.hash_function == "SHA-256"
            and small_record.data.hash != large_record.data.hash
        ):
            return None
        if any(name not in rows.source for name in own.columns):
            return None
        rows = UsedRows(
            rows.source, rows.inputs, own.columns, rows.weighting, rows.required, rows.inputs
        )

    def summarise(block: Chunk) -> Floats:
        same = block if is_carried else own.source.rows_at(own.columns, block.positions)
        scores, weights = Projection(narrow, same).scores, large.design.weights(block)
        return Projection(wide, block).scores @ (scores if weights is None else scores * weights).T

    kept = wide.own.kept
    overlap = large.design.total(summarise, rows=rows)[np.ix_(kept, narrow.own.kept)]
    if not abs(np.square(overlap).sum() - small.rank) <= _NESTING_GAP * large.rank:
        return None
    added = np.zeros((len(large.design.names), large.rank - small.rank))
    added[kept] = np.linalg.qr(overlap, mode="complete")[0][:, small.rank :]
    if isinstance(large, Generalised) and isinstance(small, Generalised):
        test = large.test("", nan, _likelihood_ratio(smaller[1], larger[1], large), added.shape[1])
    else:
        test = large.test("", *large.restricted(added.T), added.shape[1])
    return NestedTest(
        small_record.name,
        large_record.name,
        test.df,
        large.test_df,
        test.statistic,
        test.p_value,
    )


def _likelihood_ratio(smaller: Model, larger: Model, fit: Generalised) -> float:
    """Undefined with robust errors, separation or Firth's penalty, under which it is not χ²."""
    key, scale = (
        ("log_likelihood", -0.5) if fit.family.has_unit_dispersion else ("deviance", fit.sigma**2)
    )
    before, after = smaller.statistics[key], larger.statistics[key]
    is_chi_squared = not (fit.firth or fit.separation) and fit.options.vcov == "classical"
    if before is None or after is None or not is_chi_squared:
        return nan
    return float(max((before - after) / (scale or nan), 0.0))
