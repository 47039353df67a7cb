"""What has changed since the baseline."""

import datetime
from collections.abc import Iterator, Sequence

from regreport.document.blocks import Block, Heading, Paragraph, Table
from regreport.document.text import Number, Style, Text, Textual, join, say
from regreport.results.changes import Changes, Obstacle, Shift
from regreport.results.findings import Finding
from regreport.results.model import Model
from regreport.sections.phrases import day_name, listed, statistic

_MOST_COEFFICIENTS = 25
_MOST_NAMED = 3
_MOST_MISSING = 8

_NEW = "This is not in the baseline, so nothing could be compared."
_TOPICS = {
    "rows": "the number of rows",
    "level": "the fit at the baseline's mean predictors",
    "mean": "the mean of the response",
    "spread": "the residual SD",
    "incomplete": "the share of rows left out",
    "is_redefined": "the model itself",
}
_STYLES: dict[str, Style] = {"rows": "count", "incomplete": "percent"}

CAUSES: dict[Obstacle, str] = {
    "model": "the model is not the same",
    "reference": "a reference level differs",
    "basis": "a basis was learned from other rows",
    "aliased": "other columns are redundant",
    "new": "not in the baseline",
    "gone": "only in the baseline",
    "undefined": "no estimate",
}


def blocks(models: Sequence[Model], titles: dict[str, str]) -> Iterator[Block]:
    """`titles` name the findings, by their codes."""
    for model in models:
        if model.changes is None:
            continue
        if len(models) > 1:
            yield Heading(model.name)
        finding = next((f for f in model.findings if f.code == "drift"), None)
        if model.changes.is_new:
            yield Paragraph(_NEW)
            continue
        yield Paragraph(join([_verdict(model.changes, finding), _findings(model.changes, titles)]))
        if model.changes.coefficients:
            yield _coefficients(model, model.changes, finding.terms if finding else [])
        yield _measures(model, model.changes)


def drift(finding: Finding, model: Model) -> Text:
    changes = model.changes
    assert changes is not None
    if changes.is_new:
        return say(_NEW)
    advice = (
        "This run was accepted as the new baseline."
        if changes.accepted
        else "Check the data, and how it is collected, before relying on either result."
    )
    moved = [shift.label for shift in changes.coefficients if shift.key in finding.terms]
    topics = [
        *(
            f"the coefficient of {label}" if label != "Intercept" else "the intercept"
            for label in moved
        )
    ]
    topics += [_TOPICS[key] for key in finding.values["others"]]
    what = say(
        "Since {day}, these have changed: {topics}.", day=_since(changes), topics=listed(topics)
    )
    return join([what, advice])


def _moves(changes: Changes, finding: Finding) -> Text:
    shifts = {shift.key: shift for shift in changes.coefficients}
    named = [
        (
            say("the coefficient of {term}", term=shifts[term].label)
            if shifts[term].label != "Intercept"
            else "the intercept",
            shifts[term],
        )
        for term in finding.terms[:_MOST_NAMED]
    ]
    others = [key for key in finding.values["others"] if key != "is_redefined"]
    named += [(_TOPICS[key], changes[key]) for key in others]
    if not named:
        return ()
    moves = [
        say("{what} went from {old} to {new}", what=what, **_ends(shift)) for what, shift in named
    ]
    return say(
        "Since {day}, {moves}. Chance is unlikely to explain that.",
        day=_since(changes),
        moves=listed(moves, len(moves) + 1, len(finding.terms) + len(others)),
    )


def _since(changes: Changes) -> str:
    return day_name(datetime.datetime.fromisoformat(changes.since))


def _ends(shift: Shift) -> dict[str, Number]:
    gap = abs((shift.after or 0.0) - (shift.before or 0.0))
    style = _STYLES.get("" if shift.label else shift.key, "general")
    return {"old": Number(shift.before, style, 3, gap), "new": Number(shift.after, style, 3, gap)}


