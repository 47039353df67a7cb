import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import ElasticNet

import regreport as rr
from tests.reference.datasets import load
from tests.support import (
    POTATOES,
    X,
    close,
    codes,
    line,
    random_frame,
    reference,
    shared,
    standardised,
)


def test_the_abalone_optima():
    expected = json.loads(shared("abalone.expected.json").read_text())
    data = pd.read_csv(shared("abalone.csv"))
    sd = data["rings"].std(ddof=0)
    penalties = np.exp(np.arange(10)) * sd / 4177
    betas = np.array([row["beta"] for row in expected])
    path = rr.lasso("rings ~ .", data, penalty=penalties).path.iloc[::-1] / sd
    singly = [
        rr.lasso("rings ~ .", data, penalty=p).coefficients["beta"].iloc[1:] for p in penalties
    ]
    for found in (path.to_numpy(), np.array(singly)):
        close(found, betas, 0, 1e-6)
        assert ((found == 0) == (betas == 0)).all()
    close(rr.lasso("rings ~ .", data).path.index[0], 4.0463, 1e-5)


@pytest.mark.parametrize("case", reference("glmnet"), ids=lambda case: str(list(case.values())[:4]))
def test_agrees_with_glmnet_at_the_arguments_that_we_print(case):
    data, intercept = load("statecrime"), case["intercept"]
    weights = data["violent"] if case["weighted"] else np.ones(len(data))
    centred = data["murder"] - intercept * np.average(data["murder"], weights=weights)
    l1 = 2 * case["lambda"] * case["alpha"]
    l2 = case["lambda"] * (1 - case["alpha"]) / np.sqrt(np.average(centred**2, weights=weights))
    options = {"penalty": l1 + l2, "standardize": case["standardize"], "weights": "w"}
    verb, options = (
        (rr.lasso, options | {"l1_ratio": l1 / (l1 + l2)}) if l1 else (rr.ridge, options)
    )
    formula = f"murder ~ {int(intercept)} + hs_grad + poverty + single + white + urban"
    fit = verb(formula, data.assign(w=weights), **options)
    close(fit.coefficients["estimate"], case["estimates"], 1e-7)
    close(
        [fit.penalisation.glmnet[key] for key in ("lambda", "alpha")],
        [case["lambda"], case["alpha"]],
    )


@pytest.mark.parametrize("shape", [(63, 6), (27, 40), (27, 520)], ids=["tall", "wide", "threads"])
@pytest.mark.parametrize(("l1_ratio", "intercept"), [(1, 1), (0.4, 1), (0.7, 0)])
def test_the_fit_and_its_cross_validation_agree_with_scikit_learn(
    shape, l1_ratio, intercept, chunk_rows
):
    chunk_rows(10)
    data = random_frame(*shape).assign(w=1.0 + np.arange(shape[0]) % 3)
    data.loc[4, "x1"] = np.nan
    fit = rr.lasso(
        f"y ~ {intercept} + .", data, weights="w", l1_ratio=l1_ratio, folds=4, rule="1se"
    )
    data, folds = data.dropna(), fit.observations()["fold"]
    arguments = {"l1_ratio": 1} | fit.penalisation.sklearn
    peer = ElasticNet(**arguments, fit_intercept=bool(intercept), tol=1e-13, max_iter=10**6)

    x, y, w = standardised(data, "w", centre=intercept)
    close(fit.coefficients["per_sd"].iloc[intercept:], peer.fit(x, y, w).coef_, 1e-7)
    close(fit.predict(data)["fitted"], peer.predict(x), 1e-7)

    errors, sizes, kept = [], [], 0
    for fold in range(1, 5):
        x, y, w = standardised(data, "w", centre=intercept, among=folds != fold)
        peer.fit(x[folds != fold], y[folds != fold], w[folds != fold])
        errors.append(np.average((y - peer.predict(x)) ** 2, weights=w * (folds == fold)))
        sizes.append(w[folds == fold].sum())
        kept += peer.coef_ != 0
    mean = np.average(errors, weights=sizes)
    spread = np.sqrt(np.average((errors - mean) ** 2, weights=sizes) / 3)
    close(fit.cv.loc[fit.penalty, ["cv_mse", "cv_std_error"]], [mean, spread], 1e-6)
    assert all(row.folds_kept == kept[int(row.term[1:])] for row in fit.penalisation.entrants)

    best = fit.cv.loc[fit.cv["cv_mse"].idxmin()]
    assert (
        fit.penalty == fit.cv.index[fit.cv["cv_mse"] <= best["cv_mse"] + best["cv_std_error"]].max()
    )


def breach(fit, data, l1_ratio=1.0):
    """The worst violation of the optimality conditions along the path, relative to the penalty."""
    x, y, _ = standardised(data)
    weights, penalties = fit.path.to_numpy(), fit.path.index.to_numpy()[:, None]
    pulls = (
        2 * (y - y.mean() - weights @ x.T) @ x / len(y) - 2 * penalties * (1 - l1_ratio) * weights
    )
    pulls /= penalties * l1_ratio
    return np.where(weights, np.abs(pulls - np.sign(weights)), np.abs(pulls) - 1).max()


