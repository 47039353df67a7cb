"""The wording of findings about a fit's assumptions: what changes, and what to do."""

from regreport.document.text import Number, Text, join, say
from regreport.language import _
from regreport.results.diagnostics import Alternative
from regreport.results.findings import Finding
from regreport.results.model import Model
from regreport.sections import generalised
from regreport.sections.names import Names
from regreport.sections.phrases import clauses, listed, named_rows

_MOST_MOVED = 3


def heteroskedasticity(finding: Finding, model: Model) -> Text:
    assert model.diagnostics is not None
    what = say(_("The size of the errors varies with {axis}."), axis=_axis(finding, model))
    if finding.values["robust"]:
        return join(
            [what, _("The standard errors allow for this, but prediction intervals do not.")]
        )
    if finding.severity != "warning":
        advice = _("Prediction intervals are too wide for some rows and too narrow for others.")
    elif model.ratio_kind:
        advice = _("Report HC3 errors, or try weights.")
    else:
        advice = _("Report HC3 errors, or try weights or a logarithm of the response.")
    return join([what, _under(finding, model, "HC3", model.diagnostics.hc3), advice])


def serial_correlation(finding: Finding, model: Model) -> Text:
    assert model.diagnostics is not None and model.diagnostics.newey_west is not None
    size = Number(finding.values["autocorrelation"], "criterion")
    what = say(_("Successive errors are correlated (r = {size})."), size=size)
    if finding.values["robust"]:
        return join(
            [what, _("Newey-West errors allow for this, but may still be small if it is strong.")]
        )
    under = _under(finding, model, "Newey-West", model.diagnostics.newey_west)
    return join([what, under, _("Report those errors, or model the trend or the lags.")])


def nonlinearity(finding: Finding, model: Model) -> Text:
    column = finding.values["column"]
    inputs = [term.inputs for term in model.terms if column in term.columns]
    if sum(len(term.columns) for term in model.terms if term.inputs in inputs) > 1:
        advice = _(
            "The present curve misses part of it: try a more flexible one, such as a spline."
        )
    elif column:
        advice = _("A single slope misdescribes it: add a square or a spline, or transform it.")
    elif model.generalised:
        advice = _(
            "Predictions are too high in some ranges and too low in others. Try another link, or "
            "adding curves or interactions."
        )
    else:
        advice = _(
            "Predictions are too high in some ranges and too low in others. Try transforming the "
            "response, or adding curves or interactions."
        )
    what = say(
        _("The residuals bend with {axis}: a curve would remove {share} of their variance."),
        axis=_axis(finding, model),
        share=Number(finding.values["share"], "percent"),
    )
    return join([what, advice])


def influential_rows(finding: Finding, model: Model) -> Text:
    if model.generalised:
        return generalised.influential_rows(finding, model)
    assert model.diagnostics is not None and model.diagnostics.deletion is not None
    values, names = finding.values, Names(model)
    now = {coefficient.term: coefficient for coefficient in model.coefficients}
    slopes = [
        term for term in finding.terms if not model.intercept or term != model.coefficients[0].term
    ]
    moves = [
        say(
            _("the coefficient of {term} goes from {old} to {new}")
            if term in slopes
            else _("the intercept goes from {old} to {new}"),
            term=names.column(term),
            old=Number(now[term].estimate, digits=3, resolution=now[term].std_error),
            new=Number(values["without"][term], digits=3, resolution=now[term].std_error),
        )
        for term in (slopes or finding.terms)[:_MOST_MOVED]
    ] or [
        say(
            _("the residual SD falls from {old} to {new}"),
            old=Number(model.statistics.sigma, digits=3),
            new=Number(values["sigma"], digits=3),
        )
    ]
    what = say(
        _("Without {rows}, {moves}."),
        rows=named_rows(model, values["rows"], values["count"]),
        moves=clauses(moves),
    )
    without = model.diagnostics.deletion.coefficients
    has_tests = any(p is not None for p in without.p_value)
    changes = _changes(finding, model, without) if has_tests else ""
    return join(
        [what, changes, _("Check for recording errors; if the data are right, report both fits.")]
    )


