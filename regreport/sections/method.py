"""The estimator, the conventions in force, and what is needed to repeat the analysis."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from regreport.document.blocks import Block, Bullets, Equation, Paragraph
from regreport.document.maths import Math, fraction, hat, norm, row, sub, sup
from regreport.document.text import Number, Textual, say
from regreport.language import _
from regreport.results.model import Model, Results
from regreport.results.penalties import Penalisation
from regreport.sections import generalised
from regreport.sections.phrases import confidence, listed

T = TypeVar("T")

_INVERSE = "− 1"


def blocks(model: Model, results: Results) -> Iterator[Block]:
    return for_models([model], results)


def for_models(models: list[Model], results: Results) -> Iterator[Block]:
    """What several models have in common is said once."""
    fitted = [model for model in models if model.coefficients]
    for group in _distinct(
        [*(_loss(model) for model in fitted if not model.generalised), *map(_estimator, fitted)]
    ):
        yield from group
    if any(len(model.columns) > 1 and model.collinearity.factored for model in models):
        yield Paragraph(
            _(
                "Collinearity is measured on the correlation matrix C of the model's columns, "
                "whose eigenvalues are e, so units do not affect it:"
            ),
            "lead",
        )
        vif = row(sub("VIF", "j"), "=", sub(row("(", sup("C", _INVERSE), ")"), "j j"))
        kappa = row(sup("κ", "2"), "=", fraction(sub("e", "max"), sub("e", "min")))
        yield Equation([vif, kappa], _("The VIF and the condition number kappa."))
    yield Bullets(_distinct(item for model in models for item in _conventions(model)))
    for data in {model.data.hash: model.data for model in models}.values():
        template = (
            _("Data: {name}, {function} {hash}.")
            if data.name
            else _("Data: {function} {hash} of the columns used.")
        )
        yield Paragraph(
            say(template, name=data.name or "", function=data.hash_function, hash=data.hash), "note"
        )
    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    yield Paragraph(say(_("Software: {versions}."), versions=versions), "note")


def _distinct(items: Iterable[T]) -> list[T]:
    distinct: list[T] = []
    for item in items:
        if item not in distinct:
            distinct.append(item)
    return distinct


def _loss(model: Model) -> list[Block]:
    constant = "− b" if model.intercept else ""
    offset = [row("−", sub("o", "i"))] if model.offset else []
    square = sup(row("(", sub("y", "i"), *offset, constant, "− w ·", sub("x", "i"), ")"), "2")
    total, weight = sub("∑", "i"), sub("v", "i")
    if model.data.weights:
        mean = row(fraction("1", row(total, weight)), total, weight, square)
    else:
        mean = row(fraction("1", "n"), total, square)
    symbols = [_("the response y"), _("the model's columns x"), _("their weights w")]
    if model.intercept:
        symbols.append(_("the intercept b"))
    if model.offset:
        symbols.append(_("the offset o"))
    if model.data.weights:
        symbols.append(_("the rows' own weights v"))
    lead = say(
        _("With {symbols}, the mean squared error over the n rows used is:"),
        symbols=listed(symbols),
    )
    return [Paragraph(lead, "lead"), Equation([row("MSE =", mean)], _("The mean squared error."))]


def _estimator(model: Model) -> list[Block]:
    if model.generalised:
        return generalised.estimator(model, model.generalised)
    if chosen := model.penalisation:
        return _penalised(model, chosen)
    if model.intercept:
        lead = _("Least squares minimises it. With covariances of divisor n, the solution is:")
        parts = [
            _solution("cov ( x , x )"),
            row(hat("b"), "= mean ( y ) −", hat("w"), "· mean ( x )"),
        ]
    else:
        lead = _("Least squares minimises it. With no intercept, the solution is:")
        parts = [_solution(row("mean ( x", sup("x", "⊤"), ")"), "mean ( x y )")]
    return [Paragraph(lead, "lead"), Equation(parts, _("The least squares estimator."))]


def _solution(matrix: Math | str, vector: str = "cov ( x , y )") -> Math:
    return row(hat("w"), "=", sup(matrix, _INVERSE), vector)


def _penalised(model: Model, chosen: Penalisation) -> list[Block]:
    l1, l2 = sub(norm("w"), "1"), sup(norm("w"), "2")
    scale = (
        _("each column standardised (divisor n)")
        if chosen.standardize
        else _("the columns in their own units")
    )
    if chosen.l1_ratio == 0:
        lead = _("Ridge regression adds a penalty λ, with {scale}. Its objective and solution are:")
        parts = [row("MSE + λ", l2), _solution(row("( cov ( x , x ) + λ I )"))]
        if not model.intercept:
            parts[1] = _solution(row("( mean ( x", sup("x", "⊤"), ") + λ I )"), "mean ( x y )")
    elif chosen.l1_ratio == 1:
        lead = _(
            "The lasso adds a penalty λ on the sum of absolute weights, with {scale}, and "
            "minimises:"
        )
        parts = [row("MSE + λ", l1)]
    else:
        lead = _(
            "The elastic net adds a penalty λ, with {scale} and the share ρ = {ratio}, and "
            "minimises:"
        )
        parts = [row("MSE + λ ( ρ", l1, "+ ( 1 − ρ )", l2, ")")]
    text = say(lead, scale=scale, ratio=Number(chosen.l1_ratio, "plain"))
    return [Paragraph(text, "lead"), Equation(parts, _("The penalised objective."))]


def _errors(model: Model) -> Textual:
    errors = model.errors
    if not errors or errors.vcov == "classical":
        if model.data.has_precision_weights:
            return _(
                "Classical standard errors assume independent errors of equal variance once "
                "weighted."
            )
        return _("Classical standard errors assume independent errors of equal variance.")
    if errors.vcov == "cluster":
        template = _(
            "Errors may be correlated within each of the {count} clusters of {name} (CR1)."
        )
        return say(template, count=errors.n_clusters or 0, name=errors.cluster or "")
    if errors.vcov == "NW":
        return say(
            _(
                "Newey-West errors use Bartlett weights up to lag {lags} in the order of {name}, "
                "with no prewhitening or small-sample factor."
            ),
            lags=errors.lags or 0,
            name=errors.time or "",
        )
    return say(
        _("{kind} standard errors allow the errors' variance to differ from row to row."),
        kind=errors.vcov,
    )


def _conventions(model: Model) -> Iterator[Textual]:
    if model.kind == "ols":
        yield _errors(model)
        yield say(
            _(
                "Tests are two-sided and intervals are at {level}. Those of the coefficients are "
                "not adjusted for multiple comparisons."
            ),
            level=confidence(model),
        )
        yield _("AIC and BIC count the error variance as a parameter. The LOOCV error is exact.")
    if model.generalised:
        yield say(
            _("Tests and {level} intervals are Wald's, on the scale of the link."),
            level=confidence(model),
        )
        if model.has_robust_errors:
            yield _errors(model)
    if model.degrees:
        yield _(
            "Tests and intervals do not allow for the degree having been chosen from the same data."
        )
    if chosen := model.penalisation:
        yield _(
            "Penalised weights are biased towards zero by design, so they have no errors or "
            "p-values."
        )
        if chosen.folds:
            yield say(
                _(
                    "Rows are dealt into {folds} folds at random with seed {seed}, and columns are "
                    "centred and scaled within each training set."
                ),
                folds=chosen.folds,
                seed=str(chosen.seed),
            )
        else:
            yield _(
                "Ridge's LOOCV error is exact, with the scaling and nλ held at their values "
                "for all rows."
            )
        if chosen.chosen_by != "given":
            yield _("The error at a penalty that was chosen to minimise it is slightly optimistic.")
    if model.diagnostics:
        yield _(
            "Breusch-Pagan is in Koenker's form, and RESET adds the square and cube of the fit."
        )
    if model.data.frequencies:
        yield say(_("Each row counts as many times as {name} says."), name=model.data.weights or "")
    elif model.data.weights:
        yield say(
            _(
                "{name} holds precision weights, not a survey design. Means, SDs and mean "
                "squares are weighted, and rows of weight 0 are left out."
            ),
            name=model.data.weights,
        )
    if any(term.references for term in model.terms):
        yield _("Each level of a factor is compared with its reference level.")
    for term in model.terms:
        if term.knots and term.kind == "basis":
            span = term.knots[-1] - term.knots[0]
            knots = [Number(knot, "plain", resolution=span / 100) for knot in term.knots]
            yield say(
                _("{term} has knots at {knots}, ends included."),
                term=term.name,
                knots=listed(knots, 20),
            )
    yield _("A row is left out if any column that the model uses is missing in it.")
    if not (model.penalisation or model.descent or model.generalised):
        if model.extended_precision:
            yield _("The equations were solved in 32-digit arithmetic.")
        else:
            yield _(
                "The equations were solved in double precision, which keeps at least 10 digits "
                "here."
            )
