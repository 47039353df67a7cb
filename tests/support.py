"""Data and helpers that tests share."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from regreport.cli import main

ROOT = Path(__file__).parents[1]
POTATOES = ROOT / "reports" / "potatoes.csv"
POTATO_VALUES = json.loads((ROOT / "tests" / "data" / "potatoes.expected.json").read_text())

X = np.arange(1.0, 9.0)
Y = np.array([2.1, 2.9, 4.4, 4.6, 6.3, 6.8, 8.4, 8.7])


def line(**columns):
    """Eight points with intercept 1.1 and slope 0.983333."""
    return pd.DataFrame({"x": X, "y": Y} | columns)


def random_frame(rows, predictors, seed=0):
    rng = np.random.default_rng(seed)
    x = 3 + rng.standard_normal((rows, predictors)) + rng.standard_normal((rows, 1))
    frame = pd.DataFrame(x, columns=[f"x{k}" for k in range(predictors)])
    return frame.assign(y=x[:, :3].sum(axis=1) + rng.standard_normal(rows))


def standardised(data, weights=None, centre=True, among=None):
    """The x columns scaled by their weighted population SD in some rows, then y and the weights."""
    x, w = data.filter(like="x").to_numpy(float), np.ones(len(data))
    w = data[weights].to_numpy(float) if weights else w
    used = w if among is None else w * np.asarray(among)
    means = np.average(x, 0, used)
    return (
        (x - centre * means) / np.sqrt(np.average((x - means) ** 2, 0, used)),
        data["y"].to_numpy(),
        w,
    )


def reference(name):
    return json.loads((ROOT / "tests" / "reference" / f"{name}.json").read_text())


def close(actual, expected, rtol=1e-10, atol=0.0):
    """Undefined values must be undefined on both sides."""
    actual, expected = (np.asarray(values, dtype=float) for values in (actual, expected))
    np.testing.assert_allclose(actual, expected, rtol, atol)


def codes(fit):
    return [finding.code for finding in fit.findings]


def finding(fit, code):
    [found] = [finding for finding in fit.findings if finding.code == code]
    return found


def need(present, what):
    """Skip where something from outside PyPI is absent, except in CI, which must have it."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return present


def shared(name):
    path = ROOT.parent / "shared" / "data" / name
    need(path.exists(), f"the reference data file {name}")
    return path


def program(name):
    return need(shutil.which(name), f"the program {name}")


def command(*words):
    return CliRunner().invoke(main, [*map(str, words)], catch_exceptions=False)
