"""The short summary that a terminal shows."""

from msgspec.structs import replace

from regreport.document.blocks import Block, Document, Facts, Paragraph, Section
from regreport.document.text import Number, Textual, say
from regreport.language import _
from regreport.results.model import Model
from regreport.sections import (
    coefficients,
    collinearity,
    degrees,
    descent,
    findings,
    generalised,
    penalty,
    summary,
)
from regreport.sections.phrases import statistic


def document(model: Model) -> Document:
    blocks: list[Block] = [summary.facts(model)]
    if model.degrees:
        blocks[:0] = [
            replace(degrees.measures(model.degrees), notes=()),
            Paragraph(degrees.recommendation(model.degrees)),
        ]
    if model.coefficients:
        blocks.append(coefficients.table(model, brief=True))
    else:
        blocks.append(collinearity.column_vifs(model))
    if model.penalisation:
        blocks.append(Paragraph(penalty.choice(model, model.penalisation)))
    elif model.generalised:
        blocks.append(Paragraph(generalised.quality(model, model.generalised)))
    elif model.coefficients:
        blocks.append(_measures(model))
    for test in model.hypotheses:
        result = say(
            _("{h}: F = {f} on {df} df, {p}"),
            h=test.hypothesis,
            f=Number(test.statistic),
            df=test.df,
            p=Number(test.p_value, "p_clause"),
        )
        blocks.append(Paragraph(result))
    if model.descent and model.descent.converged:
        blocks.append(Paragraph(descent.outcome(model.descent)))
    if model.findings:
        blocks.append(findings.card(model, with_passed=False))
    return Document("", summary.subtitle(model), "", [Section("brief", "", blocks)])


def _measures(model: Model) -> Facts:
    items: list[tuple[Textual, Textual]] = []
    if model.statistics.f_statistic:
        overall = say(
            _("{f} on {first} and {second} df"),
            f=statistic(model, "f_statistic")[1],
            first=model.statistics.df_model or 0,
            second=(model.errors.df if model.errors else 0) or 0,
        )
        items += [("F", overall), statistic(model, "f_p_value")]
    return Facts([*items, statistic(model, "aic"), statistic(model, "loocv_mse")])
