"""The formulas of a predictor's successive degrees."""

from collections.abc import Sequence
from typing import Literal

from regreport.design.syntax import Formula, source_text
from regreport.design.terms import as_column, expand
from regreport.errors import UsageError, suggestion

Basis = Literal["poly", "trig"]


class DegreeFormulas:
    """Writes the formula of each degree, with the other terms as they were."""

    def __init__(
        self,
        formula: Formula,
        columns: Sequence[str],
        predictor: str | None,
        basis: Basis,
        period: float | None,
    ) -> None:
        assert formula.response is not None
        terms = expand(formula, columns)
        alone = {str(term[0]): term[0] for term in terms.terms if len(term) == 1}
        if not alone:
            raise UsageError("degrees needs a predictor that is a term by itself, as in 'y ~ x'.")
        if predictor is not None and predictor not in alone:
            hint = suggestion(str(predictor), alone, "terms")
            raise UsageError(f"predictor {predictor!r} is not a term of the formula. {hint}")
        self.basis, self._period = basis, period
        self.node = alone[predictor or next(iter(alone))]
        # Main effects keep their order, so this is the place of the first basis term.
        self.place = list(alone.values()).index(self.node)
        self._response = source_text(as_column(formula.response, columns))
        self._terms = [] if terms.intercept else ["0"]
        self._terms += [":".join(map(source_text, term)) for term in terms.terms]
        self._terms += map(source_text, terms.offsets)

    def basis_terms(self, degree: int) -> list[str]:
        x = source_text(self.node)
        if self.basis == "trig":
            period = "" if self._period is None else f", period={self._period:.17g}"
            return [f"trig({x}, {degree}{period})"]
        return [x, *(f"I({x}^{power})" for power in range(2, degree + 1))]

    def text(self, degree: int) -> str:
        place = self._terms.index(source_text(self.node))
        terms = [*self._terms[:place], *self.basis_terms(degree), *self._terms[place + 1 :]]
        return f"{self._response} ~ {' + '.join(terms)}"
