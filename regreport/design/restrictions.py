"""Linear restrictions on coefficients, from text such as "a + 2*b = 1, g[u] = g[v]"."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from regreport.arrays import Floats
from regreport.design.coding import INTERCEPT
from regreport.design.syntax import Call, Chain, Literal, Name, Node, Prefix, parse
from regreport.errors import FormulaError, UsageError, suggestion


def restrictions(text: str, names: Sequence[str]) -> Floats:
    """For each restriction, the weights on the coefficients and a constant that sum to 0."""
    if not isinstance(text, str):
        raise UsageError(f"A hypothesis is text, such as 'a = b', not {type(text).__name__}.")
    # Names hold brackets, carets and commas, so they are taken out before anything is parsed.
    places = {name: place for place, name in enumerate(names)}
    if INTERCEPT in places:
        places.setdefault("Intercept", places[INTERCEPT])
    known = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    marked = re.sub(
        rf"`({known})`|(?<![\w.])({known})(?![\w.\[^])",
        lambda m: f" `{places[m[1] or m[2]]}` ",
        text,
    )
    rows = []
    for equation in re.split("[,;]", marked):
        left, *rights = re.split("==?", equation)
        try:
            sides = [
                _form(parse(f"~ {side}").predictors, names) for side in (left, *(rights or ["0"]))
            ]
        except FormulaError:
            raise UsageError(
                f"Cannot read the hypothesis {text!r}. Write it like 'a + 2*b = 1, c = 0'. "
                + suggestion(text, names, "coefficients")
            ) from None
        rows += [sides[0] - side for side in sides[1:]]
    return np.array(rows)


def _form(node: Node, names: Sequence[str]) -> Floats:
    form: Floats = np.zeros(len(names) + 1)
    match node:
        case Name(place, quoted=True) if place.isdigit() and int(place) < len(names):
            form[int(place)] = 1.0
        case Name(name):
            raise UsageError(
                f"There is no coefficient {name!r}. {suggestion(name, names, 'coefficients')}"
            )
        case Literal(float(value)) if np.isfinite(value):
            form[-1] = value
        case Call("(", [inner]) | Prefix("+", inner):
            return _form(inner, names)
        case Prefix("-", inner):
            return -_form(inner, names)
        case Chain():
            form = _form(node.first, names)
            for operator, operand in node.links:
                form = _combined(form, operator, _form(operand, names))
        case _:
            raise FormulaError("not linear")
    return form


def _combined(left: Floats, operator: str, right: Floats) -> Floats:
    if operator in ("+", "-"):
        return left + right if operator == "+" else left - right
    if operator == "*" and not left[:-1].any():
        return np.asarray(right * left[-1])
    if operator in ("*", "/") and not right[:-1].any() and (operator == "*" or right[-1]):
        return np.asarray(left * right[-1] if operator == "*" else left / right[-1])
    raise FormulaError("not linear")
