"""The comparison of a predictor's degrees."""

from typing import Literal

from regreport.results.estimates import Part
from regreport.results.plots import Curve
from regreport.results.record import Record, Value


class DegreeRow(Record, frozen=True):
    """`per_sd` follows the `parts` of the comparison, as far as this degree has them."""

    degree: int
    r_squared: Value
    adj_r_squared: Value
    aic: Value
    log_determinant: Value
    loocv_mse: Value
    per_sd: list[Value]
    curve: Curve | None = None


class DegreeChoice(Record, frozen=True):
    """`lowest` has the least LOOCV error, or AIC where that is undefined.

    `close` is a lower degree than the recommended one that does nearly as well.
    """

    predictor: str
    input: str
    basis: Literal["poly", "trig"]
    parts: list[Part]
    rows: list[DegreeRow]
    criterion: Literal["loocv_mse", "aic"]
    lowest: int
    recommended: int
    close: int | None
