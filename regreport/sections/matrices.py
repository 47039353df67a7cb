"""Correlation and covariance matrices: as tables while they can be read, then as a heat map."""

from collections.abc import Callable, Iterator

from regreport.document.blocks import Block, Figure, Paragraph, Table
from regreport.document.plots import Axis, HeatMap, Plot
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import N_, _
from regreport.results.collinearity import Matrix
from regreport.results.model import Model
from regreport.sections import many_levels
from regreport.sections.names import Names

_MOST_TABLED_COLUMNS = 12
_MOST_NAMED_COLUMNS = 50
_MOST_HEADER_CHARACTERS = 8
# Below this, a heat map would be all but white.
_FAINTEST = 0.1
# A correlation this small is the rounding error of a zero.
_ROUNDING = 1e-14
_CONSTANT_NOTE = N_("A dash is undefined: the column does not vary.")


def blocks(model: Model) -> Iterator[Block]:
    found, crowded = model.collinearity, many_levels.columns(model)
    shown = [place for place, name in enumerate(found.columns) if name not in crowded]
    if 0 < len(shown) <= _MOST_TABLED_COLUMNS and found.correlation and found.covariance:
        yield from _tables(model, shown, found.correlation, found.covariance)
        return
    if len(shown) > _MOST_TABLED_COLUMNS:
        yield _heat_map(model) if _shows_in_colour(model) else _uncorrelated(model)
    yield from _pairs(model)


def _tables(
    model: Model, shown: list[int], correlation: Matrix, covariance: Matrix
) -> Iterator[Table]:
    found = model.collinearity
    names = [*map(Names(model).column, found.columns)]
    if found.response_correlation and found.response_covariance:
        shown = [*shown, len(names)]
        names.append(response_name(model))
        own = 1.0 if found.response_variance else None
        correlation = [*correlation, [*found.response_correlation, own]]
        covariance = [*covariance, [*found.response_covariance, found.response_variance]]
    if len(shown) < 2:
        return
    stubs, left_out = {place: names[place] for place in shown}, many_levels.left_out(model)
    what = (
        _("the model's columns and the response")
        if found.response_correlation
        else _("the columns")
    )
    notes: list[Textual] = [_("Blue is positive and orange negative, darker where stronger.")]
    if any(correlation[k][k] is None for k in shown):
        notes.append(_(_CONSTANT_NOTE))
    yield _triangle(
        "correlation",
        say(_("Correlations of {what}."), what=what),
        stubs,
        lambda i, j: Number(correlation[i][j], "correlation", shade=correlation[i][j]),
        [*notes, left_out],
    )
    caption = say(_("Covariances of {what}, with variances on the diagonal."), what=what)
    sds = [(row[index] or 0.0) ** 0.5 for index, row in enumerate(covariance)]
    yield _triangle(
        "covariance",
        caption,
        stubs,
        lambda i, j: Number(
            0.0 if abs(correlation[i][j] or 1) < _ROUNDING else covariance[i][j],
            resolution=sds[i] * sds[j],
        ),
        [_("The divisor is n − 1."), left_out],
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
    names: dict[int, str],
    cell: Callable[[int, int], Number],
    notes: list[Textual],
) -> Table:
    stubs, headers = numbered(list(names.values()))
    body: list[list[Textual]] = [
        [stub, *(cell(i, j) if j <= i else "" for j in names)]
        for i, stub in zip(names, stubs, strict=True)
    ]
    return Table(name, caption, [_("Column"), *headers], body, notes)


def _shows_in_colour(model: Model) -> bool:
    pairs = model.collinearity.strongest_pairs
    return not pairs or abs(pairs[0].correlation) >= _FAINTEST


def _uncorrelated(model: Model) -> Paragraph:
    sentence = _("No correlation between two of the {count} columns is stronger than {r}.")
    found = model.collinearity
    strongest = Number(found.strongest_pairs[0].correlation, "correlation")
    return Paragraph(say(sentence, count=len(found.columns), r=strongest))


def _heat_map(model: Model) -> Figure:
    found = model.collinearity
    names = [*map(Names(model).column, found.columns)]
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
