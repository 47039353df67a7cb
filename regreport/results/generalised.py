"""What a generalised linear model, or a model of a logarithm, adds to the results."""

from typing import Literal

from regreport.results.diagnostics import Departure, UnusualRow
from regreport.results.inference import Estimate
from regreport.results.plots import Curve
from regreport.results.record import Record, Value

# Under these, the mean falls as the linear predictor rises.
FALLING_LINKS = ("inverse", "1/mu^2")

RatioKind = Literal["odds", "risk", "rate", "mean", "geometric mean"]


class Ratio(Record, frozen=True):
    """A coefficient and its limits, exponentiated."""

    term: str
    ratio: Value
    conf_low: Value
    conf_high: Value
    percent_change: Value


class DevianceRow(Record, frozen=True):
    """What a term adds to those before it. The statistic is χ² or, with a free dispersion, F."""

    term: str
    df: int
    deviance: Value
    residual_deviance: Value
    statistic: Value
    p_value: Value


class Confusion(Record, frozen=True):
    """A probability at the threshold is classed as the event."""

    threshold: float
    true_positive: float
    false_positive: float
    false_negative: float
    true_negative: float
    sensitivity: Value
    specificity: Value
    accuracy: float


class Classification(Record, frozen=True):
    """All in-sample. `calibration` is the observed share against the mean probability, in bins."""

    event_share: float
    roc: Curve
    calibration: Curve
    confusion: Confusion
    # Whether close probabilities were ranked as one, for the AUCs and the two curves.
    approximate: bool = False


class Separation(Record, frozen=True):
    """The columns with no finite estimate, and how many rows are predicted perfectly."""

    columns: list[str]
    count: int
    complete: bool


class Generalised(Record, frozen=True):
    """`pearson_ratio` is Pearson's χ² over its df, where that measures dispersion.

    `curve.size` is the share of that χ² which a cubic would remove. Where counts are all 0 or 1, it
    is large even if the model is right. `robust_ratio`, by which HC0 variances exceed the
    classical ones on average, then takes its place.
    """

    family: str
    distribution: str
    link: str
    method: Literal["ml", "firth"]
    event: str | None
    other: str | None
    converged: bool
    iterations: int
    has_unit_dispersion: bool
    pearson_ratio: Value
    pearson_p_value: Value
    theta_at_limit: bool
    separation: Separation | None
    residual_kind: Literal["quantile", "deviance"]
    deviance_table: list[DevianceRow]
    marginal_effects: list[Estimate]
    marginal_rows: int
    classification: Classification | None
    unusual: list[UnusualRow]
    largest_cooks_distance: Value
    curve: Departure | None = None
    robust_ratio: Value = None
    robust_p_value: Value = None

    @property
    def excess_variance(self) -> tuple[Value, Value]:
        """The ratio that applies, and its p-value."""
        if self.robust_ratio is None:
            return self.pearson_ratio, self.pearson_p_value
        return self.robust_ratio, self.robust_p_value
