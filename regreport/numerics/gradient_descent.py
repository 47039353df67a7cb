"""Gradient descent with a fixed step on ‖target − root·w‖² + penalty·‖w‖²."""

from __future__ import annotations

from collections.abc import Callable
from math import sqrt
from typing import Literal

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats

# With a stable step the gradient of a quadratic never grows, so this much growth is divergence.
_BLOW_UP = 1e3
# Every early iterate is kept, and later ones this far apart, relatively.
_THINNING = 0.02

Ending = Literal["tolerance", "diverged", "iteration_cap"]


class Run(Struct, frozen=True):
    """Some of the iterates, the first and the last among them."""

    ending: Ending
    iterations: list[int]
    weights: Floats
    gradient_norms: list[float]


def descend(
    root: Floats,
    target: Floats,
    penalty: float,
    start: Floats,
    step: float,
    tolerance: float,
    most_iterations: int,
    advance: Callable[[int], object],
) -> Run:
    iterations: list[int] = []
    points: list[Floats] = []
    norms: list[float] = []
    weights, due = start, 0
    ending: Ending | None = None
    for iteration in range(most_iterations + 1):
        gradient = 2 * ((root @ weights - target) @ root + penalty * weights)
        norm = sqrt(gradient @ gradient)
        if norm <= tolerance:
            ending = "tolerance"
        elif norms and not norm < _BLOW_UP * norms[0]:
            ending = "diverged"
        elif iteration == most_iterations:
            ending = "iteration_cap"
        if ending or iteration >= due:
            advance(iteration - (iterations[-1] if iterations else 0))
            iterations.append(iteration)
            points.append(weights)
            norms.append(norm)
            due = iteration + 1 + int(_THINNING * iteration)
        if ending:
            return Run(ending, iterations, np.array(points), norms)
        weights = weights - step * gradient
    raise AssertionError("The last iteration always ends the run.")
