"""How well the model fits: its statistics, the analysis of variance, observed against fitted."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Table
from regreport.document.plots import Axis, Guide, Plot
from regreport.document.text import Number, Textual, join, say
from regreport.language import _
from regreport.results.glossary import GLOSSARY
from regreport.results.model import Model, Results
from regreport.sections import generalised
from regreport.sections.clouds import cloud_layers, density_note
from regreport.sections.names import Names
from regreport.sections.phrases import degeneracy_notes, f_number, statistic, test_note, with_unit

_LEAST_SQUARES = (
    "r", "r_squared", "adj_r_squared", "variance_total", "variance_explained", "mse", "sigma",
    "loocv_mse", "f_statistic", "f_p_value", "log_likelihood", "aic", "bic",
)  # fmt: skip
_GENERALISED_ONLY = ("deviance", "null_deviance")
_NEED_TERMS = ("r", "f_statistic", "f_p_value")


def blocks(model: Model, results: Results) -> Iterator[Block]:
    if not model.coefficients:
        return
    if (table := _statistics(model)).rows:
        yield table
    if model.generalised:
        yield from generalised.fit_blocks(model, model.generalised)
        if model.generalised.event or not model.generalised.converged:
            return
    if not (model.statistics.df_model or model.statistics.r):
        return
    if model.anova:
        yield _anova(model)
    if (cloud := model.plots.observed) and not model.statistics.degeneracy:
        response = with_unit(model, model.response or "")
        plot = Plot(
            say(_("Scatter plot of observed against fitted {y}."), y=response),
            Axis(say(_("Fitted {y}"), y=response)),
            Axis(say(_("Observed {y}"), y=response)),
            cloud_layers(cloud, Guide("y=x")),
        )
        caption = _("Observed against fitted values. A perfect fit would lie on the dashed line.")
        yield Figure("observed", join([caption, density_note(model, [cloud])]), [plot])


def _statistics(model: Model) -> Table:
    statistics = model.statistics
    keys = [key for key in GLOSSARY if _is_listed(model, key)]
    notes: list[Textual] = list(degeneracy_notes(model))
    if model.generalised and model.generalised.has_unit_dispersion:
        keys = [key for key in keys if key != "dispersion"]
        if ratio := model.generalised.excess_variance[0]:
            template = (
                _("The dispersion is taken as 1; Pearson's estimate is {ratio}.")
                if model.generalised.robust_ratio is None
                else _("The dispersion is taken as 1; robust variances put it at {ratio}.")
            )
            notes.append(say(template, ratio=Number(ratio, digits=3)))
    if statistics.f_statistic is not None and model.errors:
        df: dict[str, Textual | int] = {
            "first": statistics.df_model or 0,
            "second": model.errors.df or "∞",
        }
        notes.append(say(_("F has {first} and {second} degrees of freedom."), **df))
    if statistics.df_model:
        notes.append(test_note(model, [statistics.f_statistic]))
    if model.leverage_one.count and statistics.df_residual and "loocv_mse" in keys:
        notes.append(_("The LOOCV error is undefined, because a row has leverage 1."))
    if "r" in keys and statistics.r is None and not statistics.degeneracy:
        notes.append(_("r is undefined, because the observed or the fitted values do not vary."))
    if not model.intercept and "r_squared" in keys:
        notes.append(
            _(
                "With no intercept, variation is measured from zero, so R² cannot be compared with "
                "that of a model that has one."
            )
        )
    if model.offset and "r_squared" in keys:
        notes.append(_("r, R² and the variances are those of the response less the offset."))
    body: list[list[Textual]] = [[*statistic(model, key), _definition(model, key)] for key in keys]
    headers = [_("Statistic"), _("Value"), _("Meaning")]
    return Table("statistics", _("Measures of fit."), headers, body, notes, mixed_units=True)


def _is_listed(model: Model, key: str) -> bool:
    """Least squares lists its usual statistics even where they are undefined."""
    if model.statistics[key] is not None:
        return model.generalised is not None or key not in _GENERALISED_ONLY
    if key in _NEED_TERMS and not model.statistics.df_model:
        return False
    return model.kind == "ols" and key in _LEAST_SQUARES


def _definition(model: Model, key: str) -> str:
    entry = GLOSSARY[key]
    return _(entry.definition if model.intercept else entry.uncentred or entry.definition)


def _anova(model: Model) -> Table:
    names, statistics = Names(model), model.statistics
    total = statistics.null_deviance
    variance = None if statistics.sigma is None else statistics.sigma**2

    def row(name: str, df: int | None, squares: float | None, *rest: Textual) -> list[Textual]:
        share = Number(squares / total if total and squares is not None else None, "percent")
        return [name, Number(df, "count"), Number(squares, resolution=variance), share, *rest]

    body = [
        row(
            names.term(r.term),
            r.df,
            r.sum_sq,
            Number(r.mean_sq, resolution=variance),
            f_number(r.statistic),
            Number(r.p_value, "p"),
        )
        for r in model.anova
    ]
    body.append(
        row(_("Residual"), statistics.df_residual, statistics.deviance, Number(variance), "", "")
    )
    body.append(row(_("Total"), model.n_obs - model.intercept, total, "", "", ""))
    notes: list[Textual] = list(degeneracy_notes(model))
    notes.append(test_note(model, [r.statistic for r in model.anova if r.df]))
    if len(model.anova) > 1:
        notes.append(
            _(
                "Each term is credited with what it adds to those above it, so the order matters "
                "when predictors are correlated."
            )
        )
    if any(not r.df for r in model.anova):
        notes.append(_("A term with 0 df adds nothing that those above it do not determine."))
    headers = [_("Source"), _("df"), _("Sum of squares"), _("Share"), _("Mean square"), "F", "p"]
    return Table("anova", _("Sequential analysis of variance."), headers, body, notes)
