"""From the parts of a term to variables: numbers, powers, factors and bases."""

from __future__ import annotations

import numpy as np

from regreport.design.bases import Harmonics, OrthogonalPolynomial, Spline, UserBasis
from regreport.design.expression_compiler import ExpressionCompiler
from regreport.design.expressions import Expression
from regreport.design.factors import Factor
from regreport.design.functions import BASES, FACTORS, STRUCTURAL
from regreport.design.limits import MOST_BASIS_COLUMNS, MOST_DEGREE
from regreport.design.syntax import Call, Chain, Literal, Name, Node, Prefix
from regreport.design.user_functions import UserFunction
from regreport.design.variables import Number, Powers, Variable
from regreport.sources.chunk import level_text


class VariableCompiler:
    """Compiles each distinct variable once, so that terms share what it learns."""

    def __init__(self, expressions: ExpressionCompiler) -> None:
        self._expressions = expressions
        self._error = expressions.formula.error
        self._variables: dict[Node, Variable] = {}
        self._numbers: dict[Node, Number] = {}

    def compile(self, node: Node) -> Variable:
        node = self._unwrapped(node)
        if (variable := self._variables.get(node)) is None:
            build = self._simple if isinstance(node, Name) else self._compound
            variable = self._variables[node] = build(node)
        return variable

    def _number(self, node: Node) -> Number:
        node = self._unwrapped(node)
        if node not in self._numbers:
            self._numbers[node] = Number(self._expressions.numeric(node, varying=True))
        return self._numbers[node]

    def response(self, node: Node) -> Expression:
        return self._own(self._unwrapped(node))

    def offset(self, node: Call) -> Expression:
        return self._own(self._expressions.arguments(node, "x")["x"])

    def _unwrapped(self, node: Node) -> Node:
        while isinstance(node, Call) and self._expressions.function_name(node) == "I":
            node = self._expressions.arguments(node, "x")["x"]
        return node

    def _compound(self, node: Node) -> Variable:
        name = self._expressions.function_name(node)
        if isinstance(node, Call) and name in FACTORS + BASES:
            given = self._expressions.arguments(node, STRUCTURAL[name])
            if name in FACTORS:
                return self._factor(given)
            if name == "poly":
                return self._polynomial(node, given)
            if name == "trig":
                return self._harmonics(node, given)
            return self._spline(node, given, natural=name == "ns")
        match node:
            case Chain(base, [("^", Literal(float(power)))]) if power in range(2, MOST_DEGREE + 1):
                return Powers(str(node), self._number(base), str(base), [int(power)])
        return self._simple(node)

    def _simple(self, node: Node) -> Variable:
        expression = self._expressions.varying(node)
        if isinstance(expression, UserFunction):
            return UserBasis(expression)
        if expression.kind != "number" or expression.type.is_coded:
            self._expressions.settle(expression)
            return Factor(expression)
        return self._numbers.setdefault(node, Number(expression))

    def _factor(self, given: dict[str, Node]) -> Factor:
        inner = given["x"]
        if isinstance(inner, Call) and self._expressions.function_name(inner) == "factor":
            nested = self._expressions.arguments(inner, STRUCTURAL["factor"])
            return self._factor(nested | given | {"x": nested["x"]})
        expression, reference, order = self._expressions.varying(inner), None, None

        def level(value: float | bool | str) -> str:
            return expression.type.level(value) if isinstance(value, float) else level_text(value)

        if "ref" in given:
            reference = level(self._expressions.constant(given["ref"]))
        if "levels" in given:
            order = [*map(level, self._expressions.constants(given["levels"]))]
        return Factor(expression, reference, order)

    def _polynomial(self, node: Call, given: dict[str, Node]) -> Variable:
        x = self._number(given["x"])
        degree = self._whole(given, "degree", 1, 1, MOST_DEGREE)
        raw = self._expressions.constant(given["raw"]) if "raw" in given else False
        if not isinstance(raw, bool):
            raise self._error("raw is TRUE or FALSE.", given["raw"])
        if raw:
            return Powers(str(node), x, self._operand_text(given["x"]), range(1, degree + 1))
        return OrthogonalPolynomial(str(node), self._own(given["x"]), degree)

    def _harmonics(self, node: Call, given: dict[str, Node]) -> Variable:
        count = self._whole(given, "k", 1, 1, MOST_BASIS_COLUMNS // 2)
        period = self._numbers_in(given, "period") or [2 * np.pi]
        if len(period) != 1 or period[0] <= 0:
            raise self._error("the period must be one positive number.", given["period"])
        x = given["x"]
        return Harmonics(str(node), self._own(x), self._operand_text(x), count, period[0])

    def _spline(self, node: Call, given: dict[str, Node], natural: bool) -> Variable:
        degree = None if natural else self._whole(given, "degree", 3, 1, MOST_DEGREE)
        fewest = degree or 1
        df = self._whole(given, "df", fewest, fewest, MOST_BASIS_COLUMNS)
        knots = self._numbers_in(given, "knots")
        if knots is not None and "df" in given and df != fewest + len(knots):
            raise self._error(f"these knots give df={fewest + len(knots)}.", given["df"])
        boundary = self._numbers_in(given, "Boundary.knots")
        if boundary is not None and len(boundary) != 2:
            raise self._error("Boundary.knots is two numbers.", given["Boundary.knots"])
        inner = df - fewest if knots is None else knots
        return Spline(str(node), self._own(given["x"]), degree, inner, boundary)

    def _own(self, node: Node) -> Expression:
        """A fresh expression: two variables must not teach the same one at once."""
        return self._expressions.numeric(node, varying=True)

    def _operand_text(self, node: Node) -> str:
        node = self._unwrapped(node)
        return f"({node})" if isinstance(node, Chain | Prefix) else str(node)

    def _whole(self, given: dict[str, Node], key: str, default: int, low: int, high: int) -> int:
        if key not in given:
            return default
        value = self._expressions.constant(given[key])
        if not isinstance(value, float) or value not in range(low, high + 1):
            raise self._error(f"{key} must be a whole number from {low} to {high}.", given[key])
        return int(value)

    def _numbers_in(self, given: dict[str, Node], key: str) -> list[float] | None:
        if key not in given:
            return None
        values = self._expressions.constants(given[key])
        numbers = [value for value in values if isinstance(value, float) and np.isfinite(value)]
        if len(numbers) < len(values):
            raise self._error(f"{key} takes numbers.", given[key])
        return numbers
