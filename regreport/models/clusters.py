"""The clustered covariance, and how far each estimate can rely on it."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from regreport.arrays import Floats
from regreport.errors import DataError
from regreport.models.projection import FittedRows
from regreport.models.solution import Solution
from regreport.numerics.covariance import Covariance
from regreport.numerics.group_sums import GroupSums
from regreport.numerics.hashing import shares
from regreport.sources.chunk import Chunk, Labels

# Below this, an eigenvalue whose usual size is 1 is zero.
_NULL = 1e-9
# To miss this share of a variance changes no conclusion.
_SLIGHT = 0.01


def clustered(solution: Solution, classical: Covariance) -> Covariance:
    """CR1, with t on one df fewer than there are clusters."""

    def summarise(chunk: Chunk) -> GroupSums:
        rows = FittedRows(solution, chunk)
        counts = np.broadcast_to(rows.counts * np.greater(rows.precisions, 0), len(chunk))
        return GroupSums.of(_keys(solution, chunk), np.vstack([rows.influences, counts]))

    totals = solution.design.total(summarise).sums
    if totals.shape[1] < 2:
        raise DataError(
            f"All the rows used are in one cluster of {solution.design.roles.cluster!r}, and "
            "clustered errors need several. Cluster by a finer column, or use vcov='HC3'."
        )
    # Separated rows have no weight, and count neither as rows nor towards clusters.
    sums, n = totals[:-1], float(totals[-1].sum())
    count = max(int(np.count_nonzero(totals[-1])), 2)
    meat = count / (count - 1) * (n - 1) / max(n - len(solution.own.kept), 1) * (sums @ sums.T)
    blind = _confined(solution, meat / classical.variance)
    return Covariance(classical.variance, count - 1, meat, blind, most_blind=_SLIGHT)


def _confined(solution: Solution, meat: Floats) -> Floats | None:
    """The projection onto columns that are confined to one cluster, such as its own effect.

    Residuals sum to zero against those, so the meat lacks them. It also lacks what too few clusters
    leave out by chance. Only a confined column stays within the model when each cluster's rows are
    scaled at random.
    """
    kept = solution.own.kept
    variances, directions = np.linalg.eigh(meat[np.ix_(kept, kept)])
    lacking = directions[:, variances < _NULL * variances.max(initial=1.0)]
    if not lacking.size:
        return None

    def summarise(chunk: Chunk) -> Floats:
        rows, keys = FittedRows(solution, chunk), _keys(solution, chunk)
        scores = rows.scores[kept] * np.sqrt(rows.precisions * rows.counts)
        scaled = lacking.T @ scores * (10 * shares((keys.astype(float) + 0.0).view(np.int64)))
        return np.vstack([scores @ scaled.T, scaled @ scaled.T])

    inside, whole = np.split(solution.design.total(summarise), [len(kept)])
    outside, mixtures = np.linalg.eigh(whole - inside.T @ inside)
    confined = np.zeros((len(meat), np.count_nonzero(outside < 100 * _NULL)))
    confined[kept] = lacking @ mixtures[:, : confined.shape[1]]
    return confined @ confined.T if confined.size else None


def effective_clusters(solution: Solution) -> Floats:
    """For each coefficient, how many equal clusters would share its information as evenly."""
    inverse = solution.own.inverse
    lengths = np.linalg.norm(inverse, axis=1, keepdims=True)
    units = inverse / np.where(lengths, lengths, 1.0)

    def summarise(chunk: Chunk) -> GroupSums:
        rows = FittedRows(solution, chunk)
        information = np.square(units @ rows.scores) * (rows.precisions * rows.counts)
        return GroupSums.of(_keys(solution, chunk), information)

    squares = np.square(solution.design.total(summarise).sums).sum(axis=1)
    return np.asarray(1 / np.where(squares, squares, np.nan))


def _keys(solution: Solution, chunk: Chunk) -> NDArray[Any]:
    name = solution.design.roles.cluster
    assert name is not None
    keys = chunk.columns[name]
    if not isinstance(keys, Labels) and np.abs(keys).max() >= 2.0**53:
        raise DataError(f"{name!r} has numbers too long to tell apart. Put a letter before each.")
    return keys.codes if isinstance(keys, Labels) else keys
