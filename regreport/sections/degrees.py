"""The comparison of a predictor's degrees."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Figure, Paragraph, Table
from regreport.document.plots import Axis, Layer, Line, Marker, Plot, Points
from regreport.document.text import Number, Text, Textual, join, say
from regreport.language import _
from regreport.results.degrees import DegreeChoice
from regreport.results.model import Model, Results
from regreport.sections.clouds import curves_over_data, error_axis
from regreport.sections.names import Names
from regreport.sections.phrases import percentage


def blocks(model: Model, results: Results) -> Iterator[Block]:
    if not (choice := model.degrees):
        return
    yield Paragraph(recommendation(choice))
    yield measures(choice)
    yield _weights(choice)
    yield from _curves(model, choice)
    scored = [(row.degree, row.loocv_mse) for row in choice.rows if row.loocv_mse]
    if len(scored) > 1:
        x, y = zip(*scored, strict=True)
        layers: list[Layer] = [
            Line(x, y, "contour"),
            Points(x, y),
            Marker(choice.recommended, _("recommended")),
        ]
        plot = Plot(
            _("LOOCV error by degree."),
            Axis(_("Degree"), "whole"),
            error_axis(_("LOOCV error"), y),
            layers,
        )
        yield Figure(
            "degree-errors", _("The error in predicting each row from the others."), [plot]
        )


def recommendation(choice: DegreeChoice) -> Text:
    def error(degree: int) -> Number:
        return Number(choice.rows[degree - 1].loocv_mse)

    if len(choice.rows) == 1:
        alone = _("Only degree 1 in {x} was fitted, so there is no other to compare it with.")
        return say(alone, x=choice.predictor)
    values: dict[str, Textual | int] = {
        "best": choice.recommended,
        "count": len(choice.rows),
        "x": choice.predictor,
        "error": error(choice.recommended),
        "lowest": choice.lowest,
        "margin": percentage(0.01),
        "least": error(choice.lowest),
    }
    what = (
        _("Of degrees 1 to {count} in the powers of {x}, degree {best} is recommended.")
        if choice.basis == "poly"
        else _("Of degrees 1 to {count} in the harmonics of {x}, degree {best} is recommended.")
    )
    sentences = [say(what, **values)]
    if choice.criterion == "aic":
        reason = _("It has the lowest AIC; the LOOCV error is undefined, as a row has leverage 1.")
    elif choice.lowest == choice.recommended:
        reason = _("It predicts left-out rows best, with a LOOCV error of {error}.")
    else:
        reason = _(
            "Its LOOCV error, {error}, is within {margin} of the lowest ({least} at degree "
            "{lowest}), and it is simpler."
        )
    sentences.append(say(reason, **values))
    if choice.close:
        template = _("Degree {close} is close ({error}), and would do if simplicity matters more.")
        sentences.append(say(template, close=choice.close, error=error(choice.close)))
    if choice.recommended == len(choice.rows):
        sentences.append(
            say(_("Degree {best} is the highest tried, and a higher one may do better."), **values)
        )
    return join(sentences)


def measures(choice: DegreeChoice) -> Table:
    body: list[list[Textual]] = [
        [
            say(_("{degree} (recommended)"), degree=row.degree)
            if row.degree == choice.recommended
            else str(row.degree),
            Number(row.r_squared, "share"),
            Number(row.adj_r_squared, "share"),
            Number(row.aic, "criterion"),
            Number(0.0)
            if row.log_determinant is None
            else Number(row.log_determinant, "logarithm", 3),
            Number(row.loocv_mse),
        ]
        for row in choice.rows
    ]
    notes = [
        _(
            "R² can only rise with the degree. The determinant is that of the columns' correlation "
            "matrix, and falls towards 0 as they grow alike."
        )
    ]
    if any(None in (row.aic, row.loocv_mse) for row in choice.rows):
        notes.append(_("A dash is undefined: that degree passes exactly through some or all rows."))
    headers = [_("Degree"), "R²", _("Adjusted R²"), "AIC", _("Determinant"), _("LOOCV error")]
    return Table("degrees", _("Fit by degree."), headers, body, notes, mixed_units=True)


def _weights(choice: DegreeChoice) -> Table:
    width = len(choice.parts)
    # Every weight is shown to the decimals that suit the smallest degree.
    finest = max(abs(weight or 0.0) for weight in choice.rows[0].per_sd) / 10
    body: list[list[Textual]] = [
        [
            str(row.degree),
            *(Number(w, digits=2, resolution=finest) for w in row.per_sd),
            *[""] * (width - len(row.per_sd)),
        ]
        for row in choice.rows
    ]
    notes = [_("Weights that grow and alternate in sign are the mark of collinearity.")]
    if any(weight is None for row in choice.rows for weight in row.per_sd):
        notes.append(_("A dash is a column that the others determine exactly."))
    headers = [_("Degree"), *map(Names.part, choice.parts)]
    caption = _("Standardised weights (per SD) by degree.")
    return Table("degree-weights", caption, headers, body, notes, mixed_units=True)


def _curves(model: Model, choice: DegreeChoice) -> Iterator[Figure]:
    lines = [
        Line(
            row.curve.x,
            row.curve.y,
            "fit" if row.degree == choice.recommended else "series",
            say(_("Degree {degree}"), degree=row.degree),
        )
        for row in choice.rows
        if row.curve
    ]
    if lines:
        caption = [_("The curve of each degree over the data. The recommended one is bold.")]
        if len(model.inputs) > 1:
            caption.append(
                _("The curves hold the other predictors at their means; the points do not.")
            )
        yield Figure("degree-curves", join(caption), [curves_over_data(model, choice.input, lines)])
