"""The response of a binomial model: 0 and 1, two labels, or successes among trials."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from regreport.design.expression_compiler import ExpressionCompiler
from regreport.design.expressions import Apply, Column, Expression, IsAmong
from regreport.design.syntax import Call, Name, Node
from regreport.errors import DataError, UsageError, listing
from regreport.sources.chunk import Chunk, Labels, as_labels, level_text
from regreport.sources.source import Source

_YES_AND_NO = {"1": "0", "true": "false", "yes": "no"}
_MOST_NAMED = 50


class Binomial(Struct, frozen=True):
    """With `shares`, a numeric response may also be a proportion."""

    event: str | None = None
    trials: str | None = None
    shares: bool = False


class Outcome(Struct, frozen=True):
    """The share of events in each row. `classes` are the other level and the event."""

    share: Expression
    trials: Expression | None = None
    classes: tuple[str, str] | None = None


def binomial_outcome(
    node: Node, options: Binomial, compiler: ExpressionCompiler, source: Source
) -> Outcome:
    is_pair = isinstance(node, Call) and node.function == "cbind" and len(node.arguments) == 2
    if (is_pair or options.trials) and (options.event is not None or (is_pair and options.trials)):
        raise UsageError("Give only one of event=, trials= and cbind(successes, failures).")
    if isinstance(node, Call) and is_pair:
        successes, failures = (compiler.numeric(part, varying=True) for part in node.arguments)
        return _share(
            successes,
            Apply(f"{successes.label} + {failures.label}", "number", np.add, [successes, failures]),
        )
    if options.trials:
        return _share(
            compiler.numeric(node, varying=True), compiler.numeric(Name(options.trials, 0, True))
        )

    response = compiler.varying(node)
    if not isinstance(response, Column):
        if options.event is not None:
            raise UsageError(
                "event= needs a response that is a column. Write the event as I(y == ...)."
            )
        return Outcome(
            response, None, ("False", "True") if response.kind == "logical" else ("0", "1")
        )
    compiler.settle(response)
    levels = _levels(response, source)
    if (
        options.shares
        and response.kind == "number"
        and options.event is None
        and not set(levels) <= {"0", "1"}
    ):
        return Outcome(response)
    if len(levels) != 2:
        raise DataError(
            f"The response {response.label!r} needs two values, but has "
            f"{listing(levels) or 'none'}. Keep two classes, or write the event as a comparison, "
            "such as I(y > 0)."
        )
    codes = {response.type.level(float(v)): v for v in levels} if response.type.is_coded else {}
    given = None if options.event is None else level_text(options.event)
    event = _event(response.label, levels, codes.get(given or "", given))
    [other] = set(levels) - {event}
    if response.kind == "text":
        return Outcome(IsAmong(response.label, response, [event]), None, (other, event))
    value = float(event == "True") if response.kind == "logical" else float(event)
    is_event = (
        response
        if value == 1 and other in ("0", "False")
        else Apply(response.label, "logical", lambda y: y == value, [response])
    )
    names = {code: name for name, code in codes.items()}
    return Outcome(is_event, None, (names.get(other, other), names.get(event, event)))


def _share(successes: Expression, trials: Expression) -> Outcome:
    total = f"({trials.label})" if trials.inputs else trials.label
    return Outcome(
        Apply(f"{successes.label}/{total}", "number", np.divide, [successes, trials]), trials
    )


def _levels(response: Column, source: Source) -> list[str]:
    def present(rows: Chunk) -> set[str]:
        values = rows.columns[response.label]
        if not isinstance(values, Labels):  # A column of 0 and 1 needs no sorting.
            n_ones = np.count_nonzero(values == 1)
            if n_ones == np.count_nonzero(values):
                return {*["0"] * bool(n_ones < len(values)), *["1"] * bool(n_ones)}
        labels = as_labels(values)
        return {
            labels.levels[code]
            for code in np.unique(labels.codes)[: _MOST_NAMED + 1].tolist()
            if code >= 0
        }

    found: set[str] = source.reduce(
        [response.label], present, lambda a, b: a if len(a) > _MOST_NAMED else a | b
    )
    return sorted(str(level == "1") if response.kind == "logical" else level for level in found)


def _event(name: str, levels: list[str], event: str | None) -> str:
    if event is None:
        folded = {level.casefold(): level for level in levels}
        for yes, no in _YES_AND_NO.items():
            if folded.keys() == {yes, no}:
                return folded[yes]
        raise DataError(
            f"The response {name!r} is {listing(levels)}. Say which is the event, as "
            f"event={levels[0]!r}."
        )
    matches = [v for v in levels if v == level_text(event)] or [
        v for v in levels if v.casefold() == level_text(event).casefold()
    ]
    if not matches:
        raise DataError(
            f"The event {event!r} is not a value of {name!r}, which has {listing(levels)}."
        )
    return matches[0]
