"""Tables and figures as the values behind them."""

from __future__ import annotations

import datetime
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from regreport.document.blocks import Figure, Table
from regreport.document.plots import HeatMap, Plot
from regreport.document.text import Number, Textual, text
from regreport.render.numbers import moment
from regreport.render.text import plain

if TYPE_CHECKING:
    import pandas as pd

_MOST_LOGARITHM = 700
_PLOTTED = ("names", "x", "y", "centre", "low", "high", "counts")


def number_in(cell: Textual) -> Number | None:
    spans = [span for span in text(cell) if span != ""]
    return spans[0] if len(spans) == 1 and isinstance(spans[0], Number) else None


def value_of(cell: Textual) -> str | float | datetime.datetime | None:
    """At full precision. A number beyond the range of a double stays text."""
    if (number := number_in(cell)) is None:
        return plain(cell).replace("\xa0", " ") or None
    if number.value is None:
        return None
    if number.style == "logarithm":
        return math.exp(number.value) if abs(number.value) < _MOST_LOGARITHM else plain(cell)
    return moment(number.value) if number.style == "date" else number.value


def table_frame(table: Table) -> pd.DataFrame:
    import pandas as pd

    stub, *headers = map(plain, table.headers)
    index = pd.Index([value_of(row[0]) if row[0] else "" for row in table.rows], name=stub)
    return pd.DataFrame([[*map(value_of, row[1:])] for row in table.rows], index, headers)


def figure_frame(figure: Figure) -> pd.DataFrame:
    """One row for each point of each layer of each panel."""
    import pandas as pd

    parts = [
        pd.DataFrame(
            {
                "panel": panel,
                "layer": number,
                "kind": type(layer).__name__.lower(),
                "label": plain(getattr(layer, "label", "")),
                **series,
            }
        )
        for panel, plot in enumerate(figure.plots, 1)
        for number, layer in enumerate(plot.layers if isinstance(plot, Plot) else (), 1)
        if (series := _series(layer))
    ]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def _series(layer: Any) -> dict[str, list[Any]]:
    if isinstance(layer, HeatMap):
        cells = [(j, i, v) for i, row in enumerate(layer.values, 1) for j, v in enumerate(row, 1)]
        return dict(zip(("x", "y", "value"), map(list, zip(*cells, strict=True)), strict=False))
    fields = asdict(layer)
    return {name: list(fields[name]) for name in _PLOTTED if isinstance(fields.get(name), Sequence)}
