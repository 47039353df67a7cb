"""The functions that fit models."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from regreport.api import arguments
from regreport.api.fits import Analysis, CollinearityFit, DegreesFit, Fit, PenalisedFit, report_on
from regreport.api.reports import Layout, Report
from regreport.design.degree_formulas import Basis, DegreeFormulas
from regreport.design.design import Design, build_design
from regreport.design.expression_compiler import UserFunctions
from regreport.design.limits import MOST_DEGREE, MOST_SUMMARY_COLUMNS, MOST_WIDE_COLUMNS
from regreport.design.syntax import Formula, parse
from regreport.errors import FormulaError, UsageError, require_choice
from regreport.models.assembly import CollinearityModel, LeastSquaresModel, PenalisedModel
from regreport.models.cross_validation import Folds
from regreport.models.degrees import Degrees
from regreport.models.descent import Start
from regreport.models.ridge import Ridge
from regreport.models.solution import solve
from regreport.models.standardised import standardised
from regreport.sources import open_source

if TYPE_CHECKING:
    import pandas as pd

    Data = pd.DataFrame | str | os.PathLike[str]

Solver = Literal["direct", "gradient"]

_MOST_FOLDS = 10_000


def ols(
    formula: str,
    data: Data,
    *,
    level: float = 0.95,
    weights: str | None = None,
    id: str | None = None,
    functions: UserFunctions | None = None,
    solver: Solver = "direct",
    start: Start = None,
    step: float | None = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
) -> Fit:
    """Fit a linear model by least squares.

    `data` is a data frame or the path of a CSV file. `level` is that of the confidence intervals,
    `weights` a column of precision weights, `id` a column that names the rows, and `functions`
    your own functions for the formula to call. The last four options steer `solver="gradient"`.
    """
    level = arguments.level(level)
    descent = arguments.descent(solver, start, step, tolerance, max_iterations)
    design = _design(arguments.with_response(formula), data, weights, id, functions)
    return Fit(LeastSquaresModel(solve(design), level, descent))


def degrees(
    formula: str,
    data: Data,
    *,
    max_degree: int | None = None,
    basis: Basis = "poly",
    predictor: str | None = None,
    period: float | None = None,
    level: float = 0.95,
    weights: str | None = None,
    id: str | None = None,
    functions: UserFunctions | None = None,
) -> DegreesFit:
    """Fit degrees 1 to `max_degree` of one predictor, by default the first, and recommend one.

    With `basis="trig"` the degrees are harmonics of `period`. Other terms stay as they are.
    """
    require_choice("basis", basis, ["poly", "trig"])
    if max_degree is not None:
        max_degree = arguments.whole("max_degree", max_degree, 1, MOST_DEGREE)
    if period is not None:
        period = arguments.positive("period", period)
        if basis != "trig":
            raise UsageError("period needs basis='trig'.")
    level, parsed = arguments.level(level), arguments.with_response(formula)
    source = open_source(data)
    columns = [name for name in source.column_names if name not in (weights, id)]
    formulas = DegreeFormulas(parsed, columns, predictor, basis, period)
    return DegreesFit(
        Degrees(
            formulas, lambda text: _design(text, source, weights, id, functions), max_degree, level
        )
    )


def ridge(
    formula: str,
    data: Data,
    *,
    penalty: float | Iterable[float] | None = None,
    standardize: bool = True,
    weights: str | None = None,
    id: str | None = None,
    functions: UserFunctions | None = None,
    solver: Solver = "direct",
    start: Start = None,
    step: float | None = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
) -> PenalisedFit:
    """Minimise MSE + penalty·‖w‖² over the standardised weights w.

    With no penalty, or a grid of them, the one of least leave-one-out error is taken.
    """
    checked, standardize = arguments.penalty(penalty), arguments.flag("standardize", standardize)
    descent = arguments.descent(solver, start, step, tolerance, max_iterations)
    design = _design(
        arguments.with_response(formula), data, weights, id, functions, MOST_WIDE_COLUMNS
    )
    return PenalisedFit(PenalisedModel(Ridge(standardised(design, standardize), checked), descent))


def lasso(
    formula: str,
    data: Data,
    *,
    penalty: float | Iterable[float] | None = None,
    l1_ratio: float = 1.0,
    rule: Literal["min", "1se"] = "min",
    folds: int | None = None,
    seed: int = 0,
    standardize: bool = True,
    weights: str | None = None,
    id: str | None = None,
    functions: UserFunctions | None = None,
) -> PenalisedFit:
    """Minimise MSE + penalty·(l1_ratio·‖w‖₁ + (1 − l1_ratio)·‖w‖²) over the standardised weights.

    With no penalty, or a grid of them, cross-validation over 10 seeded `folds` takes the one of
    least error or, with `rule="1se"`, the largest within one standard error of that.
    """
    from regreport.models.lasso import Lasso  # Its LAPACK routines are slow to import.

    checked, standardize = arguments.penalty(penalty), arguments.flag("standardize", standardize)
    if l1_ratio == 0:
        raise UsageError("l1_ratio=0 is ridge regression. Use ridge, or a ratio above 0.")
    l1_ratio = arguments.positive("l1_ratio", l1_ratio, most=1)
    require_choice("rule", rule, ["min", "1se"])
    if rule != "min" and isinstance(checked, float):
        raise UsageError("rule chooses among penalties, so it cannot go with a single one.")
    folds = None if folds is None else arguments.whole("folds", folds, 2, _MOST_FOLDS)
    seed = arguments.whole("seed", seed, 0, 2**32 - 1)
    design = _design(
        arguments.with_response(formula), data, weights, id, functions, MOST_WIDE_COLUMNS
    )
    problem = standardised(design, standardize)
    return PenalisedFit(
        PenalisedModel(Lasso(problem, checked, l1_ratio, Folds(problem.columns, folds, seed), rule))
    )


def collinearity(
    formula: str,
    data: Data,
    *,
    weights: str | None = None,
    id: str | None = None,
    functions: UserFunctions | None = None,
) -> CollinearityFit:
    """Measure how the columns of a formula, such as "~ a + b", depend on each other."""
    design = _design(parse(formula), data, weights, id, functions)
    if not design.terms:
        raise FormulaError("The formula has no predictors. Name some after the '~'.")
    return CollinearityFit(CollinearityModel(solve(design)))


def report(fits: Analysis | Mapping[str, Analysis], **options: Any) -> Report:
    """A report on one fit, or on several by name, with the options of `Fit.report`."""
    named = fits if isinstance(fits, Mapping) else {None: fits}
    if not named:
        raise UsageError("report() needs at least one fit.")
    for fit in named.values():
        if not isinstance(fit, Analysis):
            raise UsageError(
                f"report() takes fits, or a dict of them by name, not {type(fit).__name__}."
            )
    return report_on(named, Layout(**options))


def _design(
    formula: Formula,
    data: object,
    weights: object,
    id_column: object,
    functions: UserFunctions | None,
    most_columns: int = MOST_SUMMARY_COLUMNS,
) -> Design:
    id_name, weighting = arguments.column("id", id_column), arguments.weighting(weights)
    return build_design(formula, open_source(data), functions, id_name, weighting, most_columns)
