"""A formula bound to data: its terms, its columns and the rows that it uses."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from regreport.arrays import Floats
from regreport.design.coding import CodedTerm, Coding
from regreport.design.expressions import Column, Expression
from regreport.design.factors import Factor
from regreport.design.learning import Question
from regreport.design.matrix import WorkingMatrix
from regreport.design.roles import Roles
from regreport.design.rows import Tally, UsedRows
from regreport.design.variables import Piece, Variable
from regreport.sources.chunk import Chunk, ColumnType
from regreport.sources.pack import CACHED_CELLS

T = TypeVar("T")

_FEWEST_BLOCK_ROWS = 2048


@dataclass(frozen=True)
class Design:
    """`names` label the constant and the model columns. The working matrix adds the response.

    The constant is column 0 even in a model without an intercept, for centred statistics.
    """

    formula: str
    intercept: bool
    coding: Coding
    response: Expression | None
    offset: Expression | None
    rows: UsedRows
    types: dict[str, ColumnType]
    matrix: WorkingMatrix
    roles: Roles
    trials: Expression | None = None
    classes: tuple[str, str] | None = None

    @property
    def names(self) -> list[str]:
        return self.coding.names

    @property
    def terms(self) -> list[CodedTerm]:
        return self.coding.terms

    @property
    def pieces(self) -> list[Sequence[Piece]]:
        return self.coding.pieces

    @property
    def variables(self) -> list[Variable]:
        return list(dict.fromkeys(v for term in self.terms for v in term.variables))

    @property
    def term_inputs(self) -> list[str]:
        """The source columns that the terms read."""
        return list(dict.fromkeys(name for term in self.terms for name in term.inputs))

    @property
    def predictor_columns(self) -> list[str]:
        """The source columns that a prediction needs."""
        return list(dict.fromkeys(self.term_inputs + (self.offset.columns if self.offset else [])))

    @cached_property
    def factor_columns(self) -> dict[str, Factor]:
        """The source columns that enter the model only as themselves, as factors."""
        direct, other = {}, set(self.response.columns if self.response else ())
        for variable in self.variables:
            if isinstance(variable, Factor) and isinstance(variable.expression, Column):
                direct[variable.label] = variable
            else:
                other.update(variable.expression.columns)
        other.update(self.offset.columns if self.offset else ())
        return {name: factor for name, factor in direct.items() if name not in other}

    def is_categorical(self, name: str) -> bool:
        return name in self.factor_columns or self.types[name].is_text

    def weights(self, rows: Chunk) -> Floats | None:
        return self.rows.weights(rows)

    def offsets(self, rows: Chunk) -> Floats | float:
        return self.offset.values(rows) if self.offset else 0.0

    def trial_counts(self, rows: Chunk) -> Floats | float:
        return self.trials.values(rows) if self.trials else 1.0

    def restricted(
        self, dropped: Collection[int], formula: str, names: Mapping[str, str]
    ) -> Design:
        """The same rows and origins without some model columns. `names` renames terms."""
        kept = [column for column in range(self.matrix.width) if column not in dropped]
        coding = self.coding.restricted([c for c in kept if c < len(self.names)], names)
        return replace(self, formula=formula, coding=coding, matrix=self.matrix.restricted(kept))

    def reduce(
        self,
        summarise: Callable[[Chunk], Any],
        merge: Callable[[Any, Any], Any],
        rows: UsedRows | None = None,
    ) -> tuple[Any, Tally]:
        """One pass, in blocks small enough that their working matrix stays in the cache."""
        return (rows or self.rows).reduce(Question(summarise, merge), self.block_rows)

    def total(
        self,
        summarise: Callable[[Chunk], T],
        merge: Callable[[T, T], T] = operator.add,
        rows: UsedRows | None = None,
    ) -> T:
        """The same pass, for a caller that needs no tally of the rows."""
        total: T = self.reduce(summarise, merge, rows)[0]
        return total

    @property
    def block_rows(self) -> int:
        return max(CACHED_CELLS // len(self.names), _FEWEST_BLOCK_ROWS)
