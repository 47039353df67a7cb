"""From results to blocks. All of a report's wording is here, and no statistic is computed."""

import datetime
from collections.abc import Callable, Iterable

from regreport.document.blocks import Block, Document, Section
from regreport.results.model import Model, Results
from regreport.sections import coefficients, collinearity, data, fit, method, residuals, summary
from regreport.sections.phrases import shortened

SECTIONS: dict[str, tuple[str, Callable[[Model, Results], Iterable[Block]]]] = {
    "summary": ("Summary", summary.blocks),
    "data": ("Data", data.blocks),
    "coefficients": ("Coefficients", coefficients.blocks),
    "fit": ("Fit", fit.blocks),
    "collinearity": ("Correlation and collinearity", collinearity.blocks),
    "residuals": ("Residuals", residuals.blocks),
    "method": ("Method", method.blocks),
}

_MOST_TITLE_CHARACTERS = 70


def document(results: Results) -> Document:
    """The chosen sections, less those that have nothing to say about this model."""
    [model] = results.models
    sections = [
        Section(name, title, blocks)
        for name, (title, build) in SECTIONS.items()
        if name in results.sections and (blocks := list(build(model, results)))
    ]
    day = datetime.datetime.fromisoformat(results.created)
    byline = " · ".join(filter(None, [model.data.name, f"{day.day} {day:%B %Y}"]))
    return Document(results.title or _title(model), summary.subtitle(model), byline, sections)


def _title(model: Model) -> str:
    if model.kind == "collinearity":
        return "Collinearity of the predictors"
    inputs = list(dict.fromkeys(name for term in model.terms for name in term.inputs))
    response = shortened(model.response or "", _MOST_TITLE_CHARACTERS)
    if not inputs:
        return f"Mean of {response}"
    named = " and ".join(inputs)
    if len(inputs) > 2 or len(response + named) > _MOST_TITLE_CHARACTERS:
        named = f"{len(inputs)} predictors" if len(inputs) > 1 else "one predictor"
    return f"Regression of {response} on {named}"
