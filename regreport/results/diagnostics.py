"""Tests of a fit's assumptions, and what the results would be if they were dropped."""

from regreport.results.record import Record, Value


class Test(Record, frozen=True):
    statistic: Value
    df: int | None
    p_value: Value


class Departure(Record, frozen=True):
    """The clearest of several tested patterns, along a model column or else the fitted values.

    The p-value allows for the number tried.
    """

    column: str | None
    size: float
    p_value: float


class Alternative(Record, frozen=True):
    """Each coefficient as another analysis would give it."""

    estimate: list[Value]
    std_error: list[Value]
    p_value: list[Value]
    # Under other errors: of each of the model's `level_slopes` in turn.
    slope_p_values: list[Value] = []


class UnusualRow(Record, frozen=True):
    """`p_value` is the outlier test's, after Bonferroni. `dfbetas` is the largest, on `moves`."""

    label: str
    observed: float
    fitted: float
    leverage: float
    student_residual: Value
    p_value: Value
    cooks_distance: float
    dffits: Value
    dfbetas: Value
    moves: str


class Deletion(Record, frozen=True):
    """The fit without the rows that are outliers, or that alone move it far.

    `dfbetas` is the largest of the first row to go.
    """

    count: int
    labels: list[str]
    least_p_value: float
    sigma: float
    coefficients: Alternative
    dfbetas: Value = None


class Diagnostics(Record, frozen=True):
    """`spread.size` is how much the errors' SD varies: its own SD over its mean.

    `curve.size` is the share of the residual variance that a cubic would remove.
    """

    breusch_pagan: Test
    spread: Departure | None
    hc3: Alternative
    reset: Test
    curve: Departure | None
    jarque_bera: Test
    skewness: float
    excess_kurtosis: float
    outlier: Test
    durbin_watson: Test | None
    autocorrelation: Value
    newey_west: Alternative | None
    unusual: list[UnusualRow]
    deletion: Deletion | None
