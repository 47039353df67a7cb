"""The formulas of a predictor's successive degrees."""

from collections.abc import Sequence
from typing import Literal

from regreport.design.functions import BASES, FACTORS, main_name
from regreport.design.syntax import Call, Formula, Name, Node, source_text
from regreport.design.terms import as_column, expand
from regreport.errors import UsageError, suggestion
from regreport.sources.source import Source

Basis = Literal["poly", "trig"]


def _is_number(node: Node, source: Source) -> bool:
    if isinstance(node, Name) and node.name in source:
        return source.types([node.name])[node.name].kind in ("number", "date", "duration")
    return not isinstance(node, Call) or main_name(node.function) not in FACTORS + BASES


class DegreeFormulas:
    """Writes the formula of each degree, with the other terms as they were."""

    def __init__(
        self,
        formula: Formula,
        source: Source,
        columns: Sequence[str],
        predictor: str | None,
        basis: Basis,
        period: float | None,
    ) -> None:
        assert formula.response is not None
        terms = expand(formula, columns)
        alone = {str(term[0]): term[0] for term in terms.terms if len(term) == 1}
        source.types([n.name for n in alone.values() if isinstance(n, Name) and n.name in source])
        numbers = [label for label, node in alone.items() if _is_number(node, source)]
        if not numbers:
            raise UsageError(
                "degrees needs a predictor that is a plain numeric term, as in 'y ~ x'. It adds "
                "the powers itself."
            )
        if predictor is not None and predictor not in numbers:
            hint = suggestion(str(predictor), numbers, "numeric terms")
            raise UsageError(f"predictor {predictor!r} is not a numeric term. {hint}")
        self.basis, self._period = basis, period
        self.node = alone[predictor or numbers[0]]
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
