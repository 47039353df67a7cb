"""Coefficients as ratios and percentage changes."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Table
from regreport.document.plots import Axis, Intervals, Marker, Plot
from regreport.document.text import Number, Textual, join, say, sentence
from regreport.language import _
from regreport.results.model import Model
from regreport.sections import associations, many_levels
from regreport.sections.names import Names
from regreport.sections.phrases import confidence, limit_headers

_MOST_PLOTTED = 25


def blocks(model: Model) -> Iterator[Block]:
    # No column of a curve can change by one unit while the others stay as they are.
    bases = {name for name, count in associations.term_counts(model).items() if count > 1}
    bases.update(*(term.inputs for term in model.terms if term.kind in ("basis", "powers")))
    curved = {name for term in model.terms if bases & {*term.inputs} for name in term.columns}
    crowded = many_levels.columns(model)
    rows = [row for row in model.ratios if row.term not in curved and row.term not in crowded]
    known = [row for row in rows if row.ratio and row.conf_low and row.conf_high]
    if not known or not model.ratio_kind:
        return
    names, level = Names(model), confidence(model)
    kind, kinds = {
        "odds": (_("Odds ratio"), _("Odds ratios")),
        "risk": (_("Risk ratio"), _("Risk ratios")),
        "rate": (_("Rate ratio"), _("Rate ratios")),
        "mean": (_("Mean ratio"), _("Mean ratios")),
        "geometric mean": (_("Geometric mean ratio"), _("Geometric mean ratios")),
    }[model.ratio_kind]
    body: list[list[Textual]] = []
    for row in rows:
        width = (row.conf_high - row.conf_low) / 4 if row.conf_low and row.conf_high else None
        ratios = (
            Number(value, digits=3, resolution=width)
            for value in (row.ratio, row.conf_low, row.conf_high)
        )
        body.append([names.measured(row.term), *ratios, Number(row.percent_change, digits=3)])
    notes: list[Textual] = [
        _(
            "Each is for one unit of its column, or for a level against its reference. A ratio "
            "of 1 is no change."
        )
    ]
    if len(known) < len(body):
        notes.append(_("A dash has no estimate, or is too large to hold."))
    if curved:
        notes.append(_("The columns of curves are left out."))
    notes += many_levels.left_out(model), names.conditional_note()
    headers = [_("Term"), kind, *limit_headers(model), _("Change (%)")]
    yield Table("ratios", sentence(kinds), headers, body, notes, mixed_units=True)

    shown = [
        (names.column(row.term), row.ratio, row.conf_low, row.conf_high)
        for row in known
        if 1e-6 < (row.conf_low or 0) < (row.conf_high or 0) < 1e6
    ][:_MOST_PLOTTED]
    if shown and model.generalised:
        alt = say(_("Interval plot of the {ratios}."), ratios=kinds.lower())
        layers = Intervals(*zip(*shown, strict=True)), Marker(1.0, "")
        caption = say(_("{ratios} with {level} Wald intervals."), ratios=kinds, level=level)
        scope = "" if len(shown) == len(body) else _("Some are only in the table.")
        yield Figure(
            "ratios", join([caption, scope]), [Plot(alt, Axis(kind, "log"), Axis(), layers)]
        )
