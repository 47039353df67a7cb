"""From a syntax tree to an expression, checking names, arguments and types on the way."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from regreport.design import functions
from regreport.design.expressions import Apply, Column, Constant, Expression, IsAmong, Scale
from regreport.design.syntax import Call, Chain, Formula, Literal, Name, Node, Prefix, children
from regreport.design.user_functions import UserFunction
from regreport.errors import DataError, FormulaError, listing, suggestion
from regreport.sources.chunk import Chunk, ColumnType, level_text
from regreport.sources.source import Source

UserFunctions = Mapping[str, Callable[..., Any]]
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NO_ROWS = Chunk({}, np.arange(0))


class ExpressionCompiler:
    def __init__(
        self,
        formula: Formula,
        source: Source,
        types: Mapping[str, ColumnType],
        user_functions: UserFunctions,
    ) -> None:
        self.formula = formula
        self._source, self._types, self._user_functions = source, types, user_functions

    def function_name(self, node: Node) -> str | None:
        """The listed function that a node calls, under its main name."""
        if not isinstance(node, Call) or node.function in self._user_functions:
            return None
        return functions.main_name(node.function)

    def varying(self, node: Node) -> Expression:
        """An expression that reads at least one column."""
        expression = self.compile(node)
        if not expression.columns:
            if isinstance(node, Name):
                self._source.require(node.name)
            raise self.formula.error(
                f"{node} uses no column. Put a name that looks like a number in backticks.", node
            )
        return expression

    def numeric(self, node: Node, varying: bool = False) -> Expression:
        expression = self.varying(node) if varying else self.compile(node)
        if expression.kind != "text":
            return expression
        if isinstance(expression, Constant):
            if _ISO_DATE.fullmatch(str(expression.value)):
                with contextlib.suppress(ValueError):
                    days = np.datetime64(str(expression.value), "D").astype(int)
                    return Constant(expression.label, float(days))
            raise self.formula.error(
                f"{node} is text, where a number is needed. A column's name goes in backticks, "
                "not in quotes.",
                node,
            )
        self.settle(expression)
        name = expression.label
        levels = self._source.levels(name)
        raise DataError(
            f"Column {name!r} of {self._source.name} holds text ({listing(levels[:3])}), but "
            f'numbers are needed. In a formula, I({name} == "level") gives 0 or 1.'
        )

    def settle(self, expression: Expression) -> None:
        if expression.type.doubt:
            self._source.settle(expression.label)

    def compile(self, node: Node) -> Expression:
        if isinstance(node, Name) and node.name in self._types:
            return Column(node.name, self._types[node.name])
        match node:
            case Name(name):
                if node.quoted or name not in functions.CONSTANTS:
                    self._source.require(name)
                return Constant(name, functions.CONSTANTS[name])
            case Literal():
                return Constant(node.text, node.value)
            case Prefix("!"):
                return self._apply(node, "logical", np.logical_not, [node.operand])
            case Prefix():
                sign = np.negative if node.operator == "-" else np.positive
                return self._apply(node, "number", sign, [node.operand])
            case Chain():
                return self._chain(node)
            case _:
                return self._call(node)

    def arguments(self, node: Call, parameters: str) -> dict[str, Node]:
        """Match arguments as R does: by keyword first, then the rest by position."""
        names = [parameter.rstrip("?") for parameter in parameters.split()]
        usage = f"{node.function}({', '.join(names)})"
        given: dict[str, Node] = {}
        for key, value in node.keywords:
            if key not in names or key in given:
                problem = "is given twice" if key in given else "is not an argument"
                raise self.formula.error(f"{key!r} {problem} in {usage}.", value)
            given[key] = value
        free = [name for name in names if name not in given]
        if len(node.arguments) > len(free):
            raise self.formula.error(f"too many arguments for {usage}.", node.arguments[len(free)])
        given.update(zip(free, node.arguments, strict=False))
        for parameter in parameters.split():
            if not parameter.endswith("?") and parameter not in given:
                raise self.formula.error(f"{usage} needs {parameter!r}.", node)
        return {name: given[name] for name in names if name in given}

    def constant(self, node: Node) -> float | bool | str:
        """An option's value. Here T or pi is the constant, even if a column has that name."""
        if isinstance(node, Name) and node.name in functions.CONSTANTS:
            return functions.CONSTANTS[node.name]
        expression = None if isinstance(node, Name) else self.compile(node)
        if not isinstance(expression, Constant):
            raise self.formula.error(
                f"expected a fixed value here, not {node}. Text goes in quotes.", node
            )
        return expression.value

    def constants(self, node: Node) -> list[float | bool | str]:
        items = node.arguments if isinstance(node, Call) and node.function == "c" else [node]
        return [self.constant(item) for item in items]

    def _apply(
        self, node: Node, kind: Any, function: Callable[..., Any], operands: list[Node]
    ) -> Expression:
        expression = Apply(str(node), kind, function, [self.numeric(n) for n in operands])
        if expression.columns:
            return expression
        with np.errstate(all="ignore"):
            value = float(expression.evaluate(_NO_ROWS))
        if not np.isfinite(value):
            raise self.formula.error(f"{node} is not a finite number.", node)
        return Constant(str(node), value)

    def _chain(self, node: Chain) -> Expression:
        operators = [operator for operator, _ in node.links]
        operands = children(node)
        if all(operator in functions.ARITHMETIC for operator in operators):
            steps = [functions.ARITHMETIC[operator] for operator in operators]
            return self._apply(node, "number", functools.partial(_fold, steps), operands)
        if operators in (["%in%"], ["=="], ["!="]) and (test := self._membership(node, *operands)):
            negated = operators == ["!="]
            return Apply(str(node), "logical", np.logical_not, [test]) if negated else test
        if operators[0] in "&|" or (len(operators) == 1 and operators[0] in functions.LOGIC):
            steps = [functions.LOGIC[operator] for operator in operators]
            return self._apply(node, "logical", functools.partial(_fold, steps), operands)
        raise self.formula.error(
            f"cannot compute {node}. Multiply with '*', and join comparisons with '&'.", node
        )

    def _membership(self, node: Chain, left: Node, right: Node) -> Expression | None:
        """`g == "a"` and `x %in% c(...)`, or None for a comparison of two numbers."""
        if isinstance(left, Literal):
            left, right = right, left
        subject = self.compile(left)
        if subject.kind == "text" and subject.columns:
            if any(isinstance(value, float) for value in self.constants(right)):
                self.settle(subject)
            return IsAmong(str(node), subject, [level_text(v) for v in self.constants(right)])
        codes = {text: value for value, text in subject.type.written.items()}
        is_word = (
            isinstance(right, Literal)
            and isinstance(right.value, str)
            and not _ISO_DATE.fullmatch(right.value)
        )
        if node.links[0][0] != "%in%" and not (is_word and subject.columns):
            return None
        given = [codes.get(v, v) if isinstance(v, str) else v for v in self.constants(right)]
        choices = [value for value in given if not isinstance(value, str)]
        if len(choices) < len(given):
            raise self.formula.error(
                f"{left} holds numbers or truth values, so leave out the quotes.", right
            )
        return self._apply(node, "logical", functions.is_among(choices), [left])

    def _call(self, node: Call) -> Expression:
        name = self.function_name(node)
        if name is None:
            arguments = [self._user_argument(argument) for argument in node.arguments]
            keywords = {key: self._user_argument(value) for key, value in node.keywords}
            return UserFunction(str(node), self._user_functions[node.function], arguments, keywords)
        if name in functions.ELEMENTWISE:
            function, parameters = functions.ELEMENTWISE[name]
            return self._apply(
                node, "number", function, [*self.arguments(node, parameters).values()]
            )
        if name not in functions.STRUCTURAL:
            raise _unknown_function(self.formula, node, self._user_functions)
        given = self.arguments(node, functions.STRUCTURAL[name])
        if name == "I":
            return self.compile(given["x"])
        if name not in ("scale", "center"):
            raise self.formula.error(f"{name}() must be a predictor term by itself.", node)
        center, scale = (
            self.constant(given[key]) if key in given else default
            for key, default in (("center", True), ("scale", name == "scale"))
        )
        if isinstance(center, str) or isinstance(scale, str) or (scale is not False and scale <= 0):
            raise self.formula.error("center and scale are TRUE, FALSE or a number.", node)
        return Scale(str(node), self.numeric(given["x"], varying=True), center, scale)

    def _user_argument(self, node: Node) -> Any:
        is_list = isinstance(node, Call) and node.function == "c"
        if is_list:
            return self.constants(node)
        self.settle(expression := self.compile(node))
        return expression


def require_listed_functions(formula: Formula) -> None:
    """As compiling would, but with no data."""
    nodes = formula.sides
    listed = {*functions.ELEMENTWISE, *functions.STRUCTURAL, "c", "cbind", "is.na"}
    while nodes:
        node = nodes.pop()
        if isinstance(node, Call) and functions.main_name(node.function) not in listed:
            raise _unknown_function(formula, node, {})
        nodes += children(node)


def _unknown_function(formula: Formula, node: Call, own: UserFunctions) -> FormulaError:
    known = [*functions.ELEMENTWISE, *functions.STRUCTURAL, *own]
    hint = suggestion(functions.main_name(node.function), known, "functions")
    return formula.error(
        f"{node.function!r} is not a function that formulas can call. {hint} A name with "
        "brackets goes in backticks; in Python, pass your own functions in functions={...}.",
        node,
    )


def _fold(steps: list[Callable[..., Any]], first: Any, *rest: Any) -> Any:
    for step, operand in zip(steps, rest, strict=True):
        first = step(first, operand)
    return first
