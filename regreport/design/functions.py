"""Everything that a formula may call. There is no other way from a formula to code."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from regreport.arrays import Floats


def _log(x: Floats, base: float | None = None) -> Any:
    return np.log(x) if base is None else np.log(x) / np.log(base)


def _round(x: Floats, digits: float = 0) -> Any:
    """Python's rounding, which like R's, and unlike NumPy's, sees that 3.15 is stored as less."""
    return np.frompyfunc(lambda value, places: round(value, int(places)), 2, 1)(x, digits)


def _ifelse(test: Floats, yes: Floats, no: Floats) -> Any:
    return np.where(np.isnan(test), np.nan, np.where(test != 0, yes, no))


def is_among(choices: list[float]) -> Callable[[Floats], Any]:
    return functools.partial(np.isin, test_elements=choices)


# Each function of numbers, with its parameters. A "?" marks one that can be left out.
ELEMENTWISE: dict[str, tuple[Callable[..., Any], str]] = {
    "log": (_log, "x base?"),
    "round": (_round, "x digits?"),
    "ifelse": (_ifelse, "test yes no"),
    "pmin": (np.minimum, "x y"),
    "pmax": (np.maximum, "x y"),
    "ceiling": (np.ceil, "x"),
    "as.numeric": (np.positive, "x"),
    "asin": (np.arcsin, "x"),
    "acos": (np.arccos, "x"),
    "atan": (np.arctan, "x"),
    "asinh": (np.arcsinh, "x"),
    **{
        name: (getattr(np, name), "x")
        for name in "log2 log10 log1p exp expm1 sqrt abs sign floor sin cos tan tanh".split()  # noqa: SIM905
    },
}

# Functions that learn from the rows or give several columns; the compiler builds each.
STRUCTURAL = {
    "I": "x",
    "offset": "x",
    "scale": "x center? scale?",
    "center": "x",
    "factor": "x levels? ref?",
    "relevel": "x ref",
    "poly": "x degree? raw?",
    "trig": "x k? period?",
    "bs": "x df? knots? degree? Boundary.knots?",
    "ns": "x df? knots? Boundary.knots?",
}

FACTORS = ("factor", "relevel")
BASES = ("poly", "trig", "bs", "ns")

_ALIASES = {
    "(": "I",
    "C": "factor",
    "as.factor": "factor",
    "ceil": "ceiling",
    "minimum": "pmin",
    "maximum": "pmax",
    "where": "ifelse",
}

ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
}

LOGIC: dict[str, Callable[..., Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "&": np.logical_and,
    "|": np.logical_or,
}

CONSTANTS: dict[str, float | bool] = {
    "pi": np.pi,
    "np.pi": np.pi,
    "π": np.pi,
    **dict.fromkeys(["TRUE", "True", "true", "T"], True),
    **dict.fromkeys(["FALSE", "False", "false", "F"], False),
}


def main_name(function: str) -> str:
    """Without its package, and in place of any alias."""
    name = function.removeprefix("np.").removeprefix("splines.")
    return _ALIASES.get(name, name)
