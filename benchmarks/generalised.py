"""Logistic regression."""

import numpy as np

import regreport as rr
from benchmarks import data
from benchmarks.case import Case


def _logit():
    from sklearn.linear_model import LogisticRegression

    frame = data.regression(1_000_000, 50)
    frame["y"] = (
        frame["y"] - frame["y"].mean() > np.random.default_rng(1).logistic(size=len(frame))
    ) * 1
    x, y = frame.drop(columns="y").to_numpy(), frame["y"].to_numpy()
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky")
    return lambda: rr.logit("y ~ .", frame).coefficients["estimate"].iloc[1:], lambda: peer.fit(
        x, y
    ).coef_[0]


CASES = [Case("S7", "Logit with errors; 1,000,000 × 50", "scikit-learn", 2.5, _logit, 1e-3)]
