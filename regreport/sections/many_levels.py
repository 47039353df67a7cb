"""Factors with so many levels that a row for each would bury the other terms."""

from regreport.document.text import Text, say
from regreport.language import _
from regreport.results.estimates import Term
from regreport.results.model import Model
from regreport.sections.names import Names
from regreport.sections.phrases import listed

_MOST_COLUMNS = 30


def terms(model: Model) -> list[Term]:
    """A penalised fit has none, since its tables show only the largest weights."""
    large = [term for term in model.terms if len(term.columns) > _MOST_COLUMNS]
    if model.penalisation or not large:
        return []
    of_levels = {c.name for c in model.columns if any(p.level is not None for p in c.parts)}
    return [term for term in large if term.columns[0] in of_levels]


def columns(model: Model) -> dict[str, Term]:
    return {column: term for term in terms(model) for column in term.columns}


def named(model: Model) -> Text:
    names = Names(model)
    return listed([names.term(term.name) for term in terms(model)])


def left_out(model: Model) -> Text:
    """A note for a table or figure, if it needs one."""
    if not terms(model):
        return ()
    return say(_("The many columns of {terms} are left out."), terms=named(model))
