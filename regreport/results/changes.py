"""A model in brief, and how it differs from an earlier fit of the same model."""

from typing import Literal

from regreport.results.estimates import Coefficient, Term
from regreport.results.findings import Severity
from regreport.results.record import Record, Value

# Why two estimates of one name do not measure the same thing.
Obstacle = Literal["model", "reference", "basis", "aliased", "new", "gone", "undefined"]


class Weight(Record, frozen=True):
    """`estimate` and `error` are what a test of change uses: the most cautious error at hand, and
    for a penalised fit, the estimate without the penalty. `mean` and `sd` are the column's."""

    label: str
    coefficient: Coefficient
    estimate: Value
    error: Value
    mean: float
    sd: float
    # Of an indicator: the rows on its rarer side, on which its error rests.
    count: int | None = None


class Snapshot(Record, frozen=True, kw_only=True):
    """`definition` holds all that decides what the coefficients mean, but for the terms' bases.

    With `is_plain`, rows are independent and of equal weight. `effective_n` is a cautious count of
    such rows that would tell as much about the mean of the response.
    """

    name: str
    formula: str
    definition: list[str | None]
    conditions: list[str]
    response: str | None
    response_mean: Value
    response_sd: Value
    effective_n: float
    chooses_degree: bool
    is_penalised: bool
    is_plain: bool
    intercept: bool
    level: Value
    n_read: int
    n_used: int
    missing: dict[str, int]
    terms: list[Term]
    weights: list[Weight]
    aliased: list[str]
    measures: dict[str, float]
    df: int | None
    excess_kurtosis: Value
    findings: dict[str, Severity]
    link: str | None = None
    # Of the columns that are not `aliased`.
    largest_vif: Value = None
    condition_number: Value = None
    # The mean and SD of each numeric column that a term or the offset uses.
    predictors: dict[str, tuple[float, Value]] = {}


class Shift(Record, frozen=True):
    """`z` is a change over its standard error, and `size` the change on a scale free of units."""

    key: str
    label: str
    before: Value
    after: Value
    z: Value = None
    p_value: Value = None
    size: Value = None
    obstacle: Obstacle | None = None

    @property
    def gap(self) -> float:
        return abs((self.after or 0.0) - (self.before or 0.0))


class Changes(Record, frozen=True, kw_only=True):
    """`since` is when the baseline was made. `n_tests` counts the tests of the whole run.

    `level` is the fit at the baseline's mean predictors; where that cannot be had, there is the
    `mean` of the response. `spread` is the residual SD. `conditions` are the baseline's, if others.
    """

    since: str
    is_new: bool = False
    is_redefined: bool = False
    conditions: list[str] | None = None
    accepted: bool = False
    n_tests: int = 0
    rows_read: int = 0
    rows_used: int = 0
    incomplete: Shift | None = None
    missing: list[Shift] = []
    coefficients: list[Shift] = []
    rows: Shift | None = None
    level: Shift | None = None
    mean: Shift | None = None
    spread: Shift | None = None
    # The SD of the response.
    scale: Shift | None = None
    # The SDs of the predictors, with the tests of their means.
    predictors: list[Shift] = []
    has_few_rows: bool = False
    measures: list[Shift] = []
    new_findings: list[str] = []
    cleared_findings: list[str] = []
