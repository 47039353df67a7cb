import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from sklearn import metrics

import regreport as rr
from regreport.models import irls
from tests.reference.datasets import load
from tests.support import X, Y, close, codes, finding, line, random_frame, reference

EVENTS = np.array([0, 0, 1, 0, 1, 0, 1, 1])


@pytest.mark.parametrize(
    "case", reference("glm"), ids=lambda c: "{family} {link}".format(**c["options"])
)
def test_agrees_with_r(case, either_route, chunk_rows):
    chunk_rows(300)
    data = load(case["data"])
    fit = rr.glm(case["formula"], data, **case["options"])
    close(fit.coefficients.iloc[:, :3], case["coefficients"], 1e-6)
    close(
        [fit.statistics[key] for key in case["statistics"]], list(case["statistics"].values()), 1e-6
    )
    close(
        rr.glm(case["formula"], data, vcov="HC0", **case["options"]).coefficients["std_error"],
        case["hc0"],
        1e-6,
    )
    close(
        fit.observations()[["fitted", "leverage", "std_residual", "cooks_distance"]].head(),
        case["rows"],
        1e-6,
    )
    close(fit.predict(data.head())["std_error"], case["prediction_errors"], 1e-6)
    if case["deviances"]:
        close(fit.anova()["deviance"], case["deviances"], 1e-6)


@pytest.mark.parametrize(
    "y",
    [
        EVENTS,
        EVENTS * 1.0,
        EVENTS == 1,
        np.where(EVENTS, "yes", "no"),
        np.where(EVENTS, "TRUE", "FALSE"),
    ],
)
def test_the_event_is_one_true_or_yes(y):
    close(rr.logit("y ~ x", line(y=y)).coefficients["estimate"], [-2.673380, 0.594084], 1e-6)


def test_any_other_event_must_be_named():
    data = line(y=np.where(EVENTS, "case", "control"))
    with pytest.raises(rr.DataError, match=r"'case', 'control'\. Say which is the event"):
        rr.logit("y ~ x", data)
    fit = rr.logit("y ~ x", data, event="case", threshold=0.9)
    close(fit.coefficients["estimate"], [-2.673380, 0.594084], 1e-6)
    assert fit.predict(pd.DataFrame({"x": [8, 20]}))["class"].tolist() == ["control", "case"]
    assert "The event is y = case rather than control" in str(fit)


def test_a_probability_at_the_threshold_is_the_event():
    assert rr.logit("y ~ x", line(y=EVENTS)).predict(pd.DataFrame({"x": [4.5]}))["class"][0] == "1"


@pytest.mark.parametrize(
    ("family", "y", "words"),
    [
        ("binomial", list("abcabcab"), "two values, but has 'a', 'b', 'c'"),
        ("binomial", X % 3, "has '0', '1', '2'"),
        ("binomial", 1, "has '1'"),
        ("poisson", X - 2, "y is -1 in row 1"),
        ("poisson", Y, "y is 2.1 in row 1.*quasipoisson"),
        ("poisson", 0, "nothing to fit"),
        ("Gamma", X - 1, "y is 0 in row 1.*above 0"),
        ("normal", Y, "Choose from"),
    ],
)
def test_a_response_outside_the_family_is_named(family, y, words):
    with pytest.raises(rr.RegreportError, match=words):
        rr.glm("y ~ x", line(y=y), family=family)


