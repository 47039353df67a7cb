"""Plots of the residuals."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Paragraph
from regreport.document.plots import Axis, Guide, Line, Plot, Ribbon
from regreport.document.text import Text, join, say
from regreport.language import _
from regreport.results.model import Model, Results
from regreport.sections import influence
from regreport.sections.clouds import cloud_layers, density_note
from regreport.sections.phrases import with_unit


def blocks(model: Model, results: Results) -> Iterator[Block]:
    residuals, normal = model.plots.residuals, model.plots.normal
    smooth = model.plots.residual_smooth
    if not residuals or not normal:
        return
    label, assumption = _label_and_assumption(model)
    reading = _(
        "If the model suits the data, the residuals form an even band around zero, with no curve "
        "or funnel, and follow the line of the Q-Q plot."
    )
    tilt = _("A penalty pulls fitted values towards the mean, so some upward tilt is expected.")
    yield Paragraph(join([reading, tilt] if model.penalisation else [assumption, reading]), "lead")
    against_fitted = Plot(
        _("Scatter plot of the residuals against the fitted values."),
        Axis(say(_("Fitted {y}"), y=with_unit(model, model.response or ""))),
        Axis(label),
        cloud_layers(residuals, Guide("y=0"), *([Line(smooth.x, smooth.y)] if smooth else [])),
    )
    band = Ribbon(normal.band.x, normal.band.low, normal.band.high)
    quantiles = Plot(
        _("Normal Q-Q plot of the standardised residuals."),
        Axis(_("Normal quantile")),
        Axis(label if model.generalised else _("Standardised residual")),
        cloud_layers(normal.cloud, band, Guide("y=x")),
    )
    caption = [
        _(
            "Residuals against fitted values, with a smooth, and their normal Q-Q plot, with a "
            "pointwise 95% band."
        )
        if smooth
        else _(
            "Residuals against fitted values, and their normal Q-Q plot, with a pointwise 95% band."
        ),
        _labels(model) if residuals.named or normal.cloud.named else "",
        density_note(model, [residuals]),
        _("Quantiles read from binned residuals are approximate.") if normal.approximate else "",
        _("Rows of leverage 1 are not in the Q-Q plot.") if model.leverage_one.count else "",
    ]
    yield Figure("residuals", join(caption), [against_fitted, quantiles])
    yield from _spread_and_leverage(model)
    yield from influence.blocks(model)


def _label_and_assumption(model: Model) -> tuple[str, str]:
    if model.generalised and model.generalised.residual_kind == "quantile":
        return _("Quantile residual"), _(
            "Quantile residuals are normal if the model is right; for counts and classes they are "
            "partly random."
        )
    if model.generalised:
        return _("Deviance residual"), _(
            "A quasi family has no distribution, so these are standardised deviance residuals."
        )
    label = _("Weighted residual") if model.data.has_precision_weights else _("Residual")
    if model.has_robust_errors:
        return label, _("The standard errors above do not assume equal variance.")
    return label, _(
        "The tests and intervals above assume independent errors of equal variance and, in small "
        "samples, a normal distribution."
    )


def _spread_and_leverage(model: Model) -> Iterator[Figure]:
    spread, leverage = model.plots.scale_location, model.plots.leverage
    smooth = model.plots.scale_smooth
    if not spread or not leverage:
        return
    plots = [
        Plot(
            _("Scale-location plot."),
            Axis(say(_("Fitted {y}"), y=with_unit(model, model.response or ""))),
            Axis(_("√|standardised residual|")),
            cloud_layers(spread, *([Line(smooth.x, smooth.y)] if smooth else [])),
        ),
        Plot(
            _("Scatter plot of the standardised residuals against leverage."),
            Axis(_("Leverage")),
            Axis(_("Standardised residual")),
            cloud_layers(leverage, Guide("y=0")),
        ),
    ]
    caption = [
        _(
            "The size of the residuals against the fitted values, which should show no trend, "
            "and the residuals against leverage, where a row far out in both directions moves "
            "the fit."
        ),
        _("Those of largest Cook's distance are labelled.") if leverage.named else "",
    ]
    yield Figure("leverage", join(caption), plots)


def _labels(model: Model) -> Text:
    by = {"row": _("row number"), "line": _("line in the file"), "id": model.data.id_column or ""}
    return say(_("The largest are labelled by {what}."), what=by[model.data.row_noun])
