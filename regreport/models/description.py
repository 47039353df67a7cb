"""Descriptive statistics of the rows used."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from regreport.arrays import Floats
from regreport.design.design import Design
from regreport.errors import UsageError
from regreport.models.columns import Columns
from regreport.models.scan import Totals, row_labels
from regreport.numerics.moments import Moments
from regreport.results.description import (
    Description,
    FactorSummary,
    LevelSummary,
    Listing,
    NumericSummary,
    Reading,
    RowDetail,
    Selection,
)
from regreport.results.record import defined
from regreport.sources.chunk import Chunk, Labels, Values, as_labels

MOST_LISTED_CELLS = 100_000
# A mean of fewer rows would reveal them.
FEWEST_AVERAGED = 3
_KEYS = ("rows", "response", "weights")
_MIXER = 0x9E3779B97F4A7C15


def summarise_rows(design: Design, rows: Chunk, response: Floats | None) -> Totals:
    totals: Totals = {}
    weights = design.weights(rows)
    responses = [rows.columns[name] for name in design.response.columns] if design.response else []
    for name, columns in (("rows", []), ("response", responses), ("weights", [weights])):
        totals["key", name] = _key(rows, columns)
    for name in design.rows.inputs:
        values = rows.columns[name]
        if not design.is_categorical(name):
            totals["moments", name] = Moments.of(rows.numbers(name), weights)
            continue
        factor = design.factor_columns.get(name)
        labels = Labels(factor.codes(rows), factor.levels) if factor else as_labels(values)
        by_level = Moments.by_group(
            np.zeros(len(rows)) if response is None else response, labels.codes, weights
        )
        totals |= {("level", name, labels.levels[code]): m for code, m in by_level.items()}
        if design.trials and response is not None:
            trials = design.trials.values(rows) * (1.0 if weights is None else weights)
            by_level = Moments.by_group(response, labels.codes, trials)
            totals |= {("trials", name, labels.levels[code]): m for code, m in by_level.items()}
    return totals


def _key(rows: Chunk, columns: Iterable[Values | None]) -> int:
    """A sum of hashes, one for each row, of its position and its numbers in some columns."""
    keys = rows.positions.astype(np.uint64) + np.uint64(1)
    for values in [*columns, None]:
        keys *= np.uint64(_MIXER)
        keys ^= keys >> np.uint64(29)
        if isinstance(values, np.ndarray):
            keys += values.view(np.uint64)
    return int(keys.sum())


def level_moments(totals: Totals) -> dict[str, dict[str, Moments]]:
    """The response's moments at each level of each categorical column."""
    levels: dict[str, dict[str, Moments]] = {}
    for key, moments in totals.items():
        if isinstance(key, tuple) and key[0] == "level":
            levels.setdefault(key[1], {})[key[2]] = moments
    return levels


def describe(solution: Columns, totals: Totals, detail: RowDetail) -> Description:
    design, source = solution.design, solution.design.rows.source
    levels, weighting = level_moments(totals), design.rows.weighting
    keys = {name: f"{totals['key', name] % 2**64:016x}" for name in _KEYS}
    hash_function, digest = source.digest(design.rows.columns)
    id_column = None if detail == "none" else design.roles.id
    return Description(
        name=source.name if source.path else None,
        hash_function=hash_function,
        hash=digest,
        n_read=solution.tally.n_read,
        missing={n: count for n in design.rows.required if (count := solution.tally.missing[n])},
        n_used=solution.tally.n_used,
        rows_key=keys["rows"],
        response_key=keys["response"],
        weights_key=keys["weights"],
        n_zero_weight=solution.tally.n_zero_weight,
        weights=weighting.column if weighting else None,
        frequencies=design.rows.has_frequencies,
        row_noun="id" if id_column else source.row_noun,
        id_column=id_column,
        row_detail=detail,
        numeric=[
            _numeric(design, name, totals["moments", name], detail)
            for name in design.rows.inputs
            if name not in levels
        ],
        factors=[_factor(design, name, found, totals, detail) for name, found in levels.items()],
        listing=_listing(solution) if detail == "all" else None,
        reading=_reading(design),
        lost_levels={} if detail == "none" else _lost_levels(solution, levels),
        selection=Selection(list(source.conditions), source.reader.n_rows)
        if source.conditions
        else None,
    )


