"""Running text as plain characters, and about how much room it takes."""

import functools
import re
import unicodedata

from regreport.document.text import Number, Textual, text
from regreport.language import current
from regreport.render.numbers import write

# Control characters would act on a terminal and are illegal in XML; the rest reorder or hide text.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_HAN, _STOPS = "[\u4e00-\u9fff]", "[、。，：；（）]"
_SEAM = "(?:\0+ \0*| \0+)"
# Chinese needs no space where two spans meet between its own characters, or at a stop.
_SPARE_SPACE = re.compile(f"(?<={_HAN}){_SEAM}(?={_HAN})|(?<={_STOPS}){_SEAM}|{_SEAM}(?={_STOPS})")
_NARROW = frozenset(".,:;'()[]il|\xa0\u202f ⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def plain(value: Textual) -> str:
    spans = (write(span) if isinstance(span, Number) else span for span in text(value))
    if current().code == "zh":
        spans = (_UNPRINTABLE.sub(" ", span) for span in spans)
        return _SPARE_SPACE.sub("", "\0".join(spans)).replace("\0", "")
    return _UNPRINTABLE.sub(" ", "".join(spans))


def cell_width(written: str) -> int:
    """In the cells of a terminal."""
    return sum(0 if unicodedata.combining(c) else 1 + _is_wide(c) for c in written)


@functools.lru_cache(maxsize=4096)
def printed_width(written: str) -> float:
    """In digits of a proportional font, erring on the wide side."""
    return sum(map(_printed_width, written))


def _printed_width(character: str) -> float:
    if character in _NARROW:
        return 0.7
    if _is_wide(character) or character in "—%MWmw":
        return 2.1 if character not in "mw" else 1.6
    return 1.4 if character.isupper() or character in "×−<>" else 1.0


def _is_wide(character: str) -> bool:
    return not character.isascii() and unicodedata.east_asian_width(character) in "WF"
