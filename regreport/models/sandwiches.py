"""Heteroskedasticity-consistent, clustered and Newey-West covariances."""

from __future__ import annotations

import operator

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats
from regreport.errors import DataError
from regreport.models.projection import FittedRows
from regreport.models.solution import Solution
from regreport.numerics.covariance import Covariance
from regreport.numerics.group_sums import GroupSums
from regreport.results.inference import Vcov
from regreport.sources.chunk import Chunk, Labels

_LEVERAGE_POWERS = {"HC0": 0, "HC1": 0, "HC2": 1, "HC3": 2}


class ErrorOptions(Struct, frozen=True):
    vcov: Vcov = "classical"
    lags: int | None = None


def _residual_df(solution: Solution) -> int:
    return max(solution.n - len(solution.own.kept), 1)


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
    meat = products[0] * (solution.n / _residual_df(solution) if vcov == "HC1" else 1.0)
    return Covariance(
        classical.variance, classical.df, meat, products[1] if products[1].any() else None
    )


def heteroskedastic(solution: Solution, classical: Covariance, vcov: str) -> Covariance:
    def summarise(rows: Chunk) -> Floats:
        return hc_products(FittedRows(solution, rows), vcov)

    return hc_covariance(solution.design.total(summarise, operator.iadd), classical, solution, vcov)


def effective_clusters(solution: Solution) -> Floats:
    """For each coefficient, how many equal clusters would share its information as evenly."""
    name, inverse = solution.design.roles.cluster, solution.own.inverse
    assert name is not None
    lengths = np.linalg.norm(inverse, axis=1, keepdims=True)
    units = inverse / np.where(lengths, lengths, 1.0)

    def summarise(chunk: Chunk) -> GroupSums:
        rows = FittedRows(solution, chunk)
        return _by_cluster(
            chunk, name, np.square(units @ rows.scores) * (rows.precisions * rows.counts)
        )

    squares = np.square(solution.design.total(summarise).sums).sum(axis=1)
    return np.asarray(1 / np.where(squares, squares, np.nan))


def _by_cluster(chunk: Chunk, name: str, vectors: Floats) -> GroupSums:
    keys = chunk.columns[name]
    if not isinstance(keys, Labels) and np.abs(keys).max() >= 2.0**53:
        raise DataError(f"{name!r} has numbers too long to tell apart. Put a letter before each.")
    return GroupSums.of(keys.codes if isinstance(keys, Labels) else keys, vectors)


def clustered(solution: Solution, classical: Covariance) -> Covariance:
    """CR1, with t on one df fewer than there are clusters."""
    name = solution.design.roles.cluster
    assert name is not None

    def summarise(chunk: Chunk) -> GroupSums:
        rows = FittedRows(solution, chunk)
        counts = np.broadcast_to(rows.counts * np.greater(rows.precisions, 0), len(chunk))
        return _by_cluster(chunk, name, np.vstack([rows.influences, counts]))

    # Separated rows have no weight, and count neither as rows nor towards clusters.
    totals = solution.design.total(summarise).sums
    sums, n = totals[:-1, totals[-1] > 0], float(totals[-1].sum())
    count = sums.shape[1]
    if count < 2:
        raise DataError(
            f"All the rows used are in one cluster of {name!r}, and clustered errors need several. "
            "Cluster by a finer column, or use vcov='HC3'."
        )
    correction = count / (count - 1) * (n - 1) / max(n - len(solution.own.kept), 1)
    return classical.between_clusters(sums, correction)
