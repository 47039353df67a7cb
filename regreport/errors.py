"""The exceptions that regreport raises on purpose. Each says what, where and what to do."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

_MOST_LISTED = 12


class RegreportError(Exception):
    """The base of every error that the input or the environment, not a bug, has caused."""


class UsageError(RegreportError, ValueError):
    """An option or argument is wrong, whatever the data holds."""


class UnknownOptionError(UsageError, TypeError):
    """A keyword that no parameter has."""

    def __init__(self, name: str, known: Iterable[str] = ()) -> None:
        near = get_close_matches(name, list(known), 1)
        hint = f"Did you mean {near[0]!r}?" if near else "See the function's help."
        super().__init__(f"There is no option {name!r}. {hint}")


class FormulaError(UsageError):
    """A formula cannot be read. `position` counts characters from 1."""

    def __init__(self, message: str, formula: str = "", offset: int | None = None) -> None:
        self.position = None if offset is None else offset + 1
        if offset is not None:
            start = max(0, offset - 50)
            excerpt = "".join(c if c.isprintable() else " " for c in formula[start : offset + 25])
            pointer = " " * (offset - start) + "^"
            message = f"formula, position {offset + 1}: {message}\n  {excerpt}\n  {pointer}"
        super().__init__(message)


class DataError(RegreportError, ValueError):
    """The data cannot be read, or cannot support the model."""


class NoRowsError(DataError):
    """A file has no rows, which is no fault in one of many."""


class DataChangedError(DataError):
    """The data was altered between two passes over it."""


class OutputError(RegreportError):
    """A report cannot be rendered or written."""


class RunError(RegreportError):
    """The reports were written, but a finding reached `fail_on` or a group was not fitted."""

    def __init__(self, message: str, run: Any = None, status: int = 1) -> None:
        super().__init__(message)
        self.run, self.status = run, status


def listing(names: Iterable[object]) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [repr(name) for name in names]
    hidden = len(quoted) - _MOST_LISTED
    return ", ".join(quoted[:_MOST_LISTED]) + (f" and {hidden:,} more" if hidden > 0 else "")


def suggestion(name: str, choices: Iterable[str], noun: str) -> str:
    """Offer the choices nearest to a mistyped name, or all of them when none is near."""
    choices = list(choices)
    near = get_close_matches(name.casefold(), {choice.casefold() for choice in choices})
    matches = [choice for folded in near for choice in choices if choice.casefold() == folded]
    if matches:
        return f"Did you mean {' or '.join(map(repr, matches))}?"
    return f"The {noun} are {listing(choices)}."


def require_choice(option: str, value: object, choices: Iterable[str]) -> None:
    """Refuse an option's value unless it is one of the choices."""
    choices = list(choices)
    if not isinstance(value, str) or value not in choices:
        raise UsageError(f"{option} cannot be {value!r}. Choose from {listing(choices)}.")
