import mpmath
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge, RidgeCV

import regreport as rr
from tests.support import (
    POTATO_VALUES,
    POTATOES,
    X,
    Y,
    close,
    codes,
    finding,
    line,
    random_frame,
    standardised,
)

POTATO = "yield ~ poly(rain, 8, raw=True)"


def test_potatoes_at_a_given_penalty():
    expected = POTATO_VALUES["ridge_fixed"]
    fit = rr.ridge(POTATO, POTATOES, penalty=expected["penalty"])
    close(fit.coefficients["per_sd"].iloc[1:], expected["per_sd"])
    close(fit.statistics.loocv_mse, expected["loocv_mse"])
    close(fit.penalisation.unpenalised, POTATO_VALUES["degrees"][-1]["per_sd"])
    assert fit.coefficients["p_value"].isna().all()


def test_potatoes_at_the_best_penalty():
    expected, fit = POTATO_VALUES["ridge_best"], rr.ridge(POTATO, POTATOES)
    close(fit.penalty, expected["penalty"], 1e-5)
    close(fit.statistics.loocv_mse, expected["loocv_mse"])
    close(fit.coefficients["per_sd"].iloc[1:], expected["per_sd"], 1e-8)


def test_the_intercept_is_free():
    fit = rr.ridge("y ~ x", line(y=Y + 100), penalty=1)
    close(fit.coefficients["estimate"], [103.3125, 0.491667], 1e-6)


@pytest.mark.parametrize("shape", [(60, 5), (20, 45)], ids=["tall", "wide"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("intercept", [1, 0])
def test_agrees_with_scikit_learn(shape, weighted, intercept, either_route, chunk_rows):
    chunk_rows(13)
    data = random_frame(*shape).assign(w=1 + np.arange(shape[0]) % 3 * weighted)
    x, y, w = standardised(data, "w", centre=intercept)
    fit = rr.ridge(f"y ~ {intercept} + .", data, weights="w")
    peer = Ridge(**fit.penalisation.sklearn, fit_intercept=bool(intercept)).fit(x, y, w)
    close(fit.coefficients["per_sd"].iloc[intercept:], peer.coef_, 1e-7)
    close(fit.predict(data)["fitted"], peer.predict(x), 1e-8)
    close(fit.observations()["fitted"], peer.predict(x), 1e-8)
    close(fit.statistics.mse, np.average((y - peer.predict(x)) ** 2, weights=w), 1e-6)

    penalties = fit.cv.index[20:60:10].to_numpy()
    peer = RidgeCV(penalties * w.sum(), fit_intercept=bool(intercept), store_cv_results=True)
    close(
        fit.cv["cv_mse"].iloc[20:60:10], peer.fit(x, y, w).cv_results_.sum(axis=0) / w.sum(), 1e-8
    )
    assert fit.statistics.loocv_mse <= fit.cv["cv_mse"].min() * (1 + 1e-9)


def test_vifs_condition_and_degrees_of_freedom():
    data = random_frame(40, 3)
    fit, c = rr.ridge("y ~ .", data, penalty=0.3), data.drop(columns="y").corr().to_numpy()
    inverse, shrinkage = np.linalg.inv(c + 0.3 * np.eye(3)), fit.penalisation.shrinkage
    close(shrinkage.vif, np.diag(inverse @ c @ inverse))
    close(
        [shrinkage.condition_before, shrinkage.condition_after],
        np.sqrt([np.linalg.cond(c), np.linalg.cond(inverse)]),
    )
    close(fit.statistics.effective_df, np.trace(c @ inverse))
    close(fit.penalisation.bound, (fit.coefficients["per_sd"] ** 2).sum())
    close(
        fit.path.iloc[30],
        rr.ridge("y ~ .", data, penalty=fit.path.index[30]).coefficients["per_sd"].iloc[1:],
    )


def test_columns_in_wildly_different_units_can_be_left_unstandardised():
    data = pd.read_csv(POTATOES)
    with mpmath.workdps(120):
        x = mpmath.matrix(
            [[mpmath.mpf(rain) ** k for k in range(7)] for rain in data["rain"].tolist()]
        )
        solved = mpmath.lu_solve(
            x.T * x + mpmath.diag([0] + [15] * 6), x.T * mpmath.matrix(data["yield"].tolist())
        )
    fit = rr.ridge("yield ~ poly(rain, 6, raw=True)", data, penalty=1, standardize=False)
    close(fit.coefficients["estimate"], [float(value) for value in solved], 1e-8)


def test_a_best_penalty_at_the_edge_widens_the_grid():
    data = random_frame(50, 3)
    fit = rr.ridge("y ~ .", data.assign(y=data["x0"] + 1e-8 * np.sin(np.arange(50))))
    assert len(fit.cv) > 100
    assert fit.penalty < 1e-7


def test_the_users_own_grid_is_kept_and_its_edge_is_flagged():
    fit = rr.ridge("y ~ x", line(), penalty=[10, 1, 100])
    assert (fit.penalty, list(fit.cv.index)) == (1, [100, 10, 1])
    assert finding(fit, "penalty_at_edge").severity == "warning"


def test_dependent_columns_share_a_weight_and_a_constant_has_none():
    fit = rr.ridge("y ~ x + twice + k", line(twice=2 * X, k=3), penalty=2)
    close(fit.coefficients["estimate"].iloc[1:], [0.983333 / 4, 0.983333 / 8, np.nan], 1e-6)
    assert (finding(fit, "aliased").severity, finding(fit, "constant_column").terms) == (
        "note",
        ["k"],
    )
    with pytest.raises(rr.DataError, match="no unique solution"):
        rr.ridge("y ~ x + twice", line(twice=2 * X), penalty=0)


def test_the_scale_of_the_weights_changes_no_sentence():
    small, large = (line(w=X * scale) for scale in (1e-4, 1e4))
    for verb in (rr.ols, rr.ridge):
        first, second = (verb("y ~ x", data, weights="w") for data in (small, large))
        close(first.statistics.typical_error, second.statistics.typical_error, 1e-6)
        assert codes(first) == codes(second)


def test_noise_is_called_noise():
    noise = pd.DataFrame(np.random.default_rng(2).normal(size=(30, 201))).add_prefix("v")
    assert "no_signal" in codes(rr.ridge("v0 ~ .", noise))
    assert "no_signal" in codes(rr.ridge("y ~ x", line(y=[1, -1, -1, 1, 1, -1, -1, 1.1])))


@pytest.mark.parametrize("gap", [0.0, 1e-5, 1.0], ids=["repeated", "nearly repeated", "distinct"])
def test_wide_rows_keep_their_digits_however_alike(gap):
    data = random_frame(12, 60)
    data.iloc[1, :-1] = data.iloc[0, :-1] + gap * data.iloc[1, :-1]
    x, y, _ = standardised(data)
    expected = Ridge(12 * 1e-9, solver="svd").fit(x, y).coef_
    close(
        rr.ridge("y ~ .", data, penalty=1e-9).coefficients["per_sd"].iloc[1:],
        expected,
        0,
        1e-6 * abs(expected).max(),
    )


@pytest.mark.parametrize("verb", [rr.ridge, rr.lasso])
def test_a_logged_response_is_predicted_on_its_own_scale(verb):
    data, (slope, intercept) = pd.DataFrame({"x": X, "y": Y}), np.polyfit(X, np.log(Y), 1)
    fit, logs = verb("log(y) ~ x", data, penalty=0.0), intercept + slope * X
    close(fit.predict(data, scale="link")["fitted"], logs)
    close(fit.predict(data)["fitted"], np.exp(logs) * np.mean(Y / np.exp(logs)))
