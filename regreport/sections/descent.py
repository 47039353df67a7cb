"""A run of gradient descent."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Paragraph, Table
from regreport.document.plots import Axis, Line, Plot, Points
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.descent import Descent
from regreport.results.model import Model, Results
from regreport.results.record import Value
from regreport.sections.clouds import error_axis
from regreport.sections.names import Names

_MOST_ROWS = 20


def blocks(model: Model, results: Results) -> Iterator[Block]:
    if not (run := model.descent):
        return
    yield Paragraph(outcome(run))
    yield Paragraph(_pace(run))
    if run.converged:
        yield _weights(model, run)
    plots = [
        plot
        for label, values in (
            (_("Loss"), run.loss),
            (_("Norm of the gradient"), run.gradient_norm),
            (_("Relative distance"), run.distance),
        )
        for plot in _history(run, label, values)
    ]
    if plots:
        caption = _(
            "The loss, the norm of its gradient, and the distance from the exact solution, by "
            "iteration."
        )
        yield Figure("descent", caption, plots)
    if run.contours and run.route:
        first, second = map(Names(model).column, run.contours.columns)
        route, centre = run.route, run.contours.centre
        plot = Plot(
            _("The route of gradient descent over the contours of the loss."),
            Axis(say(_("Weight of {name}"), name=first)),
            Axis(say(_("Weight of {name}"), name=second)),
            [
                *(Line(ring.x, ring.y, "contour") for ring in run.contours.rings),
                Line(route.x, route.y, "fit"),
                Points(route.x[:30], route.y[:30], emphasised=True),
                Points([centre[0]], [centre[1]]),
            ],
        )
        caption = _(
            "The route over the contours of the loss, with dots at the first steps. The blue dot "
            "is the exact solution."
        )
        held = _("The contours hold the other weights at the solution; the route does not.")
        yield Figure("route", join([caption, held if len(run.columns) > 2 else ""]), [plot])


def outcome(run: Descent) -> Text:
    if run.converged:
        template = _(
            "Gradient descent converged in {count} iterations, when the norm of the gradient fell "
            "below {tolerance}. The estimates are its own, at a relative distance of {distance} "
            "from the exact solution."
        )
    elif run.ending == "diverged":
        template = _(
            "Gradient descent diverged, because its step of {step} is not below the stable limit "
            "of {limit}. Use a smaller step."
        )
    elif run.ending == "iteration_cap":
        template = _(
            "Gradient descent stopped short at its cap of {count} iterations, at a relative "
            "distance of {distance} from the solution. Allow more, or use the direct solver."
        )
    else:
        template = _(
            "Gradient descent met its tolerance of {tolerance} after {count} iterations, but "
            "stopped short, at a relative distance of {distance} from the solution. Lower the "
            "tolerance, or use the direct solver."
        )
    fallback = _("Its weights are not reported: all estimates here are the direct solver's.")
    ending = say(
        template,
        count=run.iterations[-1],
        tolerance=Number(run.tolerance, "plain", 2),
        distance=Number(run.distance[-1], digits=2),
        step=Number(run.step, "plain", 3),
        limit=Number(run.largest_stable_step, digits=3),
    )
    return join([ending, "" if run.converged else fallback])


def _pace(run: Descent) -> Text:
    values = {
        "step": Number(run.step, "plain", 3),
        "limit": Number(run.largest_stable_step, digits=3),
        "ratio": Number(run.curvature_ratio, digits=3),
        "condition": Number(run.curvature_ratio**0.5, digits=3),
        "pace": Number(run.iterations_per_digit, digits=2),
    }
    shape = _(
        "The step was {step}; the steepest direction of the loss allows any below {limit}. That "
        "direction is {ratio} times as curved as the flattest, which is the square of the "
        "condition number, {condition}."
    )
    pace = _(
        "The slowest direction sets the pace: each further correct digit takes about {pace} "
        "iterations."
    )
    return join([say(shape, **values), say(pace, **values) if run.iterations_per_digit else ""])


def _weights(model: Model, run: Descent) -> Table:
    names = Names(model)
    rows = list(zip(run.columns, run.last_weights, run.exact_weights, strict=True))
    body: list[list[Textual]] = [
        [
            names.column(name),
            Number(found, digits=7),
            Number(exact, digits=7),
            Number(abs((found or 0.0) - exact), digits=2),
        ]
        for name, found, exact in rows[:_MOST_ROWS]
    ]
    notes = []
    if len(rows) > _MOST_ROWS:
        notes.append(say(_("The first {count} columns are shown."), count=_MOST_ROWS))
    caption = _("The weights that the run reached, beside the exact ones.")
    return Table(
        "descent", caption, [_("Column"), _("Descent"), _("Exact"), _("Difference")], body, notes
    )


def _history(run: Descent, label: str, values: list[Value]) -> Iterator[Plot]:
    points = [
        (iteration, value) for iteration, value in zip(run.iterations, values, strict=True) if value
    ]
    if len(points) > 1:
        x, y = zip(*points, strict=True)
        yield Plot(
            say(_("{measure} by iteration."), measure=label),
            Axis(_("Iteration"), "whole"),
            error_axis(label, y),
            [Line(x, y, "fit")],
        )