@pytest.mark.parametrize(
    ("verb", "columns", "terms", "estimates"),
    [
        (rr.logit, {"x": [-1, 0, 0, 1], "y": [0, 0, 1, 1]}, ["x"], [0, np.nan]),
        (rr.logit, {"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}, ["x"], [np.nan, np.nan]),
        (rr.logit, {"g": list("aaabbb"), "y": [0, 1, 1, 1, 1, 1]}, ["g"], [np.log(2), np.nan]),
        (rr.logit, {"g": list("aaabbb"), "y": [1, 1, 1, 0, 1, 1]}, ["g"], [np.nan, np.nan]),
        (
            lambda *given: rr.glm(*given, family="poisson"),
            {"g": list("aabbcc"), "y": [1, 3, 0, 0, 5, 7]},
            ["g"],
            [np.log(2), np.nan, np.log(3)],
        ),
    ],
)
def test_separation(verb, columns, terms, estimates):
    fit = verb("y ~ .", pd.DataFrame(columns))
    assert finding(fit, "separation").terms == terms
    close(fit.coefficients["estimate"], estimates, 1e-8, 1e-10)
    assert fit.coefficients["p_value"].isna().tolist() == np.isnan(estimates).tolist()
    assert fit.anova(type=2)["p_value"].isna().all()


def test_separation_by_a_combination_leaves_the_other_estimates(chunk_rows):
    chunk_rows(70)
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {"a": rng.integers(4, size=400), "b": rng.integers(4, size=400), "z": rng.normal(size=400)}
    )
    tied = data["a"] == data["b"]
    data["y"] = np.where(tied, data["z"] > rng.logistic(size=400), data["a"] > data["b"]) * 1
    fit = rr.logit("y ~ a + b + z", data)
    assert finding(fit, "separation").terms == ["a", "b"]
    expected = smf.logit("y ~ a + z", data[tied]).fit(disp=0)
    close(
        fit.coefficients.loc["z", ["estimate", "std_error"]],
        [expected.params["z"], expected.bse["z"]],
        1e-6,
    )


@given(st.integers(0, 10_000), st.sampled_from(["logit", "probit", "cloglog"]))
def test_separation_is_found_exactly_when_it_exists(seed, link):
    rng = np.random.default_rng(seed)
    x = rng.integers(-2, 3, size=(12, 2))
    y = np.append([0, 1], x[2:].sum(axis=1) + rng.normal(size=10) > 0)
    signed = np.column_stack([np.ones(12), x]) * (2 * y - 1)[:, None]
    exists = (
        optimize.linprog(-signed.sum(axis=0), -signed, np.zeros(12), bounds=(-1, 1)).fun < -1e-7
    )
    fit = rr.glm(
        "y ~ .", pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": y}), family="binomial", link=link
    )
    assert ("separation" in codes(fit)) == exists
    assert "not_converged" not in codes(fit)


def test_a_steep_fit_that_overlaps_by_one_pair_is_not_separated():
    data = pd.DataFrame({"x": np.arange(2000.0), "y": (np.arange(2000) >= 1000) * 1})
    data.loc[[999, 1000], "y"] = [1, 0]
    fit = rr.logit("y ~ x", data)
    assert "separation" not in codes(fit)
    close(
        fit.coefficients.loc["x", "estimate"],
        smf.logit("y ~ x", data[980:1020]).fit(disp=0).params["x"],
        1e-6,
    )


def test_firth_adds_a_half_to_each_cell_of_a_table():
    data = pd.DataFrame({"g": list("aaabbbb"), "y": [0, 1, 1, 1, 1, 1, 1]})
    fit = rr.logit("y ~ g", data, method="firth")
    close(fit.coefficients["estimate"], [np.log(2.5 / 1.5), np.log(9 / (2.5 / 1.5))], 1e-7)
    assert "separation" not in codes(fit)


def test_firth_maximises_the_penalised_likelihood():
    x, y = np.column_stack([X**0, X]), (X > 4) * 1

    def loss(b):
        p = 1 / (1 + np.exp(-x @ b))
        return (
            -stats.bernoulli.logpmf(y, p).sum() - np.linalg.slogdet(x.T * (p * (1 - p)) @ x)[1] / 2
        )

    expected = optimize.minimize(
        loss, [0, 0], method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-15}
    ).x
    close(rr.logit("y ~ x", line(y=y), method="firth").coefficients["estimate"], expected, 1e-6)


def test_a_fit_that_does_not_converge_says_so_and_shows_no_estimates():
    fit = rr.glm("y ~ x", line(y=[0, 0, 0, 1, 0, 1, 1, 1]), family="binomial", link="log")
    assert finding(fit, "not_converged").severity == "problem"
    assert fit.coefficients["estimate"].isna().all()
    assert b"had not settled" in fit.report().to_bytes("html")


