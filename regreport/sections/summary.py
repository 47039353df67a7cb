"""Page one: the equation, the headline figures, what the model says and whether to trust it."""

import math
from collections.abc import Iterator

from regreport.document.blocks import Block, Facts, Paragraph, Relation
from regreport.document.text import Number, Text, Textual, join, say
from regreport.results.model import Model, Results
from regreport.sections import effects, findings
from regreport.sections.collinearity import headline_figures
from regreport.sections.names import Names, linear_sum
from regreport.sections.phrases import confidence, rows, shortened, statistic

_MOST_FORMULA_CHARACTERS = 240


def subtitle(model: Model) -> str:
    kind = "Least squares" if model.kind == "ols" else "Columns"
    return f"{kind}: {shortened(' '.join(model.formula.split()), _MOST_FORMULA_CHARACTERS)}"


def blocks(model: Model, results: Results) -> Iterator[Block]:
    if model.kind == "collinearity":
        yield facts(model)
    else:
        yield _equation(model)
        yield facts(model)
        if model.statistics.df_model and model.statistics.degeneracy in (None, "exact_fit"):
            yield Paragraph(_quality(model))
            yield from effects.blocks(model)
        elif model.intercept and not model.statistics.df_model and not model.statistics.degeneracy:
            yield Paragraph(_mean(model))
    yield findings.card(model)
    if model.plots.residuals and "residuals" in results.sections:
        yield Paragraph(
            "These checks do not cover curvature, unequal variance or outliers. For those, see "
            "the plots under Residuals.",
            "note",
        )


def facts(model: Model) -> Facts:
    used: tuple[Textual, Textual] = ("Rows used", Number(model.n_obs, "count"))
    if model.kind == "collinearity":
        return Facts([used, *headline_figures(model)])
    return Facts([used, *(statistic(model, k) for k in ("r_squared", "adj_r_squared", "sigma"))])


def _equation(model: Model) -> Relation:
    names = Names(model)
    estimates = {c.term: c.estimate for c in model.coefficients if c.estimate is not None}
    constant = estimates.pop(model.coefficients[0].term) if model.intercept else 0.0
    weights = [(names.operand(name), estimate) for name, estimate in estimates.items() if estimate]
    like = Number(None, "plain", 12)
    if sigma := model.statistics.sigma:
        # Large terms that cancel need more digits, or the equation would not give the fit.
        sizes = [abs(estimates.get(c.name, 0.0)) * math.hypot(c.mean, c.sd) for c in model.columns]
        digits = math.ceil(math.log10(max([abs(constant), sigma, *sizes]) / sigma)) + 2
        like = Number(None, digits=min(max(digits, 4), 15))
    terms = linear_sum(constant, weights, like)
    offset = [say("+ {offset}", offset=model.offset)] if model.offset else []
    return Relation([say("fitted {response} =", response=model.response or ""), *terms, *offset])


def _mean(model: Model) -> Text:
    mean = model.coefficients[0]
    values = {
        key: Number(mean[key], resolution=mean.std_error) for key in ("conf_low", "conf_high")
    }
    return say(
        "The model is a single mean, with a {level} interval from {conf_low} to {conf_high}.",
        level=confidence(model),
        **values,
    )


def _quality(model: Model) -> Text:
    statistics, response = model.statistics, model.response or ""
    if statistics.degeneracy:
        return say(
            "The model reproduces {y} exactly in {rows}.", y=response, rows=rows(model.n_obs)
        )
    if model.offset:
        response += " beyond the offset"
    share = say(
        "The model accounts for {share} of the variation in {y}, with a typical error of {sigma}."
        if model.intercept
        else "The model has no intercept. It accounts for {share} of the variation of {y} around "
        "zero, not around its mean, with a typical error of {sigma}.",
        share=Number(statistics.r_squared, "percent"),
        y=response,
        sigma=Number(statistics.sigma, digits=3),
    )
    if not model.intercept:  # F would test that the response is zero, which is rarely in doubt.
        return share
    is_clear = (statistics.f_p_value or 0.0) < 1 - (model.level or 0.0)
    chance = say(
        "That is more than chance would explain (F test, {p})."
        if is_clear
        else "Chance alone could explain that much (F test, {p}).",
        p=Number(statistics.f_p_value, "p_clause"),
    )
    return join([share, chance])
