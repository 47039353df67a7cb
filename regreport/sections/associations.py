"""Which terms show a clear association, by their type II tests."""

from collections import Counter
from collections.abc import Collection, Sequence

from regreport.document.text import Text, say
from regreport.language import _
from regreport.results.estimates import Term
from regreport.results.model import Model
from regreport.sections.names import Names
from regreport.sections.phrases import is_clear, listed


def entangled(model: Model) -> set[str]:
    """The columns of exact dependencies, whose coefficients also stand for each other."""
    exact = (d for d in model.collinearity.dependencies if d.exact)
    return {name for d in exact for name in (d.column, *d.weights)}


def verdicts(model: Model, terms: Sequence[Term], told: Collection[str]) -> list[Text]:
    """On all but the terms that earlier sentences have `told` of."""
    names, unsound = Names(model), entangled(model)
    tests = (t for t in model.term_tests if t.p_value is not None and t.term not in told)
    clear = {test.term: is_clear(model, test.p_value) for test in tests}
    terms = [t for t in terms if t.name in clear and set(t.columns) - unsound]
    interactions = [term for term in terms if term.kind == "interaction"]
    # One power of several, or a part of a clear interaction, is not the whole association.
    uses = Counter(n for term in model.terms if term.kind != "interaction" for n in term.inputs)
    interacting = {name for term in interactions if clear[term.name] for name in term.inputs}
    whole = {
        term.inputs[0] if term.kind in ("basis", "powers") else names.term(term.name): term
        for term in terms
        if term.kind != "interaction" and all(uses[name] == 1 for name in term.inputs)
    }
    found = [name for name, term in whole.items() if clear[term.name]]
    absent = [n for n, t in whole.items() if not clear[t.name] and not interacting & {*t.inputs}]
    is_adjusted = len(model.terms) > 1
    groups = [
        (_found(is_adjusted, bool(told)), found),
        (_absent(is_adjusted, bool(found)), absent),
        (
            _("There is clear evidence of interaction: {x}."),
            [names.term(term.name) for term in interactions if clear[term.name]],
        ),
        (
            _("There is no clear evidence of interaction: {x}."),
            [names.term(term.name) for term in interactions if not clear[term.name]],
        ),
    ]
    return [say(template, x=listed(named)) for template, named in groups if named]


def _found(is_adjusted: bool, follows_others: bool) -> str:
    if not is_adjusted:
        return _("The data show a clear association with {x}.")
    if follows_others:
        return _(
            "Allowing for the other predictors, the data also show a clear association with {x}."
        )
    return _("Allowing for the other predictors, the data show a clear association with {x}.")


def _absent(is_adjusted: bool, follows_found: bool) -> str:
    if follows_found:
        return _("They show no clear association with {x}.")
    if is_adjusted:
        return _("Allowing for the other predictors, the data show no clear association with {x}.")
    return _("The data show no clear association with {x}.")
