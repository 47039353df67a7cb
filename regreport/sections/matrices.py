"""Correlation and covariance matrices: as tables while they can be read, then as a heat map."""

from collections.abc import Callable, Iterator

from regreport.document.blocks import Block, Figure, Table
from regreport.document.plots import Axis, HeatMap, Plot
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import N_, _
from regreport.results.model import Model
from regreport.sections.names import Names

_MOST_TABLED_COLUMNS = 12
_MOST_NAMED_COLUMNS = 50
_MOST_HEADER_CHARACTERS = 8
_CONSTANT_NOTE = N_("A dash is undefined: the column does not vary.")


def blocks(model: Model) -> Iterator[Block]:
    found = model.collinearity
    names = [*map(Names(model).column, found.columns)]
    if len(names) > _MOST_TABLED_COLUMNS or not (found.correlation and found.covariance):
        yield _heat_map(model, names)
        yield from _pairs(model)
        return
    correlation, covariance = found.correlation, found.covariance
    if found.response_correlation and found.response_covariance:
        names.append(response_name(model))
        own = 1.0 if found.response_variance else None
        correlation = [*correlation, [*found.response_correlation, own]]
        covariance = [*covariance, [*found.response_covariance, found.response_variance]]
    if len(names) < 2:
        return
    what = (
        _("the model's columns and the response")
        if found.response_correlation
        else _("the columns")
    )
    notes = [_("Blue is positive and orange negative, darker where stronger.")]
    if any(value is None for row in correlation for value in row):
        notes.append(_(_CONSTANT_NOTE))
    yield _triangle(
        "correlation",
        say(_("Correlations of {what}."), what=what),
        names,
        lambda i, j: Number(correlation[i][j], "correlation", shade=correlation[i][j]),
        notes,
    )
    caption = say(_("Covariances of {what}, with variances on the diagonal."), what=what)
    sds = [(row[index] or 0.0) ** 0.5 for index, row in enumerate(covariance)]
    yield _triangle(
        "covariance",
        caption,
        names,
        lambda i, j: Number(covariance[i][j], resolution=sds[i] * sds[j]),
        [_("The divisor is n − 1.")],
    )


def is_tabled(model: Model) -> bool:
    return len(model.collinearity.columns) <= _MOST_TABLED_COLUMNS


def response_name(model: Model) -> str:
    return _("{y} − offset").format(y=model.response) if model.offset else model.response or ""


def numbered(names: list[str]) -> tuple[list[str], list[str]]:
    """Row names and column headers. Long names head their columns by number."""
    if max(map(len, names)) <= _MOST_HEADER_CHARACTERS or sum(map(len, names)) <= 60:
        return names, names
    headers = [f"({index})" for index in range(1, len(names) + 1)]
    return [f"{header} {name}" for header, name in zip(headers, names, strict=True)], headers


def _triangle(
    name: str,
    caption: Text,
    names: list[str],
    cell: Callable[[int, int], Number],
    notes: list[str],
) -> Table:
    stubs, headers = numbered(names)
    body: list[list[Textual]] = [
        [stub, *(cell(i, j) if j <= i else "" for j in range(len(names)))]
        for i, stub in enumerate(stubs)
    ]
    return Table(name, caption, [_("Column"), *headers], body, notes)


def _heat_map(model: Model, names: list[str]) -> Figure:
    found = model.collinearity
    is_named = len(names) <= _MOST_NAMED_COLUMNS
    labels = [f"{name} ({index})" for index, name in enumerate(names, 1)] if is_named else []
    heat = HeatMap(found.correlation or found.correlation_overview or [], len(names), labels)
    axis = Axis(_("Column, in the order of the formula"))
    caption: list[Textual] = [
        say(
            _(
                "Correlations of the {count} columns, from dark orange at −1 through white at 0 "
                "to dark blue at 1."
            ),
            count=len(names),
        ),
        "" if found.correlation else _("Each cell shows the strongest correlation in its block."),
    ]
    plot = Plot(
        _("Heat map of the correlation matrix."), axis, Axis() if is_named else axis, [heat]
    )
    return Figure("correlation", join(caption), [plot])


def _pairs(model: Model) -> Iterator[Table]:
    names = Names(model)
    body: list[list[Textual]] = [
        [
            names.column(pair.first),
            names.column(pair.second),
            Number(pair.correlation, "correlation", shade=pair.correlation),
        ]
        for pair in model.collinearity.strongest_pairs
    ]
    if body:
        yield Table(
            "pairs",
            _("The most correlated pairs."),
            [_("Column"), _("With"), _("Correlation")],
            body,
        )
