"""The grammar of formulas, which is R's. Text becomes a tree; nothing is ever run as code."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from regreport.design.limits import MOST_CHARACTERS, MOST_NESTING
from regreport.errors import FormulaError, UsageError

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.]))
    | (?P<quoted>`(?:[^`]|``)*`)
    | (?P<string>"[^"]*"|'[^']*')
    | (?P<operator>\*\*|%in%|%%|[<>=!]=|[-+*/^:~(),=<>&|!\[\]])
    | (?P<name>(?:[\w.]|[^\x00-\x7f\s])+)
    | (?P<end>\Z)
    | (?P<other>.)
    )""",
    re.VERBOSE | re.DOTALL,
)
_PRECEDENCE = {
    "|": 1, "&": 2,
    "<": 4, "<=": 4, ">": 4, ">=": 4, "==": 4, "!=": 4,
    "+": 5, "-": 5, "*": 6, "/": 6, "%%": 7, "%in%": 7, ":": 8, "^": 10,
}  # fmt: skip
_PREFIX_PRECEDENCE = {"!": 3, "-": 9, "+": 9}
_UNSPACED = ("^", ":", "*", "/")


@dataclass(slots=True, unsafe_hash=True)  # Never changed. Thousands are slow to make if frozen.
class Name:
    name: str
    offset: int = field(compare=False)
    quoted: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Literal:
    value: float | str
    text: str = field(compare=False)
    offset: int = field(compare=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Call:
    """A function call. Parentheses are the function "(" and a list is "c", as in R."""

    function: str
    arguments: tuple[Node, ...]
    keywords: tuple[tuple[str, Node], ...]
    offset: int = field(compare=False)

    def __str__(self) -> str:
        parts = [*map(str, self.arguments), *(f"{key}={value}" for key, value in self.keywords)]
        return f"{self.function.strip('(')}({', '.join(parts)})"


@dataclass(frozen=True)
class Prefix:
    operator: str
    operand: Node
    offset: int = field(compare=False)

    def __str__(self) -> str:
        return f"{self.operator}{self.operand}"


@dataclass(frozen=True)
class Chain:
    """Operators of one precedence, applied from the left. Flat, so a long sum is not deep."""

    first: Node
    links: tuple[tuple[str, Node], ...]
    offset: int = field(compare=False)

    def __str__(self) -> str:
        links = (f"{op}{node}" if op in _UNSPACED else f" {op} {node}" for op, node in self.links)
        return str(self.first) + "".join(links)


Node = Name | Literal | Call | Prefix | Chain


@dataclass(frozen=True)
class Formula:
    text: str
    response: Node | None
    predictors: Node

    @property
    def sides(self) -> list[Node]:
        return [side for side in (self.response, self.predictors) if side is not None]

    def error(self, message: str, node: Node) -> FormulaError:
        return FormulaError(message, self.text, node.offset)


def parse(text: str) -> Formula:
    """Parse `response ~ predictors` or `~ predictors`."""
    if not isinstance(text, str):
        raise UsageError(
            f"The formula comes first and is text, such as 'y ~ x', not {type(text).__name__}."
        )
    if len(text) > MOST_CHARACTERS:
        raise FormulaError(
            f"The formula is longer than {MOST_CHARACTERS:,} characters. Use '.' for all columns."
        )
    return _Parser(text).formula()


def parse_condition(text: str) -> Formula:
    """Parse a condition on rows, which stands where a formula has its predictors."""
    if not isinstance(text, str) or len(text) > MOST_CHARACTERS:
        raise UsageError(
            f"where is text of up to {MOST_CHARACTERS:,} characters, such as 'age >= 18'."
        )
    return _Parser(text).condition()


def column_candidates(formula: Formula) -> list[str]:
    """What a formula may mean as columns: its names, and numbers that stand alone, like 2022."""

    def alone(node: Node) -> list[str]:
        match node:
            case Literal(float(), text) if text not in ("0", "1"):
                return [text]
            case Chain(links=[("+" | "-" | "*" | ":", _), *_]):
                return [text for part in children(node) for text in alone(part)]
        return []

    return [name for side in formula.sides for name in names_in(side) + alone(side) if name != "."]


def source_text(node: Node) -> str:
    """Text that parses to the same tree. `str` gives a label, which has no backticks."""
    return str(_with_backticks(node))


def column_text(name: str) -> str:
    """A column's name as a formula must spell it."""
    return source_text(Name(name, 0, quoted=True))


def _with_backticks(node: Node) -> Node:
    match node:
        case Name(name, offset, True):
            token = _TOKEN.fullmatch(name)
            is_plain = token and token["name"] == name != "."
            return node if is_plain else Name(f"`{name.replace('`', '``')}`", offset)
        case Call():
            keywords = tuple((key, _with_backticks(value)) for key, value in node.keywords)
            return replace(
                node, arguments=tuple(map(_with_backticks, node.arguments)), keywords=keywords
            )
        case Prefix():
            return replace(node, operand=_with_backticks(node.operand))
        case Chain():
            links = tuple((operator, _with_backticks(other)) for operator, other in node.links)
            return Chain(_with_backticks(node.first), links, node.offset)
    return node


def names_in(node: Node) -> list[str]:
    """Every name that a tree mentions, other than those of functions and keywords."""
    if isinstance(node, Name):
        return [node.name]
    return [name for child in children(node) for name in names_in(child)]


def children(node: Node) -> list[Node]:
    match node:
        case Call():
            return [*node.arguments, *(value for _, value in node.keywords)]
        case Prefix():
            return [node.operand]
        case Chain():
            return [node.first, *(operand for _, operand in node.links)]
    return []


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = []
        for match in _TOKEN.finditer(text):
            kind = str(match.lastgroup)
            spelling = "^" if match[kind] == "**" else match[kind]
            self._tokens.append(_Token(kind, spelling, match.start(kind)))
        self._tokens.reverse()
        self._depth = 0

    def formula(self) -> Formula:
        response = None if self._next.text == "~" else self._expression(0)
        self._expect("~", "'~' between the response and the predictors, as in 'y ~ x'")
        predictors = self._expression(0)
        if self._next.kind != "end":
            raise self._unexpected("an operator such as '+'")
        return Formula(self._text, response, predictors)

    def condition(self) -> Formula:
        test = self._expression(0)
        if self._next.kind != "end":
            raise self._unexpected("a comparison such as '==', or '&' or '|' between two")
        return Formula(self._text, None, test)

    @property
    def _next(self) -> _Token:
        return self._tokens[-1]

    def _expression(self, above: int) -> Node:
        self._depth += 1
        if self._depth > MOST_NESTING:
            raise self._error(f"nested more than {MOST_NESTING} deep. Compute it as a column.")
        node = self._operand()
        while (level := _PRECEDENCE.get(self._next.text, 0)) > above:
            offset, links = self._next.offset, []
            while _PRECEDENCE.get(self._next.text) == level:
                operator = self._tokens.pop().text
                links.append((operator, self._expression(level - (operator == "^"))))
            node = Chain(node, tuple(links), offset)
        self._depth -= 1
        return node

    def _operand(self) -> Node:
        kind, text, offset = self._next
        if kind in ("end", "other") or (kind == "operator" and text not in "([!-+"):
            raise self._unexpected("a column, a number or '('")
        self._tokens.pop()
        if kind == "number":
            return Literal(float(text), text, offset)
        if kind == "string":
            return Literal(text[1:-1], text, offset)
        if kind == "quoted":
            return Name(text[1:-1].replace("``", "`"), offset, quoted=True)
        if text in _PREFIX_PRECEDENCE:
            return Prefix(text, self._expression(_PREFIX_PRECEDENCE[text]), offset)
        if text == "(":
            inner = self._expression(0)
            self._expect(")", f"')' to close the '(' at position {offset + 1}")
            return Call("(", (inner,), (), offset)
        if text == "[":
            return self._call("c", offset, "]")
        if self._next.text == "(":
            self._tokens.pop()
            return self._call(text, offset, ")")
        return Name(text, offset)

    def _call(self, function: str, offset: int, closer: str) -> Call:
        arguments, keywords = [], []
        while self._next.text != closer:
            if self._next.kind == "name" and self._tokens[-2].text == "=":
                key = self._tokens.pop().text
                self._tokens.pop()
                keywords.append((key, self._expression(0)))
            else:
                arguments.append(self._expression(0))
            if self._next.text != closer:
                self._expect(",", f"',' or {closer!r} to close {function!r}")
        self._tokens.pop()
        return Call(function, tuple(arguments), tuple(keywords), offset)

    def _expect(self, text: str, description: str) -> None:
        if self._next.text != text:
            raise self._unexpected(description)
        self._tokens.pop()

    def _unexpected(self, wanted: str) -> FormulaError:
        kind, text, _ = self._next
        if kind == "other" and text in "`'\"":
            return self._error(f"the quote {text} is never closed.")
        found = "the formula ends" if kind == "end" else f"found {text!r}"
        hint = ""
        if text.lower() in ("and", "or"):
            hint = " Write '&' for and, and '|' for or."
        elif kind in ("name", "number", "other"):
            hint = " Put a name that has spaces or symbols in backticks: `dose (mg)`."
        return self._error(f"expected {wanted}, but {found}.{hint}")

    def _error(self, message: str) -> FormulaError:
        return FormulaError(message, self._text, self._next.offset)