@given(st.integers(0, 1000), st.integers(6, 40), st.integers(1, 60), st.sampled_from([1, 0.5]))
def test_optimality_on_genotypes_with_duplicates(seed, rows, columns, l1_ratio):
    rng = np.random.default_rng(seed)
    x = rng.binomial(2, 0.3, (rows, columns))[:, rng.integers(columns, size=columns)]
    x[:2] = [[0], [1]]
    data = pd.DataFrame(x).add_prefix("x").assign(y=x[:, :3].sum(axis=1) + rng.normal(size=rows))
    fit = rr.lasso("y ~ .", data, l1_ratio=l1_ratio, folds=3)
    assert breach(fit, data, l1_ratio) < 1e-8
    assert "not_converged" not in codes(fit)


def test_leaving_out_each_row_agrees_with_scikit_learn():
    data = random_frame(70, 4)  # More folds than one team takes.
    fit = rr.lasso("y ~ .", data, folds=70, penalty=0.05)
    peer, errors = ElasticNet(0.025, l1_ratio=1, tol=1e-13, max_iter=10**6), []
    for row in range(70):
        x, y, _ = standardised(data, among=(others := np.arange(70) != row))
        errors.append(y[row] - peer.fit(x[others], y[others]).predict(x)[row])
    close(fit.statistics.cv_mse, np.mean(np.square(errors)), 1e-8)


@pytest.mark.parametrize("seed", range(12))
def test_a_response_without_noise_is_not_called_unconverged(seed):
    data = random_frame(30 + seed, 1 + seed % 4)
    fit = rr.lasso("y ~ .", data.assign(y=3 * data["x0"]), l1_ratio=0.5, folds=3)
    assert "not_converged" not in codes(fit)


def test_optimality_on_powers_that_are_nearly_copies():
    potatoes = pd.read_csv(POTATOES)
    data = pd.DataFrame({f"x{k}": potatoes["rain"] ** float(k) for k in range(1, 9)})
    assert (
        breach(
            rr.lasso("yield ~ poly(rain, 8, raw=True)", potatoes), data.assign(y=potatoes["yield"])
        )
        < 1e-8
    )


def test_the_default_grid_and_folds():
    data = random_frame(55, 8)
    fit = rr.lasso("y ~ .", data)
    assert (len(fit.path), fit.penalisation.folds) == (100, 10)
    assert fit.cv["df"].iloc[0] == 0 < fit.cv["df"].iloc[1]
    assert set(fit.observations()["fold"].value_counts()) == {5, 6}
    assert fit.penalisation.entrants[0].term == data.corr()["y"].drop("y").abs().idxmax()
    assert rr.lasso("y ~ .", data).cv.equals(fit.cv)
    assert not rr.lasso("y ~ .", data, seed=1).cv.equals(fit.cv)


def test_a_best_penalty_at_the_edge_widens_the_grid():
    data = random_frame(60, 6)
    fit = rr.lasso("y ~ .", data.assign(y=1e4 * data["x0"] + data["y"]))
    assert len(fit.path) > 100
    assert "penalty_at_edge" not in codes(fit)


def test_a_level_absent_from_a_training_fold_is_harmless():
    data = random_frame(30, 2).assign(g=["rare"] + ["usual"] * 29)
    assert rr.lasso("y ~ .", data).cv["cv_mse"].max() < 2 * data["y"].var()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"penalty": -1}, "not negative"),
        ({"penalty": [1, np.nan]}, "finite number"),
        ({"folds": 9}, "9 folds but only 8 usable rows"),
        ({"folds": 1}, "from 2"),
        ({"l1_ratio": 0}, "is ridge"),
        ({"l1_ratio": 2}, "at most 1"),
        ({"weights": "minus"}, "weight -1 in row 1"),
        ({"weights": X}, "name of a column"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(rr.RegreportError, match=words):
        rr.lasso("y ~ x", line(minus=-X), **options)


@pytest.mark.parametrize(
    ("formula", "words"),
    [("k ~ x", "one value"), ("y ~ k", "No predictor varies"), ("y ~ 1", "No predictor")],
)
def test_nothing_to_fit(formula, words):
    with pytest.raises(rr.DataError, match=words):
        rr.lasso(formula, line(k=0.1))


def test_weights_that_cancel_are_optimal_up_to_their_own_rounding():
    rng = np.random.default_rng(0)
    signal, shared_part = rng.standard_normal((2, 60))
    data = pd.DataFrame({"x0": shared_part, "x1": shared_part + 1e-4 * signal, "y": signal})
    fit = rr.lasso("y ~ .", data, penalty=1e-7)
    assert "not_converged" not in codes(fit)
    close(fit.coefficients["estimate"].iloc[1:], [-1e4, 1e4], 1e-2)


@pytest.mark.parametrize("verb", [rr.lasso, rr.ridge])
def test_a_penalised_prediction_beyond_the_data_is_marked(verb):
    new = verb("y ~ x", line()).predict(pd.DataFrame({"x": [1, 8, 8.5]}))
    assert new["extrapolated"].tolist() == [False, False, True]
