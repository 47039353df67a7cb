"""Coefficients as ratios and percentage changes."""

from collections import Counter
from collections.abc import Iterator, Sequence

from regreport.document.blocks import Block, Figure, Table
from regreport.document.plots import Axis, Intervals, Marker, Plot
from regreport.document.text import Number, Textual, join, say, sentence
from regreport.language import _
from regreport.results.generalised import Ratio, RatioKind
from regreport.results.model import Model
from regreport.sections import associations, many_levels, ranking
from regreport.sections.generalised import outcome
from regreport.sections.names import Names
from regreport.sections.phrases import confidence, limit_headers

_MOST_PLOTTED = 25


def _curved(model: Model) -> set[str]:
    """No column of a curve can change by one unit while the others stay as they are."""
    uses = Counter(
        n for t in model.terms if t.kind not in ("factor", "interaction") for n in t.inputs
    )
    bases = {name for name, count in uses.items() if count > 1}
    bases.update(*(term.inputs for term in model.terms if term.kind in ("basis", "powers")))
    return {name for term in model.terms if bases & {*term.inputs} for name in term.columns}


def _rows(model: Model) -> list[Ratio]:
    hidden = _curved(model) | many_levels.columns(model).keys()
    return [row for row in model.ratios if row.term not in hidden]


def _names(kind: RatioKind) -> tuple[str, str]:
    return {
        "odds": (_("Odds ratio"), _("Odds ratios")),
        "risk": (_("Risk ratio"), _("Risk ratios")),
        "rate": (_("Rate ratio"), _("Rate ratios")),
        "mean": (_("Mean ratio"), _("Mean ratios")),
        "geometric mean": (_("Geometric mean ratio"), _("Geometric mean ratios")),
    }[kind]


def _numbers(row: Ratio) -> list[Number]:
    width = (row.conf_high - row.conf_low) / 4 if row.conf_low and row.conf_high else None
    return [Number(v, digits=3, resolution=width) for v in (row.ratio, row.conf_low, row.conf_high)]


def side_by_side(models: Sequence[Model]) -> Iterator[Table]:
    """Of generalised models of one kind. A term within an interaction would not compare."""
    first, labels, found = models[0], dict[str, str](), list[dict[str, list[Number]]]()
    if not (first.generalised and first.ratio_kind) or any(
        (m.ratio_kind, m.level, outcome(m)) != (first.ratio_kind, first.level, outcome(first))
        for m in models
    ):
        return
    for model in models:
        names = Names(model)
        hidden = associations.unquotable(model).union(*(t.columns for t in names.conditional()))
        rows = [r for r in _rows(model) if r.term not in hidden and r.conf_low and r.conf_high]
        labels |= {row.term: names.measured(row.term) for row in rows}
        found.append({row.term: _numbers(row) for row in rows})
    if not 0 < len(labels) <= _MOST_PLOTTED or ranking.shared_references(models) is None:
        return
    body: list[list[Textual]] = []
    for term, label in labels.items():
        cells = [own.get(term) for own in found]
        limits = (say(_("({low} to {high})"), low=c[1], high=c[2]) if c else "" for c in cells)
        body += [label, *(c[0] if c else "" for c in cells)], ["", *limits]
    caption = say(
        _("{ratios} with {level} Wald intervals."),
        ratios=_names(first.ratio_kind)[1],
        level=confidence(first),
    )
    note = _("Left out are curves, terms within an interaction, and what has no sound estimate.")
    headers = [_("Term"), *(model.name for model in models)]
    yield Table("comparison-ratios", caption, headers, body, [note], mixed_units=True)


def blocks(model: Model) -> Iterator[Block]:
    rows = _rows(model)
    known = [row for row in rows if row.ratio and row.conf_low and row.conf_high]
    if not known or not model.ratio_kind:
        return
    names, level, (kind, kinds) = Names(model), confidence(model), _names(model.ratio_kind)
    body: list[list[Textual]] = [
        [names.measured(row.term), *_numbers(row), Number(row.percent_change, digits=3)]
        for row in rows
    ]
    notes: list[Textual] = [
        _(
            "Each is for one unit of its column, or for a level against its reference. A ratio "
            "of 1 is no change."
        )
    ]
    if len(known) < len(body):
        notes.append(_("A dash has no estimate, or is too large to hold."))
    if _curved(model):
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