def _lost_levels(solution: Columns, used: dict[str, dict[str, Moments]]) -> dict[str, list[str]]:
    lost: dict[str, list[str]] = {}
    for name, level in sorted(solution.tally.levels):
        if name in used and level not in used[name]:
            lost.setdefault(name, []).append(level)
    return lost


def source_labels(design: Design) -> dict[str, str]:
    """The data's own labels of the variables, but for any that two would share."""
    source, names = design.rows.source, design.rows.inputs
    labels = {name: label for name in names if (label := source.label(name))}
    counts = Counter(labels.get(name, name) for name in names)
    return {name: label for name, label in labels.items() if counts[label] == 1}


def _reading(design: Design) -> Reading:
    source = design.rows.source
    options, used = source.reader.options, [*map(source.own_name, design.rows.required)]
    notations = {name: design.types[name].notation for name in design.rows.required}
    return Reading(
        **source.reader.facts,
        na_values=options.na_values.for_columns(used).written,
        keep_values=options.keep_values.for_columns(used).written,
        decimal_commas=[name for name, n in notations.items() if n.decimal == ","],
        day_first=[name for name, n in notations.items() if n.dayfirst],
        month_first=[name for name, n in notations.items() if n.dayfirst is False],
        units={name: n.unit for name, n in notations.items() if n.unit},
    )


def _counted(design: Design, moments: Moments) -> Moments:
    """With frequencies, the count is of observations, not rows."""
    return replace(moments, count=round(moments.weight)) if design.rows.has_frequencies else moments


def _numeric(design: Design, name: str, moments: Moments, detail: RowDetail) -> NumericSummary:
    kind = design.types[name].kind
    # The ends of a range are single rows' values.
    low, high = (None, None) if detail == "none" else (moments.low, moments.high)
    unit = kind if kind in ("date", "duration") else None
    return NumericSummary(
        name, moments.mean, defined(_counted(design, moments).sample_sd), low, high, unit
    )


def _factor(
    design: Design, name: str, found: dict[str, Moments], totals: Totals, detail: RowDetail
) -> FactorSummary:
    factor = design.factor_columns.get(name)
    summaries = []
    for level in factor.levels if factor else sorted(found):
        hidden = design.response is None or (
            detail == "none" and found[level].count < FEWEST_AVERAGED
        )
        moments = _counted(design, found[level])
        mean, sd = totals.get(("trials", name, level), moments).mean, defined(moments.sample_sd)
        mean, sd = (None, None) if hidden else (mean, sd)
        summaries.append(LevelSummary(level, moments.count, mean, sd))
    return FactorSummary(name, summaries)


def _listing(solution: Columns) -> Listing:
    design = solution.design
    names = list(design.rows.required)
    if (cells := solution.tally.n_used * len(names)) > MOST_LISTED_CELLS:
        raise UsageError(
            f"A listing of the rows would have {cells:,} cells, and the limit is "
            f"{MOST_LISTED_CELLS:,}. Leave out rows='all', and use observations() for a table."
        )
    blocks = design.total(lambda rows: [rows], list.__add__)
    positions = [position for block in blocks for position in block.positions.tolist()]
    columns = [[cell for block in blocks for cell in _cells(design, block, n)] for n in names]
    return Listing(names, row_labels(design, positions), [*map(list, zip(*columns, strict=True))])


def _cells(design: Design, rows: Chunk, name: str) -> list[float] | list[str]:
    values = rows.columns[name]
    if design.types[name].is_coded:
        values = design.types[name].labels(values)
    if isinstance(values, Labels):
        return [values.levels[code] for code in values.codes.tolist()]
    if design.types[name].kind == "logical":
        return [str(bool(value)) for value in values]
    return list(values.tolist())
