"""From results to blocks. All of a report's wording is here, and no statistic is computed."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from regreport.document.blocks import Block, Document, Heading, Paragraph, Section
from regreport.document.text import Textual, join, say
from regreport.language import N_, _, ngettext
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
from regreport.sections.additions import with_additions
from regreport.sections.labels import labelled
from regreport.sections.phrases import all_of, day_name, kind_name, model_name, shortened

SECTIONS: dict[str, tuple[str, Callable[[Model, Results], Iterable[Block]]]] = {
    "summary": (N_("Summary"), summary.blocks),
    "data": (N_("Data"), data.blocks),
    "coefficients": (N_("Coefficients"), coefficients.blocks),
    "effects": (N_("Terms and their effects"), term_effects.blocks),
    "fit": (N_("Fit"), fit.blocks),
    "collinearity": (N_("Correlation and collinearity"), collinearity.blocks),
    "degrees": (N_("Choice of degree"), degrees.blocks),
    "penalty": (N_("The penalty"), penalty.blocks),
    "descent": (N_("Gradient descent"), descent.blocks),
    "classification": (N_("Classification"), classification.blocks),
    "residuals": (N_("Residuals and influence"), residuals.blocks),
    "method": (N_("Method"), method.blocks),
}

_MOST_TITLE_CHARACTERS = 70


def document(results: Results) -> Document:
    """The chosen sections, less those that have nothing to say."""
    models = [replace(labelled(model), name=model_name(model.name)) for model in results.featured]
    names = dict.fromkeys(model.data.name for model in models)
    chosen = dict.fromkeys(
        all_of(m.data.selection.conditions) if m.data.selection else "" for m in models
    )
    rows = shortened("".join(chosen), _MOST_TITLE_CHARACTERS) if len(chosen) == 1 else ""
    byline = " · ".join(filter(None, [*names, rows, day_name(results.created)]))
    if len(models) == 1:
        title, subtitle = _title(models[0]), summary.subtitle(models[0])
        sections = _sections(models[0], results, SECTIONS)
    else:
        title = _shared_title(models)
        subtitle = _("{count} models compared").format(count=len(models))
        sections = _several(models, results)
    changed = Section("changes", _("What changed"), list(changes.blocks(models, findings.TITLES)))
    sections = with_additions([s for s in (changed, *sections) if s.blocks], results.additions)
    return Document(results.title or title, subtitle, byline, sections + _appendix(models, results))


def _sections(model: Model, results: Results, names: Iterable[str]) -> list[Section]:
    return [
        Section(name, _(SECTIONS[name][0]), list(SECTIONS[name][1](model, results)))
        for name in names
        if name in results.sections
    ]


def _several(models: list[Model], results: Results) -> list[Section]:
    """Side by side, then the data once, each model in turn, and their methods together."""
    sections = []
    if "summary" in results.sections and results.comparison:
        sections.append(
            Section("summary", _("Summary"), list(comparison.blocks(models, results.comparison)))
        )
    shared = comparison.shared_data(models)
    if shared:
        sections += _sections(shared, results, ["data"])
    own = [name for name in SECTIONS if name != "method" and (name != "data" or not shared)]
    for number, model in enumerate(models, 1):
        parts = [part for part in _sections(model, results, own) if part.blocks]
        if (twin := next(m for m in models if _overlap(m) == _overlap(model))) is not model:
            pointer = [Paragraph(say(_("This is the same as for {name}."), name=twin.name))]
            parts = [replace(p, blocks=pointer) if p.name == "collinearity" else p for p in parts]
        blocks = [block for part in parts for block in (Heading(part.title), *part.blocks)]
        sections.append(Section(f"model-{number}", model.name, blocks))
    if "method" in results.sections:
        sections.append(Section("method", _("Method"), list(method.for_models(models, results))))
    return sections


def _overlap(model: Model) -> tuple[object, ...]:
    """All that the section on collinearity shows."""
    return model.collinearity, model.plots.contours, model.response, bool(model.penalisation)


def _appendix(models: list[Model], results: Results) -> list[Section]:
    blocks: list[Block] = []
    for number, model in enumerate(models if "coefficients" in results.sections else [], 1):
        for table in coefficients.appendix(model):
            caption = join([say(_("{name}:"), name=model.name), table.caption])
            own = replace(table, name=f"model-{number}-{table.name}", caption=caption)
            blocks.append(own if len(models) > 1 else table)
    return [Section("appendix", _("Appendix"), blocks)] if blocks else []


def _shared_title(models: list[Model]) -> str:
    response = models[0].response
    if response is None or any(model.response != response for model in models):
        return _("Regression models")
    return _("Models of {y}").format(y=shortened(response, _MOST_TITLE_CHARACTERS))


def _title(model: Model) -> Textual:
    if model.kind == "collinearity":
        return _("Collinearity of the predictors")
    inputs = model.inputs
    response = shortened(model.response or "", _MOST_TITLE_CHARACTERS)
    if not inputs:
        return _("Mean of {y}").format(y=response)
    named, count = inputs[0], len(inputs)
    if count == 2:
        named = _("{most} and {last}").format(most=inputs[0], last=inputs[1])
    if count > 2 or len(response + named) > _MOST_TITLE_CHARACTERS:
        named = ngettext("one predictor", "{count} predictors", count).format(count=count)
    template = {
        "ols": _("Regression of {y} on {x}"),
        "ridge": _("Ridge regression of {y} on {x}"),
        "lasso": _("Lasso regression of {y} on {x}"),
        "logit": _("Logistic regression of {y} on {x}"),
        "glm": _("{kind} regression of {y} on {x}"),
    }[model.kind]
    if model.penalisation and 0 < model.penalisation.l1_ratio < 1:
        template = _("Elastic net regression of {y} on {x}")
    return say(template, kind=kind_name(model), y=response, x=named)
