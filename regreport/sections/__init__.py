"""From results to blocks. All of a report's wording is here, and no statistic is computed."""

import datetime
from collections.abc import Callable, Iterable

from regreport.document.blocks import Block, Document, Heading, Section
from regreport.results.model import Model, Results
from regreport.sections import (
    changes,
    classification,
    coefficients,
    collinearity,
    comparison,
    data,
    degrees,
    descent,
    findings,
    fit,
    method,
    penalty,
    residuals,
    summary,
    term_effects,
)
from regreport.sections.labels import labelled
from regreport.sections.phrases import day_name, kind_name, shortened

SECTIONS: dict[str, tuple[str, Callable[[Model, Results], Iterable[Block]]]] = {
    "summary": ("Summary", summary.blocks),
    "data": ("Data", data.blocks),
    "coefficients": ("Coefficients", coefficients.blocks),
    "effects": ("Terms and their effects", term_effects.blocks),
    "fit": ("Fit", fit.blocks),
    "collinearity": ("Correlation and collinearity", collinearity.blocks),
    "degrees": ("Choice of degree", degrees.blocks),
    "penalty": ("The penalty", penalty.blocks),
    "descent": ("Gradient descent", descent.blocks),
    "classification": ("Classification", classification.blocks),
    "residuals": ("Residuals and influence", residuals.blocks),
    "method": ("Method", method.blocks),
}

_MOST_TITLE_CHARACTERS = 70


def document(results: Results) -> Document:
    """The chosen sections, less those that have nothing to say."""
    models = [labelled(model) for model in results.featured]
    day = datetime.datetime.fromisoformat(results.created)
    names = dict.fromkeys(model.data.name for model in models)
    chosen = dict.fromkeys(
        " and ".join(m.data.selection.conditions) if m.data.selection else "" for m in models
    )
    rows = shortened("".join(chosen), _MOST_TITLE_CHARACTERS) if len(chosen) == 1 else ""
    byline = " · ".join(filter(None, [*names, rows, day_name(day)]))
    if len(models) == 1:
        title, subtitle = _title(models[0]), summary.subtitle(models[0])
        sections = _sections(models[0], results, SECTIONS)
    else:
        responses = {model.response for model in models}
        title = (
            f"Models of {shortened(str(*responses), _MOST_TITLE_CHARACTERS)}"
            if len(responses) == 1 and None not in responses
            else "Regression models"
        )
        subtitle, sections = f"{len(models)} models compared", _several(models, results)
    sections.insert(
        0, Section("changes", "What changed", list(changes.blocks(models, findings.TITLES)))
    )
    return Document(results.title or title, subtitle, byline, [s for s in sections if s.blocks])


def _sections(model: Model, results: Results, names: Iterable[str]) -> list[Section]:
    return [
        Section(name, SECTIONS[name][0], list(SECTIONS[name][1](model, results)))
        for name in names
        if name in results.sections
    ]


def _several(models: list[Model], results: Results) -> list[Section]:
    """Side by side, then the data once, each model in turn, and their methods together."""
    sections = []
    if "summary" in results.sections and results.comparison:
        sections.append(
            Section("summary", "Summary", list(comparison.blocks(models, results.comparison)))
        )
    shared = comparison.shared_data(models)
    if shared:
        sections += _sections(shared, results, ["data"])
    own = [name for name in SECTIONS if name != "method" and (name != "data" or not shared)]
    for number, model in enumerate(models, 1):
        parts = (part for part in _sections(model, results, own) if part.blocks)
        blocks = [block for part in parts for block in (Heading(part.title), *part.blocks)]
        sections.append(Section(f"model-{number}", model.name, blocks))
    if "method" in results.sections:
        sections.append(Section("method", "Method", list(method.for_models(models, results))))
    return sections


def _title(model: Model) -> str:
    if model.kind == "collinearity":
        return "Collinearity of the predictors"
    inputs = list(dict.fromkeys(name for term in model.terms for name in term.inputs))
    response = shortened(model.response or "", _MOST_TITLE_CHARACTERS)
    if not inputs:
        return f"Mean of {response}"
    named = " and ".join(inputs[:2])
    if len(inputs) > 2 or len(response + named) > _MOST_TITLE_CHARACTERS:
        named = f"{len(inputs):,} predictors" if len(inputs) > 1 else "one predictor"
    kind = (
        f"{kind_name(model)} regression"
        if model.penalisation or model.generalised
        else "Regression"
    )
    return f"{kind} of {response} on {named}"
