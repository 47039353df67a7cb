"""Several models side by side."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from regreport.document.blocks import Block, Callout, Card, Paragraph, Table
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.description import FactorSummary
from regreport.results.estimates import Coefficient
from regreport.results.inference import Comparison
from regreport.results.model import Model
from regreport.results.plots import Plots
from regreport.sections import coefficient_notes, findings, many_levels, ranking, ratios
from regreport.sections.coefficients import estimates_over_errors
from regreport.sections.generalised import outcome
from regreport.sections.names import Names
from regreport.sections.phrases import (
    errors_name,
    f_number,
    kind_name,
    listed,
    model_name,
    statistic,
)

_MOST_ROWS = 40
_MOST_OPENING_ROWS = 30
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"))
_ON_THE_RESPONSE = (
    "r_squared",
    "adj_r_squared",
    "sigma",
    "loocv_mse",
    "cv_mse",
    "deviance_explained",
    "auc",
    "cv_auc",
)


def blocks(models: list[Model], comparison: Comparison) -> Iterator[Block]:
    """The verdicts come first, since the tables could push them off the first page."""
    if remarks := ranking.remarks(models, comparison):
        yield Paragraph(remarks)
    yield Card(_("Checks"), [_verdict(model) for model in models])
    table = _table(models, comparison)
    nested = [_nested(comparison, models)] if comparison.nested else []
    yield from [*nested, table] if len(table.rows) > _MOST_OPENING_ROWS else [table, *nested]
    yield from ratios.side_by_side(models)


def shared_data(models: list[Model]) -> Model | None:
    """One description of every variable, if the models used the same rows and response."""
    keys = {(m.data.rows_key, m.data.response_key, m.data.weights_key, m.data.name) for m in models}
    if len(keys) > 1:
        return None
    alike = [model for model in models if model.response == models[0].response]
    numeric = {row.name: row for model in models for row in model.data.numeric}
    factors = {row.name: row for model in [*models, *alike] for row in model.data.factors}
    own = {row.name for model in alike for row in model.data.factors}
    described = [row if name in own else _without_response(row) for name, row in factors.items()]
    fullest = max(alike, key=lambda model: len(model.plots.shown))
    data = replace(fullest.data, numeric=list(numeric.values()), factors=described)
    return replace(fullest, data=data, plots=Plots(fullest.plots.shown, fullest.plots.marginals))


def _without_response(factor: FactorSummary) -> FactorSummary:
    levels = [replace(level, response_mean=None, response_sd=None) for level in factor.levels]
    return replace(factor, levels=levels)


def _table(models: list[Model], comparison: Comparison) -> Table:
    labels = _labels(models)
    found = [{c.term: c for c in model.coefficients} for model in models]
    conditional = [{c for t in Names(model).conditional() for c in t.columns} for model in models]
    body: list[list[Textual]] = []
    for term, label in list(labels.items())[:_MOST_ROWS]:
        cells = [own.get(term) for own in found]
        marks = [
            _mark(c, term in own) if c else "" for c, own in zip(cells, conditional, strict=True)
        ]
        body += estimates_over_errors(label, cells, marks)
    body += _large_factors(models)
    measures = _measures(models, comparison)
    body = measures + body if len(body) > _MOST_OPENING_ROWS else body + measures

    notes = [*_scale_notes(models), *_error_notes(models)]
    if any(conditional):
        notes.append(
            _(
                "† Part of an interaction: it holds only where what it interacts with is 0 or at "
                "its reference level, and does not compare with an unmarked coefficient."
            )
        )
    if references := ranking.shared_references(models):
        levels = listed([Names.level(*item) for item in references.items()], 12)
        notes.append(say(_("Reference levels: {levels}."), levels=levels))
    if any(own[term].estimate is None for own in found for term in own.keys() & labels.keys()):
        notes.append(
            _("A dash is a coefficient that has no estimate; that model's checks give the cause.")
        )
    for model in models:
        owner = say(_("{name}:"), name=model.name)
        notes += (join([owner, note]) for note in coefficient_notes.on_aliasing(model))
    if len(labels) > _MOST_ROWS:
        notes.append(_("Further terms are left out here."))
    headers = [_("Term"), *(model.name for model in models)]
    return Table(
        "comparison", _("The models side by side."), headers, body, [join(notes)], mixed_units=True
    )


def _scale_notes(models: list[Model]) -> Iterator[Text]:
    for link in dict.fromkeys(m.generalised.link for m in models if m.generalised):
        own = [m for m in models if m.generalised and m.generalised.link == link]
        if link != "identity":
            yield say(
                _("The estimates of {models} are on the scale of the {link} link, for {y}."),
                models=listed([model.name for model in own]),
                link=link,
                y=listed(list(dict.fromkeys(map(outcome, own)))),
            )


def _error_notes(models: list[Model]) -> list[Textual]:
    kinds = set(filter(None, map(errors_name, models)))
    if not kinds:
        return []
    stars = _("* p < 0.05, ** p < 0.01, *** p < 0.001.")
    if len(kinds) > 1:
        return [_("Standard errors are in brackets."), stars]
    return [say(_("Standard errors ({kind}) are in brackets."), kind=kinds.pop()), stars]


def _large_factors(models: list[Model]) -> Iterator[list[Textual]]:
    labels = {t.name: Names(m).term(t.name) for m in models for t in many_levels.terms(m)}
    for name, label in labels.items():
        yield [label, *(_("included") if _includes(model, name) else "" for model in models)]


def _includes(model: Model, name: str) -> bool:
    """A lasso may have dropped every column of the term."""
    columns = {column for term in model.terms if term.name == name for column in term.columns}
    return any(c.estimate != 0 for c in model.coefficients if c.term in columns)


def _measures(models: list[Model], comparison: Comparison) -> list[list[Textual]]:
    """The rows under the coefficients: how the models differ, and how well each fits."""
    body: list[list[Textual]] = []
    for heading, describe in (
        (_("Response"), lambda m: m.response or ""),
        (_("Offset"), lambda m: m.offset or _("none")),
        (_("Method"), kind_name),
        (_("Errors"), errors_name),
    ):
        if len(set(filter(None, map(describe, models)))) > 1:
            body.append([heading, *map(describe, models)])
    body.append([_("Observations"), *(Number(model.n_obs, "count") for model in models)])
    keys = (
        ["penalty"]
        if not comparison.same_response and comparison.same_rows
        else [*_ON_THE_RESPONSE, "penalty"]
    )
    for key in keys:
        by_label: dict[str, list[Textual]] = {}
        for place, model in enumerate(models):
            label, value = statistic(model, key)
            if value.value is not None:
                by_label.setdefault(label, [""] * len(models))[place] = value
        body += ([label, *row] for label, row in by_label.items())
    for label, values in (("AIC", comparison.aic), ("BIC", comparison.bic)):
        if sum(value is not None for value in values) > 1:
            body.append([label, *("" if v is None else Number(v, "criterion") for v in values)])
    return body


def _labels(models: list[Model]) -> dict[str, str]:
    """Where there are too many, the penalised weights that are largest come first."""
    labels: dict[str, str] = {}
    sizes: dict[str, float] = {}
    anywhere = {column for model in models for column in many_levels.columns(model)}
    for model in models:
        names = Names(model)
        crowded = anywhere if model.penalisation else many_levels.columns(model).keys()
        for c in model.coefficients:
            if c.term not in crowded and (c.estimate or not model.penalisation):
                labels[c.term] = names.column(c.term)
                size = abs(c.per_sd) if c.per_sd and model.penalisation else math.inf
                sizes[c.term] = max(sizes.get(c.term, 0.0), size)
    if len(labels) <= _MOST_ROWS:
        return labels
    return {term: labels[term] for term in sorted(labels, key=lambda term: -sizes[term])}


def _mark(coefficient: Coefficient, is_conditional: bool) -> str:
    p = coefficient.p_value
    stars = next((stars for limit, stars in _STARS if p is not None and p < limit), "")
    return f"{stars}†" if is_conditional else stars


def _nested(comparison: Comparison, models: list[Model]) -> Table:
    has_f = any(test.df_residual for test in comparison.nested)
    body: list[list[Textual]] = [
        [
            model_name(t.larger),
            model_name(t.smaller),
            Number(t.df, "count"),
            *([Number(t.df_residual, "count") if t.df_residual else "∞"] if has_f else []),
            f_number(t.statistic if has_f else t.statistic and t.statistic * t.df),
            Number(t.p_value, "p"),
        ]
        for t in comparison.nested
    ]
    notes = [
        _("A small p says that the added terms matter. Each test uses the larger model's errors.")
    ]
    if not has_f:
        notes.append(_("χ² is the likelihood-ratio statistic."))
    elif any(model.generalised for model in models):
        notes.append(
            _(
                "For a generalised model, F is the deviance removed for each df, over the "
                "dispersion."
            )
        )
    if any(test.statistic is None for test in comparison.nested):
        notes.append(
            _("A dash is a test that those errors, separation or Firth's method do not allow.")
        )
    test = [_("Residual df"), "F"] if has_f else ["χ²"]
    headers = [_("Model"), _("Against"), _("Added df"), *test, "p"]
    return Table("nested", _("Tests of nested models."), headers, body, notes)


def _verdict(model: Model) -> Callout:
    flagged = [finding for finding in model.findings if finding.severity != "note"]
    if not flagged:
        return Callout(
            "passed", findings.badge("passed"), model.name, _("No check gives a warning.")
        )
    titles = listed([findings.title(finding).lower() for finding in flagged])
    worst = flagged[0].severity
    return Callout(
        worst,
        findings.badge(worst),
        model.name,
        say(_("Flagged: {titles}. Its own summary has the details."), titles=titles),
    )
