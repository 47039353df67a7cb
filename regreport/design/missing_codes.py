"""Numbers such as −999 that stand for a missing value, which a fit must not take for data."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from regreport.errors import DataError, listing
from regreport.numerics.moments import Moments
from regreport.sources.chunk import Chunk, level_text
from regreport.sources.source import Source

_NINES = [10.0**digits - 1 for digits in range(2, 11)]
_EITHER_SIGN = [
    *_NINES, *(nines - less for nines in _NINES[1:4] for less in (1, 2)),
    777, 888, 7777, 8888, 99.9, 99.99, 999.9, 999.99, 999.25, 9999.9, 9999.99, 32767, 1e30, 1e20,
]  # fmt: skip
_LISTED = [
    *_EITHER_SIGN,
    *(-code for code in _EITHER_SIGN),
    -9,
    -77,
    -88,
    -97,
    -98,
    -200,
    -32768,
    65535,
]
CODES = frozenset([*map(float, _LISTED), *np.array(_LISTED, np.float32).tolist()])
_FAR_SDS = 3.0


def refuse_codes(source: Source, suspects: Iterable[tuple[str, float]]) -> None:
    """Each suspect is a column, and a code that is the least or greatest of some of its rows."""
    found = {
        (name, code): evidence
        for name, code in sorted(suspects)
        if not _is_kept(source, name, code) and (evidence := _evidence(source, name, code))
    }
    if not found:
        return
    (name, code), (first, count, others) = next(iter(found.items()))
    text = level_text(float(f"{code:.7g}") if code % 1 else code)
    also = sorted({other for other, same in found if same == code} - {name})
    raise DataError(
        f"Column {name!r} has {text} in {count:,} rows, first in {source.place(first)}, far from "
        f"its other values ({others.low:g} to {others.high:g}). "
        + (f"The same goes for {listing(also)}. " if also else "")
        + f"If it marks a missing value, give na_values={text} (--na-values={text}); if it is "
        f"real, keep_values={text}."
    )


def screen_for_codes(source: Source, names: Sequence[str]) -> None:
    """With a pass of its own. A fit finds its suspects in its first pass."""
    numeric = [name for name, found in source.types(names).items() if not found.is_text]

    def suspects(rows: Chunk) -> set[tuple[str, float]]:
        ends = (
            (n, f.reduce(rows.numbers(n), initial=np.nan))
            for n in numeric
            for f in (np.fmin, np.fmax)
        )
        return {(name, float(end)) for name, end in ends if end in CODES}

    if numeric:
        refuse_codes(source, source.reduce(numeric, suspects, operator.or_))


def _is_kept(source: Source, name: str, code: float) -> bool:
    kept = source.reader.options.keep_values.numbers(source.own_name(name))
    is_number = source.types([name])[name].kind == "number"
    return not is_number or any(abs(value / code - 1) < 1e-7 for value in kept)


def _evidence(source: Source, name: str, code: float) -> tuple[int, int, Moments] | None:
    """Where the code is first, how often, and the other values; or None if it fits among them."""

    def summarise(rows: Chunk) -> list[Any]:
        values = rows.numbers(name)
        others = values[np.isfinite(values) & ~np.isin(values, list(CODES))]
        places = rows.positions[values == code]
        counts = np.array([len(places), (others % 10 != 9).sum()])
        return [places[:1].tolist(), [Moments.of(others)] if len(others) else [], counts]

    firsts, parts, counts = source.reduce(
        [name], summarise, lambda a, b: [*map(operator.add, a, b)]
    )
    count, not_in_nine = counts.tolist()
    if count < 2 or not parts:
        return None
    others: Moments = sum(parts[1:], parts[0])
    # A design may be ±200, and prices may all end in 9.
    if (code, others.high) == (-200, 200) or (code > 0 and not not_in_nine):
        return None
    gap = max(others.low - code, code - others.high)
    is_far = gap > _FAR_SDS * np.sqrt(others.squares / others.count) or code < 0 <= others.low
    return (firsts[0], count, others) if is_far else None