def _verdict(changes: Changes, finding: Finding | None) -> Text:
    total = len(changes.coefficients)
    untested = sum(shift.p_value is None for shift in changes.coefficients)
    sentences: list[Textual] = [_moves(changes, finding) if finding else ""]
    if changes.is_redefined:
        sentences.append("The model is not the one in the baseline, so no coefficient compares.")
    elif untested:
        sentences.append(
            say(
                "{count} of the {total} coefficients could not be tested.",
                count=untested,
                total=total,
            )
        )
    if not finding:
        template = "In what could be tested, no" if untested else "No"
        sentences.append(
            say(
                template + " material change was found since the baseline of {day}.",
                day=_since(changes),
            )
        )
    if changes.conditions is not None:
        chosen = join(changes.conditions, " and ") or "no condition"
        sentences.append(say("The baseline's rows were chosen by {condition}.", condition=chosen))
    return join(sentences)


def _findings(changes: Changes, titles: dict[str, str]) -> Text:
    sentences = [
        say(template, names=listed([titles.get(code, code).lower() for code in codes]))
        for template, codes in (
            ("New findings: {names}.", changes.new_findings),
            ("Cleared: {names}.", changes.cleared_findings),
        )
        if codes
    ]
    return join(sentences or ["No finding is new, and none has cleared."])


def _coefficients(model: Model, changes: Changes, moved: list[str]) -> Table:
    shifts = changes.coefficients
    if len(shifts) > _MOST_COEFFICIENTS:
        shifts = sorted(shifts, key=lambda s: (-abs(s.z or 0.0), not (s.before or s.after)))[
            :_MOST_COEFFICIENTS
        ]
    body: list[list[Textual]] = []
    for shift in shifts:
        error = (
            abs((shift.after or 0.0) - (shift.before or 0.0)) / abs(shift.z) if shift.z else None
        )
        ends = [
            "" if value is None else Number(value, resolution=error)
            for value in (shift.before, shift.after)
        ]
        if shift.obstacle in ("new", "gone", "undefined"):
            remark = CAUSES[shift.obstacle].capitalize()
        elif shift.obstacle:
            remark = f"Not comparable: {CAUSES[shift.obstacle]}"
        else:
            remark = "Changed" if shift.key in moved else "Not tested" if shift.z is None else ""
        body.append(
            [shift.label, *ends, "" if shift.z is None else Number(shift.z, "criterion"), remark]
        )
    width = 5 if any(row[-1] for row in body) else 4
    notes = [
        "Each change is divided by its standard error for independent samples, from the most "
        "cautious errors at hand. The verdict allows for the number of comparisons."
    ]
    if model.penalisation:
        notes.append(
            "Penalised weights have no errors, so those tested are the ones with no penalty."
        )
    if len(shifts) < len(changes.coefficients):
        notes.append("Only the clearest changes are shown.")
    headers = ["Term", "Baseline", "Now", "Change / error", "Remark"][:width]
    caption = "Coefficients beside the baseline's."
    return Table(
        "changes", caption, headers, [row[:width] for row in body], notes, mixed_units=True
    )


def _measures(model: Model, changes: Changes) -> Table:
    body: list[list[Textual]] = [
        ["Rows read", Number(changes.rows_read, "count"), Number(model.data.n_read, "count")],
        ["Rows used", Number(changes.rows_used, "count"), Number(model.data.n_used, "count")],
    ]
    missing = sorted(changes.missing, key=lambda s: -abs((s.after or 0.0) - (s.before or 0.0)))
    for shift in missing[:_MOST_MISSING]:
        name = say("Missing in {name}", name=model.labels.get(shift.key, shift.key))
        body.append([name, Number(shift.before, "percent"), Number(shift.after, "percent")])
    for shift in filter(None, [changes.level, changes.mean]):
        body.append([_TOPICS[shift.key].removeprefix("the ").capitalize(), *_ends(shift).values()])
    for shift in changes.measures:
        is_error = shift.key == "typical_error"
        label, like = (
            ("Residual SD", Number(shift.after)) if is_error else statistic(model, shift.key)
        )
        body.append([label, Number(shift.before, like.style), like])
    return Table(
        "baseline",
        "Rows and fit beside the baseline's.",
        ["Measure", "Baseline", "Now"],
        body,
        mixed_units=True,
    )
