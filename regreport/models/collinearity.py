"""Correlations, VIFs, condition indices and dependencies, from the factored summary."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import exp, inf, nan, sqrt

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.design.coding import CodedTerm
from regreport.models.columns import Columns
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
# In SDs of its column. A smaller constant is what rounding leaves of a zero.
_ROUNDING = 1e-10
_MOST_PAIRS = 10
_MOST_SEARCHED_COLUMNS = 5_000
_WEAKEST_DIMENSIONS = 10
_OVERVIEW_CELLS = 100


class CollinearityAnalysis:
    """Each measure is computed on first use. Arrays leave out the constant."""

    def __init__(self, solution: Columns, with_response: bool = True) -> None:
        self.has_response = with_response and solution.design.response is not None
        self._solution = solution
        self._design = solution.design
        self.names = self._design.names[1:]
        self._size = len(self.names)
        # Held rows have no factor, and so no measure that needs one.
        self._own: Triangle | None = None
        self._centred: Triangle | None = None
        self._kept = np.arange(0)
        if isinstance(solution, Solution):
            self._own, self._centred = solution.own, solution.centred
            self._kept = solution.centred.kept[1:]
        self._unit = _unit_factor(self._centred, self._kept)

    @cached_property
    def correlation(self) -> Floats:
        """Of the model columns."""
        correlation = self._correlations(np.s_[1 : self._size + 1])
        np.fill_diagonal(correlation, np.where(self._sds > 0, 1.0, nan))
        return correlation

    @cached_property
    def covariance(self) -> Floats:
        return np.nan_to_num(self.correlation) * np.outer(self._sds, self._sds) * self._bessel

    @cached_property
    def response_correlation(self) -> Floats:
        return self._correlations(np.s_[-1:])[:, 0]

    @cached_property
    def response_covariance(self) -> Floats:
        sds = self._sds * self._solution.sds[-1]
        return np.asarray(np.nan_to_num(self.response_correlation) * sds * self._bessel)

    @property
    def _sds(self) -> Floats:
        return self._solution.sds[1 : self._size + 1]

    @property
    def _bessel(self) -> float:
        return self._solution.n / (self._solution.n - 1 or nan)

    def _correlations(self, others: slice) -> Floats:
        root, own = self._solution.centred_root, np.s_[1 : self._size + 1]
        lengths = np.where(self._solution.sds > 0, self._solution.sds, nan)
        products = root[:, own].T @ root[:, others] / self._solution.total_weight
        return np.asarray(np.clip(products / lengths[own, None] / lengths[others], -1.0, 1.0))

    @property
    def log_determinant(self) -> float:
        if not self._own and self._size < self._solution.tally.n_used:
            return nan
        return self._unit.log_determinant if len(self._kept) == self._size else -inf

    @property
    def condition_number(self) -> float:
        return self._remaining_condition if len(self._kept) == self._size else inf

    @cached_property
    def term_vifs(self) -> list[TermVif]:
        if not self._own:
            return [TermVif(t.name, len(t.columns), None, None, None) for t in self._design.terms]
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
        for term in self._nested:
            pieces = (self._design.pieces[column] for column in term.columns)
            if any(sum(p.power for p in own if p.level is None) > 1 for own in pieces):
                # Centring these within levels would take another pass.
                for other in (t for t in self._design.terms if {*t.inputs} & {*term.inputs}):
                    table[other.columns.start - 1 : other.columns.stop - 1, 2] = nan
        return [ColumnVif(n, *row) for n, row in zip(self.names, defined_list(table), strict=True)]

    def belsley(self, centred: bool, most: int | None = None) -> Belsley:
        """Centred is SAS's COLLINOINT. Uncentred, with the intercept as a column, is its COLLIN."""
        kept = self._kept if centred or not self._own else self._own.kept
        if not len(kept):
            return Belsley([], [])
        unit = self._unit if centred else _unit_factor(self._own, kept)
        rows = np.s_[-most:] if most else np.s_[:]
        parts = np.square(unit.spectrum[0]), unit.condition_indices, unit.variance_proportions
        dimensions = zip(*(part[rows].tolist() for part in parts), strict=True)
        names = [self._design.names[column] for column in kept]
        return Belsley(names, [Dimension(*dimension) for dimension in dimensions])

    @cached_property
    def dependencies(self) -> list[Dependency]:
        own, means, sds = self._own, self._solution.means, self._solution.sds
        if not own:
            return []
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
            if abs(constant) < _ROUNDING * sds[column]:
                constant = 0.0
            found.append(self._dependency(column, constant, others, weights, unexplained))
        return found

    @cached_property
    def strongest_pairs(self) -> list[Pair]:
        if not self._has_matrix:
            return []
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
        is_wide = self._size > MOST_MATRIX_COLUMNS
        has_response = self.has_response
        most = _WEAKEST_DIMENSIONS if is_wide else None
        remaining = self._unit.log_determinant
        return Collinearity(
            columns=self.names,
            determinant=defined(exp(self.log_determinant)),
            log_determinant=defined(self.log_determinant),
            condition_number=defined(self.condition_number),
            correlation=None if is_wide else defined_list(self.correlation),
            covariance=None if is_wide else defined_list(self.covariance),
            vif=self.term_vifs,
            column_vif=self.column_vifs,
            variance=defined_list(self._sds**2 * self._bessel),
            response_correlation=defined_list(self.response_correlation) if has_response else None,
            response_covariance=defined_list(self.response_covariance) if has_response else None,
            response_variance=defined(self._solution.sds[-1] ** 2 * self._bessel)
            if has_response
            else None,
            set_aside=[
                name for k, name in enumerate(self.names, 1) if self._own and k not in self._place
            ],
            factored=self._own is not None,
            remaining=Conditioning(exp(remaining), remaining, defined(self._remaining_condition)),
            belsley=self.belsley(False, most),
            belsley_centred=self.belsley(True, most),
            dependencies=self.dependencies,
            strongest_pairs=self.strongest_pairs,
            correlation_overview=defined_list(_overview(self.correlation))
            if is_wide and self._has_matrix
            else None,
            feasible_correlation=self._feasible_correlation() if has_response else None,
            between_inputs_vif=defined(self._between_inputs_vif()),
        )

    @property
    def _has_matrix(self) -> bool:
        return self._size <= _MOST_SEARCHED_COLUMNS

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
        degrees = (sum(piece.power for piece in pieces) for pieces in self._design.pieces)
        if not self._centred or max(degrees) < 2:
            return self._unit
        design, solution = self._design, self._solution
        # With no intercept, a variable is shifted in some working columns and not in others.
        r, means = (
            (self._centred.factor.r, solution.working_means)
            if design.intercept
            else (self._centred.columns, solution.means)
        )
        r = design.matrix.centring(means).inverse_columns(r)[np.ix_(self._kept, self._kept)]
        for term in self._nested:  # Its numbers are centred within each level.
            own = self._places([term])
            lower = self._places(t for t in design.terms if {*t.variables} < {*term.variables})
            r[:, own] -= r[:, lower] @ np.linalg.lstsq(r[:, lower], r[:, own])[0]
        return UnitFactor.of(r, np.linalg.inv(r))

    @cached_property
    def _nested(self) -> list[CodedTerm]:
        """As g:x in g/x: numbers with a slope of their own at every level."""
        return [
            term
            for term in self._design.coding.compound_terms
            if not any(term.contrasts)
            and 0 < sum(v.kind == "factor" for v in term.variables) < len(term.variables)
        ]

    def _between_inputs_vif(self) -> float:
        families: dict[frozenset[str], list[CodedTerm]] = {}
        for term in self._design.terms:
            families.setdefault(frozenset(term.inputs), []).append(term)
        blocks = filter(None, map(self._places, families.values()))
        logs = (self._centred_unit.log_generalised_vif(block) / len(block) for block in blocks)
        return exp(max(logs, default=nan))

    def _feasible_correlation(self) -> tuple[float, float] | None:
        if self._size != 2 or np.isnan(self.response_correlation).any():
            return None
        first, second = self.response_correlation.tolist()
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


def _unit_factor(triangle: Triangle | None, columns: Integers) -> UnitFactor:
    if triangle is None:
        return UnitFactor(np.empty((0, 0)), np.empty((0, 0)))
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
