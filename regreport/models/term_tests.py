"""Type II tests: each term, given every other term that does not contain it."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from regreport.design.coding import CodedTerm
from regreport.design.variables import Variable
from regreport.models.least_squares import LeastSquares
from regreport.results.estimates import AnovaRow


def type_two(fit: LeastSquares) -> list[AnovaRow]:
    """As car's `Anova`. A term that an aliased column outside it depends on has no test."""
    having: dict[Variable, list[CodedTerm]] = defaultdict(list)
    for term in fit.design.terms:
        for variable in term.variables:
            having[variable].append(term)
    aliased = (np.flatnonzero(~fit.factor.kept[1:-1]) + 1).tolist()
    supports = {c: set(np.flatnonzero(fit.solution.own.regression(c, True))) for c in aliased}
    shifted_onto: dict[int, set[int]] = defaultdict(set)
    for lower, column, _ in fit.design.matrix.change.entries:
        shifted_onto[lower].add(column)

    def restricted(columns: list[int], df: int) -> tuple[float, float]:
        """What the residual sum of squares gains, and Wald's χ², as the last `df` go to zero."""
        # The working columns test the same hypothesis unless another is shifted along these.
        is_closed = all(shifted_onto[column].issubset(columns) for column in columns)
        inverse = fit.factor.inverse[:-1, :-1] if is_closed else fit.solution.own.inverse
        rows = inverse[[column for column in columns if fit.factor.kept[column]]]
        return fit.restricted(rows, given=len(rows) - df)

    rows = []
    for term in fit.design.terms:
        wider = (t for t in having[term.variables[0]] if set(term.variables) < set(t.variables))
        above = [column for other in wider for column in other.columns]
        tested = [*above, *term.columns]
        df = int(fit.factor.kept[term.columns.start : term.columns.stop].sum())
        if any(
            c not in tested and not support.isdisjoint(tested) for c, support in supports.items()
        ):
            df = 0
        if fit.has_no_estimate(term.columns):
            rows.append(AnovaRow(term.name, len(term.columns), None, None, None, None))
            continue
        rows.append(fit.test(term.name, *restricted(tested, df), df))
    return rows
