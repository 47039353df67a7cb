"""What a model says, in the data's own units and with no claim of cause."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from regreport.document.blocks import Block, Bullets, Paragraph
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.estimates import Coefficient, ModelColumn, Term
from regreport.results.generalised import FALLING_LINKS
from regreport.results.inference import Estimate
from regreport.results.model import Model
from regreport.results.plots import Curve
from regreport.sections import associations, generalised, level_slopes, many_levels
from regreport.sections.names import Names
from regreport.sections.phrases import (
    amount,
    confidence,
    counted,
    is_clear,
    listed,
    percentage,
    with_unit,
    within_dates,
)

_MOST_EFFECTS = 4
_LOGARITHM = re.compile(r"log(2|10)?\((.+)\)")


def blocks(model: Model) -> Iterator[Block]:
    uses = Counter(name for term in model.terms for name in term.inputs)
    uses.update(model.offset_inputs)
    simple = [
        term
        for term in model.terms
        if (term.kind == "slope" or (term.kind == "factor" and term.references))
        and all(uses[name] == 1 for name in term.inputs)
    ]
    explained = {term.name for term in simple}
    rest = [
        t for t in model.terms if t.name not in explained and (t.kind != "factor" or t.references)
    ]
    cause = _("The model describes association, not cause.")
    if model.statistics.penalty and _has_overlap(model) and not model.plots.fitted_curve:
        yield Paragraph(join([_largest_weights(model), cause]))
        return
    effects = _clearest(model, simple)
    inputs = list(dict.fromkeys(name for term in rest for name in term.inputs))
    effects += _average_differences(model, inputs)
    for told_of, sentence in _by_level(model):
        effects.append((told_of.term.name, sentence))
        inputs = [name for name in inputs if name not in told_of.inputs]
    sentences = [sentence for term, sentence in effects]
    told = {term for term, sentence in effects}
    judged = simple if model.plots.fitted_curve else [*simple, *rest]
    closing = associations.verdicts(model, judged, told)
    if sentences and model.offset_inputs:
        lead = _("Among rows that are alike in {offset} and in any other predictors:")
        yield Paragraph(say(lead, offset=listed(model.offset_inputs)), "lead")
        yield Bullets(sentences)
    elif sentences and len(model.terms) > 1:
        yield Paragraph(_("Among rows that are alike in the other predictors:"), "lead")
        yield Bullets(sentences)
    elif len(sentences) > 1:
        yield Bullets(sentences)
    else:
        closing = sentences + closing
    if rest and model.plots.fitted_curve:
        closing.append(_curve(model, model.plots.fitted_curve.curve))
    elif inputs:
        closing.append(
            counted(
                len(inputs),
                "No single coefficient gives the effect of {names}, which enters as a curve or in "
                "several terms.",
                "No single coefficient gives the effects of {names}, which enter as curves or in "
                "several terms.",
                names=listed(inputs),
            )
        )
    if model.statistics.penalty and simple:
        closing.append(
            say(_("The penalty shrinks all estimates; the table of coefficients has the rest."))
        )
    yield Paragraph(join([*closing, cause]))


def _has_overlap(model: Model) -> bool:
    """Then no row differs from another in one column alone, and a slope describes none."""
    codes = {finding.code for finding in model.findings}
    # A standardised weight above 1 is there to cancel another.
    cancels = "collinearity" in codes and any(abs(c.beta or 0.0) > 1 for c in model.coefficients)
    return cancels or "aliased" in codes or not model.collinearity.factored


def _largest_weights(model: Model) -> Text:
    kept = sorted((c for c in model.coefficients if c.per_sd), key=lambda c: -abs(c.per_sd or 0.0))
    return say(
        _(
            "The most weight, per SD, goes to {names}. The columns overlap too much for one "
            "weight to be read as that column's own effect."
        ),
        names=listed([*map(Names(model).column, (c.term for c in kept[:_MOST_EFFECTS]))] or [""]),
    )


def _clearest(model: Model, terms: list[Term]) -> list[tuple[str, Text]]:
    """A sentence on each of the clearest coefficients, after the name of its term."""
    unsound = associations.unquotable(model)
    # Of many levels, one may stand out by chance alone.
    unclear = {
        t.term
        for t in model.term_tests
        if t.df > 1 and t.p_value and not is_clear(model, t.p_value)
    }
    unclear.update(term.name for term in many_levels.terms(model))
    terms = [term for term in terms if term.name not in unclear]
    term_of = {name: term for term in terms for name in term.columns if name not in unsound}
    columns = {column.name: column for column in model.columns}
    is_tested = model.errors is not None and not model.statistics.degeneracy
    clear = [
        c
        for c in model.coefficients
        if c.term in term_of and c.estimate and (not is_tested or is_clear(model, c.p_value))
    ]
    clear.sort(key=lambda c: -abs(c.statistic or c.per_sd or 0.0))
    # Other terms come before a factor's third level.
    seen: dict[str, Iterator[int]] = defaultdict(itertools.count)
    clear.sort(key=lambda c: next(seen[term_of[c.term].name]) > 1)
    return [
        (term_of[c.term].name, _effect(model, c, columns[c.term], term_of[c.term]))
        for c in clear[:_MOST_EFFECTS]
    ]


def _average_differences(model: Model, inputs: list[str]) -> Iterator[tuple[str, Text]]:
    """Of the adjusted means, for a factor of two levels that interacts with others."""
    if model.generalised or model.ratio_kind:
        return
    untested = associations.untested(model)
    unsound = {name for term in model.terms if term.name in untested for name in term.inputs}
    for factor in model.means:
        if factor.factor in {*inputs} - unsound and len(factor.contrasts) == 1:
            [gap], (reference, level) = factor.contrasts, factor.means
            if is_clear(model, gap.p_value):
                start = say(
                    _("By the adjusted means, where {x} is {level} rather than {reference},"),
                    x=factor.factor,
                    level=level.label,
                    reference=reference.label,
                )
                own = (t.name for t in model.terms if t.inputs == [factor.factor])
                yield next(own, ""), join([start, _difference(model, gap, 1.0)])


def _by_level(model: Model) -> Iterator[tuple[level_slopes.Slopes, Text]]:
    """The clear slopes of a number that interacts with a factor of few levels."""
    found = None if model.generalised or model.ratio_kind else level_slopes.quotable(model)
    if found and len(found.by_level) <= _MOST_EFFECTS:
        step, start = _comparison(model, found.column, found.term)
        for level, slope in found.by_level.items():
            if is_clear(model, slope.p_value):
                among = say(_("For {level}:"), level=level)
                yield found, join([among, start, _difference(model, slope, step)])


def _effect(model: Model, coefficient: Coefficient, column: ModelColumn, term: Term) -> Text:
    step, start = _comparison(model, column, term)
    if model.ratio_kind or (model.generalised and model.generalised.link != "identity"):
        return join([start, _on_another_scale(model, coefficient, step)])
    return join([start, _difference(model, coefficient, step)])


def _comparison(model: Model, column: ModelColumn, term: Term) -> tuple[float, Text]:
    """A step in a column that is easy to picture, and the opening words that describe it."""
    [part] = column.parts
    name, numeric = part.text, {row.name: row for row in model.data.numeric}
    row, level, reference = numeric.get(name), part.level, term.references.get(name, "")
    if row and (row.low, row.high) == (0, 1) and _is_indicator(column):
        level, reference = "1", "0"
    if level is not None:
        where = _("Where {x} is {level} rather than {reference},")
        return 1.0, say(where, x=name, level=level, reference=reference)
    if not row and (logged := _LOGARITHM.fullmatch(name)) and logged[2] in numeric:
        for rise in (1, 0.1, 0.01, 0.001):
            if (step := math.log(1 + rise, float(logged[1] or math.e))) < 2 * column.sd:
                where = (
                    _("Where {x} is twice as high,")
                    if rise == 1
                    else _("Where {x} is {percent} higher,")
                )
                return step, say(where, x=logged[2], percent=percentage(rise))
    step = _round_step(model, column)
    size = amount(model, name, Number(step, "plain"))
    if row and row.unit:
        step, size = _period(step)
    elif step == 1 and model.units.get(name, "").endswith(("s", "%")):  # Not "1 years".
        name, size = with_unit(model, name), ("1",)
    is_date = row and row.unit == "date"
    where = _("Where {x} is {step} later,") if is_date else _("Where {x} is higher by {step},")
    return step, say(where, x=name, step=size)


def _difference(model: Model, coefficient: Coefficient | Estimate, step: float) -> Text:
    estimate = coefficient.estimate or 0.0
    sign = math.copysign(step, estimate)
    resolution = (coefficient.std_error or 0.0) * step
    digits = 3 if model.penalisation else 4
    if resolution:
        digits = 1
    interval: Text = ()
    if coefficient.conf_low is not None and coefficient.conf_high is not None:
        ends = sorted([coefficient.conf_low * sign, coefficient.conf_high * sign])
        low, high = (Number(end, digits=digits, resolution=resolution) for end in ends)
        interval = say(
            _(" ({level} interval {low} to {high})"), level=confidence(model), low=low, high=high
        )
    return say(
        _("{y} averages {size} higher{interval}.")
        if estimate > 0
        else _("{y} averages {size} lower{interval}."),
        y=_subject(model),
        size=amount(
            model, model.response, Number(estimate * sign, digits=digits, resolution=resolution)
        ),
        interval=interval,
    )


def _subject(model: Model) -> Textual:
    if model.generalised and model.generalised.event:
        return say(_("the chance of {y}"), y=generalised.outcome(model))
    return model.response or ""


def _on_another_scale(model: Model, coefficient: Coefficient, step: float) -> Text:
    """As a ratio where the link gives one, and otherwise only as a direction."""
    ratio = next((row for row in model.ratios if row.term == coefficient.term), None)
    response, estimate = generalised.outcome(model), coefficient.estimate or 0.0
    if (
        not (ratio and ratio.ratio and ratio.conf_low and ratio.conf_high)
        or not ratio.conf_low ** min(step, 1) > 1e-9
        or abs(math.log(ratio.ratio)) * step > 50
    ):
        link = model.generalised.link if model.generalised else "identity"
        is_higher = (estimate > 0) != (link in FALLING_LINKS)
        return say(
            _("{y} is higher on average.") if is_higher else _("{y} is lower on average."),
            y=_subject(model),
        )
    middle, low, high = (value**step for value in (ratio.ratio, ratio.conf_low, ratio.conf_high))
    template = {
        "odds": _("the odds of {y} are {ratio} times as high ({interval}), or {change}."),
        "risk": _("the chance of {y} is {ratio} times as high ({interval}), or {change}."),
        "geometric mean": _("{y} is typically {ratio} times as high ({interval}), or {change}."),
    }.get(
        model.ratio_kind or "",
        _("the mean of {y} is {ratio} times as high ({interval}), or {change}."),
    )
    if model.ratio_kind == "geometric mean":
        response = response.partition("(")[2][:-1] or response
    elif model.ratio_kind in ("odds", "risk") and model.generalised and not model.generalised.event:
        response = _successes(model)
    figures = {
        key: Number(value, digits=2, resolution=(high - low) / 4)
        for key, value in (("ratio", middle), ("low", low), ("high", high))
    }
    return say(
        template,
        y=response,
        ratio=figures["ratio"],
        interval=say(_("{level} interval {low} to {high}"), level=confidence(model), **figures),
        change=say(
            _("{percent} higher") if middle > 1 else _("{percent} lower"),
            percent=Number(abs(middle - 1), "percent"),
        ),
    )


def _successes(model: Model) -> str:
    """Of a share that was given as successes and trials."""
    share = model.response or ""
    is_column = any(row.name == share for row in model.data.numeric)
    return share if is_column else share.partition("/")[0]


def _period(days: float) -> tuple[float, Text]:
    if days >= 1:
        return days, counted(int(days), "{count} day", "{count} days")
    return (1 / 24, (_("1 hour"),)) if days > 0.005 else (1 / 1440, (_("1 minute"),))


def _is_indicator(column: ModelColumn) -> bool:
    return math.isclose(column.sd**2, column.mean * (1 - column.mean))


def _round_step(model: Model, column: ModelColumn) -> float:
    """One unit, unless the data spans very few or very many of them: then a power of ten."""
    span = 1.0 if _is_indicator(column) else 4 * column.sd
    for row in model.data.numeric:
        if row.name == column.parts[0].text and row.low is not None and row.high is not None:
            span = row.high - row.low
    if span in (0, 1, 2, 3) or 4 <= span < 200:
        return 1.0
    return 10.0 ** math.floor(math.log10(span / 4))


def _curve(model: Model, curve: Curve) -> Text:
    [variable] = [row for row in model.data.numeric if row.name == model.plots.shown[0]]
    y_span, x_span = max(curve.y) - min(curve.y), curve.x[-1] - curve.x[0]

    def point(index: int) -> Text:
        x = Number(curve.x[index], "plain", 3, resolution=x_span)
        return say(
            _("{y} at {name} = {x}"),
            y=Number(curve.y[index], digits=3, resolution=y_span),
            name=variable.name,
            x=within_dates(curve.x[index], x_span) if variable.unit == "date" else x,
        )

    ends = (0, len(curve.y) - 1)
    top, bottom = curve.y.index(max(curve.y)), curve.y.index(min(curve.y))
    return join([
        say(_("The fitted curve runs from {start} to {end}."), start=point(0), end=point(-1)),
        say(_("Its highest value is {point}."), point=point(top)) if top not in ends else "",
        say(_("Its lowest value is {point}."), point=point(bottom)) if bottom not in ends else "",
    ])  # fmt: skip
