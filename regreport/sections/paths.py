"""Errors and weights along a grid of penalties."""

from collections.abc import Iterator

from regreport.document.blocks import Figure, Table
from regreport.document.plots import Axis, Guide, Layer, Line, Marker, Plot, Ribbon
from regreport.document.text import Number, Textual, join, say
from regreport.language import _
from regreport.results.model import Model
from regreport.results.penalties import Path, Penalisation
from regreport.sections.clouds import error_axis
from regreport.sections.names import Names
from regreport.sections.phrases import kind_name, shortened

_COLOURED = 8
_MOST_FAINT = 100
_MOST_ROWS = 25
_MOST_PENALTIES = 10
_SPREAD_PENALTIES = 7
# Far below the chosen penalty, collinear ridge weights explode and would flatten the rest.
_RIDGE_WINDOW = 100


def error_figure(chosen: Penalisation) -> Iterator[Figure]:
    path = chosen.path
    places = [k for k, error in enumerate(path.cv_mse) if error and path.penalties[k]]
    if len(places) < 2:
        return
    x, y = [path.penalties[k] for k in places], [path.cv_mse[k] or 0.0 for k in places]
    layers: list[Layer] = [Line(x, y, "fit")]
    if errors := path.cv_std_error:
        low, high = (
            [(path.cv_mse[k] or 0.0) + side * errors[k] for k in places] for side in (-1, 1)
        )
        layers.append(Ribbon(x, [max(a, b / 100) for a, b in zip(low, y, strict=True)], high))
        label = _("CV error")
        caption = _("Cross-validated MSE against the penalty, with one standard error.")
    else:
        label, caption = _("LOOCV error"), _("Leave-one-out MSE against the penalty.")
    marks = {chosen.one_se: _("one SE"), chosen.best: _("least")}
    marks[chosen.penalty] = _(", ").join(filter(None, [marks.get(chosen.penalty), _("chosen")]))
    layers += (Marker(penalty, text) for penalty, text in marks.items() if penalty)
    yield Figure(
        "cv", caption, [Plot(caption, Axis(_("Penalty"), "log"), error_axis(label, y), layers)]
    )


def weights_figure(model: Model, chosen: Penalisation) -> Iterator[Figure]:
    if sum(map(bool, chosen.path.penalties)) < 2 or not chosen.path.columns:
        return
    ranked = _ranked(model, chosen)[:_COLOURED]
    lowest = 0.0
    if model.kind == "ridge" and not chosen.own_grid:
        lowest = min(chosen.penalty, chosen.best or chosen.penalty) / _RIDGE_WINDOW
    plots = [_weights_plot(model, chosen.path, ranked, kind_name(model), lowest, chosen.penalty)]
    caption = [_("Standardised weights against the penalty.")]
    if ridge := chosen.ridge_path:
        plots.append(_weights_plot(model, ridge, ranked, _("Ridge"), 1e-3, None))
        caption.append(
            _("The lasso takes weights to exactly zero; ridge, beside it, only shrinks them.")
        )
    if len(chosen.path.columns) > _COLOURED:
        caption.append(
            _("Grey lines are the other columns.")
            if len(chosen.path.columns) <= _COLOURED + _MOST_FAINT
            else _("Grey lines are the next largest.")
        )
    yield Figure("path", join(caption), plots)


def weights_table(model: Model, chosen: Penalisation) -> Table:
    path, names = chosen.path, Names(model)
    count, here = len(path.penalties), path.penalties.index(chosen.penalty)
    places = list(range(count))
    if count > _MOST_PENALTIES:
        spread = (
            round(k * (count - 1) / _SPREAD_PENALTIES) for k in range(1, _SPREAD_PENALTIES + 1)
        )
        places = sorted({here, *(k for k in spread if abs(k - here) > count / 25)})
    shown = set(_ranked(model, chosen)[:_MOST_ROWS])
    body: list[list[Textual]] = [
        [
            names.column(name),
            *(Number(path.per_sd[k][j], digits=3, resolution=_size(path, k)) for k in places),
        ]
        for j, name in enumerate(path.columns)
        if name in shown
    ]
    body.append([_("Columns kept"), *(Number(path.df[k], "count") for k in places)])
    headers = [(Number(path.penalties[k], digits=3), "*" if k == here else "") for k in places]
    notes = [say(_("* The penalty in use. Zeros are exact."))]
    if len(shown) < len(model.columns):
        notes.append(
            say(
                _("{shown} of {count} columns are shown."),
                shown=len(shown),
                count=len(model.columns),
            )
        )
    return Table(
        "path",
        _("Standardised weights (per SD) by penalty."),
        [_("Penalty"), *headers],
        body,
        notes,
    )


def _size(path: Path, place: int) -> float:
    return max(map(abs, path.per_sd[place]))


def _ranked(model: Model, chosen: Penalisation) -> list[str]:
    """The path's columns, by their weight in the fit and then by order of entry."""
    weights = {
        coefficient.term: abs(coefficient.per_sd or 0.0) for coefficient in model.coefficients
    }
    order = {entrant.term: place for place, entrant in enumerate(chosen.entrants)}
    return sorted(chosen.path.columns, key=lambda name: (-weights[name], order.get(name, 0)))


def _weights_plot(
    model: Model, path: Path, coloured: list[str], kind: str, lowest: float, mark: float | None
) -> Plot:
    places = [k for k, penalty in enumerate(path.penalties) if penalty > lowest]
    if len(places) < 2:
        places = [k for k, penalty in enumerate(path.penalties) if penalty]
    x, names = [path.penalties[k] for k in places], Names(model)
    series = {name: [path.per_sd[k][j] for k in places] for j, name in enumerate(path.columns)}
    others = sorted(
        (y for name, y in series.items() if name not in coloured), key=lambda y: -abs(y[-1])
    )
    layers: list[Layer] = [Line(x, y, "faint") for y in others[:_MOST_FAINT]]
    for column in model.columns:
        if column.name in coloured and column.name in series:
            layers.append(
                Line(x, series[column.name], "series", shortened(names.column(column.name), 34))
            )
    layers.append(Guide("y=0"))
    if mark:
        layers.append(Marker(mark, _("chosen")))
    alt = say(_("{kind} weights against the penalty."), kind=kind)
    return Plot(
        alt, Axis(say(_("{kind} penalty"), kind=kind), "log"), Axis(_("Weight per SD")), layers
    )
