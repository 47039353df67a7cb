import json
from decimal import Decimal

import mpmath
import numpy as np
import pandas as pd
import pytest

import regreport as rr
from tests.support import POTATO_VALUES, POTATOES, close, codes, random_frame, shared

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{k}" for k in range(1, 6)]


def error(value, certified):
    return abs(Decimal(value) - Decimal(certified)) / (abs(Decimal(certified)) or 1)


@pytest.mark.parametrize("name", NIST)
def test_nist(name):
    certified = json.loads(shared("nist/certified.json").read_text())[name]
    terms = f"poly(x, {certified['degree']}, raw=True)" if certified["degree"] else "."
    formula = f"y ~ {int(certified['intercept'])} + {terms}"
    fit = rr.ols(formula, shared(f"nist/{name.lower()}.csv"))

    assert max(map(error, fit.coefficients["estimate"], certified["estimate"])) < 1e-13
    assert max(map(error, fit.coefficients["std_error"], certified["std_error"])) < 1e-12
    assert error(fit.statistics.sigma, certified["residual_sd"]) < 1e-12
    assert error(fit.statistics.r_squared, certified["r_squared"]) < 1e-12
    assert "aliased" not in codes(fit)


def test_filip_written_term_by_term_and_repeated_until_it_is_large():
    certified = json.loads(shared("nist/certified.json").read_text())["Filip"]
    data = pd.read_csv(shared("nist/filip.csv"), engine="pyarrow")
    data = pd.concat([data] * 500).sort_values("x")
    fit = rr.ols("y ~ x + " + " + ".join(f"I(x^{k})" for k in range(2, 11)), data)
    assert max(map(error, fit.coefficients["estimate"], certified["estimate"])) < 1e-13


@pytest.mark.parametrize("expected", POTATO_VALUES["degrees"], ids=lambda row: row["degree"])
def test_potato_degrees(expected):
    fit = rr.ols(f"yield ~ poly(rain, {expected['degree']}, raw=True)", POTATOES)
    close(fit.coefficients["per_sd"].iloc[1:], expected["per_sd"])
    for key in ("mse", "r_squared", "loocv_mse"):
        close(fit.statistics[key], expected[key], 1e-9)


def test_potato_collinearity():
    expected = POTATO_VALUES["degree_8"]
    found = rr.ols("yield ~ poly(rain, 8, raw=True)", POTATOES).collinearity
    close(found.correlation, expected["correlation"])
    close(found.determinant, expected["determinant"])
    close(found.condition_number, expected["condition_number"])
    close(found.column_vif["vif"], expected["vif"])


def exact_solution(x, y):
    with mpmath.workdps(80):
        x, y = mpmath.matrix(x.tolist()), mpmath.matrix(y.tolist())
        return [float(value) for value in mpmath.lu_solve(x.T * x, x.T * y)]


@pytest.mark.parametrize("gap", [1e-1, 1e-2, 1e-4, 1e-7, 1e-9])
@pytest.mark.parametrize("intercept", [0, 1])
def test_ten_digits_survive_whichever_route_is_taken(gap, intercept, either_route):
    data = random_frame(120, 4)
    data["x3"] = data["x0"] - data["x1"] + gap * data["x3"]
    x = data.drop(columns="y").to_numpy()
    x = np.column_stack([np.ones(len(x)), x]) if intercept else x
    fit = rr.ols(f"y ~ {intercept} + .", data)
    close(fit.coefficients["estimate"], exact_solution(x, data["y"].to_numpy()))


def test_condition_indices_keep_their_digits_at_both_ends():
    rain = pd.read_csv(POTATOES)["rain"].tolist()
    with mpmath.workdps(80):
        x = mpmath.matrix([[mpmath.mpf(value) ** k for k in range(13)] for value in rain])
        x *= mpmath.diag([1 / mpmath.norm(x[:, k]) for k in range(13)])
        _, values, vectors = mpmath.svd_r(x)
        parts = np.array(
            [[float((vectors[i, j] / values[i]) ** 2) for j in range(13)] for i in range(13)]
        )
        indices = [float(values[0] / value) for value in values]
    table = rr.collinearity("~ poly(rain, 12, raw=True)", POTATOES).condition_indices()
    close(table.index, indices, 1e-8)
    close(table, parts / parts.sum(axis=0), 0, 1e-8)
