"""Correlations, VIFs, condition indices and dependencies, from the factored summary."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import exp, inf, nan, sqrt

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.design.coding import CodedTerm
from regreport.models.solution import Solution, Triangle
from regreport.numerics.collinear import UnitFactor
from regreport.numerics.sketch import largest
from regreport.results.collinearity import (
    MOST_MATRIX_COLUMNS,
    Belsley,
    Collinearity,
    ColumnVif,
    Conditioning,
    Dependency,
    Dimension,
    Pair,
    TermVif,
)
from regreport.results.record import defined, defined_list

_WRITTEN_FROM_VIF = 10.0
_MOST_NEAR_DEPENDENCIES = 5
_MOST_PAIRS = 10
_WEAKEST_DIMENSIONS = 10
_OVERVIEW_CELLS = 100


class CollinearityAnalysis:
    """Each measure is computed on first use. Arrays leave out the constant."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._design = solution.design
        self.names = self._design.names[1:]
        self._size = len(self.names)
        self._kept = solution.centred.kept[1:]
        self._unit = _unit_factor(solution.centred, self._kept)

    @cached_property
    def correlation(self) -> Floats:
        """Of the model columns, followed by the response if there is one."""
        sds = self._solution.sds[1:]
        lengths = np.where(sds > 0, sds, nan) * sqrt(self._solution.summary.total_weight)
        units = self._solution.centred.columns[1:, 1:] / lengths
        correlation = np.clip(units.T @ units, -1.0, 1.0)
        np.fill_diagonal(correlation, np.where(sds > 0, 1.0, nan))
        return np.asarray(correlation)

    @cached_property
    def covariance(self) -> Floats:
        n, sds = self._solution.summary.n_rows, self._solution.sds[1:]
        return np.asarray(np.nan_to_num(self.correlation) * np.outer(sds, sds) * n / (n - 1 or nan))

    @property
    def log_determinant(self) -> float:
        return self._unit.log_determinant if len(self._kept) == self._size else -inf

    @property
    def condition_number(self) -> float:
        return self._remaining_condition if len(self._kept) == self._size else inf

    @cached_property
    def term_vifs(self) -> list[TermVif]:
        rows = []
        for term in self._design.terms:
            block = self._places([term])
            log_vif = self._unit.log_generalised_vif(block) if block else nan
            with np.errstate(over="ignore"):
                values = np.exp([log_vif, log_vif / (len(block) or 1), -log_vif])
            rows.append(TermVif(term.name, len(block), *map(defined, values)))
        return rows

    @cached_property
    def column_vifs(self) -> list[ColumnVif]:
        table = np.full((self._size, 3), nan)
        vif = self._unit.vif
        table[self._kept - 1] = np.column_stack([vif, 1 / vif, self._centred_unit.vif])
        return [ColumnVif(n, *row) for n, row in zip(self.names, defined_list(table), strict=True)]

    def belsley(self, centred: bool, most: int | None = None) -> Belsley:
        """Centred is SAS's COLLINOINT. Uncentred, with the intercept as a column, is its COLLIN."""
        kept = self._kept if centred else self._solution.own.kept
        if not len(kept):
            return Belsley([], [])
        unit = self._unit if centred else _unit_factor(self._solution.own, kept)
        rows = np.s_[-most:] if most else np.s_[:]
        parts = np.square(unit.spectrum[0]), unit.condition_indices, unit.variance_proportions
        dimensions = zip(*(part[rows].tolist() for part in parts), strict=True)
        names = [self._design.names[column] for column in kept]
        return Belsley(names, [Dimension(*dimension) for dimension in dimensions])

    @cached_property
    def dependencies(self) -> list[Dependency]:
        own, means, sds = self._solution.own, self._solution.means, self._solution.sds
        found = []
        for column in (np.flatnonzero(~own.factor.kept[1 : self._size + 1]) + 1).tolist():
            weights = own.regression(column, exact=True)
            others = np.flatnonzero(weights[1:]) + 1
            found.append(self._dependency(column, weights[0], others, weights[others], None))
        near = self._unit.near_dependencies(_WRITTEN_FROM_VIF)
        for place, partners, betas, unexplained in itertools.islice(near, _MOST_NEAR_DEPENDENCIES):
            column, others = self._kept[place], self._kept[partners]
            weights = betas * sds[column] / sds[others]
            constant = means[column] - weights @ means[others]
            found.append(self._dependency(column, constant, others, weights, unexplained))
        return found

    @cached_property
    def strongest_pairs(self) -> list[Pair]:
        first, second = np.triu_indices(self._size, 1)
        values = self.correlation[first, second]
        best = largest(np.nan_to_num(np.abs(values), nan=-1.0), _MOST_PAIRS)
        return [
            Pair(self.names[first[k]], self.names[second[k]], float(values[k]))
            for k in best
            if not np.isnan(values[k])
        ]

    @cached_property
    def record(self) -> Collinearity:
        own = np.s_[: self._size, : self._size]
        is_wide = self._size > MOST_MATRIX_COLUMNS
        has_response = self._design.response is not None
        most = _WEAKEST_DIMENSIONS if is_wide else None
        remaining = self._unit.log_determinant
        return Collinearity(
            columns=self.names,
            determinant=exp(self.log_determinant),
            log_determinant=defined(self.log_determinant),
            condition_number=defined(self.condition_number),
            correlation=None if is_wide else defined_list(self.correlation[own]),
            covariance=None if is_wide else defined_list(self.covariance[own]),
            vif=self.term_vifs,
            column_vif=self.column_vifs,
            variance=defined_list(self.covariance.diagonal()[: self._size]),
            response_correlation=defined_list(self.correlation[-1, :-1]) if has_response else None,
            response_covariance=defined_list(self.covariance[-1, :-1]) if has_response else None,
            response_variance=defined(self.covariance[-1, -1]) if has_response else None,
            set_aside=[name for k, name in enumerate(self.names, 1) if k not in self._place],
            remaining=Conditioning(exp(remaining), remaining, defined(self._remaining_condition)),
            belsley=self.belsley(False, most),
            belsley_centred=self.belsley(True, most),
            dependencies=self.dependencies,
            strongest_pairs=self.strongest_pairs,
            correlation_overview=defined_list(_overview(self.correlation[own]))
            if is_wide
            else None,
            feasible_correlation=self._feasible_correlation() if has_response else None,
            between_inputs_vif=defined(self._between_inputs_vif()),
        )

    @property
    def _remaining_condition(self) -> float:
        return float(self._unit.condition_indices[-1]) if len(self._kept) else nan

    @cached_property
    def _place(self) -> dict[int, int]:
        return {column: place for place, column in enumerate(self._kept.tolist())}

    def _places(self, terms: Iterable[CodedTerm]) -> list[int]:
        return [self._place[c] for term in terms for c in term.columns if c in self._place]

    @cached_property
    def _centred_unit(self) -> UnitFactor:
        """The factor that centring each variable before taking powers and products would give."""
        if all(sum(piece.power for piece in pieces) < 2 for pieces in self._design.pieces):
            return self._unit
        summary, factor = self._solution.summary, self._solution.centred.factor
        centring = self._design.matrix.centring(summary.products.high[0] / summary.total_weight)
        r = centring.inverse_columns(factor.r)[np.ix_(self._kept, self._kept)]
        return UnitFactor.of(r, np.linalg.inv(r))

    def _between_inputs_vif(self) -> float:
        families: dict[frozenset[str], list[CodedTerm]] = {}
        for term in self._design.terms:
            families.setdefault(frozenset(term.inputs), []).append(term)
        blocks = filter(None, map(self._places, families.values()))
        logs = (self._centred_unit.log_generalised_vif(block) / len(block) for block in blocks)
        return exp(max(logs, default=nan))

    def _feasible_correlation(self) -> tuple[float, float] | None:
        if self._size != 2 or np.isnan(self.correlation).any():
            return None
        first, second = self.correlation[-1, :2].tolist()
        margin = sqrt((1 - first**2) * (1 - second**2))
        return first * second - margin, first * second + margin

    def _dependency(
        self,
        column: int,
        constant: float,
        others: Sequence[int] | Integers,
        weights: Floats,
        unexplained: float | None,
    ) -> Dependency:
        names = self._design.names
        terms = {names[other]: float(w) for other, w in zip(others, weights, strict=True)}
        exact = unexplained is None
        return Dependency(names[column], float(constant) + 0.0, terms, exact, unexplained or 0.0)


def _unit_factor(triangle: Triangle, columns: Integers) -> UnitFactor:
    block = np.ix_(columns, columns)
    return UnitFactor.of(triangle.columns[block], triangle.inverse[block])


def _overview(correlation: Floats) -> Floats:
    """Shrink a matrix, keeping the entry of largest size in each block, off the diagonal."""
    values = np.nan_to_num(correlation) * (1 - np.eye(len(correlation)))
    starts = np.linspace(0, len(values), _OVERVIEW_CELLS, endpoint=False).astype(int)
    high, low = (
        end.reduceat(end.reduceat(values, starts, axis=0), starts, axis=1)
        for end in (np.maximum, np.minimum)
    )
    return np.where(high >= -low, high, low)
