"""How the penalty of a ridge or lasso fit was chosen, and what it did."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Paragraph, Table
from regreport.document.plots import Axis, Line, Plot, Points, Region
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.model import Model, Results
from regreport.results.penalties import Ball, Penalisation, Shrinkage
from regreport.sections import paths
from regreport.sections.clouds import curves_over_data
from regreport.sections.names import Names
from regreport.sections.phrases import has_dash, kind_name, largest_first

_MOST_ROWS = 30


def blocks(model: Model, results: Results) -> Iterator[Block]:
    if not (chosen := model.penalisation):
        return
    yield Paragraph(join([choice(model, chosen), _effect(model, chosen)]))
    yield Paragraph(_equivalents(model, chosen))
    yield from paths.error_figure(chosen)
    yield from paths.weights_figure(model, chosen)
    if chosen.shrinkage:
        yield _original_and_ridge(model, chosen, chosen.shrinkage)
    elif chosen.entrants:
        yield paths.weights_table(model, chosen)
        yield _entrants(model, chosen)
    if fitted := model.plots.fitted_curve:
        lines = [Line(fitted.curve.x, fitted.curve.y, "fit", kind_name(model))]
        if plain := chosen.unpenalised_curve:
            lines.append(Line(plain.x, plain.y, "series", _("Least squares")))
        plot = curves_over_data(model, model.plots.shown[0], lines)
        yield Figure("penalised-curve", _("The regularised curve over the data."), [plot])
    if chosen.ball:
        yield _ball(model, chosen, chosen.ball)


def choice(model: Model, chosen: Penalisation) -> Text:
    values: dict[str, Textual | int] = {
        "penalty": Number(chosen.penalty),
        "best": Number(chosen.best),
        "one_se": Number(chosen.one_se),
        "folds": chosen.folds or 0,
    }
    if model.kind == "ridge" and chosen.chosen_by == "given":
        template = _(
            "The penalty, {penalty}, was given; the leave-one-out error is least at {best}."
        )
    elif model.kind == "ridge":
        template = _("The penalty, {penalty}, is the one with the least leave-one-out error.")
    elif chosen.chosen_by == "given":
        template = _(
            "The penalty, {penalty}, was given. The {folds}-fold cross-validated error is least at "
            "{best}, and within one standard error of that up to {one_se}."
        )
    elif chosen.chosen_by == "min":
        template = _(
            "The penalty, {penalty}, is the one with the least {folds}-fold cross-validated "
            "error. The error stays within one standard error of that up to {one_se}."
        )
    else:
        template = _(
            "The penalty, {penalty}, is the largest whose {folds}-fold cross-validated "
            "error is within one standard error of the least, which is at {best}."
        )
    among = _("Only the penalties that were given were tried.") if chosen.own_grid else ""
    return join([say(template, **values), among])


def kept(model: Model) -> int:
    return sum(bool(coefficient.per_sd) for coefficient in model.coefficients)


def _effect(model: Model, chosen: Penalisation) -> Text:
    count = len(model.columns)
    if not (shrinkage := chosen.shrinkage):
        return say(_("It keeps {kept} of the {count} columns."), kept=kept(model), count=count)
    before, after = (
        Number(v, digits=3) for v in (shrinkage.condition_before, shrinkage.condition_after)
    )
    return say(
        _(
            "It leaves {df} effective degrees of freedom of {count}, and brings the condition "
            "number from {before} to {after}."
        )
        if chosen.standardize and model.intercept
        else _(
            "It leaves {df} effective degrees of freedom of {count}, and brings the condition "
            "number of the penalised columns from {before} to {after}."
        ),
        df=Number(model.statistics.effective_df, "criterion"),
        count=count,
        before=before if before.value else _("infinity"),
        after=after,
    )


def _equivalents(model: Model, chosen: Penalisation) -> Text:
    def arguments(values: dict[str, float]) -> Text:
        return join(
            (say("{key}={v}", key=k, v=Number(v, "code", 8)) for k, v in values.items()), ", "
        )

    if chosen.l1_ratio == 0:
        norm, estimator = _("the sum of their squares"), "Ridge"
    elif chosen.l1_ratio == 1:
        norm, estimator = _("the sum of their absolute values"), "Lasso"
    else:
        norm, estimator = _("the penalised blend of their norms"), "ElasticNet"
    return say(
        _(
            "The same standardised weights minimise the MSE subject to {norm} being at most "
            "{bound}. In scikit-learn, on standardised columns, this is {estimator}({sklearn}); "
            "in glmnet it is {glmnet}."
        )
        if chosen.standardize
        else _(
            "The same weights minimise the MSE subject to {norm} being at most {bound}. In "
            "scikit-learn this is {estimator}({sklearn}); in glmnet it is {glmnet}."
        ),
        norm=norm,
        bound=Number(chosen.bound),
        estimator=estimator,
        sklearn=arguments(chosen.sklearn),
        glmnet=join(
            [arguments(chosen.glmnet), "" if chosen.standardize else "standardize=FALSE"], ", "
        ),
    )


def _original_and_ridge(model: Model, chosen: Penalisation, shrinkage: Shrinkage) -> Table:
    names, slopes = Names(model), model.slopes
    places, notes = largest_first(slopes, _MOST_ROWS)
    columns: dict[str, list[Textual]] = {
        _("Column"): [names.column(slopes[k].term) for k in places]
    }
    if chosen.unpenalised:
        columns[_("Original")] = [Number(chosen.unpenalised[k]) for k in places]
    columns[_("Ridge")] = [Number(slopes[k].per_sd) for k in places]
    if chosen.unpenalised:
        columns[_("Original VIF")] = [
            Number(model.collinearity.column_vif[k].vif, digits=3) for k in places
        ]
        notes.append(say(_("Original is least squares, with no penalty.")))
    else:
        notes.append(say(_("With this many columns there is no least squares fit to compare.")))
    columns[_("Ridge VIF")] = [Number(shrinkage.vif[k], digits=3) for k in places]
    notes.append(
        say(_("A ridge VIF can be below 1, because the penalty trades variance for bias."))
    )
    body = list(zip(*columns.values(), strict=True))
    if has_dash(body):
        notes.append(
            say(_("A dash is a column that is constant, or that others determine exactly."))
        )
    caption = _("Standardised weights (per SD) and variance inflation.")
    return Table("original-ridge", caption, list(columns), body, notes)


def _entrants(model: Model, chosen: Penalisation) -> Table:
    names, weights = Names(model), {c.term: c.per_sd for c in model.coefficients}
    body: list[list[Textual]] = [
        [
            f"{order}. {names.column(entrant.term)}",
            Number(entrant.penalty, digits=2),
            Number(weights[entrant.term], digits=3),
            Number(entrant.folds_kept, "count"),
        ]
        for order, entrant in enumerate(chosen.entrants[:_MOST_ROWS], 1)
    ]
    notes = [
        say(_("Each penalty is the first of the grid at which the column is in.")),
        say(_("A column that some folds drop at the chosen penalty is not a stable choice.")),
    ]
    if len(chosen.entrants) > _MOST_ROWS:
        notes.append(
            say(
                _("The first {shown} of {count} are shown."),
                shown=_MOST_ROWS,
                count=len(chosen.entrants),
            )
        )
    headers = [
        _("Column"),
        _("In by penalty"),
        _("Weight per SD"),
        _("Folds that keep it, of {count}").format(count=chosen.folds),
    ]
    return Table(
        "entry", _("The order in which columns enter as the penalty falls."), headers, body, notes
    )


def _ball(model: Model, chosen: Penalisation, ball: Ball) -> Figure:
    names = Names(model)
    label = _("Weight of {name}, per SD") if chosen.standardize else _("Weight of {name}")
    first, second = (names.column(column.name) for column in model.columns if column.sd)
    plot = Plot(
        _("Contours of the MSE touching the set of weights that the bound allows."),
        Axis(say(label, name=first)),
        Axis(say(label, name=second)),
        [
            Region(ball.outline.x, ball.outline.y),
            *(Line(ring.x, ring.y, "contour") for ring in ball.rings),
            Points([ball.unpenalised[0]], [ball.unpenalised[1]]),
            Points([ball.penalised[0]], [ball.penalised[1]], emphasised=True),
        ],
        same_scale=True,
    )
    caption = _(
        "Contours of the MSE around the least squares weights (blue dot). The shaded ball holds "
        "the weights that the bound allows, and the fit (orange dot) is where a contour touches it."
    )
    return Figure("ball", caption, [plot])
