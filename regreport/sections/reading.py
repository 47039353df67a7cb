"""How the data was read, and which of its rows were chosen."""

from regreport.document.text import Text, Textual, join, say
from regreport.language import N_, _
from regreport.results.description import Reading
from regreport.results.findings import Finding
from regreport.results.model import Model
from regreport.sections.phrases import all_of, counted, listed, percentage, quoted, rows

_SEPARATORS = {
    ",": N_("commas"),
    ";": N_("semicolons"),
    "\t": N_("tabs"),
    "|": N_("pipes"),
    " ": N_("spaces"),
}
_ENCODINGS = {"cp1252": "Windows-1252", "cp1251": "Windows-1251", "gb18030": "GBK"}


def how_read(model: Model) -> Text:
    reading = model.data.reading
    if reading is None:
        return ()
    sentences = [_form(reading), _header(reading), _left_out(reading)]
    for values, template in (
        (reading.na_values, _("Declared to be missing: {items}.")),
        (reading.keep_values, _("Declared to be real values: {items}.")),
        (reading.decimal_commas, _("Numbers have decimal commas in {items}.")),
        (reading.day_first, _("Dates have the day first in {items}.")),
        (reading.month_first, _("Dates have the month first in {items}.")),
        (
            [name for name, unit in reading.units.items() if unit == "%"],
            _("Percentages in {items} enter as fractions: {five} is 0.05."),
        ),
        (
            [
                say(_("{name} in {unit}"), name=n, unit=u)
                for n, u in reading.units.items()
                if u != "%"
            ],
            _("Values were written with their units: {items}."),
        ),
    ):
        if values:
            sentences.append(say(template, items=listed(values), five=percentage(0.05)))
    return join(sentences)


def chosen_rows(model: Model) -> Text:
    """How many rows there were, as a clause."""
    data = model.data
    if data.selection is None:
        return say(
            _("{source} has {rows}"), source=data.name or _("The data"), rows=rows(data.n_read)
        )
    return say(
        _("{source} has {rows} with {conditions}, among {total}"),
        source=data.name or _("The data"),
        rows=rows(data.n_read),
        conditions=all_of(data.selection.conditions),
        total=data.selection.n_rows,
    )


def skipped_rows(finding: Finding, model: Model) -> Text:
    assert model.data.reading is not None
    return _left_out(model.data.reading)


def other_sheets(finding: Finding, model: Model) -> Text:
    return counted(
        finding.values["count"],
        "The data is from the sheet “{sheet}”, but another has the same columns. Name the right "
        "one.",
        "The data is from the sheet “{sheet}”, but {count} others have the same columns. Name "
        "the right one.",
        sheet=finding.values["sheet"],
    )


def similar_levels(finding: Finding, model: Model) -> Text:
    groups = [
        say(_("{levels} in {name}"), name=name, levels=listed([*map(quoted, levels)]))
        for name, found in finding.values["levels"].items()
        for levels in found
    ]
    return say(
        _(
            "Some levels differ only in case, spacing or the form of a character: {groups}. Each "
            "was fitted as a group of its own. If they mean the same, correct the data."
        ),
        groups=join(groups[:3], _("; ")),
    )


def _form(reading: Reading) -> Textual:
    if reading.format == "text":
        encoding = reading.encoding or ""
        return say(
            _("The data was read as {encoding} text, separated by {separator}."),
            encoding=_ENCODINGS.get(encoding, encoding.upper()),
            separator=_(_SEPARATORS.get(reading.sep or "", "")) or quoted(reading.sep or ""),
        )
    if reading.format == "workbook":
        return say(_("The data was read from the sheet “{sheet}”."), sheet=reading.sheet or "")
    if reading.format == "SQL":
        return _("The data was read from a database.")
    if reading.format:
        return say(_("The data was read in the format of {format}."), format=reading.format)
    return ""


def _header(reading: Reading) -> Textual:
    if reading.format not in ("text", "workbook"):
        return ""
    titles = reading.skipped - reading.subheaders
    skipped = counted(
        titles, "A line of title was left out.", "{count} lines of titles were left out."
    )
    if reading.header is None:
        header: Textual = _("It has no header, so its columns are called V1, V2 and so on.")
    else:
        template = (
            _("The header is on line {line}.")
            if reading.format == "text"
            else _("The header is in row {line}.")
        )
        header = say(template, line=reading.header) if reading.header > 1 else ""
    return join([header, skipped if titles else ""])


def _left_out(reading: Reading) -> Text:
    parts = []
    if reading.subheaders:
        parts.append(
            counted(
                reading.subheaders,
                "a row of units or names under the header",
                "{count} rows of units or names under the header",
            )
        )
    if reading.totals:
        parts.append(
            counted(
                reading.totals,
                "a row that sums up the others",
                "{count} rows that sum up the others",
            )
        )
    if reading.footer:
        parts.append(counted(reading.footer, "a line of notes", "{count} lines of notes"))
    return say(_("Left out, as not being data: {parts}."), parts=listed(parts)) if parts else ()
