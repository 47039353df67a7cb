"""What has changed since the baseline."""

from collections.abc import Iterator, Sequence

from regreport.document.blocks import Block, Heading, Paragraph, Table
from regreport.document.text import Number, Style, Text, Textual, join, say
from regreport.language import N_, _
from regreport.results.changes import Changes, Obstacle, Shift
from regreport.results.findings import Finding
from regreport.results.model import Model
from regreport.sections.names import INTERCEPT, stored_label
from regreport.sections.phrases import all_of, clauses, day_name, listed, statistic

_MOST_COEFFICIENTS = 25
_MOST_NAMED = 3
_MOST_MISSING = 8

_NEW = N_("This is not in the baseline, so nothing could be compared.")
_TOPICS = {
    "rows": N_("the number of rows"),
    "level": N_("the fit at the baseline's mean predictors"),
    "mean": N_("the mean of the response"),
    "spread": N_("the residual SD"),
    "cv_spread": N_("the typical error on left-out rows"),
    "scale": N_("the SD of the response"),
    "incomplete": N_("the share of rows left out"),
    "is_redefined": N_("the model itself"),
}
_STYLES: dict[str, Style] = {"rows": "count", "incomplete": "percent"}

CAUSES: dict[Obstacle, str] = {
    "model": N_("the model is not the same"),
    "reference": N_("a reference level differs"),
    "basis": N_("a basis was learned from other rows"),
    "aliased": N_("other columns are redundant"),
    "new": N_("not in the baseline"),
    "gone": N_("only in the baseline"),
    "undefined": N_("no estimate"),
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
            yield Paragraph(_(_NEW))
            continue
        steady = "" if finding else _("No finding is new, and none has cleared.")
        yield Paragraph(
            join(
                [
                    _verdict(model, model.changes, finding),
                    _findings(model.changes, titles) or steady,
                ]
            )
        )
        if model.changes.coefficients:
            yield _coefficients(model, model.changes, finding.terms if finding else [])
        yield _measures(model, model.changes)


def drift(finding: Finding, model: Model) -> Text:
    changes = model.changes
    assert changes is not None
    if changes.is_new:
        return say(_(_NEW))
    advice = (
        _("This run was accepted as the new baseline.")
        if changes.accepted
        else _("Check the data, and how it is collected, before relying on either result.")
    )
    topics = [_named(shift) for shift in changes.coefficients if shift.key in finding.terms]
    topics += [_topic(changes, key) for key in finding.values["others"]]
    topics += (what for what, _shift in _rescaled(model, changes, finding))
    what = say(
        _("Since {day}, these have changed: {topics}."),
        day=day_name(changes.since),
        topics=listed(topics),
    )
    return join([what, advice])


def _topic(changes: Changes, key: str) -> str:
    return _(_TOPICS[shift.key if isinstance(shift := changes[key], Shift) else key])


def _rescaled(model: Model, changes: Changes, finding: Finding) -> list[tuple[Textual, Shift]]:
    names, shifts = finding.values.get("predictors", []), {s.key: s for s in changes.predictors}
    return [(say(_("the SD of {x}"), x=model.labels.get(n, n)), shifts[n]) for n in names]


def _moves(model: Model, changes: Changes, finding: Finding) -> Text:
    shifts = {shift.key: shift for shift in changes.coefficients}
    named = [(_named(shifts[term]), shifts[term]) for term in finding.terms[:_MOST_NAMED]]
    others = [key for key in finding.values["others"] if key != "is_redefined"]
    named += [(_topic(changes, key), changes[key]) for key in others]
    rescaled = _rescaled(model, changes, finding)
    named += rescaled[:_MOST_NAMED]
    if not named:
        return ()
    moves = [
        say(_("{what} went from {old} to {new}"), what=what, **_ends(shift))
        for what, shift in named
    ]
    if hidden := len(finding.terms) + len(others) + len(rescaled) - len(moves):
        moves.append(say(_("{count} more"), count=hidden))
    return say(
        _("Since {day}, {moves}. Chance is unlikely to explain that."),
        day=day_name(changes.since),
        moves=clauses(moves),
    )


def _named(shift: Shift) -> Textual:
    if shift.key == INTERCEPT:
        return _("the intercept")
    return say(_("the coefficient of {term}"), term=shift.label)


def _ends(shift: Shift) -> dict[str, Number]:
    style = _STYLES.get("" if shift.label else shift.key, "general")
    old, new = (Number(value, style, 3, shift.gap) for value in (shift.before, shift.after))
    return {"old": old, "new": new}


def _verdict(model: Model, changes: Changes, finding: Finding | None) -> Text:
    total = len(changes.coefficients)
    untested = sum(shift.p_value is None for shift in changes.coefficients)
    sentences: list[Textual] = [_moves(model, changes, finding) if finding else ""]
    if changes.is_redefined:
        sentences.append(_("The model is not the one in the baseline, so no coefficient compares."))
    elif untested:
        sentences.append(
            say(
                _("{count} of the {total} coefficients could not be tested."),
                count=untested,
                total=total,
            )
        )
    if not finding:
        template = (
            _("In what could be tested, no material change was found since the baseline of {day}.")
            if untested
            else _("No material change was found since the baseline of {day}.")
        )
        sentences.append(say(template, day=day_name(changes.since)))
        if changes.has_few_rows:
            sentences.append(_("With so few rows, even a large one could be missed."))
    if changes.conditions is not None:
        chosen = all_of(changes.conditions) or _("no condition")
        sentences.append(
            say(_("The baseline's rows were chosen by {condition}."), condition=chosen)
        )
    return join(sentences)


def _findings(changes: Changes, titles: dict[str, str]) -> Text:
    sentences = [
        say(template, names=listed([_(titles.get(code, code)).lower() for code in codes]))
        for template, codes in (
            (_("New findings: {names}."), changes.new_findings),
            (_("Cleared: {names}."), changes.cleared_findings),
        )
        if codes
    ]
    return join(sentences)


def _coefficients(model: Model, changes: Changes, moved: list[str]) -> Table:
    shifts = changes.coefficients
    if len(shifts) > _MOST_COEFFICIENTS:
        shifts = sorted(shifts, key=lambda s: (-abs(s.z or 0.0), -_relative_gap(s)))
        shifts = shifts[:_MOST_COEFFICIENTS]
    body = [_row(shift, shift.key in moved) for shift in shifts]
    width = 5 if any(row[-1] for row in body) else 4
    notes = [
        _(
            "Each change is divided by its standard error for independent samples, from the most "
            "cautious errors at hand. The verdict allows for the number of comparisons."
        )
    ]
    if model.penalisation:
        notes.append(
            _("Penalised weights have no errors, so these are the ones with no penalty.")
            if any(shift.z is not None for shift in shifts)
            else _("Penalised weights have no errors to be tested by.")
        )
    if len(shifts) < len(changes.coefficients):
        notes.append(_("Only the clearest changes are shown."))
    headers = [_("Term"), _("Baseline"), _("Now"), _("Change / error"), _("Remark")][:width]
    caption = _("Coefficients beside the baseline's.")
    return Table(
        "changes", caption, headers, [row[:width] for row in body], notes, mixed_units=True
    )


def _relative_gap(shift: Shift) -> float:
    return shift.gap / (abs(shift.before or 0.0) + abs(shift.after or 0.0) or 1.0)


def _row(shift: Shift, has_moved: bool) -> list[Textual]:
    error = shift.gap / abs(shift.z) if shift.z else None
    ends = ["" if v is None else Number(v, resolution=error) for v in (shift.before, shift.after)]
    z = "" if shift.z is None else Number(shift.z, "criterion")
    return [stored_label(shift.key, shift.label), *ends, z, _remark(shift, has_moved)]


def _remark(shift: Shift, has_moved: bool) -> str:
    if shift.obstacle in ("new", "gone", "undefined"):
        return _(CAUSES[shift.obstacle]).capitalize()
    if shift.obstacle:
        return _("Not comparable: {cause}").format(cause=_(CAUSES[shift.obstacle]))
    if has_moved:
        return _("Changed")
    return _("Not tested") if shift.z is None else ""


def _measures(model: Model, changes: Changes) -> Table:
    body: list[list[Textual]] = [
        [_("Rows read"), Number(changes.rows_read, "count"), Number(model.data.n_read, "count")],
        [_("Rows used"), Number(changes.rows_used, "count"), Number(model.data.n_used, "count")],
    ]
    missing = sorted(changes.missing, key=lambda s: -s.gap)
    for shift in missing[:_MOST_MISSING]:
        name = say(_("Missing in {name}"), name=model.labels.get(shift.key, shift.key))
        body.append([name, Number(shift.before, "percent"), Number(shift.after, "percent")])
    for shift in filter(None, [changes.level, changes.mean]):
        label = (
            _("Mean of the response")
            if shift.key == "mean"
            else _("Fit at the baseline's mean predictors")
        )
        body.append([label, *_ends(shift).values()])
    for shift in changes.measures:
        if shift.key == "typical_error":
            label, like = _("Residual SD"), Number(shift.after)
        else:
            label, like = statistic(model, shift.key)
        body.append([label, Number(shift.before, like.style), like])
    return Table(
        "baseline",
        _("Rows and fit beside the baseline's."),
        [_("Measure"), _("Baseline"), _("Now")],
        body,
        mixed_units=True,
    )
