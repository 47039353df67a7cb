"""Model columns as a reader sees them, alone and in equations."""

import re
from collections.abc import Sequence

from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.collinearity import Dependency
from regreport.results.estimates import Part, Term
from regreport.results.model import Model
from regreport.sections.labels import labeller
from regreport.sections.phrases import listed, with_unit

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
MOST_TERMS = 14
INTERCEPT = "(Intercept)"


class Names:
    """`rain^2` reads rain², `g[b]` reads g = b, and `x:z` reads x × z."""

    def __init__(self, model: Model) -> None:
        self._parts = {column.name: column.parts for column in model.columns}
        self._label, self._model = labeller(model), model
        self._interactions = {term.name for term in model.terms if term.kind == "interaction"}

    def column(self, name: str) -> str:
        if name not in self._parts:
            return _("Intercept")
        parts = self._parts[name]
        return _written(parts[0]) if len(parts) == 1 else self.operand(name)

    def measured(self, name: str) -> str:
        """With its unit, if it has one."""
        return with_unit(self._model, self.column(name))

    def operand(self, name: str) -> str:
        """Bracketed where a number or another name will stand beside it."""
        return " × ".join(
            f"({_written(part)})"
            if part.level is not None or _is_compound(part)
            else _written(part)
            for part in self._parts[name]
        )

    @staticmethod
    def level(factor: str, level: str) -> str:
        return _written(Part(factor, 1, level))

    @staticmethod
    def part(part: Part) -> str:
        return _written(part)

    def is_cell(self, name: str) -> bool:
        """Whether a column marks one combination of levels."""
        return all(part.level is not None for part in self._parts[name])

    def term(self, name: str) -> str:
        if name in self._parts:
            return self.column(name)
        return " × ".join(
            map(self._label, name.split(":") if name in self._interactions else [name])
        )

    def conditional(self) -> list[Term]:
        """The terms that are also part of an interaction."""
        terms = self._model.terms
        products = [set(term.inputs) for term in terms if term.kind == "interaction"]
        return [term for term in terms if any(set(term.inputs) < inputs for inputs in products)]

    def conditional_note(self) -> Text:
        if not (terms := self.conditional()):
            return ()
        return say(
            _(
                "Because of the interactions, a figure for {terms} alone holds only where what it "
                "interacts with is 0 or at its reference level."
            ),
            terms=listed([self.term(term.name) for term in terms]),
        )

    def dependency(self, dependency: Dependency) -> list[Text]:
        left = say(
            "{column} {sign}",
            column=self.operand(dependency.column),
            sign="=" if dependency.exact else "≈",
        )
        weights = [(self.operand(name), weight) for name, weight in dependency.weights.items()]
        style = (
            Number(None, "plain", 6)
            if dependency.exact
            else Number(None, digits=_digits(dependency))
        )
        return [left, *linear_sum(dependency.constant, weights, style)]


def stored_label(term: str, label: str) -> str:
    """A label that was stored with a baseline or an index."""
    return _("Intercept") if term == INTERCEPT else label


def linear_sum(
    constant: float, weights: Sequence[tuple[Textual, float]], like: Number
) -> list[Text]:
    """The terms of a + b x − c z, each with its sign, and numbers in the style of `like`."""
    addends = [("", constant), *weights] if constant or not weights else list(weights)
    terms: list[Text] = []
    for name, weight in addends[:MOST_TERMS]:
        is_unit = name and like.style == "plain" and f"{abs(weight):.{like.digits}g}" == "1"
        size = join([() if is_unit else Number(abs(weight), like.style, like.digits), name])
        if terms:
            terms.append(join(["−" if weight < 0 else "+", size]))
        else:
            terms.append(("−", *size) if weight < 0 else size)
    if len(addends) > MOST_TERMS:
        terms.append(say(_("+ … ({count} more)"), count=len(addends) - MOST_TERMS))
    return terms


def _digits(dependency: Dependency) -> int:
    """A closer dependency needs more digits to be reproduced."""
    return next((d for d in range(3, 10) if dependency.unexplained > 100.0 ** (2 - d)), 10)


def _is_compound(part: Part) -> bool:
    outside_brackets = re.sub(r"\(.*\)", "", part.text)
    return " + " in outside_brackets or " - " in outside_brackets


def _written(part: Part) -> str:
    if part.level in ("True", "False") and re.search(" (<|>|[<>=!]=|%in%) ", part.text):
        return (
            part.text
            if part.level == "True"
            else _("not ({condition})").format(condition=part.text)
        )
    if part.level is not None:
        return f"{part.text} = {part.level}"
    return part.text + (str(part.power).translate(_SUPERSCRIPTS) if part.power > 1 else "")
