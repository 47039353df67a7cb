"""Standard errors, hypotheses, adjusted means and comparisons of models."""

from typing import Literal

from regreport.results.record import Record, Value

Vcov = Literal["classical", "HC0", "HC1", "HC2", "HC3", "cluster", "NW"]
Adjustment = Literal["holm", "bonferroni", "tukey", "none"]


class Errors(Record, frozen=True):
    """The covariance behind every error and test of a model, and the df of t, or None for z."""

    vcov: Vcov
    df: int | None
    cluster: str | None
    n_clusters: int | None
    time: str | None
    lags: int | None


class Hypothesis(Record, frozen=True):
    """A Wald test. With one restriction, `estimate` is its left side less its right."""

    hypothesis: str
    df: int
    df_residual: int | None
    statistic: Value
    p_value: Value
    estimate: Value
    std_error: Value


class Estimate(Record, frozen=True):
    """A mean, or a difference of two. Everything is None where the data cannot estimate it."""

    label: str
    estimate: Value
    std_error: Value
    conf_low: Value
    conf_high: Value


class Contrast(Estimate, frozen=True):
    statistic: Value
    p_value: Value


class FactorMeans(Record, frozen=True):
    """The contrasts are corrected by Holm's method, and their intervals by Bonferroni's.

    In a generalised model both are on the link's scale, and `predicted` has the means taken back.
    """

    factor: str
    means: list[Estimate]
    contrasts: list[Contrast]
    predicted: list[Estimate] = []


class CellMeans(Record, frozen=True):
    """The means of `factor` at each level of another, with which it interacts."""

    factor: str
    within: str
    by_level: dict[str, FactorMeans]

    @property
    def is_taken_back(self) -> bool:
        return all(means.predicted for means in self.by_level.values())


class LevelSlopes(Record, frozen=True):
    """Of a model column at each level of a factor, on the scale of any link."""

    column: str
    factor: str
    slopes: list[Contrast]


class NestedTest(Record, frozen=True):
    """The F test of what the `larger` model adds, with that model's covariance."""

    smaller: str
    larger: str
    df: int
    df_residual: int | None
    statistic: Value
    p_value: Value


class Comparison(Record, frozen=True):
    """What can fairly be compared. Criteria are on the scale of the data's own response."""

    same_rows: bool
    same_response: bool
    refitted: bool
    aic: list[Value]
    bic: list[Value]
    nested: list[NestedTest]
