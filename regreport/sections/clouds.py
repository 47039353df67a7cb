"""Plot data as layers."""

from collections.abc import Iterable

from regreport.document.plots import Cells, Label, Layer, Points
from regreport.document.text import Text, say
from regreport.results.model import Model
from regreport.results.plots import Cloud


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
        return say("Rows are counted in cells, darker where there are more.")
    return say("Cells are darker where they hold more rows; dots mark the outermost rows.")
