"""Page one: the equation, the headline figures, what the model says and whether to trust it."""

import math
from collections.abc import Iterator

from regreport.document.blocks import Block, Facts, Paragraph, Relation
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.model import Model, Results
from regreport.sections import (
    associations,
    degrees,
    effects,
    findings,
    generalised,
    many_levels,
    penalty,
)
from regreport.sections.collinearity import headline_figures
from regreport.sections.names import MOST_TERMS, Names, linear_sum
from regreport.sections.phrases import (
    amount,
    confidence,
    is_clear,
    kind_name,
    rows,
    shortened,
    statistic,
)

_MOST_FORMULA_CHARACTERS = 240


def subtitle(model: Model) -> str:
    formula = shortened(" ".join(model.formula.split()), _MOST_FORMULA_CHARACTERS)
    return _("{kind}: {formula}").format(kind=kind_name(model), formula=formula)


def blocks(model: Model, results: Results) -> Iterator[Block]:
    fit = model.generalised
    has_estimates = not fit or (fit.converged and not fit.separation)
    if model.kind != "collinearity" and has_estimates:
        yield _equation(model)
    yield facts(model)
    if model.degrees:
        yield Paragraph(degrees.recommendation(model.degrees))
    if model.kind != "collinearity":
        yield from _conclusions(model)
    else:
        yield from _strongest_pair(model)
    yield findings.card(model)
    if model.penalisation and model.plots.residuals and "residuals" in results.sections:
        yield Paragraph(
            _(
                "These checks do not cover curvature, unequal variance or outliers. For those, see "
                "the plots under Residuals."
            ),
            "note",
        )


def _strongest_pair(model: Model) -> Iterator[Paragraph]:
    """The columns of one term are correlated by its coding alone."""
    names, term_of = Names(model), {c: term.name for term in model.terms for c in term.columns}
    for pair in model.collinearity.strongest_pairs:
        if term_of[pair.first] != term_of[pair.second]:
            sentence = say(
                _(
                    "The most correlated columns of different terms are {first} and {second} "
                    "(r = {r})."
                ),
                first=names.column(pair.first),
                second=names.column(pair.second),
                r=Number(pair.correlation, "correlation"),
            )
            yield Paragraph(sentence)
            return


def _conclusions(model: Model) -> Iterator[Block]:
    statistics = model.statistics
    if model.generalised:
        if sentences := generalised.quality(model, model.generalised):
            yield Paragraph(sentences)
        if model.terms and any(slope.p_value is not None for slope in model.slopes):
            yield from effects.blocks(model)
    elif chosen := model.penalisation:
        yield Paragraph(join([_penalised_quality(model), penalty.choice(model, chosen)]))
        if penalty.kept(model):
            yield from effects.blocks(model)
    elif statistics.df_model and statistics.degeneracy in (None, "exact_fit"):
        yield Paragraph(_quality(model))
        yield from effects.blocks(model)
    elif model.intercept and not statistics.df_model and not statistics.degeneracy:
        yield Paragraph(_mean(model))


def facts(model: Model) -> Facts:
    used: tuple[Textual, Textual] = (
        _("Observations") if model.data.frequencies else _("Rows used"),
        Number(model.n_obs, "count"),
    )
    if model.kind == "collinearity":
        return Facts([used, *headline_figures(model)])
    keys = ["r_squared", "adj_r_squared", "sigma"]
    if model.kind == "ridge":
        keys = ["penalty", "effective_df", "r_squared", "loocv_mse"]
    if model.generalised:
        keys = [
            k
            for k in ("deviance_explained", "auc", "cv_auc", "theta", "aic")
            if model.statistics[k] is not None
        ]
    items = [used, *(statistic(model, key) for key in keys)]
    if model.kind == "lasso":
        count = say(_("{kept} of {count}"), kept=penalty.kept(model), count=len(model.columns))
        items = [used, statistic(model, "penalty"), (_("Columns kept"), count)]
        items += (statistic(model, key) for key in ("r_squared", "cv_mse"))
    return Facts(items)


