"""The rows read and used, their descriptive statistics, and a plot of them."""

from collections.abc import Iterator

from msgspec.structs import replace

from regreport.document.blocks import Block, Figure, Paragraph, Table
from regreport.document.plots import Axis, Intervals, Line, Plot, Ribbon
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.description import FactorSummary, LevelSummary, Listing, NumericSummary
from regreport.results.model import Model, Results
from regreport.results.plots import FittedCurve
from regreport.sections.clouds import cloud_layers, column_axis, curves_over_data, density_note
from regreport.sections.generalised import outcome
from regreport.sections.names import Names
from regreport.sections.phrases import (
    clauses,
    confidence,
    counted,
    largest_first,
    listed,
    mean_date,
    row_stub,
    with_unit,
)
from regreport.sections.reading import chosen_rows, how_read

_MOST_PLOTTED_LEVELS = 12
_MOST_TABLED_LEVELS = 40
_MOST_DESCRIBED = 40


def blocks(model: Model, results: Results) -> Iterator[Block]:
    yield Paragraph(_rows_used(model))
    if reading := how_read(model):
        yield Paragraph(reading, "note")
    if model.penalisation and len(model.terms) > _MOST_DESCRIBED:
        model = _narrowed(model)
        yield Paragraph(
            _("The tables cover the response, the predictors plotted and those of largest weight.")
        )
    data = model.data
    if data.missing:
        yield _missing_table(model)
    if data.numeric:
        yield _numeric_table(model)
    if data.factors:
        yield _factor_table(model)
    yield from _figure(model)
    if model.plots.pairs:
        yield _pairs(model)
    if data.listing:
        yield _listing(model, data.listing)


def _rows_used(model: Model) -> Text:
    data = model.data
    if not model.n_dropped:
        return say(_("{read}, and all were used."), read=chosen_rows(model))
    n_incomplete = model.n_dropped - data.n_zero_weight
    causes = []
    if n_incomplete:
        causes.append(
            counted(
                n_incomplete,
                "one lacks a value that the model needs",
                "{count} lack a value that the model needs",
            )
        )
    if data.n_zero_weight:
        causes.append(
            counted(data.n_zero_weight, "one has the weight 0", "{count} have the weight 0")
        )
    template = _("{read}. Of these, {causes}, which leaves {used}.")
    return say(template, read=chosen_rows(model), causes=clauses(causes), used=data.n_used)