@pytest.mark.parametrize("family", ["Gamma", "negative.binomial"])
def test_steps_that_would_swing_for_ever_reach_the_maximum(family):
    rng = np.random.default_rng(0)
    x = rng.normal(0, 1.3, 1000)
    y = rng.gamma(2, np.exp(0.6 * x + 0.3 * x**2))
    y = y if family == "Gamma" else rng.poisson(y)
    fit = rr.glm("y ~ x", pd.DataFrame({"x": x, "y": y}), family=family, link="log")
    model = (
        sm.GLM(y, sm.add_constant(x), sm.families.Gamma(sm.families.links.Log()))
        if family == "Gamma"
        else sm.NegativeBinomial(y, sm.add_constant(x))
    )
    start = model.fit(
        np.ones(2 if family == "Gamma" else 3), method="nm", maxiter=500, disp=False
    ).params
    close(
        fit.coefficients["estimate"], model.fit(start, method="newton", disp=False).params[:2], 1e-6
    )


def test_a_missed_curve_has_the_size_of_its_score_test(chunk_rows):
    chunk_rows(300)
    data, rng = random_frame(1000, 2), np.random.default_rng(1)
    data["y"] = 1 * (rng.logistic(size=1000) < data.eval("x0 - 4 + 0.4 * (x1 - 3) ** 2"))
    found = finding(rr.logit("y ~ x0 + x1", data), "nonlinearity")
    other = smf.glm("y ~ x0 + x1", data, family=sm.families.Binomial()).fit()
    score = other.score_test(exog_extra=np.power.outer(data["x1"].to_numpy(), [2, 3]))[0]
    assert found.terms == ["x1"]
    close(found.values["share"], score / other.pearson_chi2, 1e-6)
    assert "nonlinearity" not in codes(rr.logit("y ~ x0 + x1 + x1^2", data))


def test_rare_events_seldom_pass_for_a_curve():
    def is_flagged(seed):
        data = random_frame(200, 3, seed)
        noise = np.random.default_rng(seed + 100).logistic(size=200)
        return "nonlinearity" in codes(rr.logit("y ~ .", data.assign(y=noise < data["x0"] - 6)))

    assert sum(map(is_flagged, range(60))) <= 1


def test_classification_and_marginal_effects():
    data = load("anes96").assign(old=lambda d: d["age"] > 50)
    fit, peer = (
        rr.logit("vote ~ selfLR + old", data, threshold=0.4),
        smf.logit("vote ~ selfLR + old", data).fit(disp=0),
    )
    p, matrix = peer.predict(), fit.details.classification.confusion
    close(
        [fit.statistics.auc, fit.statistics.brier],
        [metrics.roc_auc_score(data["vote"], p), metrics.brier_score_loss(data["vote"], p)],
        1e-8,
    )
    close(fit.statistics.mcfadden, peer.prsquared, 1e-8)
    close(fit.statistics.cv_auc, fit.statistics.auc, 0.02)
    counts = [
        matrix.true_negative,
        matrix.false_positive,
        matrix.false_negative,
        matrix.true_positive,
    ]
    close(counts, metrics.confusion_matrix(data["vote"], p >= 0.4).ravel())
    close(
        fit.marginal_effects().iloc[::-1, :2],
        peer.get_margeff(dummy=True).summary_frame().iloc[:, :2],
        1e-6,
    )
    close(fit.ratios.iloc[::-1, 1:3], np.exp(peer.conf_int().iloc[1:]), 1e-6)


def test_the_cross_validated_auc_sees_through_noise():
    data = random_frame(150, 25).assign(y=np.arange(150) % 2)
    statistics = rr.logit("y ~ .", data).statistics
    assert statistics.cv_auc < 0.6 < statistics.auc


