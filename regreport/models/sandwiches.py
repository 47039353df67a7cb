"""Heteroskedasticity-consistent covariances, and the choice among all kinds."""

from __future__ import annotations

import operator

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats
from regreport.models.projection import FittedRows
from regreport.models.solution import Solution
from regreport.numerics.covariance import Covariance
from regreport.results.inference import Vcov
from regreport.sources.chunk import Chunk

_LEVERAGE_POWERS = {"HC0": 0, "HC1": 0, "HC2": 1, "HC3": 2}


class ErrorOptions(Struct, frozen=True):
    vcov: Vcov = "classical"
    lags: int | None = None


def hc_products(rows: FittedRows, vcov: str) -> Floats:
    """The meat and, stacked on it, the directions in which a leverage of 1 hides the error."""
    power, is_one = _LEVERAGE_POWERS[vcov], rows.leverage == 1
    gaps = np.where(is_one, 1.0, 1 - rows.leverage)
    scores = rows.scores * (rows.residual * rows.precisions * np.sqrt(rows.counts / gaps**power))
    exact = (rows.scores * np.sqrt(rows.precisions))[:, is_one] if is_one.any() else scores[:, :0]
    return np.array([scores @ scores.T, exact @ exact.T])


def hc_covariance(
    products: Floats, classical: Covariance, solution: Solution, vcov: str
) -> Covariance:
    df = max(solution.n - len(solution.own.kept), 1)
    meat = products[0] * (solution.n / df if vcov == "HC1" else 1.0)
    return Covariance(
        classical.variance, classical.df, meat, products[1] if products[1].any() else None
    )


def heteroskedastic(solution: Solution, classical: Covariance, vcov: str) -> Covariance:
    def summarise(rows: Chunk) -> Floats:
        return hc_products(FittedRows(solution, rows), vcov)

    return hc_covariance(solution.design.total(summarise, operator.iadd), classical, solution, vcov)
