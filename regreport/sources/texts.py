"""What a column of text holds: numbers, dates, truth values or levels."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence, Set
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from regreport.sources.chunk import (
    DOUBLE,
    ColumnType,
    Doubt,
    Labels,
    Notation,
    OddValuesError,
    StoredColumn,
)
from regreport.sources.dates import DATE, dates
from regreport.sources.numerals import numbers, shapes
from regreport.sources.reading import Hint, Reading

MISSING = frozenset(
    ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N", ".", "?"]
)
_MISSING_NUMBER = frozenset(word.lower() for word in MISSING) | {"n.a.", "#na"}
_TWO_LETTERS = re.compile("[A-Z]{2}")
_GLANCE = 1000
# Digits that were stored as text are taken as levels only while they are this few.
_MOST_CODES = 20
_MOST_WRITTEN = 2000


class Spelling(Struct, frozen=True):
    """How one column is written. `elsewhere` gives a decimal mark that it does not show."""

    missing: Set[str]
    kept: Set[str]
    decimal: str | None
    dayfirst: bool | None
    elsewhere: Callable[[bool], str | None] = lambda is_point: "." if is_point else None
    as_text: bool = False

    @classmethod
    def of(cls, options: Reading, name: str, hint: Hint | None) -> Spelling:
        hint = hint or Hint()
        dayfirst = options.dayfirst if hint.dayfirst is None else hint.dayfirst
        missing, kept = options.na_values.texts(name), options.keep_values.texts(name)
        return cls(missing, kept, hint.decimal or options.decimal, dayfirst, as_text=hint.as_text)


TextReader = Callable[[Any, Sequence[str], Spelling], StoredColumn]


def tidy(text: str) -> str:
    if text.isascii():
        return text.strip(" \t\r\n\0")
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip().strip("\0\ufeff\u200b")


def are_values(texts: Sequence[str]) -> list[bool]:
    """Whether each is a number or a date."""
    return [bool(s or DATE.fullmatch(t)) for t, s in zip(texts, shapes(texts), strict=True)]


def typed_in(codes: Any, texts: Sequence[str], spelling: Spelling) -> StoredColumn:
    """Text from a file that has no types."""
    texts = [*map(tidy, texts)]
    if column := _measured(codes, texts, spelling, digits_are_codes=False):
        return column
    labels = _without(codes, texts, MISSING - spelling.kept | spelling.missing | {""})
    words = {level.lower() for level in labels.levels[:_GLANCE]}
    if words <= {"true", "false"}:
        truths = [level.lower() == "true" for level in labels.levels]
        return StoredColumn(ColumnType("logical"), np.array([*truths, np.nan])[labels.codes])
    if words <= {"yes", "no"} and len(words) < len(labels.levels):
        labels = Labels.from_texts(labels.codes, [level.lower() for level in labels.levels])
    doubt = None
    is_undeclared = "NA" not in spelling.kept | spelling.missing and "NA" in texts
    if is_undeclared and all(map(_TWO_LETTERS.fullmatch, labels.levels)):
        doubt = Doubt(
            int(np.array([text == "NA" for text in [*texts, ""]])[codes].argmax()),
            "holds two-letter codes, and 'NA' could be one of them or a missing value,",
            "Say which, as keep_values='NA' or na_values='NA'.",
            even_as_factor=True,
        )
    return StoredColumn(ColumnType("text", doubt=doubt), labels)


def stored_as_text(codes: Any, texts: Sequence[str], spelling: Spelling) -> StoredColumn:
    """Text from a source that has types, and its own way to say that a value is missing."""
    texts = [text if text.strip() else "" for text in texts]
    return _measured(codes, texts, spelling, digits_are_codes=True) or StoredColumn(
        ColumnType("text"), _without(codes, texts, spelling.missing | {""})
    )


def saved_as_text(codes: Any, texts: Sequence[str], spelling: Spelling) -> StoredColumn:
    """The same, without the padding that files and databases add."""
    return stored_as_text(codes, [*map(tidy, texts)], spelling)


def categories(codes: Any, texts: Sequence[str | None], spelling: Spelling) -> StoredColumn:
    """Levels that the source declares, which are never read as numbers or dates."""
    levels = [t if t and t.strip() and t not in spelling.missing else None for t in texts]
    return StoredColumn(ColumnType("category"), Labels.from_texts(codes, levels))


def _measured(
    codes: Any, texts: Sequence[str], spelling: Spelling, digits_are_codes: bool
) -> StoredColumn | None:
    """Numbers or dates, or text with a doubt where they are nearly that."""
    if spelling.as_text:
        return StoredColumn(ColumnType("text"), _without(codes, texts, {""}))
    rows = codes[:: len(codes) // _GLANCE + 1].tolist()
    glances = texts[:: len(texts) // _GLANCE + 1], [texts[code] for code in rows if code >= 0]
    if not any(map(_has_many_values, glances)):
        return None
    present = [
        None
        if text in spelling.missing or (len(text) < 5 and text.lower() in _MISSING_NUMBER)
        else text
        for text in map(str.strip, texts)
    ]
    labels = Labels.from_texts(codes, present)
    counts = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.levels))
    try:
        if not labels.levels:
            return None
        if digits_are_codes and all(map(str.isdigit, labels.levels)):
            if len(labels.levels) <= _MOST_CODES and set(texts) - spelling.missing <= {
                "",
                *labels.levels,
            }:
                return None
            raise OddValuesError(
                counts > 0,
                "is stored as text, so it could hold codes or numbers, such as",
                "For numbers, convert it (pd.to_numeric in pandas, CAST in SQL).",
            )
        if found := dates(labels.levels, counts, spelling.dayfirst):
            values, notation = found.days, Notation(dayfirst=found.dayfirst)
        elif numerals := numbers(labels.levels, counts, spelling.decimal, spelling.elsewhere):
            values, notation = numerals.values, Notation(numerals.unit, numerals.decimal)
        else:
            return None
    except OddValuesError as odd:
        position = int(np.append(odd.is_odd, False)[labels.codes].argmax())
        value = labels.levels[labels.codes[position]][:60]
        doubt = Doubt(position, f"{odd.what} {value!r}", odd.remedy, is_ambiguous=odd.is_ambiguous)
        absent = spelling.missing | {""} | (set() if digits_are_codes else MISSING - spelling.kept)
        return StoredColumn(ColumnType("text", doubt=doubt), _without(codes, texts, absent))
    column_type = ColumnType("date" if found else "number", DOUBLE.rounding, notation=notation)
    if (digits_are_codes or notation.unit) and len(values) <= _MOST_WRITTEN:
        written = dict(zip(values.tolist(), labels.levels, strict=True))
        column_type = replace(column_type, written=written)
    return StoredColumn(column_type, np.append(values, np.nan)[labels.codes])


def _has_many_values(texts: Sequence[str]) -> bool:
    present = [text for text in map(str.strip, texts) if text not in MISSING]
    return 4 * sum(are_values(present)) > len(present)


def _without(codes: Any, texts: Sequence[str], absent: Set[str]) -> Labels:
    return Labels.from_texts(codes, [None if text in absent else text for text in texts])