def test_trials_frequencies_and_single_rows_agree():
    grouped = line(hits=[0, 1, 1, 2, 2, 4, 3, 5], n=5)
    counted = pd.concat(
        [grouped.assign(y=1, k=grouped["hits"]), grouped.assign(y=0, k=5 - grouped["hits"])]
    )
    single = rr.logit("y ~ x", counted.iloc[np.repeat(np.arange(16), counted["k"])])
    for fit in (
        rr.logit("hits ~ x", grouped, trials="n"),
        rr.logit("y ~ x", counted, frequencies="k"),
    ):
        close(fit.coefficients.iloc[:, :6], single.coefficients.iloc[:, :6], 1e-7)
        close(fit.statistics.auc, single.statistics.auc)


@pytest.fixture
def as_large(monkeypatch):
    """A start on a sample, and passes for the gradient alone."""
    monkeypatch.setattr(irls, "_SAMPLE_ROWS", 1024)


def test_a_large_fit_that_starts_from_a_sample():
    data = random_frame(140_000, 3).eval("y = (y > 9) * 1")
    close(
        rr.logit("y ~ .", data).coefficients["std_error"],
        smf.logit("y ~ x0 + x1 + x2", data).fit(disp=0).bse,
        1e-7,
    )


@pytest.mark.parametrize(
    ("options", "family"),
    [
        ({"family": "binomial"}, sm.families.Binomial()),
        (
            {"family": "binomial", "link": "cloglog"},
            sm.families.Binomial(sm.families.links.CLogLog()),
        ),
        ({"family": "poisson"}, sm.families.Poisson()),
        ({"family": "Gamma", "link": "log"}, sm.families.Gamma(sm.families.links.Log())),
    ],
    ids=lambda value: " ".join(value.values()) if isinstance(value, dict) else "",
)
def test_a_large_sorted_fit_with_a_level_that_the_sample_lacks(options, family, as_large):
    rng = np.random.default_rng(1)
    data = random_frame(20_000, 2).assign(g=["a"] * 19_996 + ["b"] * 4)
    counts = rng.poisson(np.exp((data["x0"] - data["x1"]) / 3 - 1))
    counts[-4:] = 0, 1, 0, 2
    responses = {"binomial": np.sign(counts), "poisson": counts, "Gamma": counts + 0.5}
    data = data.assign(y=responses[options["family"]], w=rng.integers(1, 4, len(data)))
    data = data.sort_values(["g", "y"])
    fit = rr.glm("y ~ x0 + x1 + g", data, frequencies="w", **options)
    peer = smf.glm("y ~ x0 + x1 + g", data, family=family, freq_weights=data["w"]).fit(tol=1e-13)
    table = fit.coefficients.loc[["(Intercept)", "g[b]", "x0", "x1"]]
    close(table[["estimate", "std_error"]].T, [peer.params, peer.bse], 1e-6)


@pytest.mark.parametrize("weight", [1.0, 1e-3])
def test_three_separated_rows_among_many_are_found(weight, as_large):
    data = random_frame(20_000, 2).eval("y = (y > 6) * 1").assign(rare=0.0, w=1.0)
    data.loc[[5, 9000, 15000], ["rare", "y", "w"]] = 1, 1, weight
    fit = rr.glm("y ~ x0 + rare", data, family="binomial", weights="w")
    assert finding(fit, "separation").terms == ["rare"]


def test_overdispersion_and_quantile_residuals():
    rng = np.random.default_rng(0)
    data = random_frame(2000, 1)
    data["y"] = rng.negative_binomial(2, 2 / (2 + np.exp(data["x0"] / 2)))
    assert finding(rr.glm("y ~ x0", data, family="poisson"), "overdispersion").severity == "warning"
    fit = rr.glm("y ~ x0", data, family="negative.binomial")
    assert codes(fit) == []
    assert stats.kstest(fit.observations()["quantile_residual"], "norm").pvalue > 0.05


