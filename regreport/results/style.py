"""A report's house style, and what its author added to it."""

from typing import Annotated

from msgspec import Meta

from regreport.language import LanguageCode
from regreport.results.record import Record

USUAL_DIGITS = 4


class Image(Record, frozen=True):
    """Its size is in inches."""

    svg: str
    width: float
    height: float


class Style(Record, frozen=True):
    lang: LanguageCode = "en"
    author: str | None = None
    accent: Annotated[str, Meta(pattern="^#[0-9a-f]{6}$")] | None = None
    digits: Annotated[int, Meta(ge=2, le=12)] = USUAL_DIGITS
    logo: Image | None = None


class Addition(Record, frozen=True):
    """Text, a table or an image that follows a section. With a `title`, it opens its own."""

    after: str
    title: str | None = None
    caption: str = ""
    text: str = ""
    headers: list[str] = []
    rows: list[list[str | int | float | None]] = []
    image: Image | None = None
