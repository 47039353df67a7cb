"""One awkward table, as a frame and in every form that is read in parts."""

import json

import numpy as np
import pandas as pd

import regreport as rr

N = 2400


def table():
    """Its oddities come late: a level, the first fraction in a column, and the first gap."""
    rng = np.random.default_rng(0)
    x, k = rng.normal(3, 1, N), rng.integers(0, 9, N).astype(float)
    k[-30:] += 0.5
    g = np.append(rng.choice(["north", "São Paulo"], N - 25), ["late"] * 25)
    noise = np.convolve(rng.standard_normal(N + 2), [0.3, 0.5, 1], "valid")
    data = pd.DataFrame({"t": np.arange(N), "x": x, "k": k, "g": g, "firm": rng.integers(0, 40, N)})
    data = data.assign(y=x + np.sin(k) + (g == "late") + noise, w=rng.uniform(0.5, 2, N))
    data = data.assign(
        won=np.where(x + rng.logistic(size=N) > 3, "yes", "no"), firm="f" + data.firm.astype(str)
    )
    data.loc[1500::97, "x"] = np.nan
    return data.assign(shuffled=rng.permutation(N))


CASES = {
    "bases": (rr.ols, "y ~ poly(x, 2) + scale(w) + ns(k, 3) + g", {"id": "firm"}),
    "HC3": (
        rr.ols,
        "y ~ x * g",
        {"vcov": "HC3", "weights": "w", "where": "t %% 7 > 0 & (t < 500 | t > 1300)"},
    ),
    "clusters": (rr.ols, "y ~ x + k", {"cluster": "firm"}),
    "time": (rr.ols, "y ~ x + k", {"time": "t", "vcov": "NW"}),
    "unsorted time": (rr.ols, "y ~ x", {"time": "shuffled"}),
    "degrees": (rr.degrees, "y ~ k + g", {"max_degree": 3}),
    "ridge": (rr.ridge, "y ~ x + k + g", {"penalty": [0.001, 0.01, 0.1]}),
    "lasso": (rr.lasso, "y ~ x + k + g", {}),
    "logit": (rr.logit, "won ~ x + g", {}),
    "poisson": (rr.glm, "I(floor(k)) ~ x + g", {"family": "poisson"}),
}


def results(case, data, **more):
    verb, formula, options = CASES[case]
    return comparable(verb(formula, data, **options, **more).report())


def comparable(report):
    """All of the JSON, less how rows and files are named."""

    def pruned(value):
        if isinstance(value, dict):
            hidden = {"name", "hash", "hash_function", "row_noun", "reading", "message", "created"}
            hidden |= (
                {"label", "labels", "rows"} if not isinstance(value.get("rows"), dict) else set()
            )
            return {
                k: pruned(v)
                for k, v in value.items()
                if k not in hidden | {"optimality", "extended_precision"}
            }
        return [*map(pruned, value)] if isinstance(value, list) else value

    return pruned(json.loads(report.to_bytes("json")))


def assert_same(found, expected, path=""):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), path
        for key in expected:
            assert_same(found[key], expected[key], f"{path}.{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), path
        if expected and all(isinstance(value, float) for value in expected):
            np.testing.assert_allclose(
                found, expected, 1e-10, 1e-10 * np.abs(expected).max(), err_msg=path
            )
        else:
            for one, other in zip(found, expected, strict=True):
                assert_same(one, other, path)
    elif isinstance(expected, float):
        np.testing.assert_allclose(found, expected, 1e-10, 1e-12, err_msg=path)
    else:
        assert found == expected, path
