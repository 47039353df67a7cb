"""From terms to model columns: which factors lose their reference level, and their names.

A plain term is a numeric column that no other term mentions. There may be tens of thousands, so
each is just its name until something asks for more.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from msgspec import Struct

from regreport.design.expressions import Column
from regreport.design.variables import Atom, Number, Piece, Variable
from regreport.errors import DataError
from regreport.sources.chunk import ColumnType

T = TypeVar("T")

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
    """`compound` has the pieces of each column, from the constant on, that is not `plain`."""

    names: list[str]
    compound_terms: list[CodedTerm]
    compound: dict[int, Sequence[Piece]]
    plain: dict[int, str]
    types: Mapping[str, ColumnType]

    @cached_property
    def terms(self) -> list[CodedTerm]:
        plain = (
            CodedTerm(name, (variable,), range(column, column + 1), [False])
            for (column, name), variable in zip(self.plain.items(), self._numbers, strict=True)
        )
        return sorted([*self.compound_terms, *plain], key=lambda term: term.columns.start)

    @cached_property
    def pieces(self) -> list[Sequence[Piece]]:
        pieces = self.compound | dict(
            zip(self.plain, map(Number.pieces, self._numbers), strict=True)
        )
        return [pieces[column] for column in range(len(pieces))]

    @property
    def products(self) -> dict[int, Product]:
        return {column: _product(pieces) for column, pieces in self.compound.items()}

    @cached_property
    def _numbers(self) -> list[Number]:
        return [Number(Column(name, self.types[name])) for name in self.plain.values()]

    def restricted(self, kept: Sequence[int], names: Mapping[str, str]) -> Coding:
        """With only some columns, which include the constant. `names` renames terms."""
        places = {column: place for place, column in enumerate(kept)}
        terms = []
        for term in self.compound_terms:
            if own := [places[column] for column in term.columns if column in places]:
                name, columns = names.get(term.name, term.name), range(own[0], own[-1] + 1)
                terms.append(CodedTerm(name, term.variables, columns, term.contrasts))
        return Coding(
            [self.names[column] for column in kept],
            terms,
            renumbered(self.compound, kept),
            renumbered(self.plain, kept),
            self.types,
        )


def code(
    terms: Iterable[Sequence[Variable] | str],
    types: Mapping[str, ColumnType],
    intercept: bool,
    most_columns: int,
) -> Coding:
    """Lay out the columns in R's order, in which a term's first variable varies fastest.

    A plain term is given by its column's name.
    """
    coded, names, plain = [], [INTERCEPT], {}
    compound: dict[int, Sequence[Piece]] = {0: ()}
    spans = _Spans(intercept)
    for variables in terms:
        if isinstance(variables, str):
            _require_room(variables, len(names), most_columns)
            plain[len(names)] = variables
            names.append(variables)
            continue
        contrasts = [v.kind == "factor" and spans.has_margin(variables, v) for v in variables]
        choices = [v.pieces()[skip:] for v, skip in zip(variables, contrasts, strict=True)]
        name = ":".join(variable.label for variable in variables)
        columns = range(len(names), len(names) + math.prod(map(len, choices)))
        _require_room(name, columns.stop - 1, most_columns)
        spans.add(variables)
        coded.append(CodedTerm(name, variables, columns, contrasts))
        for column, pieces in zip(columns, itertools.product(*choices[::-1]), strict=True):
            compound[column] = pieces[::-1]
            names.append(":".join([piece.name for piece in compound[column]]))
    return Coding(_distinct(names), coded, compound, plain, types)


def renumbered(by_column: Mapping[int, T], kept: Sequence[int]) -> dict[int, T]:
    return {place: by_column[column] for place, column in enumerate(kept) if column in by_column}


def _require_room(term: str, count: int, most_columns: int) -> None:
    if count > most_columns:
        raise DataError(
            f"With {term} the model has more than {most_columns:,} columns. Drop some terms "
            "or interactions, or group the levels of a factor."
        )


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
