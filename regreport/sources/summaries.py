"""Rows that only sum up the others: totals, means and the like."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from regreport.arrays import Floats
from regreport.sources.chunk import StoredColumn
from regreport.sources.layout import Row

MOST_SUMMARY_ROWS = 8
_FEWEST_UNLABELLED = 5

_TOTAL = (
    r"((grand|overall) |sub)?(tota(l|le|ls|les|ux|al)|sum|suma|summe|(ins)?gesamt(ergebnis|summe)?"
    r"|合计|总计|合計|итого)( general| général)?"
)
_LABELS = {
    "total": _TOTAL,
    "mean": r"mean|average|avg|promedio|media|mittelwert|moyenne|平均",
    "other": r"sd|s\.d|se|std|st(an)?d(ard)?\.? ?dev(iation)?"
    r"|var(iance)?|median|m(in|ax)(imum)?|count|n",
    "perhaps total": rf"({_TOTAL}|all|overall|world)\b.*",
}


class Claim(NamedTuple):
    """A number in a row, and the value of its last digit."""

    value: float
    unit: float


class Sums(NamedTuple):
    total: float
    n_values: float
    n_nonzero: float

    @classmethod
    def of(cls, column: StoredColumn) -> Sums:
        values = column.values if isinstance(column.values, np.ndarray) else np.zeros(0)
        values = values[np.isfinite(values)]
        return cls(float(values.sum(dtype=float)), len(values), int(np.count_nonzero(values)))


def label_of(row: Row, others: Sequence[Row]) -> tuple[str, str]:
    """The kind of summary that a row calls itself, and its words. A label does not recur."""
    for place, cell in enumerate(row.cells):
        if cell[:1].isdigit() or not cell:
            continue
        for kind, pattern in _LABELS.items():
            if re.fullmatch(rf"\W*(?:{pattern})\W*", cell, re.IGNORECASE):
                rest = (other.cells[place : place + 1] for other in others if other is not row)
                if [cell] not in rest:
                    return kind, cell
    return "", ""


def stands_out(claims: Mapping[int, Claim], others: Callable[[int], Floats]) -> bool:
    """A quick look at some other rows, which spares an ordinary file a second reading."""
    for place, claim in claims.items():
        values = others(place)
        values = values[np.isfinite(values)]
        is_one_sided = (values * claim.value >= 0).all()
        reach = 0.99 * abs(values.sum()) if is_one_sided else 2 * np.abs(values).max(initial=0)
        if len(values) >= _FEWEST_UNLABELLED and abs(claim.value) >= reach:
            return True
    return False


def is_borne_out(kind: str, claims: Sequence[Claim], columns: Sequence[Sums]) -> bool:
    """Whether a row's numbers are what its kind of summary would give for these columns."""
    exact = near = 0
    for claim, sums in zip(claims, columns, strict=True):
        if not sums.n_values:
            continue
        gap = abs(sums.total / (sums.n_values if kind == "mean" else 1) - claim.value)
        is_exact = gap <= 1e-9 * abs(claim.value)
        if kind == "mean":
            near += is_exact or gap <= 0.51 * claim.unit
        elif kind or sums.n_nonzero >= _FEWEST_UNLABELLED:
            # A total may add values that are shown rounded.
            slack = claim.unit * np.sqrt(sums.n_values) * (claim.unit < 1 or bool(kind))
            near += is_exact or gap <= min(slack, 0.02 * abs(claim.value))
            exact += bool(is_exact and sums.n_nonzero >= 2 * _FEWEST_UNLABELLED)
    if kind == "mean":
        return 0 < near == len(claims)
    return near >= 1 if kind else near >= 2 or exact >= 1