def _equation(model: Model) -> Relation:
    names = Names(model)
    estimates = {c.term: c.estimate for c in model.coefficients if c.estimate is not None}
    constant = estimates.pop(model.coefficients[0].term) if model.intercept else 0.0
    if len(estimates) > MOST_TERMS and model.penalisation:
        sizes = {c.term: abs(c.per_sd or 0.0) for c in model.coefficients}
        estimates = dict(sorted(estimates.items(), key=lambda item: -sizes[item[0]]))
    crowded = many_levels.columns(model)
    weights = [(names.operand(n), b) for n, b in estimates.items() if b and n not in crowded]
    like = Number(None, "plain", 12)
    sigma = 0.1 if model.generalised else _typical_error(model)
    if sigma:
        # Large terms that cancel need more digits, or the equation would not give the fit.
        terms_sizes = [
            abs(estimates.get(c.name, 0.0)) * math.hypot(c.mean, c.sd) for c in model.columns
        ]
        digits = math.ceil(math.log10(max([abs(constant), sigma, *terms_sizes]) / sigma)) + 2
        like = Number(None, digits=min(max(digits, 4), 15))
    terms = linear_sum(constant, weights, like)
    if crowded:
        pooled = say(_("effects of {terms}"), terms=many_levels.named(model))
        terms = [*terms, join(["+", pooled])] if constant or weights else [pooled]
    offset = [say("+ {offset}", offset=model.offset)] if model.offset else []
    if model.generalised:
        left = generalised.equation_left(model, model.generalised)
    else:
        left = say(_("fitted {response} ="), response=model.response or "")
    return Relation([left, *terms, *offset])


def _typical_error(model: Model) -> float | None:
    """That of a penalised fit is on rows that it has not seen."""
    if not model.penalisation:
        return model.statistics.typical_error
    return model.statistics.held_out_mse**0.5 or None


def _penalised_quality(model: Model) -> Text:
    statistics = model.statistics
    fit = say(
        _("The model accounts for {share} of the variation in {y} in these rows."),
        share=Number(statistics.r_squared, "percent"),
        y=model.response or "",
    )
    if not (error := _typical_error(model)) or not penalty.kept(model):
        return fit
    unseen = say(
        _(
            "On rows that it has not seen, its typical error is {error}, against about {spread} "
            "with no predictors."
        ),
        error=amount(model, model.response, Number(error, digits=3)),
        spread=Number((statistics.null_cv_mse or 0.0) ** 0.5, digits=3),
    )
    return join([fit, unseen])


def _mean(model: Model) -> Text:
    mean = model.coefficients[0]
    values = {
        key: Number(mean[key], resolution=mean.std_error) for key in ("conf_low", "conf_high")
    }
    return say(
        _("The model is a single mean, with a {level} interval from {conf_low} to {conf_high}."),
        level=confidence(model),
        **values,
    )


def _quality(model: Model) -> Text:
    statistics, response = model.statistics, model.response or ""
    if statistics.degeneracy:
        return say(
            _("The model reproduces {y} exactly in {rows}."), y=response, rows=rows(model.n_obs)
        )
    if model.offset:
        response = _("{y} beyond the offset").format(y=response)
    share = say(
        _(
            "The model accounts for {share} of the variation in {y}, with a typical error of "
            "{sigma}."
        )
        if model.intercept
        else _(
            "The model has no intercept. It accounts for {share} of the variation of {y} around "
            "zero, not around its mean, with a typical error of {sigma}."
        ),
        share=Number(statistics.r_squared, "percent"),
        y=response,
        sigma=amount(model, model.response, Number(statistics.typical_error, digits=3)),
    )
    # With no intercept, F would test that the response is zero, which is rarely in doubt.
    if not model.intercept or statistics.f_p_value is None or associations.untested(model):
        return share
    chance = say(
        _("That is more than chance would explain (F test, {p}).")
        if is_clear(model, statistics.f_p_value)
        else _("Chance alone could explain that much (F test, {p})."),
        p=Number(statistics.f_p_value, "p_clause"),
    )
    return join([share, chance])
