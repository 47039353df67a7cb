"""The functions that fit models."""

from __future__ import annotations

import os
from numbers import Real
from typing import TYPE_CHECKING, Any

from regreport.api.fits import Analysis, CollinearityFit, Fit
from regreport.api.reports import Report
from regreport.design.design import build_design
from regreport.design.expression_compiler import UserFunctions
from regreport.design.syntax import parse
from regreport.errors import FormulaError, UsageError
from regreport.models.assembly import CollinearityModel, LeastSquaresModel
from regreport.models.solution import solve
from regreport.sources import open_source

if TYPE_CHECKING:
    import pandas as pd

    Data = pd.DataFrame | str | os.PathLike[str]


def ols(
    formula: str,
    data: Data,
    *,
    level: float = 0.95,
    id: str | None = None,
    functions: UserFunctions | None = None,
) -> Fit:
    """Fit a linear model by least squares.

    `data` is a data frame or the path of a CSV file. `level` is that of the confidence intervals,
    `id` a column that names the rows, and `functions` your own functions for the formula to call.
    """
    if not isinstance(level, Real) or not 0 < level < 1:
        raise UsageError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    parsed = parse(formula)
    if parsed.response is None:
        raise FormulaError("least squares needs a response before the '~'.", formula, 0)
    design = build_design(parsed, open_source(data), functions, id)
    return Fit(LeastSquaresModel(solve(design), float(level)))


def collinearity(
    formula: str, data: Data, *, id: str | None = None, functions: UserFunctions | None = None
) -> CollinearityFit:
    """Measure how the columns of a formula, such as "~ a + b", depend on each other."""
    design = build_design(parse(formula), open_source(data), functions, id)
    if not design.terms:
        raise FormulaError("The formula has no predictors. Name some after the '~'.")
    return CollinearityFit(CollinearityModel(solve(design)))


def report(fit: Analysis, **options: Any) -> Report:
    """The same as `fit.report(**options)`."""
    if not isinstance(fit, Analysis):
        raise UsageError(
            f"report() takes the result of ols() or collinearity(), not {type(fit).__name__}."
        )
    return fit.report(**options)
