"""Plots of the residuals."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Paragraph
from regreport.document.plots import Axis, Guide, Line, Plot, Ribbon
from regreport.document.text import Text, join, say
from regreport.results.model import Model, Results
from regreport.sections import influence
from regreport.sections.clouds import cloud_layers, density_note


def blocks(model: Model, results: Results) -> Iterator[Block]:
    residuals, smooth, normal = (
        model.plots.residuals,
        model.plots.residual_smooth,
        model.plots.normal,
    )
    if not residuals or not normal:
        return
    assumption = (
        "The tests and intervals above assume independent errors of equal variance and, in small "
        "samples, a normal distribution."
    )
    if model.errors and model.errors.vcov != "classical":
        assumption = "The standard errors above do not assume equal variance."
    reading = (
        "If the model suits the data, the residuals form an even band around zero, with no curve "
        "or funnel, and follow the line of the Q-Q plot."
    )
    tilt = "A penalty pulls fitted values towards the mean, so some upward tilt is expected."
    label = "Weighted residual" if model.data.weights and not model.data.frequencies else "Residual"
    if model.generalised:
        label = f"{model.generalised.residual_kind.capitalize()} residual"
        assumption = (
            "Quantile residuals are normal if the model is right; for counts they include some "
            "jitter."
            if model.generalised.residual_kind == "quantile"
            else "A quasi family has no distribution, so these are standardised deviance residuals."
        )
    yield Paragraph(join([reading, tilt] if model.penalisation else [assumption, reading]), "lead")
    against_fitted = Plot(
        "Scatter plot of the residuals against the fitted values.",
        Axis(say("Fitted {y}", y=model.response or "")),
        Axis(label),
        cloud_layers(residuals, Guide("y=0"), *([Line(smooth.x, smooth.y)] if smooth else [])),
    )
    band = Ribbon(normal.band.x, normal.band.low, normal.band.high)
    quantiles = Plot(
        "Normal Q-Q plot of the standardised residuals.",
        Axis("Normal quantile"),
        Axis(label if model.generalised else "Standardised residual"),
        cloud_layers(normal.cloud, band, Guide("y=x")),
    )
    caption = [
        "Residuals against fitted values, with a smooth,"
        if smooth
        else "Residuals against fitted values,",
        "and their normal Q-Q plot, with a pointwise 95% band.",
        _labels(model) if residuals.named or normal.cloud.named else "",
        density_note(model, [residuals]),
        "Quantiles read from binned residuals are approximate." if normal.approximate else "",
        "Rows of leverage 1 are not in the Q-Q plot." if model.leverage_one.count else "",
    ]
    yield Figure("residuals", join(caption), [against_fitted, quantiles])
    yield from _spread_and_leverage(model)
    yield from influence.blocks(model)


def _spread_and_leverage(model: Model) -> Iterator[Figure]:
    spread, smooth, leverage = (
        model.plots.scale_location,
        model.plots.scale_smooth,
        model.plots.leverage,
    )
    if not spread or not leverage:
        return
    plots = [
        Plot(
            "Scale-location plot.",
            Axis(say("Fitted {y}", y=model.response or "")),
            Axis("√|standardised residual|"),
            cloud_layers(spread, *([Line(smooth.x, smooth.y)] if smooth else [])),
        ),
        Plot(
            "Scatter plot of the standardised residuals against leverage.",
            Axis("Leverage"),
            Axis("Standardised residual"),
            cloud_layers(leverage, Guide("y=0")),
        ),
    ]
    caption = [
        "The size of the residuals against the fitted values, which should show no trend, and the "
        "residuals against leverage, where a row far out in both directions moves the fit.",
        "Those of largest Cook's distance are labelled." if leverage.named else "",
    ]
    yield Figure("leverage", join(caption), plots)


def _labels(model: Model) -> Text:
    by = {"row": "row number", "line": "line in the file", "id": model.data.id_column or ""}
    return say("The largest are labelled by {what}.", what=by[model.data.row_noun])
