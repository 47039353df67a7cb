"""The index of a report by groups: how they compare, and a link to each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from msgspec.structs import replace

from regreport.document.blocks import Block, Document, Figure, Paragraph, Section, Table
from regreport.document.plots import Axis, Guide, Intervals, Plot, Points, Ribbon
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.changes import Snapshot
from regreport.results.estimates import Coefficient
from regreport.results.glossary import GLOSSARY
from regreport.results.groups import Group, GroupIndex
from regreport.sections.additions import with_additions
from regreport.sections.changes import CAUSES
from regreport.sections.coefficients import estimates_over_errors
from regreport.sections.findings import TITLES
from regreport.sections.names import Names, stored_label
from regreport.sections.phrases import counted, day_name, listed, percentage

_MOST_TERMS = 12
_MOST_PLOTS = 6
_MOST_NAMED = 40
_HEADLINES = ("r_squared", "deviance_explained")


def document(index: GroupIndex, format: str) -> Document:
    """Its links lead to the groups' reports in the same format."""
    index = replace(index, by=index.label or index.by)
    fitted = [group for group in index.groups if not group.failure]
    place = index.links.get(format)
    links = [quote(place[0] + group.file + place[1]) if place else "" for group in fitted]
    models = fitted[0].models
    sections = [Section("summary", _("Summary"), list(_summary(index, fitted, links)))]
    for number, model in enumerate(models):
        title = model.name if len(models) > 1 else _("Coefficients")
        sections.append(
            Section(f"model-{number + 1}", title, list(_coefficients(index, fitted, links, number)))
        )
    if len(models) == 1:
        subtitle = _("{formula}, for each {by}").format(formula=models[0].formula, by=index.by)
    else:
        subtitle = _("{count} models, for each {by}").format(count=len(models), by=index.by)
    has_fits = any(model.weights for model in models)
    title = _("Regressions by {by}") if has_fits else _("Collinearity by {by}")
    return Document(
        index.title or title.format(by=index.by),
        subtitle,
        " · ".join(filter(None, [index.data, *index.conditions, day_name(index.created)])),
        with_additions([section for section in sections if section.blocks], index.additions),
    )


def brief(index: GroupIndex) -> Document:
    """What a terminal shows."""
    summary = next(s for s in document(index, "html").sections if s.name == "summary")
    return Document("", _("By {by}").format(by=index.label or index.by), "", [summary])


def _summary(index: GroupIndex, fitted: list[Group], links: list[str]) -> Iterator[Block]:
    failed = [group for group in index.groups if group.failure]
    yield Paragraph(
        join(
            [
                *_census(index, len(failed)),
                _common_findings(fitted),
                _since(index, fitted),
                _weakly_tested(fitted),
            ]
        )
    )
    if failed:
        body: list[list[Textual]] = [
            [group.value, Number(group.n_rows, "count"), group.failure or ""] for group in failed
        ]
        yield Table(
            "failed", _("Groups that could not be fitted."), [index.by, _("Rows"), _("Cause")], body
        )
    first = fitted[0].models[0]
    rows: list[list[Textual]] = [
        [
            group.value,
            Number(group.models[0].n_used, "count"),
            *_headlines(group.models[0], first).values(),
            _(", ").join(_flagged(group)).capitalize() or _("None"),
        ]
        for group in fitted
    ]
    notes = []
    if len(fitted[0].models) > 1:
        notes.append(say(_("Rows and fit are those of {name}."), name=first.name))
    headers = [
        index.by,
        _("Rows used"),
        *_headlines(first, first),
        _("Warnings and problems"),
    ]
    yield Table(
        "groups", _("The groups. Each name leads to its report."), headers, rows, notes, links=links
    )


def _headlines(model: Snapshot, like: Snapshot) -> dict[str, Textual]:
    """The same measures for every group, by label."""
    if like.weights:
        entries = [(key, GLOSSARY[key]) for key in _HEADLINES if key in like.measures][:1]
        return {_(e.label): Number(model.measures.get(key), e.style) for key, e in entries}
    values = {_("Largest VIF"): model.largest_vif, _("Condition number"): model.condition_number}
    return {k: _("infinite") if model.aliased else Number(v, digits=3) for k, v in values.items()}


def _census(index: GroupIndex, n_failed: int) -> Iterator[Text]:
    yield counted(
        len(index.groups),
        "There is one group by {by}.",
        "There are {count} groups by {by}.",
        by=index.by,
    )
    if n_failed:
        yield counted(n_failed, "One could not be fitted.", "{count} could not be fitted.")
    if index.n_ungrouped:
        yield counted(
            index.n_ungrouped,
            "One row has no {by}, and is in no report.",
            "{count} rows have no {by}, and are in no report.",
            by=index.by,
        )
    if index.vanished:
        yield vanished_note(index.vanished)


def vanished_note(groups: Sequence[str]) -> Text:
    return say(_("In the baseline, but not now: {names}."), names=listed(groups))


def _since(index: GroupIndex, fitted: Sequence[Group]) -> Textual:
    if not index.since:
        return ""
    moved = [g.value for g in fitted if any(finding.code == "drift" for finding in g.findings)]
    day = day_name(index.since)
    if not moved:
        return say(_("No group shows a material change since the baseline of {day}."), day=day)
    return say(
        _("New or changed since the baseline of {day}: {names}."), day=day, names=listed(moved, 12)
    )


