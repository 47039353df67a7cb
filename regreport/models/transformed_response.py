"""The way back from a model of a logarithm, or of another transform of the response."""

from __future__ import annotations

from math import e, nan

import numpy as np

from regreport.arrays import Floats
from regreport.design.design import Design
from regreport.design.expressions import Apply, Column
from regreport.models.fitted import Fitted, Predictor, Table
from regreport.sources.chunk import Chunk

_SLOPE_STEP = 1e-5
_BASES = {"log": e, "log2": 2.0, "log10": 10.0}


def log_base(design: Design) -> float | None:
    """The base, if the response is the logarithm of a column."""
    response = design.response
    if (
        not isinstance(response, Apply)
        or len(response.inputs) != 1
        or not isinstance(response.inputs[0], Column)
    ):
        return None
    return _BASES.get(response.label.partition("(")[0].removeprefix("np."))


def smearing(fit: Fitted, base: float) -> float:
    """Duan's factor: the mean of the residuals, exponentiated."""

    def summarise(rows: Chunk) -> float:
        counts = fit.design.rows.precisions_and_counts(rows)[1]
        return float((counts * base ** fit.observe(rows)["residual"]).sum())

    return float(fit.design.total(summarise) / fit.solution.n)


def _unlogged(table: Table, base: float, factor: float, interval: str | None) -> Table:
    """A mean needs the smearing factor. The limits for a new value are quantiles, which do not."""
    with np.errstate(over="ignore"):
        mean = factor * base ** table["fitted"]
        limits = {
            k: base ** table[k] * (1.0 if interval == "prediction" else factor)
            for k in ("lower", "upper")
            if k in table
        }
    errors = {"std_error": mean * np.log(base) * table["std_error"]} if "std_error" in table else {}
    return table | {"fitted": mean} | errors | limits


def unlogging(predict: Predictor, base: float, factor: float) -> Predictor:
    return lambda rows, interval: _unlogged(predict(rows, interval), base, factor, interval)


def log_jacobian(design: Design) -> float:
    """Σ log |d response / d y|, or NaN unless the response is monotone in one column."""
    response = design.response
    if response is None or isinstance(response, Column):
        return 0.0
    if len(response.columns) > 1 or design.types[response.columns[0]].is_text:
        return nan
    [name] = response.columns

    def summarise(rows: Chunk) -> Floats:
        y = rows.numbers(name)
        step = _SLOPE_STEP * np.where(y, np.abs(y), np.abs(y).mean() or 1.0)
        counts = design.rows.precisions_and_counts(rows)[1]
        with np.errstate(all="ignore"):
            high, low = (
                response.evaluate(Chunk({name: y + side * step}, rows.positions))
                for side in (1, -1)
            )
            slopes = (high - low) / (2 * step)
            return np.array(
                [(counts * np.log(np.abs(slopes))).sum(), (slopes > 0).sum(), (slopes < 0).sum()]
            )

    total, rising, falling = design.total(summarise)
    return nan if rising and falling else float(total)
