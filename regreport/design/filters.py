"""A condition on the rows, in the language of formulas."""

from __future__ import annotations

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.design.expression_compiler import ExpressionCompiler
from regreport.design.expressions import Expression
from regreport.design.learning import Question, learn
from regreport.design.rows import UsedRows
from regreport.design.syntax import Call, Chain, Formula, Name, Node, Prefix, children, names_in
from regreport.errors import DataError
from regreport.sources.chunk import Chunk, missing
from regreport.sources.source import Source

# Between false (0) and true (1), so that "and" is the least of two and "or" the greatest, as in R.
_UNKNOWN = 0.5


def filtered(source: Source, condition: Formula) -> Source:
    """The rows for which the condition is true. A comparison with a missing value is not."""
    names = [name for name in dict.fromkeys(names_in(condition.predictors)) if name in source]
    test = _Test(ExpressionCompiler(condition, source, source.types(names), {}), source)
    truth = test.truth(condition.predictors)
    kept: Integers = np.flatnonzero(truth == 1)
    if not len(kept):
        raise DataError(
            f"No row of {source.name} meets the condition {condition.text}. Check its spelling."
        )
    return source.only(kept, condition.text)


class _Test:
    def __init__(self, compiler: ExpressionCompiler, source: Source) -> None:
        self._compiler, self._source = compiler, source

    def truth(self, node: Node) -> Floats:
        match node:
            case Call("(", (inner,)):
                return self.truth(inner)
            case Call("is.na", (Name(name),)):
                gaps = [missing(chunk.columns[name]) for chunk in self._source.chunks([name])]
                return np.concatenate(gaps).astype(float)
            case Prefix("!"):
                return 1 - self.truth(node.operand)
            case Chain(links=[("&" | "|" as operator, _), *_]):
                parts = map(self.truth, children(node))
                return np.asarray((np.min if operator == "&" else np.max)(list(parts), axis=0))
        expression = self._compiler.varying(node)
        if expression.kind != "logical":
            raise self._compiler.formula.error(f"{node} is not a comparison, such as x > 0.", node)
        return self._compared(expression)

    def _compared(self, expression: Expression) -> Floats:
        rows = UsedRows(self._source, expression.columns)
        learn([expression.learn()], rows.ask)
        truth = np.full(self._source.count_rows(rows.columns), _UNKNOWN)

        def compare(chunk: Chunk) -> list[tuple[Integers, Floats]]:
            return [(chunk.positions, expression.values(chunk))]

        for positions, values in rows.ask(Question(compare)) or []:
            truth[positions] = values
        return truth
