"""From terms to model columns: which factors lose their reference level, and their names."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec import Struct

from regreport.design.variables import Atom, Piece, Variable
from regreport.errors import DataError

INTERCEPT = "(Intercept)"

# A column is a product of powers of atoms. The empty product is the constant.
Product = frozenset[tuple[Atom, int]]


class CodedTerm(Struct, frozen=True):
    """A term and its model columns, numbered from 1 because the constant is column 0."""

    name: str
    variables: Sequence[Variable]
    columns: range
    contrasts: Sequence[bool]

    @property
    def inputs(self) -> list[str]:
        """The source columns that the term reads."""
        return list(dict.fromkeys(n for v in self.variables for n in v.expression.columns))


@dataclass(frozen=True)
class Coding:
    terms: list[CodedTerm]
    names: list[str]
    pieces: list[Sequence[Piece]]
    products: list[Product]


def code(terms: Sequence[Sequence[Variable]], intercept: bool, most_columns: int) -> Coding:
    """Lay out the columns in R's order, in which a term's first variable varies fastest."""
    coded = []
    layout: list[Sequence[Piece]] = [()]
    added: Iterator[Sequence[Piece]]
    spans = _Spans(intercept)
    crossed = {variable for variables in terms if len(variables) > 1 for variable in variables}
    for variables in terms:
        first = variables[0]
        if first.kind != "factor" and first not in crossed:  # There may be thousands.
            contrasts, name = [False], first.label
            size, added = len(first.pieces()), zip(first.pieces())
        else:
            contrasts = [v.kind == "factor" and spans.has_margin(variables, v) for v in variables]
            choices = [v.pieces()[skip:] for v, skip in zip(variables, contrasts, strict=True)]
            name = ":".join(variable.label for variable in variables)
            spans.add(variables)
            size = math.prod(map(len, choices))
            added = (pieces[::-1] for pieces in itertools.product(*choices[::-1]))
        columns = range(len(layout), len(layout) + size)
        if columns.stop - 1 > most_columns:
            raise DataError(
                f"With {name} the model has more than {most_columns:,} columns. Drop some terms "
                "or interactions, or group the levels of a factor."
            )
        layout += added
        coded.append(CodedTerm(name, variables, columns, contrasts))
    names = [":".join([piece.name for piece in pieces]) for pieces in layout[1:]]
    return Coding(coded, _distinct([INTERCEPT, *names]), layout, [*map(_product, layout)])


class _Spans:
    """Which products of variables the terms so far already span."""

    def __init__(self, intercept: bool) -> None:
        self._factors_by_numbers: dict[frozenset[Variable], list[frozenset[Variable]]] = {}
        if intercept:
            self.add([])

    def add(self, variables: Sequence[Variable]) -> None:
        numbers, factors = self._split(variables)
        self._factors_by_numbers.setdefault(numbers, []).append(factors)

    def has_margin(self, variables: Sequence[Variable], factor: Variable) -> bool:
        """R's rule, except that x:z does not pass for x: there R's fit depends on the reference."""
        numbers, factors = self._split(variables)
        margin = factors - {factor}
        return any(margin <= earlier for earlier in self._factors_by_numbers.get(numbers, ()))

    @staticmethod
    def _split(variables: Sequence[Variable]) -> tuple[frozenset[Variable], frozenset[Variable]]:
        factors = frozenset([variable for variable in variables if variable.kind == "factor"])
        return frozenset(variables) - factors, factors


def _product(pieces: Sequence[Piece]) -> Product:
    powers: dict[Atom, int] = {}
    for piece in pieces:
        powers[piece.atom] = powers.get(piece.atom, 0) + piece.power
    return frozenset(powers.items())


def _distinct(names: list[str]) -> list[str]:
    """Number any repeats, as in `x + poly(x, 2, raw=True)`, so that a name finds one column."""
    if len(taken := set(names)) == len(names):
        return names
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
