"""Bases that turn one number into several columns: polynomials, harmonics and splines."""

from __future__ import annotations

from typing import Any

import numpy as np

from regreport.arrays import Floats
from regreport.design.expressions import Expression
from regreport.design.learning import Lesson, Question
from regreport.design.quantile_lesson import quantiles
from regreport.design.user_functions import UserFunction
from regreport.design.variables import Atom, Piece, Variable
from regreport.errors import DataError
from regreport.numerics.double_double import DoubleDouble, power_of_two_above
from regreport.numerics.factor import factorise
from regreport.numerics.function_bases import Recurrence, b_splines, exact_powers, natural_splines
from regreport.numerics.moments import Moments
from regreport.numerics.quantiles import Thinned
from regreport.numerics.summary import Summary
from regreport.sources.chunk import Chunk


class Basis(Variable):
    """Columns that are read together, as one curve."""

    kind = "basis"

    def names(self) -> list[str]:
        raise NotImplementedError

    def pieces(self) -> list[Piece]:
        return [Piece(name, Atom(self, k)) for k, name in enumerate(self.names())]

    def _numbered(self, count: int) -> list[str]:
        return [f"{self.label}[{k}]" for k in range(1, count + 1)]


class OrthogonalPolynomial(Basis):
    """R's `poly`: columns of unit length, orthogonal to each other and to the constant."""

    def __init__(self, label: str, x: Expression, degree: int) -> None:
        super().__init__(label, x)
        self._degree = degree

    def learn(self) -> Lesson:
        yield from super().learn()
        moments: Moments = yield Question(lambda rows: Moments.of(self.expression.values(rows)))
        self._origin = moments.mean
        self._unit = float(power_of_two_above(np.array(moments.high - moments.low)))
        summary: Summary = yield Question(self._summarise_powers)
        factor = factorise(summary, np.zeros(self._degree + 1))
        assert factor is not None
        if not factor.kept.all():
            raise DataError(
                f"{self.label} needs at least {self._degree + 1} distinct, well-spread values of "
                f"{self.expression.label}. The rows used support degree {factor.kept.argmin() - 1}."
            )
        self._recurrence = Recurrence.from_factor(factor.r)

    @property
    def learned(self) -> list[float]:
        return [
            *super().learned,
            self._origin,
            self._unit,
            self._recurrence.constant,
            *self._recurrence.steps.tolist(),
        ]

    def names(self) -> list[str]:
        return self._numbered(self._degree)

    def evaluate(self, rows: Chunk) -> Floats:
        return self._recurrence.evaluate(self._standardised(rows))

    def _standardised(self, rows: Chunk) -> Any:
        return (self.expression.values(rows) - self._origin) / self._unit

    def _summarise_powers(self, rows: Chunk) -> Summary:
        return Summary.of(exact_powers(DoubleDouble(self._standardised(rows)), self._degree))


class Harmonics(Basis):
    """The cosine and sine of the first harmonics of a period."""

    def __init__(self, label: str, x: Expression, x_text: str, count: int, period: float) -> None:
        super().__init__(label, x)
        self._x_text, self._count, self._period = x_text, count, period

    def names(self) -> list[str]:
        if self._period == 2 * np.pi:
            angles = [self.expression.label]
            angles += [f"{k}·{self._x_text}" for k in range(2, self._count + 1)]
        else:
            period = f"{self._period:.10g}"
            angles = [f"{2 * k}π·{self._x_text}/{period}" for k in range(1, self._count + 1)]
        return [f"{wave}({angle})" for angle in angles for wave in ("cos", "sin")]

    def evaluate(self, rows: Chunk) -> Floats:
        from scipy.special import cosdg, sindg

        # In degrees, half a turn gives an exact zero: sin(πk) must be aliased, not noise.
        phase = np.fmod(self.expression.values(rows), self._period)
        angles = np.arange(1, self._count + 1)[:, None] * 360.0 * phase / self._period
        waves = np.stack([cosdg(angles), sindg(angles)], axis=1).reshape(-1, len(phase))
        return np.where(np.abs(waves) < 1e-14, 0.0, waves)


class Spline(Basis):
    """R's `bs` (with a degree) and `ns` (without). Default knots are quantiles."""

    def __init__(
        self,
        label: str,
        x: Expression,
        degree: int | None,
        knots: list[float] | int,
        boundary: list[float] | None,
    ) -> None:
        super().__init__(label, x)
        self._degree, self._inner, self._boundary = degree, knots, boundary

    def learn(self) -> Lesson:
        yield from super().learn()
        every, boundary = self.expression.values, self._boundary

        def inside(rows: Chunk) -> Floats:
            x = every(rows)
            return np.asarray(x[(boundary[0] <= x) & (x <= boundary[1])] if boundary else x)

        sample: Thinned = yield Question(lambda rows: Thinned.of(inside(rows)))
        low, high = boundary or (sample.low, sample.high)
        if isinstance(self._inner, list):
            inner = np.sort(self._inner)
        elif not sample.count:
            inner = np.full(self._inner, low)
        else:
            inner = yield from quantiles(inside, sample, np.linspace(0, 1, self._inner + 2)[1:-1])
        self.knots = np.array([low, *inner, high])
        repeats = np.unique(inner, return_counts=True)[1].max(initial=0)
        if (
            not low < high
            or ((inner <= low) | (inner >= high)).any()
            or repeats > (self._degree or 3)
        ):
            raise DataError(
                f"The knots of {self.label} ({', '.join(f'{k:g}' for k in inner)}) must lie "
                f"strictly between {low:g} and {high:g}, and not pile up. Lower df, or give "
                "knots=c(...)."
            )

    @property
    def learned(self) -> list[float]:
        return [*super().learned, *self.knots.tolist()]

    def names(self) -> list[str]:
        return self._numbered(len(self.knots) - 2 + (self._degree or 1))

    def evaluate(self, rows: Chunk) -> Floats:
        x = self.expression.values(rows)
        if self._degree is None:
            return natural_splines(x, self.knots)
        return b_splines(x, self.knots, self._degree)


class UserBasis(Basis):
    """A user's function standing as a term, where it may give several columns."""

    def __init__(self, function: UserFunction) -> None:
        super().__init__(function.label, function)
        self._function = function
        function.may_be_wide = True

    def names(self) -> list[str]:
        parts = self._function.parts
        return [self.label] if len(parts) == 1 else [f"{self.label}[{part}]" for part in parts]

    def evaluate(self, rows: Chunk) -> Floats:
        return np.atleast_2d(self.expression.values(rows))