def test_counts_with_no_extra_variance_give_the_poisson_fit():
    data = line(y=[2, 3, 4, 5, 6, 7, 8, 9])
    fit = rr.glm("y ~ x", data, family="negative.binomial")
    close(
        fit.coefficients.iloc[:, :2],
        rr.glm("y ~ x", data, family="poisson").coefficients.iloc[:, :2],
        1e-4,
    )
    assert fit.details.theta_at_limit
    assert fit.statistics.theta is None
    assert "no finite estimate" in str(fit)


@pytest.mark.parametrize("options", [{}, {"method": "firth"}])
def test_an_aliased_column_is_named_and_leaves_predictions_alone(options):
    data = line(y=EVENTS, double=2 * np.asarray(X))
    fit = rr.logit("y ~ x + double", data, **options)
    close(fit.predict(data)["fitted"], rr.logit("y ~ x", data, **options).predict(data)["fitted"])
    assert "double = 2 x" in str(fit)


def test_levels_without_a_reference_have_no_ratio():
    data = line(y=EVENTS, g=list("aabbaabb"))
    assert list(rr.logit("y ~ 0 + g + x", data).ratios.index) == ["x"]


def test_collinearity_uses_the_final_weights_and_nested_models_their_deviances():
    data = load("anes96")
    small, large = (rr.logit(f"vote ~ {terms}", data) for terms in ("age", "age + selfLR + PID"))
    peers = [smf.logit(fit.formula, data).fit(disp=0) for fit in (small, large)]
    covariance = peers[1].cov_params().to_numpy()[1:, 1:]
    close(
        large.collinearity.vif["vif"],
        np.diag(covariance) * np.diag(np.linalg.inv(covariance)),
        1e-6,
    )
    [test] = rr.report({"a": small, "b": large}).results.comparison.nested
    close(test.statistic * 2, 2 * (peers[1].llf - peers[0].llf), 1e-8)


@pytest.mark.parametrize(
    "make",
    [
        lambda d: smf.logit("vote ~ age + C(educ)", d).fit(disp=0),
        lambda d: sm.Poisson(d["TVnews"], sm.add_constant(d[["educ"]]), exposure=d["age"]).fit(
            disp=0
        ),
        lambda d: smf.glm("age ~ educ", d, family=sm.families.Gamma(sm.families.links.Log())).fit(),
        lambda d: smf.glm(
            "TVnews ~ age", d, family=sm.families.Poisson(), var_weights=d["educ"]
        ).fit(cov_type="HC0"),
        lambda d: sm.GLM(
            np.column_stack([d["TVnews"], 7 - d["TVnews"]]),
            sm.add_constant(d["age"].to_numpy()),
            sm.families.Binomial(),
        ).fit(),
    ],
)
def test_statsmodels_results(make):
    result = make(load("anes96"))
    [model] = rr.report(result).results.models
    close(sorted(row.std_error for row in model.coefficients), sorted(result.bse), 1e-4)


@pytest.mark.parametrize(("function", "base"), [("log", np.e), ("log10", 10)])
def test_a_logged_response(function, base):
    fit = rr.ols(f"{function}(y) ~ x", line())
    slope, intercept = np.polyfit(X, np.log(Y), 1)
    factor = np.mean(Y / np.exp(intercept + slope * X))
    close(fit.predict(line())["fitted"], factor * np.exp(intercept + slope * X))
    limits = fit.predict(line(), interval="prediction", scale="link")[["lower", "upper"]]
    close(fit.predict(line(), interval="prediction")[["lower", "upper"]], base**limits)
    close(fit.ratios["percent_change"], [100 * np.expm1(slope)])
    close(fit.statistics.aic_unlogged, 19.28169, 1e-6)


def test_the_inverse_link_does_not_settle_beyond_its_pole():
    rng = np.random.default_rng(36)
    x = rng.normal(size=60)
    data = pd.DataFrame({"x": x, "y": rng.gamma(1, np.exp(1.2 * x))})
    other = smf.glm("y ~ x", data, family=sm.families.Gaussian(sm.families.links.InversePower()))
    fit = rr.glm("y ~ x", data, family="gaussian", link="inverse")
    close(fit.statistics.deviance, other.fit(tol=1e-13, maxiter=999).deviance, 1e-8)


