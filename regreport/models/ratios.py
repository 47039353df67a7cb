"""Coefficients as ratios."""

from __future__ import annotations

import numpy as np

from regreport.models.least_squares import LeastSquares
from regreport.numerics.families import Family
from regreport.results.generalised import Ratio, RatioKind
from regreport.results.record import defined_list


def ratio_kind(family: Family) -> RatioKind | None:
    if family.link_name != "log":
        return "odds" if family.link_name == "logit" else None
    return (
        "risk"
        if family.base == "binomial"
        else "rate"
        if family.distribution.is_discrete
        else "mean"
    )


def ratios(fit: LeastSquares, base: float) -> list[Ratio]:
    """For each column but the intercept, or the levels that stand in its place."""
    baselines = {
        fit.design.names[column]
        for term in fit.design.terms
        if not fit.design.intercept and not any(term.contrasts)
        if all(variable.kind == "factor" for variable in term.variables)
        for column in term.columns
    }
    with np.errstate(over="ignore"):
        table = base ** fit.coefficient_table[fit.design.intercept :, [0, 4, 5]]
    table = np.column_stack([table, 100 * (table[:, 0] - 1)])
    return [
        Ratio(name, *row)
        for name, row in zip(fit.design.names[1:], defined_list(table), strict=True)
        if name not in baselines
    ]
