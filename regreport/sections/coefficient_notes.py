"""What a reader must know to read a table of coefficients."""

from regreport.document.text import Text, join, say
from regreport.language import _
from regreport.results.model import Model
from regreport.sections.matrices import response_name
from regreport.sections.names import Names
from regreport.sections.phrases import (
    counted,
    degeneracy_notes,
    errors_name,
    listed,
    why_no_error,
)

_MOST_REFERENCES = 25


def on_errors(model: Model) -> Text:
    df = model.errors.df if model.errors else None
    if df is None:
        tests = say(
            _("Wald tests and intervals use the normal distribution.")
            if model.generalised
            else _("Tests and intervals use the normal distribution.")
        )
    elif model.generalised:
        tests = counted(
            df,
            "Wald tests and intervals use t with {count} degree of freedom.",
            "Wald tests and intervals use t with {count} degrees of freedom.",
        )
    else:
        tests = counted(
            df,
            "Tests and intervals use t with {count} degree of freedom.",
            "Tests and intervals use t with {count} degrees of freedom.",
        )
    note = join([say(_("Standard errors: {kind}."), kind=errors_name(model)), tests])
    undefined = any(c.estimate is not None and c.std_error is None for c in model.coefficients)
    return join([note, why_no_error() if undefined and not model.statistics.degeneracy else ""])


def on_table(model: Model, has_all: bool = True) -> list[Text]:
    notes = []
    if model.generalised:
        notes.append(
            say(
                _(
                    "Estimates are on the scale of the {link} link. Per SD is for one SD "
                    "(divisor n) of the column."
                ),
                link=model.generalised.link,
            )
        )
    elif model.terms:
        notes.append(
            say(
                _(
                    "Estimates are in the units of the data. Per SD is the change in {y} for one "
                    "SD (divisor n) of the column; beta is that change in SDs of {y}."
                ),
                y=response_name(model),
            )
        )
    if model.errors and not model.statistics.degeneracy:
        notes.append(on_errors(model))
    shown = {
        name
        for term in model.terms
        if term.kind == "factor" and model.level
        for name in term.references
    }
    others = {n: v for term in model.terms for n, v in term.references.items() if n not in shown}
    if others:
        levels = listed(
            [Names.level(name, level) for name, level in others.items()], most=_MOST_REFERENCES
        )
        notes.append(say(_("Reference levels: {levels}."), levels=levels))
    if curve := next((term for term in model.terms if term.kind == "basis"), None):
        template = _(
            "Columns such as {name} are parts of one curve, and their weights mean little alone."
        )
        notes.append(say(template, name=Names(model).column(curve.columns[0])))
    if has_all and any(coefficient.estimate is None for coefficient in model.coefficients):
        cause = (
            _("A row of dashes is a column that has no estimate: see the checks.")
            if model.generalised
            else _("A row of dashes is a column that is constant, or that others determine.")
        )
        notes.append(say(cause))
    notes += on_aliasing(model)
    if any(c.estimate is not None and c.per_sd is None for c in model.slopes):
        notes.append(say(_("A constant column has no standardised weight.")))
    return [*notes, Names(model).conditional_note(), *degeneracy_notes(model)]


def on_aliasing(model: Model) -> list[Text]:
    """Names the terms on the right of any exact dependency."""
    exact = (d for d in model.collinearity.dependencies if d.exact and not model.penalisation)
    columns = {name for dependency in exact for name in dependency.weights}
    names = [Names(model).term(t.name) for t in model.terms if columns & {*t.columns}]
    template = _(
        "The estimates for {names} depend on which redundant column was left out, so they "
        "cannot be read alone."
    )
    return [say(template, names=listed(names))] if names else []
