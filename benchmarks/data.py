"""The data that every benchmark uses."""

import numpy as np
import pandas as pd


def regression(rows, predictors, seed=0):
    """Normal predictors with mean 3 and pairwise correlation 0.5, of which ten matter."""
    rng = np.random.default_rng(seed)
    shared = rng.standard_normal(rows)
    columns = {
        f"x{k}": 3 + (rng.standard_normal(rows) + shared) / 2**0.5 for k in range(predictors)
    }
    signal = sum(
        weight * x for weight, x in zip(rng.uniform(-1, 1, 10), columns.values(), strict=False)
    )
    return pd.DataFrame(columns | {"y": signal + rng.standard_normal(rows)})


def formula(frame):
    return "y ~ " + " + ".join(frame.columns.drop("y"))


def binary(frame):
    noise = np.random.default_rng(1).logistic(size=len(frame))
    return frame.assign(y=(frame["y"] - frame["y"].mean() > noise) * 1)


def counts(frame, theta=np.inf):
    """Poisson, or negative binomial."""
    rng = np.random.default_rng(1)
    mean = np.exp(1 + (frame["y"] - frame["y"].mean()) / 4)
    spread = 1 if np.isinf(theta) else rng.gamma(theta, 1 / theta, len(frame))
    return frame.assign(y=rng.poisson(mean * spread))


def with_factor(frame, levels):
    return frame.assign(
        g=[f"g{k}" for k in np.random.default_rng(2).integers(levels, size=len(frame))]
    )


def with_gaps(frame, share):
    return frame.mask(np.random.default_rng(3).random(frame.shape) < share)


def spectra(rows, predictors):
    """Smooth curves, whose neighbouring columns are nearly copies."""
    rng = np.random.default_rng(0)
    bumps = np.exp(-np.square(np.linspace(0, 1, predictors) - rng.random((25, 1))) / 0.02)
    amounts = rng.standard_normal((rows, 25))
    frame = pd.DataFrame(amounts @ bumps + 1e-4 * rng.standard_normal((rows, predictors)))
    return frame.add_prefix("x").assign(y=amounts[:, 0] + 0.1 * rng.standard_normal(rows))
