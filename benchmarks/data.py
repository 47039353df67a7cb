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
