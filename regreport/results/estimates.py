"""A model's terms, coefficients and statistics."""

from typing import Literal

from regreport.results.record import Record, Value

# Why a fit has no usable estimate of its error variance.
Degeneracy = Literal["exact_fit", "constant_response", "no_residual_df"]
TermKind = Literal["slope", "powers", "basis", "factor", "interaction"]


class Part(Record, frozen=True):
    """One factor of the product that a model column is."""

    text: str
    power: int
    level: str | None


class ModelColumn(Record, frozen=True):
    """`sd` has divisor n. The intercept is not listed."""

    name: str
    parts: list[Part]
    mean: float
    sd: float


class Term(Record, frozen=True):
    """`inputs` are columns of the data; `references` gives each contrast's reference level."""

    name: str
    kind: TermKind
    columns: list[str]
    inputs: list[str]
    references: dict[str, str]
    knots: list[float]
    # What its bases and scalings took from the rows. Coefficients compare only if these agree.
    learned: list[float] = []


class Coefficient(Record, frozen=True):
    term: str
    estimate: Value
    std_error: Value
    statistic: Value
    p_value: Value
    conf_low: Value
    conf_high: Value
    per_sd: Value
    beta: Value


class Statistics(Record, frozen=True):
    """The glossary defines each."""

    r: Value = None
    r_squared: Value = None
    adj_r_squared: Value = None
    r_squared_centred: bool = True
    variance_total: Value = None
    variance_explained: Value = None
    mse: Value = None
    sigma: Value = None
    typical_error: Value = None
    f_statistic: Value = None
    f_p_value: Value = None
    df_model: int | None = None
    df_residual: int | None = None
    log_likelihood: Value = None
    aic: Value = None
    bic: Value = None
    loocv_mse: Value = None
    deviance: Value = None
    null_deviance: Value = None
    auc: Value = None
    penalty: Value = None
    effective_df: Value = None
    cv_mse: Value = None
    null_cv_mse: Value = None
    deviance_explained: Value = None
    mcfadden: Value = None
    dispersion: Value = None
    theta: Value = None
    cv_auc: Value = None
    brier: Value = None
    smearing: Value = None
    aic_unlogged: Value = None
    degeneracy: Degeneracy | None = None

    @property
    def held_out_mse(self) -> float:
        """By whichever cross-validation the fit has, and 0 if it has none."""
        return self.loocv_mse or self.cv_mse or 0.0


class AnovaRow(Record, frozen=True):
    term: str
    df: int
    sum_sq: Value
    mean_sq: Value
    statistic: Value
    p_value: Value
