"""A Python function of the user's, as a transform or a basis."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from regreport.arrays import Floats
from regreport.design.expressions import Constant, Expression
from regreport.design.learning import Lesson, Question
from regreport.errors import DataError, UsageError
from regreport.sources.chunk import Chunk, Labels

_TRIAL_ROWS = 256


class UserFunction(Expression):
    """Calls a function on arrays. It may return one column, or several as a matrix, frame or dict.

    Several columns come back one in each row of an array, and `parts` names them.
    """

    def __init__(
        self,
        label: str,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        keywords: Mapping[str, Any],
    ) -> None:
        given = [*arguments, *keywords.values()]
        super().__init__(label, "number", [a for a in given if isinstance(a, Expression)])
        self._function, self._arguments, self._keywords = function, arguments, keywords
        self.parts: list[str] = []
        self.may_be_wide = False

    def learn(self) -> Lesson:
        yield from super().learn()
        self.parts = yield Question(self._try_on, self._same_parts)
        if len(self.parts) > 1 and not self.may_be_wide:
            raise UsageError(
                f"{self.label} gives {len(self.parts)} columns, so it must be a term by itself, "
                "not the response or part of an expression."
            )

    def evaluate(self, rows: Chunk) -> Floats:
        values, parts = self._call(rows)
        self._same_parts(self.parts, parts)
        return values[0] if len(values) == 1 else values

    def _try_on(self, rows: Chunk) -> list[str]:
        """Chunks and predictions see only some rows, so the result must not depend on the rest."""
        values, parts = self._call(rows)
        size = np.abs(values).max(axis=1, keepdims=True, initial=0, where=np.isfinite(values))
        half = min(len(rows) // 2, _TRIAL_ROWS)
        for some in (np.s_[:half], np.s_[-half:], np.s_[:1]) if half else ():
            again, other_parts = self._call(rows[some])
            self._same_parts(parts, other_parts)
            if not np.isclose(again, values[:, some], 0, 1e-12 * size, equal_nan=True).all():
                raise self._not_row_wise()
        return parts

    def _same_parts(self, parts: list[str], others: list[str]) -> list[str]:
        if parts != others:
            raise self._not_row_wise()
        return parts

    def _not_row_wise(self) -> UsageError:
        return UsageError(
            f"The value of {self.label} in a row depends on other rows, so predictions would be "
            "wrong. Pass it fixed constants, use scale() or center(), or compute it as a column."
        )

    def _call(self, rows: Chunk) -> tuple[Floats, list[str]]:
        arguments = [_supply(argument, rows) for argument in self._arguments]
        keywords = {key: _supply(value, rows) for key, value in self._keywords.items()}
        try:
            with np.errstate(all="ignore"):
                result = self._function(*arguments, **keywords)
            names = (
                list(result) if isinstance(result, Mapping) or hasattr(result, "columns") else []
            )
            values = np.asarray([result[n] for n in names] if names else result, dtype=np.float64)
        except Exception as error:
            raise DataError(f"{self.label} failed: {type(error).__name__}: {error}") from error
        values = np.atleast_2d(values if names else values.T)
        if values.ndim != 2 or values.shape[1] != len(rows) or not len(values):
            raise UsageError(
                f"{self.label} returned the shape {np.shape(result)} for {len(rows)} rows. "
                "It must return one value, or one row of values, for each row."
            )
        return values, [str(name) for name in names or range(1, len(values) + 1)]


def _supply(argument: Any, rows: Chunk) -> Any:
    if isinstance(argument, Constant):
        whole = isinstance(argument.value, float) and argument.label.lstrip("-").isdigit()
        return int(argument.value) if whole else argument.value
    if not isinstance(argument, Expression):
        return argument
    values = argument.values(rows)
    if isinstance(values, Labels):
        return np.array(values.levels, dtype=object)[values.codes]
    return values.copy()  # The function may write to its argument.
