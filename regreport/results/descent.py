"""A run of gradient descent."""

from typing import Literal

from regreport.results.plots import Contours, Curve
from regreport.results.record import Record, Value


class Descent(Record, frozen=True):
    """Weights are in the units that the run worked in, which are standardised by default.

    The lists follow `iterations`, which thins out as the run goes on. `distance` is from the exact
    solution, relative to its length. `curvature_ratio` is the condition number squared.
    """

    converged: bool
    ending: Literal["tolerance", "diverged", "iteration_cap"]
    step: float
    largest_stable_step: float
    tolerance: float
    max_iterations: int
    iterations: list[int]
    loss: list[Value]
    gradient_norm: list[Value]
    distance: list[Value]
    least_loss: float
    columns: list[str]
    last_weights: list[Value]
    exact_weights: list[float]
    curvature_ratio: float
    iterations_per_digit: Value
    contours: Contours | None
    route: Curve | None