def _narrowed(model: Model) -> Model:
    """With the description of only the inputs that matter most."""
    slopes, data = model.slopes, model.data
    largest = {slopes[place].term for place in largest_first(slopes, _MOST_DESCRIBED // 2)[0]}
    hidden = set(model.inputs) - {
        name for term in model.terms if not largest.isdisjoint(term.columns) for name in term.inputs
    }
    hidden -= set(model.plots.shown)
    missing = dict(sorted(data.missing.items(), key=lambda item: -item[1])[:_MOST_DESCRIBED])
    numeric = [row for row in data.numeric if row.name not in hidden]
    factors = [row for row in data.factors if row.name not in hidden]
    return replace(model, data=replace(data, numeric=numeric, factors=factors, missing=missing))


def _missing_table(model: Model) -> Table:
    data = model.data
    body: list[list[Textual]] = [
        [name, Number(count, "count"), Number(count / data.n_read, "percent")]
        for name, count in data.missing.items()
    ]
    notes = []
    if sum(data.missing.values()) > model.n_dropped:
        notes.append(_("A row can lack several values."))
    caption = _("Rows left out, by the column in which a value is missing.")
    return Table("missing", caption, [_("Column"), _("Rows"), _("Share of rows read")], body, notes)


def _numeric_table(model: Model) -> Table:
    numeric = model.data.numeric
    width = 3 if model.data.row_detail == "none" else 5
    notes: list[Textual] = [_("The SD has divisor n − 1.")]
    if model.data.weights:
        notes.append(say(_("Means and SDs are weighted by {name}."), name=model.data.weights))
    if dates := model.data.dates:
        notes.append(say(_("Dates ({names}) enter as days since 1970-01-01."), names=listed(dates)))
    if durations := [row.name for row in numeric if row.unit == "duration"]:
        notes.append(say(_("Durations ({names}) enter as days."), names=listed(durations)))
    return Table(
        "descriptives",
        _("Numeric variables in the rows used."),
        [_("Variable"), _("Mean"), _("SD"), _("Minimum"), _("Maximum")][:width],
        [[with_unit(model, row.name), *_numeric_cells(row)][:width] for row in numeric],
        notes,
        mixed_units=True,
    )


def _numeric_cells(row: NumericSummary) -> list[Textual]:
    if row.unit == "date":
        low, high = ((Number(value, "date"),) for value in (row.low, row.high))
        return [(mean_date(row),), Number(row.sd), low, high]
    low_high = (Number(value, "plain", resolution=row.sd) for value in (row.low, row.high))
    # A mean that is only the rounding error of centred data is zero.
    centre = row.mean if abs(row.mean) > 1e-12 * (row.sd or 0.0) else 0.0
    return [Number(centre, resolution=row.sd), Number(row.sd), *low_high]


def _factor_table(model: Model) -> Table:
    headers: list[Textual] = [
        _("Variable"),
        _("Level"),
        _("Cases") if model.data.frequencies else _("Rows"),
        _("Share"),
    ]
    predictors = [factor for factor in model.data.factors if factor.name != model.response]
    has_means = any(v.response_mean is not None for f in predictors for v in f.levels)
    if has_means:
        headers.append(say(_("Mean of {y}"), y=with_unit(model, outcome(model))))
    body: list[list[Textual]] = []
    notes = []
    for factor in model.data.factors:
        levels = factor.levels
        if len(levels) > _MOST_TABLED_LEVELS:
            levels = _most_frequent(levels)
            notes.append(
                say(
                    _("{name} has {count} levels; the most frequent are shown."),
                    name=factor.name,
                    count=len(factor.levels),
                )
            )
        for index, level in enumerate(levels):
            counts = (Number(level.count, "count"), Number(level.count / model.n_obs, "percent"))
            mean = Number(level.response_mean, resolution=model.statistics.typical_error)
            row: list[Textual] = [factor.name if not index else "", level.level, *counts]
            row.append("" if factor.name == model.response else mean)
            body.append(row[: len(headers)])
    if has_means and any(v.response_mean is None for f in predictors for v in f.levels):
        notes.append(say(_("A mean of fewer than three rows is withheld.")))
    return Table("levels", _("Categorical variables in the rows used."), headers, body, notes)


def _figure(model: Model) -> Iterator[Figure]:
    plots, response = model.plots, model.response or ""
    marginals = {marginal.column for marginal in plots.marginals}
    curve = None if model.penalisation else plots.fitted_curve
    factors = {f.name: f for f in model.data.factors if any(v.response_sd for v in f.levels)}
    shown = [name for name in plots.shown if name in marginals or name in factors]
    if not shown:
        return
    panels = [
        _scatter(model, n, curve) if n in marginals else _groups(model, factors[n]) for n in shown
    ]
    n_inputs = len(model.inputs)
    if curve and curve.band:
        caption = _("The data: {y} against {x}, with the fit and its {level} confidence band.")
    elif curve:
        caption = _("The data: {y} against {x}, with the fit.")
    elif len(shown) < n_inputs:
        caption = _("The data: {y} against the predictors most correlated with it, one at a time.")
    elif n_inputs == 1:
        caption = _("The data: {y} against {x}.")
    else:
        caption = _("The data: {y} against each predictor in turn.")
    spread = (
        _("Levels show the observed share.")
        if model.is_binomial
        else _("Levels show the mean and one SD to each side.")
    )
    sentences: list[Textual] = [
        say(caption, y=response, x=shown[0], level=confidence(model)),
        spread if factors.keys() & shown else "",
        _("Lines smooth the observed share.")
        if not curve and any(m.smooth for m in plots.marginals)
        else "",
        density_note(model, (marginal.cloud for marginal in plots.marginals)),
    ]
    yield Figure("data", join(sentences), panels)


def _pairs(model: Model) -> Figure:
    names, pairs = Names(model), model.plots.pairs

    def axis(column: str) -> Axis:
        name = names.column(column)
        return Axis(name, "whole") if names.is_cell(column) else column_axis(model, name)

    panels = [
        Plot(
            say(_("Plot of {y} against {x}."), y=names.column(pair.y), x=names.column(pair.x)),
            axis(pair.x),
            axis(pair.y),
            cloud_layers(pair.cloud),
        )
        for pair in pairs
    ]
    caption = _("The data: the most correlated columns against each other.")
    return Figure("data", join([caption, density_note(model, (p.cloud for p in pairs))]), panels)


def _scatter(model: Model, column: str, fitted: FittedCurve | None) -> Plot:
    layers: list[Line | Ribbon] = []
    if fitted:
        layers.append(Line(fitted.curve.x, fitted.curve.y))
        if fitted.band:
            layers.append(Ribbon(fitted.band.x, fitted.band.low, fitted.band.high))
    elif smooth := next(m.smooth for m in model.plots.marginals if m.column == column):
        layers.append(Line(smooth.x, smooth.y))
    return curves_over_data(model, column, layers)


def _most_frequent(levels: list[LevelSummary]) -> list[LevelSummary]:
    """In their own order."""
    places = sorted(range(len(levels)), key=lambda place: -levels[place].count)
    return [levels[place] for place in sorted(places[:_MOST_PLOTTED_LEVELS])]


def _groups(model: Model, factor: FactorSummary) -> Plot:
    levels = [level for level in factor.levels if level.response_mean is not None]
    label: Textual = factor.name
    if len(levels) > _MOST_PLOTTED_LEVELS:
        levels = _most_frequent(levels)
        label = say(_("{name} (most frequent)"), name=factor.name)
    means = [level.response_mean or 0.0 for level in levels]
    sds = [0.0 if model.is_binomial else level.response_sd or 0.0 for level in levels]
    low = [mean - sd for mean, sd in zip(means, sds, strict=True)]
    high = [mean + sd for mean, sd in zip(means, sds, strict=True)]
    return Plot(
        say(_("Mean and SD of {y} at each level of {x}."), y=model.response or "", x=factor.name),
        Axis(with_unit(model, model.response or "")),
        Axis(label),
        [Intervals([level.level for level in levels], means, low, high)],
    )


def _listing(model: Model, listing: Listing) -> Table:
    dates = model.data.dates

    def cell(name: str, value: float | str) -> Textual:
        if isinstance(value, str):
            return value
        return (Number(value, "date"),) if name in dates else Number(value, "plain", 15)

    body = [
        [label, *map(cell, listing.columns, row)]
        for label, row in zip(listing.labels, listing.rows, strict=True)
    ]
    return Table("rows", _("The rows used."), [row_stub(model), *listing.columns], body)
