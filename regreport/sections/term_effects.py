"""Each term's test and effect, adjusted means, and the user's own hypotheses."""

from collections.abc import Iterator, Sequence

from regreport.document.blocks import Block, Figure, Table
from regreport.document.plots import Axis, Intervals, Layer, Line, Plot, Ribbon
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.inference import Contrast, Estimate, FactorMeans, LevelSlopes
from regreport.results.model import Model, Results
from regreport.results.plots import Effect
from regreport.sections.clouds import column_axis
from regreport.sections.generalised import outcome
from regreport.sections.names import Names
from regreport.sections.phrases import (
    confidence,
    f_number,
    limit_headers,
    listed,
    mean_date,
    shortened,
    test_letter,
    test_note,
    why_no_error,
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
    for found in model.level_slopes:
        if any(row.estimate is not None for row in found.slopes):
            yield _slopes(model, found)
    for factor in model.means:
        if any(row.estimate is not None for row in factor.means):
            yield _means(model, factor)
        if any(row.estimate is not None for row in factor.contrasts):
            yield _contrasts(model, factor)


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
    for factor in model.means:
        rows = [
            (m.label, m.estimate, m.conf_low, m.conf_high)
            for m in (factor.predicted if model.generalised else factor.means)
            if m.conf_low is not None
        ]
        if rows:
            alt = say(_("The adjusted means of {name}."), name=factor.factor)
            layer = Intervals(*zip(*rows, strict=True))
            plots.append(Plot(alt, Axis(response), Axis(factor.factor), [layer]))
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
        _("Only the clearest are shown.") if len(plots) < n_inputs else "",
    ]
    yield Figure("effects", join(caption), plots)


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


def _scale(model: Model) -> str:
    if not model.generalised:
        return ""
    return _(", on the scale of the {link} link").format(link=model.generalised.link)


def _why_inestimable(model: Model, rows: Sequence[Estimate]) -> str:
    if model.generalised and model.generalised.separation:
        if model.collinearity.set_aside:
            return _(
                "A dash rests on outcomes that are predicted perfectly, or on values never seen."
            )
        return _("A dash has no finite estimate, because some outcomes are predicted perfectly.")
    if all(row.estimate is not None for row in rows):
        return why_no_error()
    return _("A dash cannot be estimated, because some combination of values is never seen.")


def _cells(row: Estimate) -> list[Textual]:
    limits = (Number(value, resolution=row.std_error) for value in (row.conf_low, row.conf_high))
    return [
        row.label,
        Number(row.estimate, resolution=row.std_error),
        Number(row.std_error),
        *limits,
    ]


def _means(model: Model, factor: FactorMeans) -> Table:
    notes: list[Textual] = [
        _("Numbers are held at their means, and the levels of any other factor count equally.")
    ]
    held = [
        say(
            "{name} = {mean}",
            name=row.name,
            mean=mean_date(row) if row.unit == "date" else Number(row.mean, "plain", 3, row.sd),
        )
        for row in model.data.numeric
        if row.name in model.inputs
    ]
    if held:
        notes.append(say(_("Those means are {values}."), values=listed(held)))
    if any(row.std_error is None for row in factor.means):
        notes.append(_why_inestimable(model, factor.means))
    if factor.predicted and model.generalised:
        back = _("Each was found on the scale of the {link} link, and then taken back.")
        notes.append(back.format(link=model.generalised.link))
    caption = say(
        _("Adjusted means of {y} by {factor}{scale}."),
        scale="" if factor.predicted else _scale(model),
        y=outcome(model),
        factor=factor.factor,
    )
    headers = [factor.factor, _("Mean"), _("Std. error"), *limit_headers(model)]
    body = [*map(_cells, factor.predicted or factor.means)]
    return Table("means", caption, headers, body, notes, linked=range(1, 5))


def _slopes(model: Model, found: LevelSlopes) -> Table:
    caption = say(
        _("The slope of {x} at each level of {factor}{scale}."),
        x=Names(model).measured(found.column),
        factor=found.factor,
        scale=_scale(model),
    )
    return _tested(model, "slopes", caption, [found.factor, _("Slope")], found.slopes, [])


def _contrasts(model: Model, factor: FactorMeans) -> Table:
    notes = []
    if len(factor.contrasts) > 1:
        notes.append(
            _(
                "The p-values allow for the number of pairs by Holm's method, and the intervals by "
                "Bonferroni's."
            )
        )
    caption = say(
        _("Differences between the adjusted means of {factor}{scale}."),
        scale=_scale(model),
        factor=factor.factor,
    )
    headers = [_("Levels"), _("Difference")]
    return _tested(model, "contrasts", caption, headers, factor.contrasts, notes)


def _tested(
    model: Model, name: str, caption: Text, first: list[str], rows: list[Contrast], notes: list[str]
) -> Table:
    headers = [*first, _("Std. error"), *limit_headers(model), test_letter(model), "p"]
    body = [
        [*_cells(row), Number(row.statistic, "criterion"), Number(row.p_value, "p")] for row in rows
    ]
    if any(row.std_error is None for row in rows):
        notes = [*notes, _why_inestimable(model, rows)]
    return Table(name, caption, headers, body, notes, linked=range(1, 5))