def test_an_inverse_gaussian_maximum_near_the_pole_is_reached():
    rng = np.random.default_rng(62)
    x = rng.normal(size=15).round(1)
    y, columns = (np.exp(x) * rng.gamma(2, 0.5, 15)).round(2) + 0.01, sm.add_constant(x)
    data = pd.DataFrame({"x": x, "y": y})
    fit = rr.glm("y ~ x", data, family="inverse.gaussian", link="inverse")
    # This likelihood is quadratic.
    close(
        fit.coefficients["estimate"], np.linalg.solve(columns.T * y @ columns, columns.sum(0)), 1e-7
    )


def test_separated_clusters_count_for_nothing():
    data = random_frame(240, 1).assign(g=np.arange(240) // 12)
    data["y"] = (data["y"] > data["x0"].median()) & (data["g"] < 14)
    rest = data[data["g"] < 14].astype({"y": int})
    other = smf.logit("y ~ x0 + C(g)", rest).fit(
        cov_type="cluster", cov_kwds={"groups": rest["g"]}, use_t=True, disp=False
    )
    fit = rr.logit("y ~ x0 + factor(g)", data, cluster="g")
    found = fit.coefficients.loc["x0", ["estimate", "std_error", "p_value"]]
    close(found, [other.params["x0"], other.bse["x0"], other.pvalues["x0"]], 1e-6)
    slope = other.get_margeff().summary_frame().loc["x0", "dy/dx"]
    close(fit.marginal_effects().loc["x0", "estimate"], slope * len(rest) / len(data), 1e-6)


def test_rows_of_many_trials_are_described_and_ranked_by_their_trials():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {"x": np.linspace(-3, 3, 24), "n": rng.integers(2, 200, 24), "g": ["a", "b"] * 12}
    )
    data["k"] = rng.binomial(data["n"], stats.logistic.cdf(data["x"]))
    [model] = rr.logit("k ~ x + g", data, trials="n").report().results.models
    sums = data.groupby("g").sum()
    close([level.response_mean for level in model.data.factors[0].levels], sums["k"] / sums["n"])
    statistics = rr.logit("k ~ x", data, trials="n").statistics
    assert statistics.auc - 0.005 < statistics.cv_auc <= statistics.auc + 1e-12


@pytest.mark.parametrize("family", ["Gamma", "gaussian", "inverse.gaussian", "quasipoisson"])
def test_an_exact_fit_prints_no_noise_as_a_p_value(family):
    fit = rr.glm("y ~ x", line(y=2.0**X), family=family, link="log")
    assert codes(fit) == ["exact_fit"]
    close(fit.coefficients[["estimate", "p_value"]], [[0, np.nan], [np.log(2), np.nan]], atol=1e-13)


def test_events_in_one_cluster_alone_are_separation_and_leave_no_errors():
    data = random_frame(60, 1).assign(g=["a", "b", "c"] * 20).eval("y = (y > 3) & (g == 'a')")
    fit = rr.logit("y ~ x0 + g", data, cluster="g")
    assert "separation" in codes(fit)
    assert fit.coefficients["std_error"].isna().all()


def test_deaths_in_person_time_are_judged_by_robust_errors():
    rng = np.random.default_rng(0)
    x, life, censoring = rng.normal(size=2000), *rng.exponential(size=(2, 2000))
    data = pd.DataFrame(
        {"x": x, "time": np.minimum(life, censoring), "died": 1 * (life < censoring)}
    )
    formula = "died ~ x + offset(log(time))"
    fit = rr.glm(formula, data, family="poisson")
    assert fit.details.pearson_ratio > 3
    assert "overdispersion" not in codes(fit)
    data["time"] **= 3
    peer = smf.glm("died ~ x", data, family=sm.families.Poisson(), offset=np.log(data["time"]))
    found = finding(rr.glm(formula, data, family="poisson"), "overdispersion")
    ratios = np.linalg.solve(peer.fit().cov_params(), peer.fit(cov_type="HC0").cov_params())
    close(found.values["dispersion"], np.trace(ratios) / 2, 1e-5)
    assert "quasi" not in found.message


