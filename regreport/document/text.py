"""Running text, in which numbers stay numbers until a format writes them."""

from __future__ import annotations

from collections.abc import Iterable
from string import Formatter
from typing import Literal

from msgspec import Struct

from regreport.language import _

Style = Literal[
    "general",  # `digits` significant digits
    "plain",  # the same, without trailing zeros
    "code",  # the same, as a program would take it
    "bracketed",  # two digits, in brackets
    "count",
    "share",  # four decimals, and more where those would read as exactly 0 or 1
    "percent",
    "correlation",
    "proportion",
    "criterion",  # two decimals, since only differences matter
    "p",
    "p_clause",  # "p = 0.012" or "p < 0.001"
    "logarithm",  # the number whose natural logarithm is given
    "date",  # days since 1970
]


class Number(Struct, frozen=True):
    """A value, or None for a dash.

    Enough digits are shown to see a change of `resolution`. `shade`, from −1 to 1, tints a table's
    cell, and `mark` follows the number in it.
    """

    value: float | None
    style: Style = "general"
    digits: int = 4
    resolution: float | None = None
    shade: float | None = None
    mark: str = ""


Text = tuple[str | Number, ...]
Textual = Text | str | Number


def text(value: Textual) -> Text:
    return value if isinstance(value, tuple) else (value,)


def say(template: str, **values: Textual | int) -> Text:
    """Fill the {names} of our own template. What fills them is never read as a template."""
    spans: list[str | Number] = []
    for literal, name, _format, _conversion in Formatter().parse(template):
        spans.append(literal)
        if name is not None:
            value = values[name]
            spans += (Number(value, "count"),) if isinstance(value, int) else text(value)
    return tuple(span for span in spans if span != "")


def sentence(words: Textual) -> Text:
    """With a full stop."""
    return say(_("{words}."), words=words)


def join(items: Iterable[Textual], separator: str = " ") -> Text:
    spans = [span for item in items if item for span in (separator, *text(item))]
    return tuple(spans[1:])
