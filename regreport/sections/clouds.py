"""Plot data as layers."""

from collections.abc import Iterable, Sequence

from regreport.document.plots import Axis, Cells, Label, Layer, Line, Plot, Points, Ribbon
from regreport.document.text import Text, say
from regreport.language import _
from regreport.results.model import Model
from regreport.results.plots import Cloud
from regreport.sections.generalised import outcome
from regreport.sections.phrases import with_unit


def cloud_layers(cloud: Cloud, *others: Layer) -> list[Layer]:
    """A cloud's points or density, any other layers, and last the labels, which need the limits."""
    layers: list[Layer] = []
    if density := cloud.density:
        layers.append(Cells(density.x, density.y, density.counts, density.width, density.height))
    if cloud.points.x:
        layers.append(Points(cloud.points.x, cloud.points.y))
    return [*layers, *others, *(Label(point.x, point.y, point.label) for point in cloud.named)]


def density_note(model: Model, clouds: Iterable[Cloud]) -> Text:
    if not any(cloud.density for cloud in clouds):
        return ()
    if model.data.row_detail == "none":
        return say(_("Rows are counted in cells, darker where there are more."))
    return say(_("Cells are darker where they hold more rows; dots mark the outermost rows."))


def curves_over_data(model: Model, column: str, layers: Sequence[Line | Ribbon]) -> Plot:
    """The response against a column. The data stays in view when a curve runs far beyond it."""
    cloud = next((m.cloud for m in model.plots.marginals if m.column == column), None)
    limits = None
    if cloud and layers:
        values = [*cloud.points.y, *(cloud.density.y if cloud.density else ())]
        drawn = [y for v in layers for y in (v.y if isinstance(v, Line) else [*v.low, *v.high])]
        margin = 0.75 * (max(values) - min(values))
        low, high = min(values) - margin, max(values) + margin
        if margin and (min(drawn) < low or max(drawn) > high):
            limits = (
                max(low, min(*drawn, *values) - margin / 10),
                min(high, max(*drawn, *values) + margin / 10),
            )
    return Plot(
        say(_("Plot of {y} against {x}."), y=model.response or "", x=column),
        column_axis(model, column),
        Axis(with_unit(model, outcome(model)), limits=limits),
        cloud_layers(cloud, *layers) if cloud else layers,
    )


def column_axis(model: Model, column: str) -> Axis:
    return Axis(with_unit(model, column), "date" if column in model.data.dates else "linear")


def error_axis(label: str, values: Sequence[float]) -> Axis:
    """Logarithmic once the values span a factor of ten."""
    return Axis(label, "log" if max(values) > 10 * min(values) > 0 else "linear")