@pytest.mark.parametrize("family", ["poisson", "negative.binomial"])
def test_a_rare_level_does_not_make_person_time_overdispersed(family):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        life, censoring = rng.exponential(size=(2, 100))
        data = pd.DataFrame({"time": np.minimum(life, censoring), "died": 1 * (life < censoring)})
        data["g"] = rng.choice(list("abcde"), 100, p=[0.5, 0.3, 0.1, 0.06, 0.04])
        fit = rr.glm("died ~ g + offset(log(time))", data, family=family)
        assert "overdispersion" not in codes(fit)


def test_rows_are_not_named_for_their_random_residuals():
    data = random_frame(60, 1).assign(
        event=lambda d: d["y"] > d["y"].median(), size=np.arange(60) + 1
    )
    [jittered] = rr.logit("event ~ size", data).report().results.models
    [plain] = rr.glm("size ~ x0", data, family="Gamma", link="log").report().results.models
    assert (len(jittered.plots.residuals.named), len(plain.plots.residuals.named)) == (0, 3)


def test_frequencies_are_cross_validated_as_the_repeated_rows_are():
    rows = random_frame(3000, 2).round().eval("y = y > 6")
    cells = rows.value_counts().reset_index()
    expected = rr.logit("y ~ x0 + x1", rows).statistics.cv_auc
    for role in ("frequencies", "weights"):
        close(rr.logit("y ~ x0 + x1", cells, **{role: "count"}).statistics.cv_auc, expected, 0.01)


@pytest.mark.parametrize("link", ["inverse", "log"])
def test_residuals_and_dfbetas_have_the_right_sign_under_any_link(link):
    data = line()
    fit = rr.glm("y ~ x", data, family="Gamma", link=link)
    close(fit.observations()["pearson_residual"], Y / fit.observations()["fitted"] - 1, 1e-7)
    own = {"inverse": sm.families.links.InversePower, "log": sm.families.links.Log}[link]()
    with warnings.catch_warnings(action="ignore"):
        whole, without = (
            smf.glm("y ~ x", d, family=sm.families.Gamma(own)).fit() for d in (data, data[1:])
        )
    close(np.sign(fit.dfbetas().iloc[0]), np.sign(whole.params - without.params))


def test_a_surveys_whole_weights_are_not_taken_for_repeats():
    rng = np.random.default_rng(0)
    data = random_frame(150, 25).assign(y=rng.integers(0, 2, 150), w=rng.integers(200, 900, 150))
    whole, broken = (
        rr.logit("y ~ . - w", data.assign(w=data["w"] * k), weights="w") for k in (1, 1.0001)
    )
    close(whole.statistics.cv_auc, broken.statistics.cv_auc, 1e-6)
    assert whole.statistics.cv_auc < 0.6 < whole.statistics.auc


def test_a_falling_hazard_is_flagged_in_few_rows():
    for seed in range(8):
        life, censoring, x = np.random.default_rng(seed).exponential(size=(3, 100))
        data = pd.DataFrame({"t": np.minimum(life, censoring) ** 3, "y": 1 * (life < censoring)})
        fit = rr.glm("y ~ x + offset(log(t))", data.assign(x=1 * (x > 0.7)), family="poisson")
        assert "overdispersion" in codes(fit)


def test_a_separated_reference_cell_leaves_the_other_cells_their_means():
    events = [0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0]
    data = pd.DataFrame({"g": np.repeat([*"ab"], 8), "h": [*"uuuuvvvv"] * 2, "y": events})
    report = rr.logit("y ~ g*h", data).report()
    assert "effects" not in report.figures  # It could show only some of the known cells.
    means = report.tables["cell-means"].frame()["Mean"]
    close(np.sort(means), [-np.log(3), 0, np.log(3), np.nan], 1e-7, 1e-9)
