"""A fit's values for all the rows at once, fitted or new."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from math import nan
from typing import Any

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.design.roles import Weighting
from regreport.design.rows import UsedRows, naming_rows
from regreport.errors import DataError, listing, suggestion
from regreport.models.extent import Extent
from regreport.models.fitted import Fitted, Predictor, Table
from regreport.models.least_squares import LeastSquares
from regreport.sources.chunk import Chunk
from regreport.sources.source import Source


def all_observations(fit: Fitted) -> tuple[Integers, Table]:
    """The positions of the rows used, and their values."""
    return _gather(fit, fit.design.rows, fit.observe)


def all_dfbetas(fit: LeastSquares) -> tuple[Integers, Floats]:
    """With a row for each row used, and a column for each coefficient."""

    def compute(chunk: Chunk) -> Table:
        rows = fit.fitted_rows(chunk)
        student = fit.observed(chunk, rows)["student_residual"]
        shifts = fit.dfbetas(rows.scores * np.sqrt(rows.precisions), student, rows.leverage)
        return {"shifts": shifts[fit.first :].T}

    positions, table = _gather(fit, fit.design.rows, compute)
    return positions, table["shifts"]


def each_observation(fit: Fitted) -> Iterator[tuple[Integers, Table]]:
    return (
        (rows.positions, fit.observe(rows))
        for rows in fit.design.rows.blocks(fit.design.block_rows)
    )


class Predictions:
    """One for each row of new data, NaN where a predictor is missing."""

    def __init__(
        self,
        fit: Fitted,
        source: Source,
        interval: str | None,
        extent: Extent,
        predictor: Predictor,
    ) -> None:
        self._fit, self._rows = fit, _new_rows(fit, source, interval)
        self._interval, self._extent, self._predictor = interval, extent, predictor
        self._stand_ins = fit.stand_ins
        self.size = source.count_rows(self._rows.columns)

    def whole(self) -> Table:
        return self._spread(*_gather(self._fit, self._rows, self._predict), range(self.size))

    def blocks(self) -> Iterator[tuple[Integers, Table]]:
        done = 0
        for rows in self._rows.blocks(self._fit.design.block_rows):
            with naming_rows(self._rows.source):
                table = self._predict(rows)
            span = range(done, done := int(rows.positions[-1]) + 1)
            yield np.array(span), self._spread(rows.positions, table, span)
        if done < self.size or not done:
            span = range(done, self.size)
            yield np.array(span, int), self._spread(np.arange(0), {}, span)

    def _predict(self, rows: Chunk) -> Table:
        if self._stand_ins.columns:
            filler = self._stand_ins[np.zeros(len(rows), int)].columns
            rows = Chunk({**rows.columns, **filler}, rows.positions)
        beyond: Any = self._extent.is_beyond(rows)
        return self._predictor(rows, self._interval) | {"extrapolated": beyond}

    def _spread(self, positions: Integers, values: Table, span: range) -> Table:
        # With no usable row, a fitted one shows which columns the table has.
        kinds = values or self._predict(self._fit.design.rows.first()[:1])
        table = {
            key: np.full(len(span), nan if v.dtype != bool else False) for key, v in kinds.items()
        }
        for key, column in values.items():
            table[key][positions - span.start] = column
        return table


def _new_rows(fit: Fitted, source: Source, interval: str | None) -> UsedRows:
    design = fit.design
    names = fit.needed_columns
    _require_columns(fit, source)
    for name, found in source.types(names).items():
        had, has = design.types[name].contents, found.contents
        if had != has and name not in design.factor_columns:
            source.settle(name)
            raise DataError(
                f"Column {name!r} held {had} when the model was fitted, but holds {has} in "
                f"{source.name}. Convert it."
            )
    carried, weighting = source.column_names[:1] * (not names), _precision(fit, source, interval)
    return UsedRows(source, names, carried, weighting, levels=design.factor_columns)


def _require_columns(fit: Fitted, source: Source) -> None:
    """Another column of the fitted data is no misspelling, however alike their names."""
    if not source.column_names:
        raise DataError(f"{source.name} has no columns. Give the rows to be predicted.")
    if absent := [name for name in fit.needed_columns if name not in source]:
        strangers = [n for n in source.column_names if n and n not in fit.design.rows.source]
        hint = suggestion(absent[0], strangers, "other columns") if strangers else "Add them."
        raise DataError(
            f"{source.name} has no column {listing(absent)}, which the model needs. {hint}"
        )


def _precision(fit: Fitted, source: Source, interval: str | None) -> Weighting | None:
    """A new value's interval depends on its own precision weight."""
    weighting = fit.design.rows.weighting
    if interval != "prediction" or not weighting or weighting.is_frequency:
        return None
    name = weighting.column
    if name not in source or source.types([name])[name].is_text:
        raise DataError(
            f"A prediction interval needs each new row's weight. Add the numeric column {name!r} "
            f"to {source.name}."
        )
    return weighting


def _gather(
    fit: Fitted, rows: UsedRows, compute: Callable[[Chunk], Table]
) -> tuple[Integers, Table]:
    blocks = fit.design.total(lambda c: [(c.positions, compute(c))], operator.iadd, rows)
    if blocks is None:
        return np.arange(0), {}
    table = {key: np.concatenate([values[key] for _, values in blocks]) for key in blocks[0][1]}
    return np.concatenate([positions for positions, _ in blocks]), table
