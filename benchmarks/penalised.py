"""Ridge and the lasso, with cross-validation. Each peer gets our penalties and folds."""

import numpy as np

import regreport as rr
from benchmarks import data
from benchmarks.case import Case, require_r, timed_r


def _standardised(frame):
    x = frame.drop(columns="y").to_numpy()
    return (x - x.mean(axis=0)) / x.std(axis=0), frame["y"].to_numpy()


def _ridge(rows, predictors, is_scaling_timed=True):
    """As in our fit, the peer's columns must first be taken from the frame and standardised."""
    from sklearn.linear_model import RidgeCV
    from sklearn.preprocessing import StandardScaler

    frame = data.regression(rows, predictors)
    x, y = _standardised(frame)
    penalties = np.geomspace(1e-6 if rows > predictors else 1e-2, 1e2, 100)

    def ours():
        fit = rr.ridge("y ~ .", frame, penalty=penalties)
        return [fit.cv["cv_mse"].min(), *fit.coefficients["per_sd"].iloc[1:]]

    def peer():
        scaled = StandardScaler().fit_transform(frame.drop(columns="y")) if is_scaling_timed else x
        fit = RidgeCV(penalties * len(y)).fit(scaled, y)
        return [-fit.best_score_, *fit.coef_]

    return ours, peer


def _lasso(frame, **options):
    """Our function, which gives the error at each penalty; the penalties; and the folds."""
    fit = rr.lasso("y ~ .", frame, **options)

    def ours():
        fit = rr.lasso("y ~ .", frame, **options)
        _ = fit.coefficients
        return fit.cv["cv_mse"].to_numpy()[:100]

    return ours, fit.cv.index.to_numpy()[:100], fit.observations()["fold"].to_numpy(int)


def _against_scikit_learn(frame):
    from sklearn.linear_model import LassoCV
    from sklearn.model_selection import PredefinedSplit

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


def _elastic_net():
    from sklearn.linear_model import ElasticNetCV
    from sklearn.model_selection import PredefinedSplit

    frame = data.regression(150, 1000)
    x, y = _standardised(frame)
    ours, penalties, folds = _lasso(frame, l1_ratio=0.5)
    peer = ElasticNetCV(alphas=0.75 * penalties, l1_ratio=1 / 3, cv=PredefinedSplit(folds))
    return ours, lambda: peer.fit(x, y).mse_path_.mean(axis=1)


def _collinear_lasso():
    """Coordinate descent stalls at small penalties, so only the first 30 are compared."""
    ours, peer = _against_scikit_learn(data.spectra(200, 100))
    return lambda: ours()[:30], lambda: peer()[:30]


def _tall_lasso(rows, predictors):
    return lambda: _against_scikit_learn(data.regression(rows, predictors))


# The lasso peers stop at a loose tolerance, and LassoCV does not standardise each fold afresh, so
# they agree with us only so far.
CASES = [
    Case(
        "S4",
        "Ridge, exact LOOCV at 100 penalties; 1,000,000 × 50",
        "RidgeCV",
        20,
        lambda: _ridge(10**6, 50, is_scaling_timed=False),
    ),
    Case("tiny-ridge", "The same; 20 × 5", "RidgeCV", 2, lambda: _ridge(20, 5)),
    Case("wide-ridge", "The same; 500 × 20,000", "RidgeCV", 2, lambda: _ridge(500, 20_000), 1e-6),
    Case(
        "S5",
        "Lasso, 100 penalties, 10 folds; 100,000 × 200",
        "LassoCV",
        5,
        _tall_lasso(100_000, 200),
        1e-3,
    ),
    Case("S6", "The same; 500 × 5,000", "cv.glmnet", 2, _wide_lasso, 2e-2),
    Case("tiny-lasso", "The same; 20 × 5", "LassoCV", 2, _tall_lasso(20, 5), 2e-2),
    Case("small-lasso", "The same; 500 × 30", "LassoCV", 2, _tall_lasso(500, 30), 2e-2),
    Case("net", "The same, as an elastic net; 150 × 1,000", "ElasticNetCV", 2, _elastic_net, 5e-2),
    Case("spectra", "The same; 200 × 100, nearly collinear", "LassoCV", 2, _collinear_lasso, 2e-2),
]
