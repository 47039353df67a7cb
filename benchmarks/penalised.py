"""Ridge and the lasso, with cross-validation. Each peer gets our penalties and folds."""

import numpy as np

import regreport as rr
from benchmarks import data
from benchmarks.case import Case, require_r, timed_r


def _standardised(frame):
    x = frame.drop(columns="y").to_numpy()
    return (x - x.mean(axis=0)) / x.std(axis=0), frame["y"].to_numpy()


def _ridge():
    from sklearn.linear_model import RidgeCV

    frame = data.regression(1_000_000, 50)
    x, y = _standardised(frame)
    penalties = np.geomspace(1e-6, 1e2, 100)

    def ours():
        fit = rr.ridge("y ~ .", frame, penalty=penalties)
        return [fit.cv["cv_mse"].min(), *fit.coefficients["per_sd"].iloc[1:]]

    def peer():
        fit = RidgeCV(penalties * len(y)).fit(x, y)
        return [-fit.best_score_, *fit.coef_]

    return ours, peer


def _lasso(frame):
    """Our function, which gives the error at each penalty; the penalties; and the folds."""
    fit = rr.lasso("y ~ .", frame)

    def ours():
        fit = rr.lasso("y ~ .", frame)
        _ = fit.coefficients
        return fit.cv["cv_mse"].to_numpy()[:100]

    return ours, fit.cv.index.to_numpy()[:100], fit.observations()["fold"].to_numpy(int)


def _tall_lasso():
    from sklearn.linear_model import LassoCV
    from sklearn.model_selection import PredefinedSplit

    frame = data.regression(100_000, 200)
    x, y = _standardised(frame)
    ours, penalties, folds = _lasso(frame)
    peer = LassoCV(alphas=penalties / 2, cv=PredefinedSplit(folds))
    return ours, lambda: peer.fit(x, y).mse_path_.mean(axis=1)


def _wide_lasso():
    require_r("R with glmnet")
    frame = data.regression(500, 5000)
    ours, _, folds = _lasso(frame)  # Its default penalties are ours.
    np.concatenate([frame.to_numpy().T.ravel(), folds]).tofile("input.bin")

    return ours, lambda: timed_r("glmnet.R", 500, 5000)


# The lasso peers stop at a loose tolerance, so they agree with the optimum only so far.
CASES = [
    Case("S4", "Ridge, exact LOOCV at 100 penalties; 1,000,000 × 50", "RidgeCV", 20, _ridge),
    Case("S5", "Lasso, 100 penalties, 10 folds; 100,000 × 200", "LassoCV", 5, _tall_lasso, 1e-3),
    Case("S6", "The same; 500 × 5,000", "cv.glmnet", 2, _wide_lasso, 2e-2),
]