def non_normal(finding: Finding, model: Model) -> Text:
    what = say(
        _("The residuals are far from normal (skewness {skewness}, excess kurtosis {kurtosis})."),
        skewness=Number(finding.values["skewness"], digits=2),
        kurtosis=Number(finding.values["excess_kurtosis"], digits=2),
    )
    effect = (
        _(
            "With this few rows, p-values and intervals are only rough. Look for outliers, or "
            "transform the response."
        )
        if finding.severity == "warning"
        else _(
            "There are enough rows for the tests to hold, but prediction intervals are unreliable."
        )
    )
    return join([what, effect])


def few_clusters(finding: Finding, model: Model) -> Text:
    names, undefined = Names(model), finding.values.get("undefined", [])
    thin = [name for name in finding.terms if name not in undefined]
    sentences = []
    if finding.values["few"]:
        few = _(
            "With only {count} clusters, clustered errors tend to be too small and p-values too "
            "low. Treat borderline results with caution."
        )
        sentences.append(say(few, count=finding.values["count"]))
    if thin:
        handful = _(
            "A handful of clusters decide {columns}, so the errors and p-values shown there are "
            "far too small and should not be used."
        )
        sentences.append(say(handful, columns=listed([*map(names.column, thin)])))
    if wide := finding.values.get("wide_tests"):
        joint = _(
            "The joint test of {terms} has too many df for {count} clusters, so its p-value is "
            "too low."
        )
        terms = [*map(names.term, wide)]
        sentences.append(say(joint, terms=listed(terms), count=finding.values["count"]))
    if undefined:
        terms = [names.term(t.name) for t in model.terms if not {*t.columns}.isdisjoint(undefined)]
        lone = _("Estimates for {terms} rest on single clusters, so they have no error or p-value.")
        sentences.append(say(lone, terms=listed(terms or [names.column(undefined[0])])))
    return join(sentences)


def _axis(finding: Finding, model: Model) -> str:
    column = finding.values["column"]
    return Names(model).column(column) if column else _("the fitted value")


def _under(finding: Finding, model: Model, kind: str, other: Alternative) -> Text:
    low, high = (
        Number(finding.values[key], "criterion") for key in ("least_ratio", "largest_ratio")
    )
    span = (
        _("{kind} standard errors are {low} to {high} times those shown.")
        if finding.values["largest_ratio"] - finding.values["least_ratio"] > 0.01
        else _("{kind} standard errors are {low} times those shown.")
    )
    return join([say(span, kind=kind, low=low, high=high), _changes(finding, model, other)])


def _changes(finding: Finding, model: Model, other: Alternative) -> Text:
    names = Names(model)
    moved = [
        (names.column(c.term), c.p_value, p)
        for c, p in zip(model.coefficients, other.p_value, strict=True)
        if c.term in finding.values["changed"]
    ]
    slopes = [(own, slope) for own in model.level_slopes for slope in own.slopes]
    for place in finding.values.get("changed_slopes", []):
        own, slope = slopes[place]
        # The reference level's slope is a coefficient, and so is named already.
        if slope is not own.slopes[0]:
            name = _("the slope of {x} for {level}").format(
                x=names.column(own.column), level=names.level(own.factor, slope.label)
            )
            moved.append((name, slope.p_value, other.slope_p_values[place]))
    template = _("{term} ({old} becomes {new})")
    changes = [
        say(template, term=name, old=Number(old, "p_clause"), new=Number(new, "p_clause"))
        for name, old, new in moved
    ]
    if not changes:
        return say(_("No conclusion about a single coefficient changes.")) if model.terms else ()
    return say(_("The conclusion changes for {terms}."), terms=listed(changes, _MOST_MOVED + 1))
