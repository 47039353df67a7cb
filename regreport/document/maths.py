"""Equations as small trees, which each format sets in its own way."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

Kind = Literal[
    "variable", "word", "digits", "operator", "row", "sub", "sup", "hat", "norm", "fraction"
]


class Math(Struct, frozen=True):
    kind: Kind
    text: str = ""
    parts: tuple[Math, ...] = ()


def row(*items: Math | str) -> Math:
    """Items side by side. A string is split at its spaces into symbols."""
    groups = ([item] if isinstance(item, Math) else map(_symbol, item.split()) for item in items)
    parts = tuple(part for group in groups for part in group)
    return parts[0] if len(parts) == 1 else Math("row", parts=parts)


def sub(base: Math | str, index: Math | str) -> Math:
    return Math("sub", parts=(row(base), row(index)))


def sup(base: Math | str, exponent: Math | str) -> Math:
    return Math("sup", parts=(row(base), row(exponent)))


def hat(base: str) -> Math:
    return Math("hat", parts=(row(base),))


def norm(vector: str) -> Math:
    return Math("norm", parts=(row(vector),))


def fraction(numerator: Math | str, denominator: Math | str) -> Math:
    return Math("fraction", parts=(row(numerator), row(denominator)))


def _symbol(token: str) -> Math:
    if token.isdigit():
        return Math("digits", token)
    if len(token) > 1:
        return Math("word", token.replace("_", " "))
    return Math("variable" if token.isalpha() else "operator", token)