def _weakly_tested(fitted: Sequence[Group]) -> Text:
    if not (weak := [group.value for group in fitted if group.is_weakly_tested]):
        return ()
    template = _(
        "A change could be missed in {names}, where the rows are very few or some coefficients "
        "could not be tested."
    )
    return say(template, names=listed(weak))


def _flagged(group: Group) -> list[str]:
    return list(
        dict.fromkeys(_(TITLES[f.code]).lower() for f in group.findings if f.severity != "note")
    )


def _common_findings(fitted: Sequence[Group]) -> Text:
    counts = Counter(title for group in fitted for title in _flagged(group))
    if not counts:
        return say(_("No check gives a warning in any group that was fitted."))
    parts = [
        counted(n, "{title} in one group", "{title} in {count} groups", title=title)
        for title, n in counts.most_common()
    ]
    return say(_("Checks flag {parts}."), parts=listed(parts))


def _coefficients(
    index: GroupIndex, fitted: list[Group], links: list[str], place: int
) -> Iterator[Block]:
    models = [group.models[place] for group in fitted]
    found = [{w.coefficient.term: w.coefficient for w in model.weights} for model in models]
    labels = {
        w.coefficient.term: stored_label(w.coefficient.term, w.label)
        for model in sorted(models, key=lambda model: -len(model.weights))
        for w in model.weights
        if w.coefficient.estimate != 0 or not model.is_penalised
    }
    if not labels:
        return
    terms = list(labels)[:_MOST_TERMS]
    hindered = [group.obstacles[place] for group in fitted]
    plots = []
    for term in terms[1:] if models[0].intercept and len(terms) > 1 else terms:
        shown = {
            group.value: own[term]
            for group, own, odd in zip(fitted, found, hindered, strict=True)
            if term in own and own[term].estimate is not None and term not in odd
        }
        if len(shown) > 1:
            plots.append(_plot(labels[term], shown))
    if plots:
        level = models[0].level
        caption = (
            say(_("Each group's coefficients, with {level} intervals."), level=percentage(level))
            if level
            else _("Each group's coefficients.")
        )
        left_out = _("Those marked † below are left out.") if any(hindered) else ""
        yield Figure("groups", join([caption, left_out]), plots[:_MOST_PLOTS])
    body: list[list[Textual]] = []
    addresses: list[str] = []
    for group, own, odd, link in zip(fitted, found, hindered, links, strict=True):
        marks = ["†" if term in odd else "" for term in terms]
        rows = estimates_over_errors(group.value, [own.get(term) for term in terms], marks)
        body += rows
        addresses += [link, ""][: len(rows)]
    causes = dict.fromkeys(
        _(CAUSES[odd[term]]) for odd in hindered for term in terms if term in odd
    )
    # Any group with other levels is marked as not comparable.
    usual = min(zip(models, hindered, strict=True), key=lambda pair: len(pair[1]))[0]
    references = dict.fromkeys(Names.level(*p) for t in usual.terms for p in t.references.items())
    notes: list[Textual] = []
    if len(fitted[0].models) > 1:
        notes.append(say(_("The model is {formula}."), formula=models[0].formula))
    if models[0].link:
        notes.append(say(_("Estimates are on the scale of the {link} link."), link=models[0].link))
    if references:
        notes.append(say(_("Reference levels: {levels}."), levels=listed(list(references))))
    if len(body) > len(fitted):
        notes.append(_("Standard errors are in brackets."))
    if causes:
        template = _("† Not comparable with the other groups: {causes}.")
        notes.append(say(template, causes=listed(list(causes))))
    if any(own[term].estimate is None for own in found for term in terms if term in own):
        notes.append(_("A dash has no estimate; the group's report gives the cause."))
    if len(labels) > len(terms):
        notes.append(_("Further terms are in each group's report."))
    headers = [index.by, *(labels[term] for term in terms)]
    yield Table(
        "estimates",
        _("The coefficients of each group."),
        headers,
        body,
        notes,
        mixed_units=True,
        links=addresses,
    )


def _plot(label: str, shown: dict[str, Coefficient]) -> Plot:
    """Too many groups to name are drawn in order of size."""
    rows = list(shown.values())
    if len(rows) > _MOST_NAMED:
        rows.sort(key=lambda row: row.estimate or 0.0)
    centres = [row.estimate or 0.0 for row in rows]
    low = [(row.estimate or 0.0) if row.conf_low is None else row.conf_low for row in rows]
    high = [(row.estimate or 0.0) if row.conf_high is None else row.conf_high for row in rows]
    alt = say(_("The coefficient of {term} in each group."), term=label)
    axis = Axis(say(_("Coefficient of {term}"), term=label))
    if len(rows) <= _MOST_NAMED:
        return Plot(alt, axis, Axis(), [Intervals(list(shown), centres, low, high), Guide("x=0")])
    ranks = range(1, len(rows) + 1)
    layers = Ribbon(ranks, low, high), Points(ranks, centres), Guide("y=0")
    return Plot(alt, Axis(_("Groups, in order of estimate"), "whole"), axis, layers)
