"""The variables that terms are made of, each of which becomes one or more model columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from regreport.design.expressions import Expression
from regreport.design.learning import Lesson
from regreport.sources.chunk import Chunk


class Atom(NamedTuple):
    """One of the rows that a variable evaluates to. Model columns are products of their powers."""

    variable: Variable
    part: int


class Piece(Struct, frozen=True):
    """A variable's share in one model column."""

    text: str
    atom: Atom
    power: int = 1
    level: str | None = None

    @property
    def name(self) -> str:
        if self.level is not None:
            return f"{self.text}[{self.level}]"
        return f"{self.text}^{self.power}" if self.power > 1 else self.text


class Variable:
    """A function of source columns, with whatever it has learned from the rows used."""

    kind: Literal["number", "factor", "basis"]

    def __init__(self, label: str, expression: Expression) -> None:
        self.label = label
        self.expression = expression

    def learn(self) -> Lesson:
        return self.expression.learn()

    @property
    def learned(self) -> list[float]:
        return self.expression.learned

    def pieces(self) -> list[Piece]:
        raise NotImplementedError

    def evaluate(self, rows: Chunk) -> Sequence[Any] | Any:
        """The values of each atom."""
        raise NotImplementedError


class Number(Variable):
    """One numeric column."""

    kind = "number"

    def __init__(self, expression: Expression) -> None:
        super().__init__(expression.label, expression)
        self._pieces = [Piece(self.label, Atom(self, 0))]

    def pieces(self) -> list[Piece]:
        return self._pieces

    def evaluate(self, rows: Chunk) -> list[Any]:
        return [self.expression.values(rows)]


class Powers(Variable):
    """Whole powers of a number. They share its atom, so that all can be shifted to one origin."""

    kind = "number"

    def __init__(self, label: str, base: Number, base_text: str, powers: Sequence[int]) -> None:
        super().__init__(label, base.expression)
        self.base, self._base_text, self._powers = base, base_text, powers

    def pieces(self) -> list[Piece]:
        return [
            Piece(self._base_text if k > 1 else self.base.label, Atom(self.base, 0), k)
            for k in self._powers
        ]
