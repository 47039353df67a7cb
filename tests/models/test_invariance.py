"""Row order, chunk size, units and shifts change nothing that they should not."""

import json
from unittest import mock

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import regreport as rr
from regreport.sources import source
from tests.support import close, codes, random_frame

seeds = st.integers(0, 10_000)
formulas = st.sampled_from(
    [
        "y ~ .",
        "y ~ 0 + x0 + x1 + g",
        "y ~ x0 * g + scale(x1)",
        "y ~ poly(x0, 4, raw=True) + x1:x2",
        "y ~ poly(scale(x0), 3) + ns(x1, 3) + trig(x2, 2)",
    ]
)


def sample(seed, rows=90):
    rng = np.random.default_rng(seed)
    data = random_frame(rows, 3, seed).assign(g=rng.permutation(np.arange(rows) % 3).astype(str))
    data["g"] = "level " + data["g"]
    data.loc[rng.choice(rows, 6), "x1"] = np.nan
    return data


def figures(fit):
    statistics = [v for v in dict(fit.statistics).values() if isinstance(v, float)]
    table = fit.coefficients.drop(columns="p_value").to_numpy().ravel()
    return [*table, *statistics, *fit.collinearity.vif["vif"], fit.collinearity.determinant]


@given(seeds, formulas)
def test_row_order(seed, formula):
    data = sample(seed)
    close(figures(rr.ols(formula, data.sort_values("x0"))), figures(rr.ols(formula, data)), 1e-9)


@given(seeds, formulas, st.sampled_from([3, 16, 89]))
def test_chunk_size(seed, formula, rows):
    data = sample(seed).sort_values(["g", "x1"], na_position="first")
    whole = figures(rr.ols(formula, data))
    with mock.patch.object(source, "CHUNK_ROWS", rows):
        close(figures(rr.ols(formula, data)), whole, 1e-9)


def test_plot_data_does_not_depend_on_the_chunks(chunk_rows):
    data = sample(0, 5000).round(1)

    def plots():
        report = rr.ols("y ~ x0 + x1 + g", data).report().to_bytes("json")
        return json.loads(report, parse_float=lambda text: round(float(text), 6))["models"][0][
            "plots"
        ]

    whole = plots()
    chunk_rows(700)
    assert plots() == whole


@given(seeds, st.lists(st.integers(-25, 25), min_size=4, max_size=4))
def test_units(seed, exponents):
    data, formula = random_frame(40, 3, seed), "y ~ x0 * x1 + poly(x2, 3, raw=True)"
    plain, scaled = rr.ols(formula, data), rr.ols(formula, data * 10.0 ** np.array(exponents))
    close(
        scaled.coefficients[["statistic", "beta"]], plain.coefficients[["statistic", "beta"]], 1e-8
    )
    close(scaled.collinearity.column_vif, plain.collinearity.column_vif, 1e-8)
    close(
        scaled.collinearity.condition_indices().index,
        plain.collinearity.condition_indices().index,
        1e-8,
    )
    assert codes(scaled) == codes(plain)


@given(seeds, st.lists(st.integers(-(10**9), 10**9), min_size=4, max_size=4))
def test_shifts(seed, shifts):
    data = (random_frame(40, 3, seed) * 1024).round() / 1024  # So that shifting is exact.
    plain, moved = rr.ols("y ~ .", data), rr.ols("y ~ .", data + shifts)
    close(moved.coefficients.iloc[1:], plain.coefficients.iloc[1:], 1e-12)
    close(moved.collinearity.correlation, plain.collinearity.correlation, 1e-12)
    assert codes(moved) == codes(plain)

    formula = "y ~ x0 * x1 + poly(x2, 4, raw=True)"
    plain, moved = rr.ols(formula, data), rr.ols(formula, data + shifts)
    close(moved.statistics.loocv_mse, plain.statistics.loocv_mse)
    close(moved.anova(), plain.anova())


@given(seeds)
def test_the_identities_of_one_predictor(seed):
    data = random_frame(25, 1, seed) * [-1, 1]
    fit, r, sd = rr.ols("y ~ x0", data), data.corr().iloc[0, 1], data.std(ddof=0)
    close(fit.statistics.r, r)
    close(
        fit.coefficients.loc["x0", ["estimate", "per_sd", "beta"]], [r * sd.y / sd.x0, r * sd.y, r]
    )
    close(fit.statistics.mse, sd.y**2 * (1 - r**2))
    close(fit.statistics.variance_explained, fit.observations()["fitted"].var(ddof=0))


@given(st.floats(0.01, 0.6))
def test_collinearity_inflates_weights(rho):
    between = 1 - 2 * rho**2
    noise = np.random.default_rng(0).standard_normal((30, 3))
    u, v, _ = np.linalg.qr(noise - noise.mean(axis=0))[0].T
    across = np.sqrt(1 - rho**2)
    fit = rr.ols(
        "y ~ a + b", pd.DataFrame({"y": u, "a": rho * u + across * v, "b": across * v - rho * u})
    )
    close(fit.collinearity.correlation.loc["a", "b"], between)
    close(fit.coefficients["beta"].iloc[1:], [1 / (2 * rho), -1 / (2 * rho)])
    close(fit.report().results.models[0].collinearity.feasible_correlation, [-1, between])
