"""Coefficients as ratios and percentage changes."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Table
from regreport.document.plots import Axis, Intervals, Marker, Plot
from regreport.document.text import Number, Textual, say
from regreport.results.model import Model
from regreport.sections.names import Names
from regreport.sections.phrases import confidence, limit_headers

_MOST_PLOTTED = 25


def blocks(model: Model) -> Iterator[Block]:
    known = [row for row in model.ratios if row.ratio and row.conf_low and row.conf_high]
    if not known or not model.ratio_kind:
        return
    names, kind, level = Names(model), f"{model.ratio_kind.capitalize()} ratio", confidence(model)
    body: list[list[Textual]] = []
    for row in model.ratios:
        width = (row.conf_high - row.conf_low) / 4 if row.conf_low and row.conf_high else None
        ratios = (
            Number(value, digits=3, resolution=width)
            for value in (row.ratio, row.conf_low, row.conf_high)
        )
        body.append([names.column(row.term), *ratios, Number(row.percent_change, digits=3)])
    notes = [
        "Each is for one unit of its column, or for a level against its reference. A ratio of 1 "
        "is no change."
    ]
    notes += ["A dash has no estimate, or is too large to hold."] * (len(known) < len(body))
    headers: list[Textual] = [
        "Term",
        kind,
        *limit_headers(model),
        "Change (%)",
    ]
    yield Table("ratios", f"{kind}s.", headers, body, notes, mixed_units=True)

    shown = [row for row in known if 1e-6 < (row.conf_low or 0) < (row.conf_high or 0) < 1e6][
        :_MOST_PLOTTED
    ]
    if shown and model.generalised:
        layer = Intervals(
            *zip(
                *((names.column(r.term), r.ratio, r.conf_low, r.conf_high) for r in shown),
                strict=True,
            )
        )
        plot = Plot(
            f"Interval plot of the {kind.lower()}s.",
            Axis(kind, "log"),
            Axis(),
            [layer, Marker(1.0, "")],
        )
        scope = "" if len(shown) == len(body) else " Some are only in the table."
        yield Figure(
            "ratios",
            say("{kind}s with {level} Wald intervals.{scope}", kind=kind, level=level, scope=scope),
            [plot],
        )
