"""The algebra of terms: what `+ - * / : ^ .` mean on the right of a formula."""

from __future__ import annotations

from collections.abc import Sequence
from math import comb

from msgspec import Struct

from regreport.design.limits import MOST_TERMS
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

# A term is a set of variables, each given by its place in the order of first mention.
_Term = frozenset[int]
_Terms = dict[_Term, None]


class Terms(Struct, frozen=True):
    """A formula's terms in R's order: main effects, then pairs, and so on.

    `removed` holds the variables of terms that were subtracted without being there: likely typos.
    """

    intercept: bool
    terms: list[tuple[Node, ...]]
    offsets: list[Call]
    removed: list[Node]


def expand(formula: Formula, columns: Sequence[str]) -> Terms:
    """Expand the right side. `columns` gives '.' its meaning."""
    if _is_dot(formula.predictors):  # The usual way to name thousands, which need no algebra.
        return Terms(
            True, [(name,) for name in _others(formula, columns, formula.predictors)], [], []
        )
    expander = _Expander(formula, columns)
    found = sorted(expander.terms(formula.predictors), key=len)
    variables = list(expander.variables)
    terms, offsets = [], []
    response = None if formula.response is None else expander.variables.get(formula.response)
    calls = {
        k: v for k, v in enumerate(variables) if isinstance(v, Call) and v.function == "offset"
    }
    for term in found:
        offset = None if term.isdisjoint(calls.keys()) else calls[min(term & calls.keys())]
        if offset and len(term) > 1:
            raise formula.error("an offset cannot be part of an interaction.", offset)
        if response is not None and response in term:
            node = variables[response]
            raise formula.error(f"{node} is the response, so it cannot be a predictor too.", node)
        if offset:
            offsets.append(offset)
        else:
            terms.append(tuple(map(variables.__getitem__, sorted(term))))
    return Terms(expander.intercept, terms, offsets, expander.removed)


def as_column(node: Node, columns: Sequence[str]) -> Node:
    """A number standing alone, such as 2022, can only mean the column of that name."""
    if isinstance(node, Literal) and node.text in columns:
        return Name(node.text, node.offset, quoted=True)
    return node


class _Expander:
    def __init__(self, formula: Formula, columns: Sequence[str]) -> None:
        self._formula = formula
        self._columns = columns
        self.variables: dict[Node, int] = {}
        self.removed: list[Node] = []
        self.intercept = True

    def terms(self, node: Node, removing: bool = False) -> _Terms:
        match node:
            case Name() if _is_dot(node):
                names = _others(self._formula, self._columns, node)
                return {term: None for name in names for term in self._variable(name)}
            case Literal(text="0" | "1"):
                self.intercept = (node.text == "1") != removing
                return {}
            case Literal():
                if (column := as_column(node, self._columns)) is node:
                    raise self._formula.error(
                        f"{node} is not a column. Put arithmetic inside I(), as in I(2*x), and "
                        "an awkward name in backticks.",
                        node,
                    )
                return self._variable(column)
            case Call("("):
                return self.terms(node.arguments[0], removing)
            case Prefix("+"):
                return self.terms(node.operand, removing)
            case Prefix("-"):
                if self.terms(node.operand, not removing):
                    raise self._formula.error(
                        f"there is no term to take {node.operand} from. To negate it, write "
                        f"I({node}).",
                        node,
                    )
                return {}
            case Chain(links=[("^", exponent)]):
                return self._power(node, exponent)
            case Chain(links=[("+" | "-" | "*" | "/" | ":" | "%in%", _), *_]):
                return self._chain(node, removing)
            case Chain(links=[("|", _), *_]):
                raise self._formula.error(
                    "'|' is not supported. Add a grouping column as factor(g), or write "
                    "I(a | b) for 'a or b'.",
                    node,
                )
            case Chain() if _has_sum(node):
                raise self._formula.error("put a comparison inside I(), as in I(x > 3).", node)
        return self._variable(node)

    def _variable(self, node: Node) -> _Terms:
        return {frozenset([self.variables.setdefault(node, len(self.variables))]): None}

    def _chain(self, node: Chain, removing: bool) -> _Terms:
        terms = self.terms(node.first, removing)
        for operator, operand in node.links:
            other = self.terms(operand, removing != (operator == "-"))
            if operator not in "+-" and not (terms and other):
                raise self._formula.error(
                    f"{operator!r} needs a column on each side. Put arithmetic inside I().", node
                )
            if operator == "+":
                terms.update(other)
            elif operator == "-":
                variables = list(self.variables) if other.keys() - terms.keys() else []
                self.removed += [variables[i] for term in other.keys() - terms.keys() for i in term]
                for term in other:
                    terms.pop(term, None)
            elif operator == ":":
                terms = self._cross(terms, other, node)
            elif operator == "*":
                terms = terms | other | self._cross(terms, other, node)
            elif operator == "/":
                terms = terms | self._cross({frozenset().union(*terms): None}, other, node)
            else:
                terms = self._cross(terms, {frozenset().union(*other): None}, node)
        return terms

    def _power(self, node: Chain, exponent: Node) -> _Terms:
        """`(a + b)^2` crosses terms, as in R, but `x^2` squares x, where R would ignore it."""
        base = node.first
        while isinstance(base, Call) and base.function == "(":
            base = base.arguments[0]
        if not _is_dot(base) and not isinstance(base, Chain):
            return self._variable(node)
        order = exponent.value if isinstance(exponent, Literal) else None
        if not isinstance(order, float) or order < 1 or not order.is_integer():
            raise self._formula.error(
                "a power of several terms must be a whole number. For arithmetic, write "
                f"I({node}).",
                exponent,
            )
        terms = factors = self.terms(base)
        steps = min(int(order), len(factors))
        self._limit(comb(len(factors), min(steps, len(factors) // 2)), node)
        for _ in range(steps - 1):
            terms = {a | b: None for a in factors for b in terms}
        return terms

    def _cross(self, left: _Terms, right: _Terms, node: Node) -> _Terms:
        self._limit(len(left) * len(right), node)
        return {a | b: None for a in left for b in right}

    def _limit(self, count: int, node: Node) -> None:
        if count > MOST_TERMS:
            raise self._formula.error(
                f"this expands to more than {MOST_TERMS:,} terms. Name the interactions you need.",
                node,
            )


def _is_dot(node: Node) -> bool:
    return isinstance(node, Name) and node.name == "." and not node.quoted


def _others(formula: Formula, columns: Sequence[str], dot: Node) -> list[Name]:
    """A column with no name is the row index that R and pandas write."""
    response = formula.response
    taken = set() if response is None else set(names_in(as_column(response, columns)))
    return [
        Name(name, dot.offset, True)
        for name in dict.fromkeys(columns)
        if name and name not in taken
    ]


def _has_sum(node: Chain) -> bool:
    """Whether a comparison has swallowed other terms, as in `a + b > 3`."""
    return any(isinstance(part, Chain) and part.links[0][0] in "+-" for part in children(node))
