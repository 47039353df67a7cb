"""Tables of adjusted means, their differences, and slopes by level."""

from collections.abc import Iterator, Mapping, Sequence

from regreport.document.blocks import Table
from regreport.document.text import Number, Text, Textual, say
from regreport.language import _
from regreport.results.inference import CellMeans, Contrast, Estimate, FactorMeans, LevelSlopes
from regreport.results.model import Model
from regreport.sections.generalised import outcome
from regreport.sections.names import Names
from regreport.sections.phrases import (
    limit_headers,
    listed,
    mean_date,
    test_letter,
    why_no_error,
)

_MOST_CELL_CONTRASTS = 24


def tables(model: Model) -> Iterator[Table]:
    for found in model.level_slopes:
        if _has_estimate(found.slopes):
            yield _slopes(model, found)
    for cells in model.cell_means:
        yield from _cell_tables(model, cells)
    for factor in model.means:
        if _has_estimate(factor.means):
            yield _means(model, factor)
        if _has_estimate(factor.contrasts):
            yield _contrasts(model, factor)


def offset_note(model: Model) -> Text:
    """Without it, a count over the mean exposure would be read as a rate."""
    values = _held(model, model.offset_inputs)
    return say(_("The offset is that of {values}."), values=listed(values)) if values else ()


def _held(model: Model, names: Sequence[str]) -> list[Text]:
    return [
        say(
            "{name} = {mean}",
            name=row.name,
            mean=mean_date(row) if row.unit == "date" else Number(row.mean, "plain", 3, row.sd),
        )
        for row in model.data.numeric
        if row.name in names
    ]


def _has_estimate(rows: Sequence[Estimate]) -> bool:
    return any(row.estimate is not None for row in rows)


def _scale(model: Model) -> str:
    if not model.generalised:
        return ""
    return _(", on the scale of the {link} link").format(link=model.generalised.link)


def _why_inestimable(model: Model, rows: Sequence[Estimate]) -> str:
    if all(row.std_error is not None for row in rows):
        return ""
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
    cells: list[Textual] = [
        row.label,
        Number(row.estimate, resolution=row.std_error),
        Number(row.std_error),
        *limits,
    ]
    if isinstance(row, Contrast):
        cells += Number(row.statistic, "criterion"), Number(row.p_value, "p")
    return cells


def _table(
    model: Model,
    name: str,
    caption: Text,
    headers: Sequence[Textual],
    groups: Mapping[str, Sequence[Estimate]],
    notes: list[Textual],
) -> Table:
    """`headers` go as far as the estimate's. Of three, the first is for the names of `groups`."""
    rows = [row for group in groups.values() for row in group]
    first = len(headers) - 1
    body = [[level, *_cells(row)][2 - first :] for level, group in groups.items() for row in group]
    tests = [test_letter(model), "p"] if isinstance(rows[0], Contrast) else []
    headers = [*headers, _("Std. error"), *limit_headers(model), *tests]
    notes = [*filter(None, [*notes, _why_inestimable(model, rows)])]
    return Table(name, caption, headers, body, notes, linked=range(first, first + 4))


def _means_notes(model: Model, factors: set[str], is_taken_back: bool) -> list[Textual]:
    notes: list[Textual] = [
        _("Numbers are held at their means, and the levels of any other factor count equally.")
    ]
    if held := _held(model, model.inputs):
        notes.append(say(_("Those means are {values}."), values=listed(held)))
    notes.append(offset_note(model))
    if is_taken_back and model.generalised:
        back = _("Each was found on the scale of the {link} link, and then taken back.")
        notes.append(back.format(link=model.generalised.link))
    wider = (name for term in model.terms if factors < {*term.inputs} for name in term.inputs)
    if others := [name for name in dict.fromkeys(wider) if name not in factors]:
        hidden = _("The model lets the differences vary with {names}, which these means hide.")
        notes.append(say(hidden, names=listed(others)))
    return notes


def _means_caption(model: Model, factors: Textual, is_taken_back: bool) -> Text:
    return say(
        _("Adjusted means of {y} by {factor}{scale}."),
        scale="" if is_taken_back else _scale(model),
        y=outcome(model),
        factor=factors,
    )


def _means(model: Model, factor: FactorMeans) -> Table:
    name, is_taken_back = factor.factor, bool(factor.predicted)
    notes = _means_notes(model, {name}, is_taken_back)
    caption = _means_caption(model, name, is_taken_back)
    rows = {"": factor.predicted or factor.means}
    return _table(model, "means", caption, [name, _("Mean")], rows, notes)


def _slopes(model: Model, found: LevelSlopes) -> Table:
    caption = say(
        _("The slope of {x} at each level of {factor}{scale}."),
        x=Names(model).measured(found.column),
        factor=found.factor,
        scale=_scale(model),
    )
    return _table(model, "slopes", caption, [found.factor, _("Slope")], {"": found.slopes}, [])


def _adjustment(contrasts: Sequence[Contrast]) -> str:
    if len(contrasts) == 1:
        return ""
    return _(
        "The p-values allow for the number of pairs by Holm's method, and the intervals by "
        "Bonferroni's."
    )


def _contrasts(model: Model, factor: FactorMeans) -> Table:
    caption = say(
        _("Differences between the adjusted means of {factor}{scale}."),
        scale=_scale(model),
        factor=factor.factor,
    )
    headers, rows = [_("Levels"), _("Difference")], {"": factor.contrasts}
    return _table(model, "contrasts", caption, headers, rows, [_adjustment(factor.contrasts)])


def _cell_tables(model: Model, cells: CellMeans) -> Iterator[Table]:
    found, is_taken_back = cells.by_level, cells.is_taken_back
    means = {level: own.predicted if is_taken_back else own.means for level, own in found.items()}
    caption = _means_caption(model, listed([cells.within, cells.factor]), is_taken_back)
    headers = [cells.within, cells.factor, _("Mean")]
    notes = _means_notes(model, {cells.within, cells.factor}, is_taken_back)
    yield _table(model, "cell-means", caption, headers, means, notes)
    gaps = {level: own.contrasts for level, own in found.items()}
    if (
        any(map(_has_estimate, gaps.values()))
        and sum(map(len, gaps.values())) <= _MOST_CELL_CONTRASTS
    ):
        caption = say(
            _("Differences by {factor} at each level of {within}{scale}."),
            factor=cells.factor,
            within=cells.within,
            scale=_scale(model),
        )
        alone = say(_("Each level of {within} is tested by itself."), within=cells.within)
        notes = [alone, _adjustment(next(iter(gaps.values())))]
        headers = [cells.within, _("Levels"), _("Difference")]
        yield _table(model, "cell-contrasts", caption, headers, gaps, notes)
