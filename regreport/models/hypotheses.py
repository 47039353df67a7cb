"""Wald tests of linear hypotheses."""

from __future__ import annotations

from math import nan

import numpy as np

from regreport.design.restrictions import restrictions
from regreport.errors import UsageError, listing
from regreport.models.least_squares import LeastSquares
from regreport.results.inference import Hypothesis
from regreport.results.record import defined


def test_hypothesis(fit: LeastSquares, text: str) -> Hypothesis:
    """All its restrictions together, as car's `linearHypothesis`."""
    names, estimates = fit.design.names[fit.first :], fit.estimates[fit.first :]
    rows = restrictions(text, names)
    weights = rows[:, :-1]
    if aliased := [
        n
        for n, used, b in zip(names, np.abs(weights).sum(axis=0), estimates, strict=True)
        if used and np.isnan(b)
    ]:
        raise UsageError(f"The hypothesis {text!r} uses {listing(aliased)}, which has no estimate.")
    if np.linalg.matrix_rank(weights) < len(rows):
        raise UsageError(
            f"The restrictions in {text!r} repeat or contradict each other, or one has no "
            "coefficient. Remove one."
        )
    gaps = weights @ np.nan_to_num(estimates) + rows[:, -1]
    combinations = weights @ fit.solution.own.inverse[fit.first :]
    directions, triangle = np.linalg.qr(combinations.T)
    wald = fit.covariance.wald(directions, np.linalg.solve(triangle.T, gaps))
    test = fit.test(text, nan, wald, len(rows))
    is_single = len(rows) == 1
    return Hypothesis(
        hypothesis=text,
        df=len(rows),
        df_residual=fit.test_df,
        statistic=test.statistic,
        p_value=test.p_value,
        estimate=float(gaps[0]) if is_single else None,
        std_error=defined(fit.covariance.errors(combinations)[0]) if is_single else None,
    )
