"""What the summary and the fit of a generalised linear model say, and its findings."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Equation, Paragraph, Table
from regreport.document.maths import Math, fraction, row, sup
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.findings import Finding
from regreport.results.generalised import Generalised
from regreport.results.model import Model
from regreport.sections.names import Names
from regreport.sections.phrases import f_number, listed, named_rows, rows

# Each link as a format for the left of the fitted equation, then in symbols with its inverse.
_LINKS: dict[str, tuple[str, Math, Math]] = {
    "identity": ("{mean}", row("μ"), row("η")),
    "log": ("log {mean}", row("log μ"), sup("e", "η")),
    "inverse": ("1/{mean}", fraction("1", "μ"), fraction("1", "η")),
    "sqrt": ("√({mean})", sup("μ", "1 / 2"), sup("η", "2")),
    "1/mu^2": ("1/({mean})²", fraction("1", sup("μ", "2")), sup("η", "− 1 / 2")),
    "logit": (
        "logit {mean}",
        row("log", fraction("μ", "1 − μ")),
        fraction("1", row("1 +", sup("e", "− η"))),
    ),
    "probit": ("probit {mean}", row(sup("Φ", "− 1"), "( μ )"), row("Φ ( η )")),
    "cloglog": (
        "cloglog {mean}",
        row("log ( − log ( 1 − μ ) )"),
        row("1 − exp ( −", sup("e", "η"), ")"),
    ),
    "cauchit": (
        "cauchit {mean}",
        row("tan ( π μ − π / 2 )"),
        row(fraction("1", "2"), "+", fraction("arctan η", "π")),
    ),
}
_VARIANCES = {
    "gaussian": row("1"),
    "binomial": row("μ ( 1 − μ )"),
    "poisson": row("μ"),
    "negative.binomial": row("( μ +", sup("μ", "2"), "/ θ )"),
    "Gamma": sup("μ", "2"),
    "inverse.gaussian": sup("μ", "3"),
}


def outcome(model: Model) -> str:
    """What is modelled, with the event named."""
    response, found = model.response or "", model.generalised
    return Names.level(response, found.event) if found and found.event else response


def equation_left(model: Model, found: Generalised) -> Text:
    mean = f"P({outcome(model)})" if found.event else _("mean({y})").format(y=model.response)
    return say(_LINKS[found.link][0] + " =", mean=mean)


def quality(model: Model, found: Generalised) -> Text:
    statistics, sentences = model.statistics, []
    if found.classification and found.event:
        share = Number(found.classification.event_share, "percent")
        sentences.append(
            say(
                _("The event is {event}; it occurs in {share} of cases.")
                if found.event == "True"
                else _("The event is {event} rather than {other}; it occurs in {share} of cases."),
                event=outcome(model),
                other=found.other or "",
                share=share,
            )
        )
    if statistics.deviance_explained is not None and statistics.df_model:
        sentences.append(
            say(
                _("The model accounts for {share} of the deviance."),
                share=Number(statistics.deviance_explained, "percent"),
            )
        )
    if found.theta_at_limit:
        sentences.append(
            say(
                _(
                    "θ has no finite estimate: the counts vary no more than Poisson ones, and the "
                    "fit is Poisson's."
                )
            )
        )
    if statistics.auc is not None and statistics.cv_auc is not None:
        template = _(
            "It ranks an event above a non-event {auc} of the time in these rows, and {cv} of the "
            "time in rows that it has not seen."
        )
        sentences.append(
            say(
                template,
                auc=Number(statistics.auc, "percent"),
                cv=Number(statistics.cv_auc, "percent"),
            )
        )
    return join(sentences)


def fit_blocks(model: Model, found: Generalised) -> Iterator[Block]:
    if not found.deviance_table:
        return
    names, is_scaled = Names(model), not found.has_unit_dispersion
    unit = model.statistics.dispersion
    has_tests = any(line.statistic is not None for line in found.deviance_table)
    body: list[list[Textual]] = [
        [_("No terms"), "", "", Number(model.statistics.null_deviance, resolution=unit), "", ""]
    ]
    body += (
        [
            names.term(r.term),
            Number(r.df, "count"),
            Number(r.deviance, resolution=unit),
            Number(r.residual_deviance, resolution=unit),
            f_number(r.statistic),
            Number(r.p_value, "p"),
        ]
        for r in found.deviance_table
    )
    headers = [_("Term"), _("df"), _("Deviance removed"), _("Deviance left")]
    if has_tests:
        headers += ["F" if is_scaled else "χ²", "p"]
    notes = [_("Each term is credited with what it adds to those above it.")]
    if any(line.statistic is None for line in found.deviance_table):
        notes.append(_("A likelihood-ratio test needs classical errors and finite estimates."))
    yield Table(
        "deviance",
        _("Sequential analysis of deviance."),
        headers,
        [line[: len(headers)] for line in body],
        notes,
    )


def estimator(model: Model, found: Generalised) -> list[Block]:
    link, inverse = _LINKS[found.link][1:]
    predictor = row("η =", "b +" if model.intercept else "", "w · x", "+ o" if model.offset else "")
    variance = row(
        "var ( y ) =", "" if found.has_unit_dispersion else "φ", _VARIANCES[found.distribution]
    )
    how = _("quasi-likelihood") if found.family.startswith("quasi") else _("maximum likelihood")
    lead = say(
        _(
            "The mean μ of the response follows the linear predictor η of the columns x{offset} "
            "through the {link} link. It was fitted by {how}, with iteratively reweighted least "
            "squares."
        ),
        offset=_(" and the offset o") if model.offset else "",
        link=found.link,
        how=_("Firth's penalised likelihood") if found.method == "firth" else how,
    )
    return [
        Paragraph(lead, "lead"),
        Equation([row("η =", link), row("μ =", inverse)], _("The link and its inverse.")),
        Equation([predictor, variance], _("The linear predictor and the variance.")),
    ]


def separation(finding: Finding, model: Model) -> Text:
    values, names = finding.values, Names(model)
    what = say(
        _(
            "The outcome of {rows} is predicted perfectly by {terms}, so there is no finite "
            "estimate for {columns}, and none is shown."
        ),
        rows=_("every row") if values["complete"] else rows(values["count"]),
        terms=listed([names.term(term) for term in finding.terms] or [_("the model")]),
        columns=listed(
            [names.column(column) for column in values["columns"]] or [_("some columns")]
        ),
    )
    has_others = any(row.estimate is not None for row in model.coefficients)
    rest = _("The other estimates rest on the other rows.") if has_others else ""
    advice = (
        _("Merge sparse levels, drop the term, or use Firth's method.")
        if model.is_binomial
        else _("Merge or drop the levels that have only zeros.")
    )
    return join([what, rest, advice])


def overdispersion(finding: Finding, model: Model) -> Text:
    dispersion = finding.values["dispersion"]
    is_binary = model.generalised and model.generalised.robust_ratio is not None
    what = say(
        _("The estimates' robust variances average {ratio} times what the family allows.")
        if is_binary
        else _("The response varies {ratio} times as much as the family allows."),
        ratio=Number(dispersion, digits=3),
    )
    if finding.values["robust"]:
        return join([what, _("The standard errors allow for this, but AIC does not.")])
    effect = say(
        _("If that holds throughout, standard errors should be about {factor} times as large."),
        factor=Number(dispersion**0.5, digits=3),
    )
    advice = (
        _("Use the quasibinomial family, or robust errors.")
        if model.is_binomial
        else _("Use robust errors, and check that the rate is constant over the exposure.")
        if is_binary
        else _("Use a quasi or negative binomial family, or robust errors.")
    )
    return join([what, effect, advice])


def influential_rows(finding: Finding, model: Model) -> Text:
    values = finding.values
    return say(
        _(
            "The estimates depend heavily on {rows} (Cook's distance up to {distance}). Check for "
            "recording errors, and fit again without."
        ),
        rows=named_rows(model, values["rows"], values["count"]),
        distance=Number(values["cooks_distance"], digits=2),
    )
