"""Expressions that give one value for each row: columns, constants and functions of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from regreport.arrays import Floats
from regreport.design.learning import Lesson, Question
from regreport.errors import DataError
from regreport.numerics.moments import Moments
from regreport.sources.chunk import DOUBLE, Chunk, ColumnType, Labels

ValueKind = Literal["number", "logical", "text"]


class BadValueError(Exception):
    """A value that a model cannot use. The catcher knows the source, and so can name the row."""

    def __init__(self, position: int, what: str, remedy: str) -> None:
        super().__init__(position, what, remedy)
        self.position, self.what, self.remedy = position, what, remedy


class Expression:
    """A node of a compiled formula. `columns` are the source columns that it reads."""

    type = DOUBLE

    def __init__(self, label: str, kind: ValueKind, inputs: Sequence[Expression] = ()) -> None:
        self.label = label
        self.kind = kind
        self.inputs = inputs
        self.columns: list[str] = (
            list({c: None for e in inputs for c in e.columns}) if inputs else []
        )

    def learn(self) -> Lesson:
        for expression in self.inputs:
            yield from expression.learn()

    @property
    def learned(self) -> list[float]:
        return [value for expression in self.inputs for value in expression.learned]

    def evaluate(self, rows: Chunk) -> Any:
        """The values as they come, where a result outside a function's domain is not finite."""
        raise NotImplementedError

    def values(self, rows: Chunk) -> Any:
        """The values, all finite."""
        with np.errstate(all="ignore"):
            values = self.evaluate(rows)
        if self.kind != "text":
            require_finite(values, self, rows)
        return values


class Column(Expression):
    """A column of the source. The rows that reach it have already been checked."""

    def __init__(self, name: str, column_type: ColumnType) -> None:
        kind: ValueKind = "logical" if column_type.kind == "logical" else "number"
        super().__init__(name, "text" if column_type.is_text else kind)
        self.type = column_type
        self.columns = [name]

    def evaluate(self, rows: Chunk) -> Any:
        return rows.columns[self.label]

    values = evaluate


class Constant(Expression):
    def __init__(self, label: str, value: float | bool | str) -> None:
        kind: ValueKind = "logical" if isinstance(value, bool) else "number"
        super().__init__(label, "text" if isinstance(value, str) else kind)
        self.value = value

    def evaluate(self, rows: Chunk) -> Any:
        return self.value if self.kind == "text" else np.float64(self.value)


class Apply(Expression):
    """An elementwise function of numbers. Logical results are 0 and 1."""

    def __init__(
        self,
        label: str,
        kind: ValueKind,
        function: Callable[..., Any],
        inputs: Sequence[Expression],
    ) -> None:
        super().__init__(label, kind, inputs)
        self._function = function

    def evaluate(self, rows: Chunk) -> Any:
        arguments = [expression.evaluate(rows) for expression in self.inputs]
        result = np.asarray(self._function(*arguments), dtype=np.float64)
        if self.kind == "logical":
            # A comparison must not turn an undefined value into False.
            result = np.where(np.isnan(sum(arguments)), np.nan, result)
        return result


class IsAmong(Expression):
    """Whether a text column holds one of some levels."""

    def __init__(self, label: str, column: Expression, levels: Sequence[str]) -> None:
        super().__init__(label, "logical", [column])
        self._levels = set(levels)

    def evaluate(self, rows: Chunk) -> Floats:
        labels: Labels = self.inputs[0].evaluate(rows)
        matches = np.array([level in self._levels for level in labels.levels], dtype=np.float64)
        return matches[labels.codes]


class Scale(Expression):
    """R's `scale`: centre on the mean and divide by the SD with divisor n − 1."""

    def __init__(
        self, label: str, x: Expression, center: bool | float, scale: bool | float
    ) -> None:
        super().__init__(label, "number", [x])
        self._center, self._scale = center, scale

    def learn(self) -> Lesson:
        yield from super().learn()
        if self._center is not True and self._scale is not True:
            return
        moments: Moments = yield Question(lambda rows: Moments.of(self.inputs[0].values(rows)))
        if self._center is True:
            self._center = moments.mean
        if self._scale is True:
            squares = moments.squares + moments.count * (moments.mean - self._center) ** 2
            if squares == 0:
                raise DataError(
                    f"{self.label} is undefined because {self.inputs[0].label} has one value "
                    "in the rows used. Remove the term."
                )
            self._scale = float(np.sqrt(squares / max(moments.count - 1, 1)))

    @property
    def learned(self) -> list[float]:
        return [*super().learned, float(self._center), float(self._scale)]

    def evaluate(self, rows: Chunk) -> Any:
        return (self.inputs[0].evaluate(rows) - float(self._center)) / (self._scale or 1.0)


def require_finite(values: Floats, expression: Expression, rows: Chunk) -> None:
    """Name the first row in which an expression is infinite or undefined, and its inputs there."""
    finite = np.isfinite(values)
    if finite.all():
        return
    row = int(np.argmin(finite.reshape(-1, len(rows)).all(axis=0)))
    state = "undefined" if np.isnan(values[..., row]).any() else "infinite"
    inputs = [
        f"{name} = {column[row]:.6g}"
        for name in expression.columns
        if not isinstance(column := rows.columns[name], Labels)
    ]
    where = f" (where {', '.join(inputs)})" if inputs else ""
    raise BadValueError(
        int(rows.positions[row]),
        f"{expression.label}{where} is {state}",
        "Correct the value, leave the row out, or use another transform.",
    )
