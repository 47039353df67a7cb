"""What a penalised fit adds to a model's results."""

from typing import Literal

from regreport.results.plots import Curve
from regreport.results.record import Record, Value


class Path(Record, frozen=True):
    """`per_sd` has a row for each penalty, from the largest, and an entry for each of `columns`.

    The lasso leaves out columns that are zero throughout. A path of very many columns keeps the
    largest, and is then not `complete`. `df` counts non-zero weights, or ridge's effective ones.
    """

    penalties: list[float]
    columns: list[str]
    per_sd: list[list[float]]
    complete: bool
    df: list[float]
    cv_mse: list[Value]
    cv_std_error: list[float] | None = None


class Entrant(Record, frozen=True):
    """The largest penalty of the grid at which a column is in, and how many folds kept it."""

    term: str
    penalty: float
    folds_kept: int


class Shrinkage(Record, frozen=True):
    """What ridge did to the conditioning. The VIFs are in the order of the model's columns."""

    vif: list[Value]
    condition_before: Value
    condition_after: Value


class Ball(Record, frozen=True):
    """With two columns: the weights that the bound allows, and the contours that reach them."""

    outline: Curve
    rings: list[Curve]
    unpenalised: tuple[float, float]
    penalised: tuple[float, float]


class Penalisation(Record, frozen=True, kw_only=True):
    """`bound` is the penalised norm at the solution: constraining it to that gives the same fit.

    `edge` says that the best penalty is the smallest or largest tried. `optimality` is the worst
    breach of the lasso's optimality conditions, relative to the penalty.
    """

    penalty: float
    l1_ratio: float
    standardize: bool
    chosen_by: Literal["given", "min", "1se"]
    own_grid: bool
    best: Value
    one_se: Value = None
    edge: Literal["smallest", "largest"] | None
    folds: int | None = None
    seed: int | None = None
    bound: float
    sklearn: dict[str, float]
    glmnet: dict[str, float]
    optimality: Value = None
    path: Path
    ridge_path: Path | None = None
    entrants: list[Entrant] = []
    unpenalised: list[Value] | None
    unpenalised_errors: list[Value] | None = None
    unpenalised_curve: Curve | None
    shrinkage: Shrinkage | None = None
    ball: Ball | None
    # Of the errors, on left-out rows where those are at hand.
    excess_kurtosis: Value = None
