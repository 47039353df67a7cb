"""Numbers as people write them: 1.234,5 €, (12), 5%.

A column is judged by its shapes, in which each digit is a 9, so the work for each value is small.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Integers
from regreport.sources.chunk import OddValuesError, is_most

_CURRENCY = r"(?:US|[ACR])?\$|[€£¥₹₩₽₺₪฿₫元]"
_SHAPE = re.compile(
    rf"""(?P<open>\()?(?P<sign>[-+])?[ ]?
    (?P<before>{_CURRENCY}|(?:USD|EUR|GBP|CHF|kr\.?|Rs\.?)(?=[ ]))?[ ]?
    (?P<inner>[-+(])?
    (?P<core>(?:[Z9](?:[9.,']|[ ](?=999))*|[.,]9+)(?:[eE][-+]?9+)?)
    (?P<gap>[ ]?)(?P<after>%|{_CURRENCY}|(?:°|[^\W\d])[\w/°.]{{0,9}})?
    (?P<close>[-)])?(?:[ ]?(?P<last>{_CURRENCY}))?""",
    re.VERBOSE,
)
_WRITTEN_WITH = {
    point: re.compile(
        rf"(?:9{{1,3}}([{group}' ])999(?:\1(?:999))*"
        rf"|9{{1,2}}(?:[{group}]99)+[{group}]999)(?:[{point}]9*)?"
        rf"|[Z9]*(?:[{point}]9*)?(?:[eE][-+]?9+)?"
    )
    for point, group in (".,", ",.")
}
# Letters that touch a whole number are more often a code, like 3b, than a unit.
_TOUCHING_UNITS = {
    "kg",
    "g",
    "mg",
    "km",
    "cm",
    "mm",
    "m",
    "ml",
    "mL",
    "lb",
    "lbs",
    "oz",
    "ms",
    "°C",
}
_PLAIN = dict(
    zip(
        "０１２３４５６７８９．，％－＋（）＄￥−–\xa0\u202f\u2009’\n",
        "0123456789.,%-+()$¥--   '?",
        strict=True,
    )
)
_NINES = bytes.maketrans(b"012345678", b"9" * 9)
_LEADING_ZERO = re.compile(r"0(?=[.,])(?<![\d.,]0)")
_LONGEST = 80
# So few repeated values with a word, like 5 mg and 1 g, are the levels of a factor.
_MOST_DOSES = 20


class Shape(Struct, frozen=True, eq=False):
    """`marks` are the decimal marks that it could have been written with."""

    start: int
    stop: int
    is_negative: bool
    unit: str
    marks: str
    punctuation: str

    @property
    def has_word(self) -> bool:
        return self.unit != "" and not re.fullmatch(f"%|{_CURRENCY}", self.unit)


class Numerals(NamedTuple):
    values: Floats
    unit: str
    decimal: str | None


def shapes(texts: Sequence[str]) -> list[Shape | None]:
    """None for a text that is not a number."""
    marked = _LEADING_ZERO.sub("Z", _joined(texts, "z")).encode(errors="replace")
    patterns = marked.translate(_NINES).decode().split("\0")
    return [*map(_shape, patterns)] if texts else []


def decimal_mark(cells: Sequence[str]) -> str | None:
    """The mark that some cells prove, and none contradicts."""
    proven = {shape.marks for shape in set(shapes(cells)) if shape and not shape.has_word} - {".,"}
    return proven.pop() if len(proven) == 1 else None


def numbers(
    texts: Sequence[str],
    counts: Integers,
    decimal: str | None,
    elsewhere: Callable[[bool], str | None],
) -> Numerals | None:
    """None unless most of the distinct texts, or of the rows that they stand for, are numbers.

    If the column proves no decimal mark, `elsewhere` is asked, and told if it has only points.
    """
    found = shapes(texts)
    if not is_most([shape is not None for shape in found], counts):
        return None
    distinct = {shape for shape in set(found) if shape}
    is_few = len(texts) <= min(_MOST_DOSES, counts.sum() / 2)
    if is_few and is_most([bool(shape and shape.has_word) for shape in found], counts):
        return None
    if None in found:
        raise OddValuesError(
            [shape is None for shape in found],
            "looks numeric, but has the text",
            "Correct it or, if it marks a missing value, list it in na_values.",
        )
    known: list[Shape] = found  # type: ignore[assignment]
    mark = _mark(known, distinct, counts, decimal, elsewhere)
    written = _joined(texts, "Z").split("\0")
    cores = "\0".join(
        "-" * shape.is_negative + text[shape.start : shape.stop] + "e-2" * (shape.unit == "%")
        for text, shape in zip(written, known, strict=True)
    )
    plain = cores.translate(str.maketrans(mark, ".", "' " + ".,".replace(mark, "")))
    values = np.array(plain.split("\0"), dtype=float)
    has_mark = any(shape.punctuation for shape in distinct)
    return Numerals(values, _unit(known, distinct, counts, values), mark if has_mark else None)


def _joined(texts: Iterable[str], z: str) -> str:
    """In a shape, Z stands for a leading zero, so `z` can take the letter's place."""
    joined = "\0".join([text.replace("\0", "?") for text in texts])
    for written, plain in _PLAIN.items():  # Far quicker than `translate`, outside ASCII.
        joined = joined.replace(written, plain)
    return joined.replace("Z", z)


@functools.lru_cache(maxsize=4096)
def _shape(pattern: str) -> Shape | None:
    match = len(pattern) <= _LONGEST and _SHAPE.fullmatch(pattern)
    if not match:
        return None
    core, after = match["core"], match["after"] or ""
    signs = "".join(match[part] or "" for part in ("open", "sign", "inner", "close"))
    units = [unit for unit in (match["before"], after, match["last"]) if unit]
    marks = "".join(mark for mark, grammar in _WRITTEN_WITH.items() if grammar.fullmatch(core))
    punctuation = "".join(mark for mark in ".," if mark in core)
    shape = Shape(*match.span("core"), signs in ("-", "()"), "".join(units), marks, punctuation)
    is_code = (
        shape.has_word and after and not (match["gap"] or punctuation or after in _TOUCHING_UNITS)
    )
    is_sound = signs in ("", "+", "-", "()") and len(units) < 2 and marks
    return (
        shape if is_sound and not is_code and not (after == "%" and "e" in core.lower()) else None
    )


def _mark(
    found: list[Shape],
    distinct: set[Shape],
    counts: Integers,
    decimal: str | None,
    elsewhere: Callable[[bool], str | None],
) -> str:
    possible = [m for m in decimal or ".," if all(m in shape.marks for shape in distinct)]
    if not possible:
        usual = decimal or max(".,", key=lambda m: counts[[m in s.marks for s in found]].sum())
        raise OddValuesError(
            [usual not in shape.marks for shape in found],
            f"has the decimal mark {usual!r}, but also the value",
            "Write all its numbers in one way.",
        )
    if len(possible) == 1 or not any(shape.punctuation for shape in distinct):
        return possible[0]
    seen = {shape.punctuation for shape in distinct} - {""}
    if mark := elsewhere(seen == {"."}):
        return mark
    raise OddValuesError(
        [bool(shape.punctuation) for shape in found],
        "could hold decimals or thousands, and nothing in the data says which: it has",
        "Give the decimal mark, as decimal='.' or decimal=','.",
        is_ambiguous=True,
    )


def _unit(found: list[Shape], distinct: set[Shape], counts: Integers, values: Floats) -> str:
    units = {shape.unit for shape in distinct}
    if len(units) == 1:
        return units.pop()
    written = np.array([shape.unit for shape in found])
    named = sorted(units - {""})
    usual = (
        max(named, key=lambda unit: counts[written == unit].sum()) if len(named) < 99 else named[0]
    )
    # Zero needs no unit, and a sign of currency is often written only now and then.
    may_lack = (values == 0) | bool(re.fullmatch(_CURRENCY, usual))
    is_odd = (written != usual) & ~((written == "") & may_lack)
    if not is_odd.any():
        return usual
    if counts[written == ""].sum() > counts[written == usual].sum():
        is_odd, usual = written != "", ""
    raise OddValuesError(
        is_odd,
        f"mixes units: it has {f'values in {usual}' if usual else 'bare numbers'}, but also",
        "Convert them to one unit, or list the odd values in na_values.",
    )
