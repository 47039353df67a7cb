"""One type for a column whose parts were each read alone, the same as if it were read whole."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from regreport.sources.chunk import ColumnType, Doubt, Labels, Notation, StoredColumn
from regreport.sources.reading import Hint
from regreport.sources.texts import Spelling, TextReader

MOST_TEXTS = 1_000_000
_MOST_LEVELS = 2000
_MOST_WEIGHT = 1_000_000


class Seen(Struct):
    """What some consecutive parts show of a column. `+=` merges, in place.

    `texts` has each one's count and first position, or is None once there are too many.
    """

    n_rows: int
    types: list[ColumnType] = []
    texts: dict[str, list[int]] | None = {}
    orders: list[list[str]] = []
    doubt: Doubt | None = None
    is_varied: bool = False

    @classmethod
    def of(cls, column: StoredColumn) -> Seen:
        values, kind = column.values, column.type
        seen = cls(len(values), doubt=kind.doubt)
        if isinstance(values, Labels):
            codes, firsts, counts = (
                a.tolist() for a in np.unique(values.codes, return_index=True, return_counts=True)
            )
            seen.texts = {
                values.levels[k]: [n, first]
                for k, first, n in zip(codes, firsts, counts, strict=True)
                if k >= 0
            }
            seen.orders = [values.levels] * (kind.kind == "category")
            is_empty, seen.is_varied = not seen.texts, len(seen.texts) > _MOST_LEVELS
        else:
            start = values[: 2 * _MOST_LEVELS]
            is_empty = np.isnan(start).all() and np.isnan(values).all()
            seen.is_varied = len(np.unique(start)) > _MOST_LEVELS
        seen.types = [] if is_empty else [replace(kind, doubt=None)]
        return seen

    def __iadd__(self, other: Seen) -> Seen:
        self.types += [kind for kind in other.types if kind not in self.types]
        self.orders += [order for order in other.orders if order not in self.orders]
        if other.doubt and not self.doubt:
            self.doubt = other.doubt._replace(position=other.doubt.position + self.n_rows)
        if self.texts is None or other.texts is None or len(self.texts) > MOST_TEXTS:
            self.texts = None
        else:
            for text, (count, first) in other.texts.items():
                self.texts.setdefault(text, [0, first + self.n_rows])[0] += count
        self.n_rows += other.n_rows
        self.is_varied |= other.is_varied
        return self


class Plan(Struct, frozen=True):
    """How to read a column in each part. Its texts stand for `meanings`: numbers, or `levels`."""

    type: ColumnType
    hint: Hint | None = None
    meanings: dict[str, Any] | None = None
    levels: list[str] = []

    def applied(self, column: StoredColumn) -> StoredColumn:
        values, gap = column.values, -1 if self.type.is_text else np.nan
        if self.meanings is None and isinstance(values, Labels) == self.type.is_text:
            return StoredColumn(self.type, values)
        if isinstance(values, Labels):
            meant = np.array(
                [*((self.meanings or {}).get(text, gap) for text in values.levels), gap]
            )[values.codes]
        elif self.meanings is None:  # Too varied to be levels; such a column can only name rows.
            return StoredColumn(self.type, column.type.labels(values))
        else:
            meant = np.full(len(values), gap)
        return StoredColumn(self.type, Labels(meant, self.levels) if self.type.is_text else meant)


def planned(
    seen: Seen, hint: Hint | None, spelling: Spelling, read_text: TextReader
) -> Plan | Hint:
    """Or else a hint with which to look at the column again."""
    kinds = {kind.kind for kind in seen.types}
    notations = [
        {kind.notation[k] for kind in seen.types if not kind.is_text} - {None} for k in range(3)
    ]
    units, decimals, orders = notations
    if (
        not seen.doubt
        and len(kinds) <= 1
        and not kinds & {"text", "category"}
        and max(map(len, notations)) <= 1
    ):
        return Plan(_merged(seen.types, units, decimals, orders), hint)
    is_text = kinds <= {"text", "category"} and not seen.doubt
    if seen.texts is not None and is_text and kinds == {"category"}:
        return _categories(seen.orders, hint)
    if seen.texts is not None and is_text:
        return _interpreted(seen.texts, hint, spelling, read_text)
    if hint is None and seen.doubt and seen.doubt.is_ambiguous and len(decimals) + len(orders) == 1:
        return Hint(next(iter(decimals), None), next(iter(orders), None))  # type: ignore[arg-type]
    if (
        seen.texts is not None
        and not seen.is_varied
        and not (hint and hint.as_text)
        and not (seen.doubt and not seen.types)
    ):
        return Hint(as_text=True)
    return Plan(ColumnType("text", doubt=_doubt(seen, is_text)._replace(even_as_factor=True)), hint)


def _merged(types: Sequence[ColumnType], *notations: set[Any]) -> ColumnType:
    if not types:
        return ColumnType("logical")
    unit, decimal, dayfirst = (next(iter(found), None) for found in notations)
    written = {value: text for kind in types for value, text in kind.written.items()}
    return ColumnType(
        types[0].kind,
        max(kind.rounding for kind in types),
        Notation(unit or "", decimal, dayfirst),
        written if len(written) <= _MOST_LEVELS else {},
        all(kind.is_coded for kind in types),
    )


def _categories(orders: Sequence[list[str]], hint: Hint | None) -> Plan:
    """In the declared order, if the parts agree on one."""
    levels = max(orders, key=len)
    place = {level: index for index, level in enumerate(levels)}
    if any(
        order != sorted(order, key=lambda v: place.get(v, -1)) or not place.keys() >= set(order)
        for order in orders
    ):
        levels = sorted({level for order in orders for level in order})
    return Plan(ColumnType("category"), hint, {level: k for k, level in enumerate(levels)}, levels)


def _interpreted(
    texts: dict[str, list[int]], hint: Hint | None, spelling: Spelling, read_text: TextReader
) -> Plan:
    """The distinct texts, each repeated in proportion to its rows, stand for the whole column."""
    order = sorted(texts, key=lambda text: texts[text][1])
    counts, firsts = np.array([texts[text] for text in order], int).reshape(-1, 2).T
    repeats = -(-counts // (counts.sum() // _MOST_WEIGHT + 1))
    codes = np.repeat(np.arange(len(order)), repeats)
    column = read_text(codes, order, spelling)
    kind, values = column.type, column.values[repeats.cumsum() - 1]
    if kind.doubt:
        kind = replace(
            kind, doubt=kind.doubt._replace(position=int(firsts[codes[kind.doubt.position]]))
        )
    meant, levels = (values.codes, values.levels) if isinstance(values, Labels) else (values, [])
    return Plan(kind, hint, dict(zip(order, meant.tolist(), strict=True)), levels)


def _doubt(seen: Seen, is_text: bool) -> Doubt:
    if seen.doubt:
        return seen.doubt
    if is_text:
        return Doubt(
            0, f"has over {MOST_TEXTS:,} different texts, starting", "Number them, or leave it out."
        )
    if seen.texts:
        text, (_, first) = min(seen.texts.items(), key=lambda item: item[1][1])
        return Doubt(
            first,
            f"looks numeric, but has the text {text[:60]!r}",
            "Correct it, or list it in na_values.",
        )
    return Doubt(
        0,
        "changes its type, unit or decimal mark somewhere after its start",
        "Write it in one way.",
    )
