"""Type II tests: each term, given every other term that does not contain it."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from regreport.arrays import Floats
from regreport.design.coding import CodedTerm
from regreport.design.variables import Variable
from regreport.models.least_squares import LeastSquares
from regreport.results.estimates import AnovaRow

_RANK_GAP = 1e-9


def type_two(fit: LeastSquares) -> list[AnovaRow]:
    """As car's `Anova`. What the other terms span, by an exact dependency, is not tested."""
    having: dict[Variable, list[CodedTerm]] = defaultdict(list)
    for term in fit.design.terms:
        for variable in term.variables:
            having[variable].append(term)
    hypotheses, rows = _Hypotheses(fit), []
    for term in fit.design.terms:
        if fit.has_no_estimate(term.columns):
            rows.append(AnovaRow(term.name, fit.n_estimable(term.columns), None, None, None, None))
            continue
        wider = (t for t in having[term.variables[0]] if set(term.variables) < set(t.variables))
        above = [column for other in wider for column in other.columns]
        restrictions, df = hypotheses.nested(above, [*term.columns])
        sums = fit.restricted(restrictions, given=len(restrictions) - df) if df else (0.0, 0.0)
        rows.append(fit.test(term.name, *sums, df))
    return rows


class _Hypotheses:
    """That some columns can be dropped, as rows whose products with the effects would be 0."""

    def __init__(self, fit: LeastSquares) -> None:
        self._fit, self._own = fit, fit.solution.own
        aliased = (np.flatnonzero(~fit.factor.kept[1:-1]) + 1).tolist()
        self._relations = np.zeros((len(aliased), len(fit.design.names)))
        for relation, column in zip(self._relations, aliased, strict=True):
            relation[:column] = self._own.regression(column, True)
        self._aliased = np.array(aliased, int)
        self._shifted_onto: dict[int, set[int]] = defaultdict(set)
        for lower, column, _ in fit.design.matrix.change.entries:
            self._shifted_onto[lower].add(column)

    def nested(self, first: list[int], then: list[int]) -> tuple[Floats, int]:
        """The rows for both sets of columns, and how many at the end the second set adds."""
        both = [*first, *then]
        if not (len(self._ties(first)) or len(self._ties(both))):
            # The working columns test the same hypothesis unless another is shifted along these.
            is_closed = all(self._shifted_onto[column].issubset(both) for column in both)
            inverse = self._fit.factor.inverse[:-1, :-1] if is_closed else self._own.inverse
            return inverse[self._kept(both)], len(self._kept(then))
        given, whole = self._directions(first), self._directions(both)
        added = np.linalg.svd(whole - whole @ given.T @ given, full_matrices=False)[2]
        df = len(whole) - len(given)
        return np.vstack([given, added[:df]]), df

    def _kept(self, columns: list[int]) -> list[int]:
        return [column for column in columns if self._fit.factor.kept[column]]

    def _ties(self, columns: list[int]) -> Floats:
        """The weights on these of the aliased columns that would stay, and so stand in for them."""
        if not len(self._aliased):
            return self._relations
        ties = self._relations[:, self._kept(columns)][~np.isin(self._aliased, columns)]
        return np.asarray(ties[ties.any(axis=1)])

    def _directions(self, columns: list[int]) -> Floats:
        """Orthonormal, and blind to what stands in for the columns."""
        kept = self._kept(columns)
        lengths = np.linalg.norm(self._own.columns[:, kept], axis=0)
        rows, ties = self._own.inverse[kept] * lengths[:, None], self._ties(columns) * lengths
        if len(ties):
            _, values, axes = np.linalg.svd(ties / np.linalg.norm(ties, axis=1, keepdims=True))
            rows = axes[int((values > _RANK_GAP).sum()) :] @ rows
        return np.asarray(np.linalg.qr(rows.T)[0].T)
