"""Categorical variables: their levels, their reference and their indicator columns."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Integers
from regreport.design.expressions import BadValueError, Expression
from regreport.design.learning import Lesson, Question
from regreport.design.limits import MOST_LEVELS
from regreport.design.variables import Atom, Piece, Variable
from regreport.errors import DataError, listing, suggestion
from regreport.sources.chunk import Chunk, Labels, Values

# The position at which each level first occurs, and the levels that the source declares.
_Survey = tuple[dict[str, int], list[str]]


class Factor(Variable):
    """Treatment coding. Atom k indicates `levels[k]`; the reference level comes first."""

    kind = "factor"

    def __init__(
        self,
        expression: Expression,
        reference: str | None = None,
        order: list[str] | None = None,
    ) -> None:
        super().__init__(expression.label, expression)
        self._reference, self._order = reference, order
        self.levels: list[str] = []

    def learn(self) -> Lesson:
        yield from super().learn()
        seen, declared = yield Question(self._survey, self._merge)
        self.levels = self._ordered(seen, declared)
        if len(self.levels) < 2:
            raise DataError(
                f"{self.label} has only the level {self.levels[0]!r} in the rows used, so there is "
                "nothing to compare. Remove it from the formula."
            )
        if self._reference is not None:
            if self._reference not in self.levels:
                hint = suggestion(self._reference, self.levels, "levels")
                raise DataError(
                    f"{self.label} has no level {self._reference!r} in the rows used. {hint}"
                )
            self.levels.sort(key=lambda level: level != self._reference)

    def pieces(self) -> list[Piece]:
        return [
            Piece(self.label, Atom(self, k), level=level) for k, level in enumerate(self.levels)
        ]

    def codes(self, rows: Chunk) -> Integers:
        """Each row's place in `levels`."""
        labels = self._labels(rows)
        place = {level: index for index, level in enumerate(self.levels)}
        codes = np.array([place.get(level, -1) for level in labels.levels])[labels.codes]
        if codes.min() < 0:
            row = int(codes.argmin())
            raise BadValueError(
                int(rows.positions[row]),
                f"{self.label} has the level {labels.levels[labels.codes[row]]!r}, which the "
                "model has not seen,",
                f"The fitted levels are {listing(self.levels)}.",
            )
        return np.asarray(codes)

    def column(self, codes: Integers) -> Values:
        """The source column that has these places in `levels`."""
        if self.expression.kind == "logical":
            return np.array([float(level == "True") for level in self.levels])[codes]
        return Labels(codes, self.levels)

    def evaluate(self, rows: Chunk) -> _Indicators | Mixture:
        if isinstance(blend := rows.columns.get(self.label), Mixture):
            return blend
        return _Indicators(self.codes(rows))

    def _labels(self, rows: Chunk) -> Labels:
        values = self.expression.values(rows)
        if self.expression.kind == "logical":
            return Labels(values.astype(np.intp), ["False", "True"])
        return self.expression.type.labels(values)

    def _survey(self, rows: Chunk) -> _Survey:
        labels = self._labels(rows)
        codes, firsts = np.unique(labels.codes, return_index=True)
        found = zip(codes.tolist(), rows.positions[firsts].tolist(), strict=True)
        seen = {labels.levels[code]: first for code, first in found if code >= 0}
        self._limit(seen)
        return seen, labels.levels

    def _merge(self, left: _Survey, right: _Survey) -> _Survey:
        seen = left[0] | {level: first for level, first in right[0].items() if level not in left[0]}
        self._limit(seen)
        return seen, left[1]

    def _limit(self, seen: dict[str, int]) -> None:
        if len(seen) > MOST_LEVELS:
            raise DataError(
                f"{self.label} has more than {MOST_LEVELS:,} levels. If it identifies rows, leave "
                f"it out, as in 'y ~ . - {self.label}'; otherwise group its levels."
            )

    def _ordered(self, seen: dict[str, int], declared: list[str]) -> list[str]:
        if self._order is not None:
            if unlisted := [level for level in seen if level not in self._order]:
                raise BadValueError(
                    min(seen[level] for level in unlisted),
                    f"{self.label} has a value that `levels` does not list",
                    f"Add {listing(unlisted)}.",
                )
            return [level for level in dict.fromkeys(self._order) if level in seen]
        if self.expression.kind == "number":
            return sorted(seen, key=self.expression.type.value)
        if self.expression.kind == "text" and self.expression.type.kind != "text":
            return [level for level in declared if level in seen]
        return sorted(seen)


class _Indicators(Struct, frozen=True):
    codes: Integers

    def __getitem__(self, level: int) -> Floats:
        return np.asarray(self.codes == level, dtype=np.float64)


class Mixture(Struct, frozen=True):
    """Stands for a factor's column in made-up rows, each of which is a blend of its levels."""

    shares: Floats
    size: int

    def __getitem__(self, level: int) -> Floats:
        return np.full(self.size, self.shares[level])
