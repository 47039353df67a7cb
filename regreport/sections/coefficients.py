"""The table of coefficients and the plot of their intervals."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from regreport.document.blocks import Block, Figure, Table
from regreport.document.plots import Axis, Guide, Intervals, Plot
from regreport.document.text import Number, Textual, join, say
from regreport.language import _
from regreport.results.estimates import Coefficient
from regreport.results.model import Model, Results
from regreport.sections import coefficient_notes, many_levels, ratios
from regreport.sections.names import Names
from regreport.sections.phrases import (
    confidence,
    largest_first,
    limit_headers,
    test_letter,
    with_unit,
)

_MOST_PLOTTED = 25
_MOST_PENALISED = 40
_MOST_LISTED = 500


def blocks(model: Model, results: Results) -> Iterator[Block]:
    if model.coefficients:
        yield table(model)
        if not (model.generalised and model.ratio_kind):
            yield from _figure(model)
        yield from ratios.blocks(model)


def table(model: Model, brief: bool = False) -> Table:
    if model.penalisation:
        return _penalised_table(model, brief)
    names, crowded = Names(model), {} if brief else many_levels.columns(model)
    headers = _headers(model)
    if model.terms and not brief:
        headers += [_("Per SD")] if model.generalised else [_("Per SD"), _("Beta")]
    body: list[list[Textual]] = []
    for term, own in itertools.groupby(model.coefficients, lambda c: crowded.get(c.term)):
        if term:
            count = say(
                _("{term} ({count} columns)"), term=names.term(term.name), count=len(term.columns)
            )
            body.append([count, *[""] * (len(headers) - 1)])
        else:
            body += _rows(model, own, len(headers))
    notes = [] if brief else coefficient_notes.on_table(model)
    if crowded:
        moved = _("The coefficients of {terms} are in the appendix.")
        notes.insert(0, say(moved, terms=many_levels.named(model)))
    if brief and model.has_robust_errors:
        notes.append(coefficient_notes.on_errors(model))
    return Table(
        "coefficients",
        _("Estimated coefficients."),
        headers,
        body,
        notes,
        linked=range(1, 5),
        best_break=7,
    )


def appendix(model: Model) -> Iterator[Table]:
    if weights := _listed_in_full(model):
        yield replace(_weights(model, weights), name="all-coefficients")
    crowded = many_levels.columns(model)
    if own := [c for c in model.coefficients if c.term in crowded]:
        headers = _headers(model)
        yield Table(
            "level-coefficients",
            say(_("Estimated coefficients of {terms}."), terms=many_levels.named(model)),
            headers,
            list(_rows(model, own, len(headers))),
            [_("The notes to the other coefficients hold here too.")],
            linked=range(1, 5),
        )


def _headers(model: Model) -> list[Textual]:
    return [
        _("Term"),
        _("Estimate"),
        _("Std. error"),
        *limit_headers(model),
        test_letter(model),
        "p",
    ]


def _rows(model: Model, shown: Iterable[Coefficient], width: int) -> Iterator[list[Textual]]:
    names = Names(model)
    references = {t.columns[0]: t.references for t in model.terms if t.kind == "factor"}
    for coefficient in shown:
        for factor, reference in references.get(coefficient.term, {}).items():
            yield [names.level(factor, reference), _("reference"), *[""] * (width - 2)]
        is_intercept = model.intercept and coefficient is model.coefficients[0]
        yield [names.measured(coefficient.term), *_cells(coefficient, is_intercept)][:width]


def estimates_over_errors(
    label: str, cells: Sequence[Coefficient | None], marks: Sequence[str]
) -> list[list[Textual]]:
    """A row of estimates side by side and, if they have any, a row of their errors."""
    estimates: list[Textual] = [
        Number(c.estimate, digits=1 if c.std_error else 4, resolution=c.std_error, mark=mark)
        if c
        else ""
        for c, mark in zip(cells, marks, strict=True)
    ]
    errors: list[Textual] = [
        Number(c.std_error, "bracketed") if c and c.std_error is not None else "" for c in cells
    ]
    return [[label, *estimates], ["", *errors]] if any(errors) else [[label, *estimates]]


def _penalised_table(model: Model, brief: bool) -> Table:
    slopes = model.slopes
    places, notes = largest_first(slopes, _MOST_PLOTTED if brief else _MOST_PENALISED)
    intercept: list[Textual] = [_("Intercept"), Number(model.coefficients[0].estimate), "", ""]
    if not brief:
        notes += [say(_("All are in the appendix."))] if _listed_in_full(model) else []
        notes += coefficient_notes.on_table(model, has_all=len(places) == len(slopes))
    table = _weights(model, [slopes[place] for place in places])
    return replace(table, rows=[*[intercept] * model.intercept, *table.rows], notes=notes)


def _weights(model: Model, slopes: Sequence[Coefficient]) -> Table:
    names = Names(model)
    body: list[list[Textual]] = [
        [names.measured(c.term), Number(c.estimate), Number(c.per_sd), Number(c.beta, digits=3)]
        for c in slopes
    ]
    headers = [_("Term"), _("Estimate"), _("Per SD"), _("Beta")]
    return Table("coefficients", _("Penalised coefficients."), headers, body)


def _listed_in_full(model: Model) -> list[Coefficient]:
    """A penalised fit's weights, if they are too many for its table but not for a reader."""
    kept = [slope for slope in model.slopes if slope.estimate and model.penalisation]
    return kept if _MOST_PENALISED < len(kept) <= _MOST_LISTED else []


def _cells(coefficient: Coefficient, is_intercept: bool) -> list[Textual]:
    error = coefficient.std_error
    t = coefficient.statistic
    standardised = [
        Number(value, digits=digits, resolution=abs(value / t) if value and t else None)
        for value, digits in ((coefficient.per_sd, 4), (coefficient.beta, 3))
    ]
    return [
        Number(coefficient.estimate, resolution=error),
        Number(error),
        Number(coefficient.conf_low, resolution=error),
        Number(coefficient.conf_high, resolution=error),
        Number(t, "criterion" if abs(t or 0.0) < 1e5 else "general", digits=3),
        Number(coefficient.p_value, "p"),
        *(["", ""] if is_intercept else standardised),
    ]


def _figure(model: Model) -> Iterator[Figure]:
    names, sds = Names(model), {column.name: column.sd for column in model.columns}
    crowded = many_levels.columns(model)
    hidden = crowded if len(crowded) < len(sds) else {}
    rows = [
        (names.column(c.term), c.per_sd, c.conf_low * sds[c.term], c.conf_high * sds[c.term])
        for c in model.coefficients
        if c.term not in hidden
        if c.per_sd is not None and c.conf_low is not None and c.conf_high is not None
    ]
    if not rows:
        return
    caption = say(
        _("Coefficients per SD of their column, with {level} confidence intervals."),
        level=confidence(model),
    )
    caption = join([caption, many_levels.left_out(model) if hidden else ""])
    if len(rows) > _MOST_PLOTTED:
        rest = say(
            _("The {shown} largest of {count} are shown."), shown=_MOST_PLOTTED, count=len(rows)
        )
        caption = join([caption, rest])
        rows = sorted(rows, key=lambda row: -abs(row[1]))[:_MOST_PLOTTED]
    plot = Plot(
        _("Interval plot of the standardised coefficients."),
        Axis(
            _("Change in the linear predictor per SD")
            if model.generalised
            else say(_("Change in {y} per SD"), y=with_unit(model, model.response or ""))
        ),
        Axis(),
        [Intervals(*zip(*rows, strict=True)), Guide("x=0")],
    )
    yield Figure("coefficients", caption, [plot])
