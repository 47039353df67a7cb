"""Checks of the verbs' arguments, made before any data is read."""

from __future__ import annotations

import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

from regreport.design.rows import Weighting
from regreport.design.syntax import Formula, parse
from regreport.errors import FormulaError, UsageError, require_choice
from regreport.models.descent import DescentOptions
from regreport.models.penalised import Penalty

_MOST_PENALTIES = 10_000
_MOST_ITERATIONS = 100_000_000


def with_response(formula: str) -> Formula:
    parsed = parse(formula)
    if parsed.response is None:
        raise FormulaError("the model needs a response before the '~'.", formula, 0)
    return parsed


def level(value: object) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise UsageError(f"level must lie between 0 and 1, such as 0.95, not {value!r}.")
    return float(value)


def positive(name: str, value: object, most: float = math.inf) -> float:
    if (
        isinstance(value, bool)
        or not isinstance(value, Real)
        or not 0 < float(value) <= min(most, 1e300)
    ):
        limit = f" and at most {most:g}" if most < math.inf else ""
        raise UsageError(f"{name} must be a number above 0{limit}, not {value!r}.")
    return float(value)


def whole(name: str, value: object, least: int, most: int) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise UsageError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")
    return int(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise UsageError(f"{name} must be True or False, not {value!r}.")
    return value


def column(name: str, value: object) -> str | None:
    if value is not None and not isinstance(value, str):
        raise UsageError(f"{name} is the name of a column of the data, not {type(value).__name__}.")
    return value


def weighting(weights: object) -> Weighting | None:
    name = column("weights", weights)
    return None if name is None else Weighting(name)


def penalty(value: object) -> Penalty:
    """One number is the penalty; several are a grid to choose from."""
    if value is None:
        return None
    values: list[Any] = (
        list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    )
    for item in values:
        if isinstance(item, bool) or not isinstance(item, Real) or not 0 <= float(item) < 1e300:
            raise UsageError(
                f"A penalty must be a finite number that is not negative, not {item!r}."
            )
    if not 0 < len(values) <= _MOST_PENALTIES:
        raise UsageError(f"A grid has from 1 to {_MOST_PENALTIES:,} penalties.")
    numbers = [float(item) for item in values]
    return numbers[0] if len(set(numbers)) == 1 else numbers


def descent(
    solver: str, start: Any, step: Any, tolerance: Any, max_iterations: Any
) -> DescentOptions | None:
    require_choice("solver", solver, ["direct", "gradient"])
    if solver == "direct":
        if any(value is not None for value in (start, step, tolerance, max_iterations)):
            raise UsageError("start, step, tolerance and max_iterations need solver='gradient'.")
        return None
    return DescentOptions(
        start,
        None if step is None else positive("step", step),
        None if tolerance is None else positive("tolerance", tolerance),
        None
        if max_iterations is None
        else whole("max_iterations", max_iterations, 1, _MOST_ITERATIONS),
    )
