"""Gradient descent for least squares and ridge, judged against the exact solution."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import log, nan

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats
from regreport.errors import UsageError, suggestion
from regreport.models.curves import contours_around
from regreport.models.standardised import Standardised
from regreport.numerics.gradient_descent import Run, descend
from regreport.progress import progress
from regreport.results.descent import Descent
from regreport.results.plots import Contours, Curve
from regreport.results.record import defined, defined_list

Start = float | Sequence[float] | Mapping[str, float] | None

_DEFAULT_ITERATIONS = 100_000
# The default tolerance, as a share of the gradient's norm at zero.
_DEFAULT_TOLERANCE = 1e-10
# A run that ends further than this from the exact solution, relatively, has stopped short.
_NEAR_ENOUGH = 1e-3
_RINGS = (0.02, 0.1, 0.25, 0.55, 1.0)


class DescentOptions(Struct, frozen=True):
    start: Start = None
    step: float | None = None
    tolerance: float | None = None
    max_iterations: int | None = None


def run_descent(
    problem: Standardised, penalty: float, exact: Floats, options: DescentOptions
) -> tuple[Descent, Floats]:
    """The record of a run, and the weights to report: its own, or the exact ones if it failed."""
    root, target = problem.root, problem.target
    curvatures = 2 * (problem.spectrum.values**2 + penalty)
    is_full_rank = len(curvatures) == len(exact)
    steepest, flattest = (
        curvatures[0],
        curvatures[-1] if is_full_rank or not penalty else 2 * penalty,
    )
    step = float(options.step or 1 / steepest)
    scale = float(2 * np.linalg.norm(target @ root)) or 1.0
    tolerance = options.tolerance or _DEFAULT_TOLERANCE * scale
    most = options.max_iterations or _DEFAULT_ITERATIONS
    start = _start(problem, options.start)
    with progress("Gradient descent", most, "step") as advance, np.errstate(all="ignore"):
        run = descend(root, target, penalty, start, step, tolerance, most, advance)
        losses = problem.mse(run.weights) + penalty * np.square(run.weights).sum(axis=1)
        length = np.linalg.norm(exact) or np.linalg.norm(start) or 1.0
        distances = np.linalg.norm(run.weights - exact, axis=1) / length
    is_unstable = step * steepest >= 2 and run.ending != "tolerance"
    converged = run.ending == "tolerance" and bool(distances[-1] <= _NEAR_ENOUGH)
    rate = max(abs(1 - step * steepest), abs(1 - step * flattest))
    least = float(problem.mse(exact) + penalty * exact @ exact)
    contours, route = _route(problem, penalty, exact, least, run)
    record = Descent(
        converged=converged,
        ending="diverged" if is_unstable else run.ending,
        step=step,
        largest_stable_step=float(2 / steepest),
        tolerance=tolerance,
        max_iterations=most,
        iterations=run.iterations,
        loss=defined_list(losses),
        gradient_norm=defined_list(run.gradient_norms),
        distance=defined_list(distances),
        least_loss=least,
        columns=problem.names,
        last_weights=defined_list(run.weights[-1]),
        exact_weights=exact.tolist(),
        curvature_ratio=float(steepest / flattest),
        iterations_per_digit=defined(max(log(0.1) / log(max(rate, 1e-16)), 1) if rate < 1 else nan),
        contours=contours,
        route=route,
    )
    return record, run.weights[-1] if converged else exact


def _start(problem: Standardised, start: Start) -> Floats:
    names = problem.names
    if isinstance(start, Mapping):
        for name in start:
            if name not in names:
                hint = suggestion(str(name), names, "columns with weights")
                raise UsageError(f"start names {name!r}, which has no weight. {hint}")
        start = [start.get(name, 0.0) for name in names]
    try:
        weights = np.broadcast_to(np.asarray(0.0 if start is None else start, float), len(names))
    except (TypeError, ValueError):
        weights = np.array([nan])
    if not (np.abs(weights) < 1e100).all():
        raise UsageError(
            f"start must be one finite number, or {len(names)}: a standardised weight for each "
            "column, with none for the intercept."
        )
    return weights.copy()


def _route(
    problem: Standardised, penalty: float, exact: Floats, least: float, run: Run
) -> tuple[Contours | None, Curve | None]:
    """Over the two most correlated of the columns with the furthest to go."""
    if len(exact) < 2:
        return None, None
    candidates = np.sort(np.argsort(-np.abs(run.weights[0] - exact), kind="stable")[:50])
    units = problem.root[:, candidates] / np.linalg.norm(problem.root[:, candidates], axis=0)
    cosines = np.triu(np.abs(units.T @ units) + 1, 1)
    pair = candidates[list(np.unravel_index(cosines.argmax(), cosines.shape))]
    root = np.vstack([problem.root[:, pair], np.sqrt(penalty) * np.eye(2)])
    offsets = run.weights[:, pair] - exact[pair]
    reach = float(np.square(root @ offsets[0]).sum()) or least or 1.0
    names = [problem.names[column] for column in pair]
    contours = contours_around(root, exact[pair], names, least, [reach * share for share in _RINGS])
    # A diverging route is followed only until it has clearly left the picture.
    size = np.ptp([contours.rings[-1].x, contours.rings[-1].y], axis=1).max()
    in_view = np.logical_and.accumulate(np.abs(offsets).max(axis=1) < 3 * size)
    in_view[: max(in_view.sum(), 2)] = (
        np.abs(offsets[: max(in_view.sum(), 2)]).max(axis=1) < 1e6 * size
    )
    return contours, Curve(*run.weights[in_view][:, pair].T.tolist())
