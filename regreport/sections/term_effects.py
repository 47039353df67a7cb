"""Each term's test and effect, and the user's own hypotheses."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Table
from regreport.document.plots import Axis, Intervals, Layer, Line, Plot, Ribbon
from regreport.document.text import Number, Textual, join, say
from regreport.language import _
from regreport.results.model import Model, Results
from regreport.results.plots import Effect
from regreport.sections import means
from regreport.sections.clouds import column_axis
from regreport.sections.generalised import outcome
from regreport.sections.names import Names
from regreport.sections.phrases import (
    confidence,
    f_number,
    listed,
    shortened,
    test_note,
    with_unit,
)

_MOST_BANDS = 3
_LEGEND_CHARACTERS = 40


def blocks(model: Model, results: Results) -> Iterator[Block]:
    if model.hypotheses:
        yield _hypotheses(model)
    if len(model.term_tests) > 1 and not model.statistics.degeneracy:
        yield _wald_tests(model) if model.generalised else _anova(model)
    yield from _figure(model)
    yield from means.tables(model)


def _hypotheses(model: Model) -> Table:
    body: list[list[Textual]] = [
        [
            test.hypothesis,
            *(
                [Number(test.estimate, resolution=test.std_error), Number(test.std_error)]
                if test.df == 1
                else ["", ""]
            ),
            Number(test.df, "count"),
            f_number(test.statistic),
            Number(test.p_value, "p"),
        ]
        for test in model.hypotheses
    ]
    notes: list[Textual] = [
        _("The difference is the left side less the right."),
        test_note(model, [t.statistic for t in model.hypotheses]),
    ]
    headers = [_("Hypothesis"), _("Difference"), _("Std. error"), _("df"), "F", "p"]
    return Table("hypotheses", _("Tests of linear hypotheses."), headers, body, notes)


def _wald_tests(model: Model) -> Table:
    names = Names(model)
    body: list[list[Textual]] = [
        [names.term(t.term), Number(t.df, "count"), f_number(t.statistic), Number(t.p_value, "p")]
        for t in model.term_tests
    ]
    note = _(
        "Each term is tested given all the others that do not contain it. F is Wald's χ² over its "
        "df; a dash has no test."
    )
    return Table("type-two", _("Type II Wald tests."), [_("Term"), _("df"), "F", "p"], body, [note])


def _anova(model: Model) -> Table:
    names = Names(model)
    conditional = names.conditional()
    partial = dict(
        zip((column.name for column in model.columns), model.partial_correlations, strict=True)
    )
    body: list[list[Textual]] = [
        [
            names.term(test.term),
            Number(test.df, "count"),
            Number(test.sum_sq, resolution=(model.statistics.sigma or 0.0) ** 2),
            f_number(test.statistic),
            Number(test.p_value, "p"),
            Number(partial[term.columns[0]], "correlation")
            if len(term.columns) == 1 and test.df and term not in conditional
            else "",
        ]
        for term, test in zip(model.terms, model.term_tests, strict=True)
    ]
    width = 6 if any(row[-1] for row in body) else 5
    notes: list[Textual] = [
        _("Each term is tested given all the others that do not contain it."),
        _("Partial r is its correlation with the response once every other column is allowed for.")
        if width == 6
        else "",
        _("A term with 0 df cannot be told apart from others.")
        if any(not t.df for t in model.term_tests)
        else "",
        test_note(model, [test.statistic for test in model.term_tests if test.df]),
    ]
    headers = [_("Term"), _("df"), _("Sum of squares"), "F", "p", _("Partial r")]
    caption, body = _("Type II analysis of variance."), [row[:width] for row in body]
    return Table("type-two", caption, headers[:width], body, [join(notes)])


def _figure(model: Model) -> Iterator[Figure]:
    response, plots = say(_("Fitted {y}"), y=with_unit(model, outcome(model))), []
    curves = [
        f for effect in model.plots.effects for f in (effect.fitted, *effect.by_level.values())
    ]
    ends = [v for f in curves for v in (f.band.low + f.band.high if f.band else f.curve.y)]
    margin = 0.05 * (max(ends) - min(ends)) if ends else 0.0
    limits = (min(ends) - margin, max(ends) + margin) if margin else None
    for effect in model.plots.effects:
        alt = say(_("The effect of {name}."), name=effect.column)
        x, y = column_axis(model, effect.column), Axis(response, limits=limits)
        plots.append(Plot(alt, x, y, _lines(effect)))
    shown = {effect.column for effect in model.plots.effects}
    for names, layer in _intervals(model):
        if not shown.issuperset(names):
            shown.update(names)
            alt = say(_("The adjusted means of {name}."), name=listed(names))
            plots.append(Plot(alt, Axis(response), Axis(", ".join(names)), [layer]))
    if not plots:
        return
    n_inputs = len(model.inputs)
    caption: list[Textual] = [
        say(
            _("The fit along each predictor, with {level} confidence limits."),
            level=confidence(model),
        )
        if len(plots) > len(model.plots.effects) or any(curve.band for curve in curves)
        else _("The fit along each predictor. Its confidence limits are undefined."),
        _("Other numbers are at their means, and other factors are averaged over their levels.")
        if n_inputs > 1
        else "",
        _("Where there are many lines, their limits are left out.")
        if any(len(effect.by_level) > _MOST_BANDS for effect in model.plots.effects)
        else "",
        means.offset_note(model),
        _("Not every predictor is shown.") if len(shown) < n_inputs else "",
    ]
    yield Figure("effects", join(caption), plots)


def _intervals(model: Model) -> Iterator[tuple[list[str], Intervals]]:
    """The means by pairs of factors that interact, and then by each factor."""
    pairs = (c for c in model.cell_means if c.is_taken_back or not model.generalised)
    found = [([c.within, c.factor], c.by_level) for c in pairs]
    found += (([factor.factor], {"": factor}) for factor in model.means)
    for names, groups in found:
        rows = [
            (f"{level}, {m.label}" if level else m.label, m.estimate, m.conf_low, m.conf_high)
            for level, factor in groups.items()
            for m in (factor.predicted if model.generalised else factor.means)
            if m.conf_low is not None
        ]
        if rows:
            yield names, Intervals(*zip(*rows, strict=True))


def _lines(effect: Effect) -> list[Layer]:
    """One for each level that the slope varies with. Many bands would hide each other."""
    fits = [*effect.by_level.values()] or [effect.fitted]
    bands = [fit.band for fit in fits if fit.band and len(fits) <= _MOST_BANDS]
    longest = max(map(len, effect.by_level), default=0)
    factor = shortened(effect.factor or "", max(_LEGEND_CHARACTERS - 3 - longest, 16))
    lines = [
        Line(
            fit.curve.x,
            fit.curve.y,
            "series",
            shortened(Names.level(factor, level), _LEGEND_CHARACTERS),
        )
        for level, fit in effect.by_level.items()
    ] or [Line(effect.fitted.curve.x, effect.fitted.curve.y)]
    return [*lines, *(Ribbon(band.x, band.low, band.high) for band in bands)]
