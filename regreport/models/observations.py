"""What a least squares fit says about single rows, fitted or new."""

from __future__ import annotations

import operator
from collections.abc import Callable
from math import nan

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.design.expressions import BadValueError
from regreport.design.rows import UsedRows
from regreport.errors import DataError
from regreport.models.least_squares import LeastSquares
from regreport.sources.chunk import Chunk
from regreport.sources.source import Source

Table = dict[str, Floats]

# Leverage within this many times its own rounding error of 1 is 1.
_LEVERAGE_GAP = 50 * np.finfo(float).eps
# A new row may break an exact dependency by this share of the columns' size.
_ESTIMABLE_GAP = 1e-7


def observe(fit: LeastSquares, rows: Chunk) -> Table:
    """Fitted values, residuals and leverage. What would be 0/0 at leverage one is NaN."""
    assert fit.design.response is not None
    observed = fit.design.response.values(rows)
    parts = _orthogonal_parts(fit, rows, new=False)
    residual = np.zeros(len(rows)) if fit.degeneracy else parts[-1].copy()
    leverage = _leverage(fit, parts)
    growth = 1.0 if fit.factor.needs_exact_rows else fit.factor.amplification
    error = max(growth, fit.rank) if fit.solution.summary.exact else growth**2
    is_one = leverage > 1 - _LEVERAGE_GAP * error
    leverage[is_one], residual[is_one] = 1.0, 0.0
    gap = np.where(is_one, nan, 1 - leverage)
    return {
        "observed": observed,
        "fitted": observed - residual,
        "residual": residual,
        "leverage": leverage,
        "std_residual": residual / ((fit.sigma or nan) * np.sqrt(gap)),
        "loo_residual": residual / gap,
    }


def predict(fit: LeastSquares, rows: Chunk, interval: str | None) -> Table:
    """The fitted mean with its standard error, and limits for that mean or for a new value."""
    parts = _orthogonal_parts(fit, rows, new=True)
    _require_estimable(fit, rows, parts)
    fitted = fit.design.matrix.response_origin - parts[-1]
    if fit.design.offset is not None:
        fitted += fit.design.offset.values(rows)
    error = fit.sigma * np.sqrt(_leverage(fit, parts))
    table = {"fitted": fitted, "std_error": error}
    if interval is not None:
        margin = fit.critical_t * (
            np.hypot(error, fit.sigma) if interval == "prediction" else error
        )
        table |= {"lower": fitted - margin, "upper": fitted + margin}
    return table


def all_observations(fit: LeastSquares) -> tuple[Integers, Table]:
    """The positions of the rows used, and their values."""
    return _gather(fit, fit.design.rows, lambda rows: observe(fit, rows))


def all_predictions(fit: LeastSquares, source: Source, interval: str | None) -> Table:
    """One prediction for each row of new data, NaN where a predictor is missing."""
    names = fit.design.predictor_columns
    rows = UsedRows(source, names, [] if names else source.column_names[:1])
    for name, found in source.types(names).items():
        had, has = fit.design.types[name].contents, found.contents
        if had != has and name not in fit.design.factor_columns:
            raise DataError(
                f"Column {name!r} held {had} when the model was fitted, but holds {has} in "
                f"{source.name}. Convert it."
            )
    positions, values = _gather(fit, rows, lambda chunk: predict(fit, chunk, interval))
    keys = ["fitted", "std_error", *(["lower", "upper"] if interval else [])]
    table = {key: np.full(source.count_rows(rows.columns), nan) for key in keys}
    for key, column in values.items():
        table[key][positions] = column
    return table


def _gather(
    fit: LeastSquares, rows: UsedRows, compute: Callable[[Chunk], Table]
) -> tuple[Integers, Table]:
    blocks, _ = fit.design.reduce(lambda c: [(c.positions, compute(c))], operator.iadd, rows)
    if blocks is None:
        return np.arange(0), {}
    table = {key: np.concatenate([values[key] for _, values in blocks]) for key in blocks[0][1]}
    return np.concatenate([positions for positions, _ in blocks]), table


def _orthogonal_parts(fit: LeastSquares, rows: Chunk, new: bool) -> Floats:
    block = fit.design.matrix.block(rows, fit.factor.needs_exact_rows, blank_last=new)
    return fit.factor.residuals(block)


def _leverage(fit: LeastSquares, parts: Floats) -> Floats:
    weights = np.square(fit.factor.inverse_pivots[:-1])
    return np.asarray(weights @ np.square(parts[:-1], out=parts[:-1]))


def _require_estimable(fit: LeastSquares, rows: Chunk, parts: Floats) -> None:
    """Off an exact dependency, a prediction would depend on which column was left out."""
    factor = fit.factor
    for column in np.flatnonzero(~factor.kept[1:-1]) + 1:
        size = np.abs(factor.relations.high[:, column]) @ factor.norms
        broken = np.abs(parts[column]) > factor.noise[column] + _ESTIMABLE_GAP * size / fit.n**0.5
        if broken.any():
            raise BadValueError(
                int(rows.positions[broken.argmax()]),
                f"The exact dependency that left {fit.design.names[column]} without an estimate "
                "does not hold",
                "The fitted data says nothing about such a row. Leave it out, or drop a term.",
            )
