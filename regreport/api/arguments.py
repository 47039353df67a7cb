"""Checks of the verbs' arguments, made before any data is read."""

from __future__ import annotations

import math
from numbers import Integral, Real
from typing import Any

from regreport.design.roles import Roles, Weighting
from regreport.design.syntax import Formula, parse
from regreport.errors import FormulaError, UsageError, require_choice
from regreport.models.descent import DescentOptions
from regreport.models.penalised import Penalty
from regreport.models.sandwiches import ErrorOptions
from regreport.options import VCOV
from regreport.sources.reading import one_or_several

_MOST_LAGS = 100_000
_MOST_PENALTIES = 10_000
_MOST_ITERATIONS = 100_000_000


def with_response(formula: Any) -> Formula:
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


def roles(
    id_column: object,
    weights: object,
    frequencies: object,
    cluster: object = None,
    time: object = None,
    trials: str | None = None,
) -> Roles:
    precision, frequency = column("weights", weights), column("frequencies", frequencies)
    if precision and frequency:
        raise UsageError("Give weights or frequencies, not both.")
    if frequency and time is not None:
        raise UsageError(
            "time needs one observation in each row, so it cannot go with frequencies."
        )
    name = precision or frequency
    weighting = Weighting(name, bool(frequency)) if name else None
    return Roles(
        column("id", id_column), weighting, column("cluster", cluster), column("time", time), trials
    )


def errors(vcov: Any, lags: object, roles: Roles) -> ErrorOptions:
    if vcov is None:
        vcov = "cluster" if roles.cluster else "classical"
    vcov = {name.lower(): name for name in VCOV.choices}.get(str(vcov).lower(), vcov)
    require_choice("vcov", vcov, VCOV.choices)
    if (vcov == "cluster") != bool(roles.cluster):
        raise UsageError("Clustered errors need cluster= alone; it cannot go with another vcov.")
    if (vcov == "NW" or lags is not None) and not roles.time:
        raise UsageError("Newey-West errors need time=, a column that puts the rows in order.")
    return ErrorOptions(vcov, None if lags is None else whole("lags", lags, 0, _MOST_LAGS))


def penalty(value: object) -> Penalty:
    """One number is the penalty; several are a grid to choose from."""
    if value is None:
        return None
    values = one_or_several(value)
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
