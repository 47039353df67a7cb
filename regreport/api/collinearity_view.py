"""Collinearity measures as numbers and labelled tables, at any width."""

from __future__ import annotations

from math import exp
from typing import TYPE_CHECKING

from regreport.models.collinearity import CollinearityAnalysis
from regreport.results.collinearity import ColumnVif, Dependency, TermVif
from regreport.results.frames import frame, records_frame
from regreport.results.record import Value, defined

if TYPE_CHECKING:
    import pandas as pd

    from regreport.arrays import Floats


class CollinearityView:
    """All of it belongs to the model's columns without the intercept, and needs no further pass."""

    def __init__(self, analysis: CollinearityAnalysis) -> None:
        self._analysis = analysis

    @property
    def determinant(self) -> Value:
        """Of the correlation matrix. It is 0 with an exact dependency, or when it underflows."""
        return defined(exp(self._analysis.log_determinant))

    @property
    def log_determinant(self) -> Value:
        return defined(self._analysis.log_determinant)

    @property
    def condition_number(self) -> Value:
        """√(λmax/λmin) of the correlation matrix."""
        return defined(self._analysis.condition_number)

    @property
    def correlation(self) -> pd.DataFrame:
        return self._square(self._analysis.correlation)

    @property
    def covariance(self) -> pd.DataFrame:
        """With divisor n − 1."""
        return self._square(self._analysis.covariance)

    @property
    def response_correlation(self) -> pd.Series[float] | None:
        return self._series(self._analysis.response_correlation)

    @property
    def response_covariance(self) -> pd.Series[float] | None:
        return self._series(self._analysis.response_covariance)

    @property
    def vif(self) -> pd.DataFrame:
        """One row for each term, with the generalised VIF where it has several columns."""
        return records_frame(self._analysis.term_vifs, TermVif)

    @property
    def column_vif(self) -> pd.DataFrame:
        return records_frame(self._analysis.column_vifs, ColumnVif)

    @property
    def dependencies(self) -> list[Dependency]:
        """Exact dependencies, then near ones, as equations in the units of the data."""
        return list(self._analysis.dependencies)

    def condition_indices(self, *, centred: bool = False) -> pd.DataFrame:
        """Belsley's variance proportions by condition index. Centring drops the intercept."""
        belsley = self._analysis.belsley(centred)
        proportions = [dimension.proportions for dimension in belsley.dimensions]
        indices = [dimension.condition_index for dimension in belsley.dimensions]
        return frame(proportions, indices, belsley.columns, "condition_index")

    def __repr__(self) -> str:
        condition = self._analysis.condition_number
        return f"determinant {self.determinant}, condition number {condition:.6g}\n{self.vif}"

    def _square(self, matrix: Floats) -> pd.DataFrame:
        names = self._analysis.names
        return frame(matrix, names, names)

    def _series(self, values: Floats) -> pd.Series[float] | None:
        table = frame(values, self._analysis.names)
        return table.iloc[:, 0].rename(None) if self._analysis.has_response else None
