"""How a binomial model classifies."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Paragraph, Table
from regreport.document.plots import Axis, Guide, Layer, Line, Plot, Points
from regreport.document.text import Number, Textual, join, say
from regreport.language import _
from regreport.results.generalised import Classification, Generalised
from regreport.results.model import Model, Results
from regreport.sections import many_levels
from regreport.sections.clouds import curves_over_data
from regreport.sections.labels import labeller
from regreport.sections.phrases import limit_headers, rows


def blocks(model: Model, results: Results) -> Iterator[Block]:
    found = model.generalised
    if not found or not (classes := found.classification):
        return
    statistics = model.statistics
    template = _(
        "The AUC is {auc} and the Brier score {brier}, against {flat} for always predicting the "
        "overall share. These, and the plots and tables here, are in-sample, and so flatter the "
        "model."
    )
    templates = [template]
    if statistics.cv_auc is not None:
        templates.append(_("Cross-validated over five folds, the AUC is {cv}."))
    if classes.approximate:
        templates.append(
            _("With this many rows, the AUCs and curves are approximate, from fine bins.")
        )
    values = {"auc": statistics.auc, "brier": statistics.brier, "cv": statistics.cv_auc}
    values["flat"] = classes.event_share * (1 - classes.event_share)
    numbers = {key: Number(value, "correlation") for key, value in values.items()}
    yield Paragraph(join(say(template, **numbers) for template in templates))
    yield from _sigmoid(model, classes)
    yield _curves(classes)
    yield _confusion(found, classes)
    if any(row.estimate is not None for row in found.marginal_effects):
        table = _marginal_effects(model, found)
        yield from [table] if table.rows else []


def _sigmoid(model: Model, classes: Classification) -> Iterator[Figure]:
    effects = {effect.column: effect.fitted for effect in model.plots.effects}
    if model.plots.fitted_curve:
        effects = {model.plots.shown[0]: model.plots.fitted_curve}
    if not effects:
        return
    column, fitted = next(iter(effects.items()))
    curve, threshold = fitted.curve, classes.confusion.threshold
    lines = [
        Line(curve.x, curve.y, "fit", _("Probability")),
        Line(
            curve.x,
            [float(p >= threshold) for p in curve.y],
            "series",
            say(_("Class at {threshold}"), threshold=Number(threshold, "plain", 6)),
        ),
    ]
    caption = _(
        "The fitted probability over the data, and the step that the threshold makes of it."
    )
    held = "" if model.plots.fitted_curve else _("Other predictors are at their means.")
    yield Figure("sigmoid", join([caption, held]), [curves_over_data(model, column, lines)])


def _curves(classes: Classification) -> Figure:
    unit, confusion, bins = (-0.02, 1.02), classes.confusion, classes.calibration
    here = Points([1 - (confusion.specificity or 0.0)], [confusion.sensitivity or 0.0])
    roc: list[Layer] = [Line(classes.roc.x, classes.roc.y), here, Guide("y=x")]
    top = (-0.02 * max(*bins.x, *bins.y), min(1.02, 1.15 * max(*bins.x, *bins.y)))
    plots = [
        Plot(
            _("ROC curve."),
            Axis(_("1 − specificity"), limits=unit),
            Axis(_("Sensitivity"), limits=unit),
            roc,
        ),
        Plot(
            _("Calibration plot."),
            Axis(_("Mean fitted probability"), limits=top),
            Axis(_("Observed share"), limits=top),
            [Points(bins.x, bins.y), Guide("y=x")],
        ),
    ]
    caption = _(
        "The ROC curve, with a dot at the threshold, and calibration in groups of about equal "
        "size, which should follow the dashed line. Both are in-sample."
    )
    return Figure("roc", caption, plots)


def _confusion(found: Generalised, classes: Classification) -> Table:
    matrix = classes.confusion
    event, other = found.event or _("success"), found.other or _("failure")
    body: list[list[Textual]] = [
        [
            event,
            Number(matrix.true_positive, "plain", 9),
            Number(matrix.false_negative, "plain", 9),
            Number(matrix.sensitivity, "percent"),
        ],
        [
            other,
            Number(matrix.false_positive, "plain", 9),
            Number(matrix.true_negative, "plain", 9),
            Number(matrix.specificity, "percent"),
        ],
    ]
    caption = say(
        _("In-sample classes at the threshold {threshold}."),
        threshold=Number(matrix.threshold, "plain"),
    )
    note = say(
        _("{accuracy} are right, against {chance} by always naming the commoner class."),
        accuracy=Number(matrix.accuracy, "percent"),
        chance=Number(max(classes.event_share, 1 - classes.event_share), "percent"),
    )
    classed = (say(_("Classed {level}"), level=level) for level in (event, other))
    return Table("confusion", caption, [_("Observed"), *classed, _("Right")], body, [note])


def _marginal_effects(model: Model, found: Generalised) -> Table:
    label = labeller(model)
    body: list[list[Textual]] = []
    crowded = tuple(f"{t.inputs[0]} = " for t in many_levels.terms(model) if t.kind == "factor")
    shown = [row for row in found.marginal_effects if not label(row.label).startswith(crowded)]
    for row in shown:
        values = row.estimate, row.std_error, row.conf_low, row.conf_high
        body.append([label(row.label), *(Number(v, resolution=row.std_error) for v in values)])
    notes = [
        say(
            _(
                "The change in probability for one unit of a number, or for a level against its "
                "reference, averaged over {rows}."
            ),
            rows=rows(found.marginal_rows),
        ),
        say(_("They are a random sample.")) if found.marginal_rows < model.data.n_used else (),
        many_levels.left_out(model) if crowded else (),
    ]
    if any(row.estimate is None for row in shown):
        notes.append(say(_("A dash cannot be estimated.")))
    return Table(
        "marginal-effects",
        _("Average marginal effects."),
        [_("Predictor"), _("Effect"), _("Std. error"), *limit_headers(model)],
        body,
        notes,
        linked=range(1, 5),
    )
