"""A condition on the rows, in the language of formulas."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from regreport.arrays import Floats
from regreport.design.expression_compiler import ExpressionCompiler
from regreport.design.expressions import Expression
from regreport.design.learning import learn
from regreport.design.missing_codes import screen_for_codes
from regreport.design.rows import UsedRows, naming_rows
from regreport.design.syntax import (
    Call,
    Chain,
    Formula,
    Literal,
    Name,
    Node,
    Prefix,
    children,
    names_in,
)
from regreport.errors import DataError
from regreport.sources.chunk import Chunk, missing
from regreport.sources.reading import folded
from regreport.sources.source import Source

# Between false (0) and true (1), so that "and" is the least of two and "or" the greatest, as in R.
_UNKNOWN = 0.5


def filtered(source: Source, condition: Formula) -> Source:
    """The rows for which the condition is true. A comparison with a missing value is not."""
    names = [name for name in dict.fromkeys(names_in(condition.predictors)) if name in source]
    test = _Test(ExpressionCompiler(condition, source, source.types(names), {}), source)
    truth = test.truth(condition.predictors)
    with naming_rows(source):
        chosen = source.where(names, lambda rows: truth(rows) == 1, condition.text)
    if not chosen.count_rows(names):
        raise DataError(
            f"No row of {source.name} meets the condition {condition.text}. Check its spelling."
        )
    screen_for_codes(chosen, names)
    return chosen


class _Test:
    def __init__(self, compiler: ExpressionCompiler, source: Source) -> None:
        self._compiler, self._source = compiler, source

    def truth(self, node: Node) -> Callable[[Chunk], Floats]:
        match node:
            case Call("(", (inner,)):
                return self.truth(inner)
            case Call("is.na", (Name(name),)):
                self._source.require(name)
                return lambda rows: missing(rows.columns[name]).astype(float)
            case Prefix("!"):
                operand = self.truth(node.operand)
                return lambda rows: 1 - operand(rows)
            case Chain(links=[("&" | "|" as joiner, _), *_]):
                parts, join = (
                    [*map(self.truth, children(node))],
                    np.min if joiner == "&" else np.max,
                )
                return lambda rows: np.asarray(join([part(rows) for part in parts], axis=0))
        expression = self._compiler.varying(node)
        if expression.kind != "logical":
            raise self._compiler.formula.error(f"{node} is not a comparison, such as x > 0.", node)
        self._refuse_slips(node, expression)
        is_membership = isinstance(node, Chain) and node.links[0][0] == "%in%"
        return self._compared(expression, 0.0 if is_membership else _UNKNOWN)

    def _refuse_slips(self, node: Node, expression: Expression) -> None:
        """Those that would choose the wrong rows without a word."""
        types, literals = self._source.types(expression.columns), _literals(node)
        if len(types) != 1 or not all(
            isinstance(part, Name) or not names_in(part) for part in children(node)
        ):
            return
        [(name, kind)] = types.items()
        if kind.kind == "date" and any(isinstance(literal.value, float) for literal in literals):
            raise self._compiler.formula.error(
                f'{name} holds dates. Write one in quotes, as "2024-01-31".', node
            )
        levels = self._source.levels(name)
        for text in (literal.value for literal in literals if isinstance(literal.value, str)):
            if text not in levels and (alike := [v for v in levels if folded(v) == folded(text)]):
                raise DataError(f"{name} has no level {text!r}. Did you mean {alike[0]!r}?")

    def _compared(self, expression: Expression, if_missing: float) -> Callable[[Chunk], Floats]:
        names = expression.columns
        for name in names:
            self._source.settle(name, as_factor=True)
        learn([expression.learn()], UsedRows(self._source, names).ask)

        def compare(chunk: Chunk) -> Floats:
            is_known = ~np.any([missing(chunk.columns[name]) for name in names], axis=0)
            truth = np.full(len(chunk), if_missing)
            truth[is_known] = expression.values(chunk[np.flatnonzero(is_known)])
            return truth

        return compare


def _literals(node: Node) -> list[Literal]:
    return (
        [node]
        if isinstance(node, Literal)
        else [found for part in children(node) for found in _literals(part)]
    )
