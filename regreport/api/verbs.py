"""The functions that fit models."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Unpack

from regreport.api import arguments
from regreport.api.analysis import Analysis, on_common_rows, repeatable, report_on
from regreport.api.data import DataOptions, open_data, open_design, wanted_names
from regreport.api.fits import CollinearityFit, DegreesFit, Fit, PenalisedFit
from regreport.api.layout import Layout, ReportOptions
from regreport.api.reports import Report
from regreport.design.building import build_design
from regreport.design.degree_formulas import Basis, DegreeFormulas
from regreport.design.expression_compiler import UserFunctions
from regreport.design.limits import MOST_DEGREE, MOST_WIDE_COLUMNS
from regreport.design.syntax import parse
from regreport.errors import FormulaError, UsageError, require_choice
from regreport.models.assembly import CollinearityModel
from regreport.models.degrees import Degrees
from regreport.models.descent import Start
from regreport.models.least_squares import LeastSquares
from regreport.models.least_squares_assembly import LeastSquaresModel
from regreport.models.penalised_assembly import PenalisedModel
from regreport.models.ridge import Ridge
from regreport.models.solution import solve
from regreport.models.standardised import standardised
from regreport.results.inference import Vcov
from regreport.sources.reading import one_or_several

if TYPE_CHECKING:
    from regreport.api.data import Data

Solver = Literal["direct", "gradient"]


_MOST_FOLDS = 10_000


@repeatable
def ols(
    formula: str | None = None,
    data: Data | None = None,
    *,
    level: float = 0.95,
    vcov: Vcov | None = None,
    cluster: str | None = None,
    time: str | None = None,
    lags: int | None = None,
    hypotheses: Iterable[str] = (),
    weights: str | None = None,
    frequencies: str | None = None,
    id: str | None = None,
    functions: UserFunctions | None = None,
    solver: Solver = "direct",
    start: Start = None,
    step: float | None = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    y: Any = None,
    X: Any = None,  # noqa: N803
    intercept: bool | None = None,
    **reading: Unpack[DataOptions],
) -> Fit:
    """Fit a linear model by least squares, from a formula and data or from arrays `y` and `X`.

    `data` is a frame, a path or a database's URL. `cluster`, `time`, `weights` (precisions),
    `frequencies` and `id` name its columns. `start` and the next three steer `solver="gradient"`.
    """
    if formula is None and data is None:
        from regreport.api.foreign import from_arrays

        given = {
            "cluster": cluster,
            "time": time,
            "weights": weights,
            "frequencies": frequencies,
            "id": id,
        }
        formula, data, names = from_arrays(y, X, intercept is not False, given)
        return ols(
            formula, data, level=level, vcov=vcov, lags=lags, hypotheses=hypotheses, solver=solver,
            start=start, step=step, tolerance=tolerance, max_iterations=max_iterations, **names,
            **reading,
        )  # fmt: skip
    if any(value is not None for value in (y, X, intercept)):
        raise UsageError("y, X and intercept are for a fit from arrays, with no formula or data.")
    level, roles = arguments.level(level), arguments.roles(id, weights, frequencies, cluster, time)
    errors = arguments.errors(vcov, lags, roles)
    descent = arguments.descent(solver, start, step, tolerance, max_iterations)
    design = open_design(arguments.with_response(formula), data, reading, functions, roles)
    fit = LeastSquares(solve(design), level, errors)
    return Fit(LeastSquaresModel(fit, descent, one_or_several(hypotheses)))


@repeatable
def degrees(
    formula: str,
    data: Data,
    *,
    max_degree: int | None = None,
    basis: Basis = "poly",
    predictor: str | None = None,
    period: float | None = None,
    level: float = 0.95,
    vcov: Vcov | None = None,
    cluster: str | None = None,
    time: str | None = None,
    lags: int | None = None,
    weights: str | None = None,
    frequencies: str | None = None,
    id: str | None = None,
    functions: UserFunctions | None = None,
    **reading: Unpack[DataOptions],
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
    roles = arguments.roles(id, weights, frequencies, cluster, time)
    errors = arguments.errors(vcov, lags, roles)
    source = open_data(data, reading, wanted_names(parsed, roles))
    columns = [name for name in source.column_names if name not in roles.names]
    formulas = DegreeFormulas(parsed, source, columns, predictor, basis, period)
    build = functools.partial(build_design, source=source, functions=functions, roles=roles)
    return DegreesFit(Degrees(formulas, build, max_degree, level, errors))


@repeatable
def ridge(
    formula: str,
    data: Data,
    *,
    penalty: float | Iterable[float] | None = None,
    standardize: bool = True,
    weights: str | None = None,
    frequencies: str | None = None,
    id: str | None = None,
    functions: UserFunctions | None = None,
    solver: Solver = "direct",
    start: Start = None,
    step: float | None = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    **reading: Unpack[DataOptions],
) -> PenalisedFit:
    """Minimise MSE + penalty·‖w‖² over the standardised weights w.

    With no penalty, or a grid of them, the one of least leave-one-out error is taken.
    """
    checked, standardize = arguments.penalty(penalty), arguments.flag("standardize", standardize)
    descent = arguments.descent(solver, start, step, tolerance, max_iterations)
    parsed, roles = arguments.with_response(formula), arguments.roles(id, weights, frequencies)
    design = open_design(parsed, data, reading, functions, roles, MOST_WIDE_COLUMNS)
    return PenalisedFit(PenalisedModel(Ridge(standardised(design, standardize), checked), descent))


@repeatable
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
    **reading: Unpack[DataOptions],
) -> PenalisedFit:
    """Minimise MSE + penalty·(l1_ratio·‖w‖₁ + (1 − l1_ratio)·‖w‖²) over the standardised weights.

    With no penalty, or a grid of them, cross-validation over 10 seeded `folds` takes the one of
    least error or, with `rule="1se"`, the largest within one standard error of that.
    """
    # Their LAPACK routines are slow to import.
    from regreport.models.cross_validation import Folds
    from regreport.models.lasso import Lasso

    checked, standardize = arguments.penalty(penalty), arguments.flag("standardize", standardize)
    if l1_ratio == 0:
        raise UsageError("l1_ratio=0 is ridge regression. Use ridge, or a ratio above 0.")
    l1_ratio = arguments.positive("l1_ratio", l1_ratio, most=1)
    require_choice("rule", rule, ["min", "1se"])
    if rule != "min" and isinstance(checked, float):
        raise UsageError("rule chooses among penalties, so it cannot go with a single one.")
    folds = None if folds is None else arguments.whole("folds", folds, 2, _MOST_FOLDS)
    seed = arguments.whole("seed", seed, 0, 2**32 - 1)
    parsed, roles = arguments.with_response(formula), arguments.roles(id, weights, None)
    design = open_design(parsed, data, reading, functions, roles, MOST_WIDE_COLUMNS)
    problem = standardised(design, standardize)
    return PenalisedFit(
        PenalisedModel(Lasso(problem, checked, l1_ratio, Folds(problem.columns, folds, seed), rule))
    )


@repeatable
def collinearity(
    formula: str,
    data: Data,
    *,
    weights: str | None = None,
    frequencies: str | None = None,
    id: str | None = None,
    functions: UserFunctions | None = None,
    **reading: Unpack[DataOptions],
) -> CollinearityFit:
    """Measure how the columns of a formula, such as "~ a + b", depend on each other."""
    roles = arguments.roles(id, weights, frequencies)
    design = open_design(parse(formula), data, reading, functions, roles)
    if not design.terms:
        raise FormulaError("The formula has no predictors. Name some after the '~'.")
    return CollinearityFit(CollinearityModel(solve(design)))


def report(fits: object, *, common_rows: bool = False, **options: Unpack[ReportOptions]) -> Report:
    """A report on one fit, or on a dict of them by name, with the options of `Fit.report`.

    A fit may be a statsmodels result. `common_rows` fits the models again on the rows
    that all of them can use.
    """
    layout = Layout.of(options)
    given = fits if isinstance(fits, Mapping) else {None: fits}
    if not given:
        raise UsageError("report() needs at least one fit.")
    named = {name: _as_analysis(fit) for name, fit in given.items()}
    if arguments.flag("common_rows", common_rows):
        named = on_common_rows(named)
    return report_on(named, layout, common_rows)


def _as_analysis(fit: object) -> Analysis:
    if isinstance(fit, Analysis):
        return fit
    if type(fit).__module__.startswith("statsmodels.") and hasattr(fit, "model"):
        from regreport.api.foreign import from_statsmodels
        from regreport.api.generalised import glm

        return from_statsmodels(fit, ols, glm)
    raise UsageError(
        "report() takes fits from regreport or statsmodels, or a dict of them, not "
        f"{type(fit).__name__}."
    )
