"""The estimator, the conventions in force, and what is needed to repeat the analysis."""

from collections.abc import Iterator

from regreport.document.blocks import Block, Bullets, Equation, Paragraph
from regreport.document.maths import fraction, hat, row, sub, sup
from regreport.document.text import Number, Textual, say
from regreport.results.model import Model, Results
from regreport.sections.phrases import confidence, listed

_INVERSE = "− 1"


def blocks(model: Model, results: Results) -> Iterator[Block]:
    if model.kind == "ols":
        yield from _estimator(model)
    if len(model.columns) > 1:
        yield Paragraph(
            "Collinearity is measured on the correlation matrix C of the model's columns, whose "
            "eigenvalues are λ, so units do not affect it:",
            "lead",
        )
        vif = row(sub("VIF", "j"), "=", sub(row("(", sup("C", _INVERSE), ")"), "j j"))
        kappa = row(sup("κ", "2"), "=", fraction(sub("λ", "max"), sub("λ", "min")))
        yield Equation([vif, kappa], "The VIF and the condition number kappa.")
    yield Bullets(list(_conventions(model)))
    data = model.data
    yield Paragraph(
        say(
            "Data: {name}, {function} {hash}."
            if data.name
            else "Data: {function} {hash} of the columns used.",
            name=data.name or "",
            function=data.hash_function,
            hash=data.hash,
        ),
        "note",
    )
    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    yield Paragraph(say("Software: {versions}.", versions=versions), "note")


def _estimator(model: Model) -> Iterator[Block]:
    yield Paragraph(
        "The coefficients minimise the mean squared error over the n rows used:", "lead"
    )
    constant = "− b" if model.intercept else ""
    offset = [row("−", sub("o", "i"))] if model.offset else []
    error = row("(", sub("y", "i"), *offset, constant, "− w ·", sub("x", "i"), ")")
    objective = row("MSE =", fraction("1", "n"), sub("∑", "i"), sup(error, "2"))
    if model.intercept:
        weights = row(hat("w"), "=", sup("cov ( x , x )", _INVERSE), "cov ( x , y )")
        parts = [weights, row(hat("b"), "= mean ( y ) −", hat("w"), "· mean ( x )")]
        symbols = "the weights w and the intercept b, with covariances of divisor n,"
    else:
        cross = row("(", sup("X", "⊤"), "X )")
        parts = [row(hat("w"), "=", sup(cross, _INVERSE), sup("X", "⊤"), "y")]
        symbols = "the weights w, with the rows x stacked in X,"
    yield Equation([objective], "The mean squared error.")
    yield Paragraph(
        say(
            "Here y is the response{offset} and x holds the model's columns. The solution for "
            "{symbols} is:",
            offset=", from which the offset o is taken," if model.offset else "",
            symbols=symbols,
        ),
        "lead",
    )
    yield Equation(parts, "The least squares estimator.")


def _conventions(model: Model) -> Iterator[Textual]:
    if model.kind == "ols":
        yield say(
            "Standard errors assume independent errors of equal variance. Tests are two-sided and "
            "intervals are at {level}, with no adjustment for multiple comparisons.",
            level=confidence(model),
        )
        yield "AIC and BIC count the error variance as a parameter. The LOOCV error is exact."
    if any(term.references for term in model.terms):
        yield "Each level of a factor is compared with its reference level."
    for term in model.terms:
        if term.knots and term.kind == "basis":
            span = term.knots[-1] - term.knots[0]
            knots = [Number(knot, "plain", resolution=span / 100) for knot in term.knots]
            yield say(
                "{term} has knots at {knots}, ends included.",
                term=term.name,
                knots=listed(knots, 20),
            )
    yield "A row is left out if any column that the model uses is missing in it."
    yield (
        "The equations were solved in 32-digit arithmetic."
        if model.extended_precision
        else "The equations were solved in double precision, which keeps at least 10 digits here."
    )
