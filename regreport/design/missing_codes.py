"""Numbers such as −999 that stand for a missing value, which a fit must not take for data."""

from __future__ import annotations

import operator
from collections import Counter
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
    98,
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


def refuse_codes(source: Source, suspects: Iterable[str]) -> None:
    """In each suspect column, a code is the least or the greatest of some rows."""
    found = {name: evidence for name in sorted(suspects) if (evidence := _evidence(source, name))}
    if not found:
        return
    name, (codes, first, others) = next(iter(found.items()))
    texts = [level_text(float(f"{code:.7g}") if code % 1 else code) for code in codes]
    also = [
        other for other, evidence in found.items() if other != name and evidence[0].keys() & codes
    ]
    given = texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"
    raise DataError(
        f"Column {name!r} has {' or '.join(texts)} in {codes.total():,} rows, first in "
        f"{source.place(first)}, far from its other values ({others.low:g} to {others.high:g}). "
        + (f"The same goes for {listing(also)}. " if also else "")
        + f"If that marks a missing value, give na_values={given} (--na-values={','.join(texts)}); "
        f"if it is real, keep_values={given}."
    )


def screen_for_codes(source: Source, names: Sequence[str]) -> None:
    """With a pass of its own. A fit finds its suspects in its first pass."""
    numeric = [name for name, found in source.types(names).items() if not found.is_text]

    def suspects(rows: Chunk) -> set[str]:
        ends = (
            (n, f.reduce(rows.numbers(n), initial=np.nan))
            for n in numeric
            for f in (np.fmin, np.fmax)
        )
        return {name for name, end in ends if end in CODES}

    if numeric:
        refuse_codes(source, source.reduce(numeric, suspects, operator.or_))


def _evidence(source: Source, name: str) -> tuple[Counter[float], int, Moments] | None:
    """The codes that do not fit among the other values, the first row with one, and the others."""
    if source.types([name])[name].kind != "number":
        return None

    def summarise(rows: Chunk) -> list[Any]:
        values = rows.numbers(name)
        is_code = np.isin(values, list(CODES))
        others = values[np.isfinite(values) & ~is_code]
        codes, firsts, counts = np.unique(values[is_code], return_index=True, return_counts=True)
        places = list(zip(rows.positions[is_code][firsts].tolist(), codes.tolist(), strict=True))
        tally = Counter(dict(zip(codes.tolist(), counts.tolist(), strict=True)))
        return [
            places,
            tally,
            [Moments.of(others)] if len(others) else [],
            (others % 10 != 9).sum(),
        ]

    places, tally, parts, not_in_nine = source.reduce(
        [name], summarise, lambda a, b: [*map(operator.add, a, b)]
    )
    if not parts:
        return None
    others: Moments = sum(parts[1:], parts[0])
    kept = source.reader.options.keep_values.numbers(source.own_name(name))

    def is_suspect(code: float) -> bool:
        # A design may be ±200, and prices may all end in 9.
        if (code, others.high) == (-200, 200) or (code > 0 and not not_in_nine):
            return False
        gap = max(others.low - code, code - others.high)
        is_far = gap > _FAR_SDS * np.sqrt(others.squares / others.count) or code < 0 <= others.low
        return is_far and not any(abs(value / code - 1) < 1e-7 for value in kept)

    codes = Counter({code: count for code, count in tally.most_common() if is_suspect(code)})
    if codes.total() < 2:
        return None
    return codes, min(place for place, code in places if code in codes), others
