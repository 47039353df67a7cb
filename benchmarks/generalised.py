"""Generalised linear models, with their errors."""

import numpy as np

import regreport as rr
from benchmarks import data
from benchmarks.case import Case


def _logit():
    from sklearn.linear_model import LogisticRegression

    frame = data.binary(data.regression(1_000_000, 50))
    x, y = frame.drop(columns="y").to_numpy(), frame["y"].to_numpy()
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky")

    def ours():
        return rr.logit("y ~ .", frame).coefficients["estimate"].iloc[1:]

    return ours, lambda: peer.fit(x, y).coef_[0]


def _against_statsmodels(frame, family, model):
    import statsmodels.formula.api as smf

    formula = data.formula(frame)

    def peer():
        fit = getattr(smf, model)(formula, frame).fit(disp=False, method="newton", maxiter=100)
        return np.sort(fit.params.drop("alpha", errors="ignore"))

    return lambda: np.sort(rr.glm(formula, frame, family=family).coefficients["estimate"]), peer


def _case(name, work, frame, family, model):
    return Case(
        name, work, "statsmodels", 2, lambda: _against_statsmodels(frame(), family, model), 1e-5
    )


CASES = [
    Case("S7", "Logit with errors; 1,000,000 × 50", "scikit-learn", 2.5, _logit, 1e-3),
    _case(
        "tiny-logit",
        "The same; 20 × 2",
        lambda: data.binary(data.regression(20, 2)),
        "binomial",
        "logit",
    ),
    _case(
        "small-logit",
        "The same; 1,000 × 10",
        lambda: data.binary(data.regression(1000, 10)),
        "binomial",
        "logit",
    ),
    _case(
        "poisson",
        "Poisson; 100,000 × 5 and a factor of 200 levels",
        lambda: data.counts(data.with_factor(data.regression(100_000, 5), 200)),
        "poisson",
        "poisson",
    ),
    _case(
        "negbin",
        "Negative binomial; 100,000 × 10",
        lambda: data.counts(data.regression(100_000, 10), 2),
        "negative.binomial",
        "negativebinomial",
    ),
]
