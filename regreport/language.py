"""The language in which a report is being written: its messages, and its marks in numbers."""

import contextlib
import functools
import gettext
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Literal, NamedTuple

CATALOGUES = Path(__file__).with_name("locale")


class Language(NamedTuple):
    """Whole numbers with fewer digits than `fewest_grouped` have no `thousands` mark.

    `fonts` are preferred for its script, where they are installed.
    """

    code: str
    tag: str
    decimal: str = "."
    thousands: str = ","
    fewest_grouped: int = 4
    percent: str = "%"
    fonts: tuple[str, ...] = ()


LanguageCode = Literal["en", "es", "zh"]
LANGUAGES = {
    "en": Language("en", "en-GB"),
    "es": Language("es", "es-ES", ",", "\u202f", 5, "\u202f%"),
    "zh": Language("zh", "zh-CN", fonts=("Noto Serif CJK SC", "Songti SC", "SimSun")),
}

_current = ContextVar("language", default=LANGUAGES["en"])
current = _current.get


@contextlib.contextmanager
def speaking(code: str) -> Iterator[None]:
    """In this thread alone."""
    token = _current.set(LANGUAGES[code])
    try:
        yield
    finally:
        _current.reset(token)


def _(message: str) -> str:
    return message and _catalogue(current().code).gettext(message)


def N_(message: str) -> str:  # noqa: N802
    """Marks a message for the catalogues, to be translated where it is used."""
    return message


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue(current().code).ngettext(one, many, count)


@functools.cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    return gettext.translation("regreport", CATALOGUES, [code])
