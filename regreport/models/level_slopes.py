"""The slope of a number at each level of a factor that it interacts with."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from math import nan

import numpy as np

from regreport.design.coding import CodedTerm
from regreport.design.factors import Factor
from regreport.design.variables import Number
from regreport.models.least_squares import LeastSquares
from regreport.numerics.covariance import Covariance
from regreport.results.inference import Contrast, LevelSlopes
from regreport.results.record import defined_list

_MOST_LEVELS = 20


def level_slopes(fit: LeastSquares, covariance: Covariance | None = None) -> Iterator[LevelSlopes]:
    """For each x that enters only as x + x:g, with the fit's own errors or others."""
    using: dict[str, list[CodedTerm]] = defaultdict(list)
    for term in [] if fit.degeneracy else fit.design.terms:
        for name in term.inputs:
            using[name].append(term)
    for name, terms in using.items():
        if len(terms) != 2 or (fit.design.offset and name in fit.design.offset.columns):
            continue
        main, product = terms
        match [*main.variables, *(v for v in product.variables if v not in main.variables)]:
            case [Number() as x, Factor() as factor] if (
                x in product.variables
                and main.inputs == [name]
                and len(product.columns) + 1 == len(factor.levels) <= _MOST_LEVELS
                and name not in factor.expression.columns
            ):
                columns = [*main.columns, *product.columns]
                slopes = _slopes(fit, columns, factor.levels, covariance)
                yield LevelSlopes(fit.design.names[columns[0]], factor.label, slopes)


def _slopes(
    fit: LeastSquares, columns: list[int], levels: list[str], covariance: Covariance | None
) -> list[Contrast]:
    """The reference level has the first column's weight, to which each other level adds its own."""
    estimates, rows = fit.estimates[columns], fit.solution.own.inverse[columns]
    estimates[1:] += estimates[0]
    rows[1:] += rows[0]
    # An aliased column leaves its share in the others.
    if np.isnan(estimates).any():
        estimates[:] = nan
    errors, t, p_values, low, high = fit.tested(estimates, rows, covariance)
    table = np.column_stack([estimates, errors, low, high, t, p_values])
    return [Contrast(level, *row) for level, row in zip(levels, defined_list(table), strict=True)]
