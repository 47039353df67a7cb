import numpy as np
import pytest

import regreport as rr
from benchmarks.calibration import FAULTS, catch_rate, false_alarm_rate, sound
from tests.support import close, codes, finding, random_frame, shared


@pytest.mark.parametrize("rows", [30, 300])
def test_sound_data_rarely_draws_a_warning(rows):
    assert false_alarm_rate(rows, 100) <= 0.10


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault):
    assert catch_rate(fault, 30) >= 0.90


def test_a_trivial_departure_is_not_flagged_however_small_its_p():
    data = sound(200_000, np.random.default_rng(0)).eval(
        "y = mean + 0.02 * a**2 + error * exp(a / 40)"
    )
    fit = rr.ols("y ~ a + c + g", data)
    assert max(fit.diagnostics.breusch_pagan.p_value, fit.diagnostics.curve.p_value) < 1e-10
    assert codes(fit) == []


def test_unequal_variance_says_which_conclusions_change():
    data = sound(200, np.random.default_rng(1)).eval("y = mean + 0.6 * b + error * b**2 * 2")
    plain, robust = (rr.ols("y ~ a + b + c + g", data, vcov=v) for v in ("classical", "HC3"))
    differs = (plain.coefficients["p_value"] < 0.05) != (robust.coefficients["p_value"] < 0.05)
    found = finding(plain, "heteroskedasticity")
    assert found.terms == list(differs.index[1:][differs[1:]]) != []
    assert f"The conclusion changes for {found.terms[0]}" in found.message
    assert (found.severity, finding(robust, "heteroskedasticity").severity) == ("warning", "note")


@pytest.mark.parametrize("weights", [None, "w"])
def test_the_fit_without_influential_rows_is_the_refit(weights):
    data = random_frame(120, 2).assign(w=np.linspace(1, 2, 120), who=[f"r{k}" for k in range(120)])
    data.loc[[50, 70, 90], ["x0", "y"]] = [9, 0]
    data.loc[[3, 60], "x1"] = np.nan
    fit = rr.ols("y ~ x0 + x1", data, weights=weights)
    flagged = [int(row) - 1 for row in finding(fit, "influential_rows").values["rows"]]
    assert sorted(flagged[:3]) == [50, 70, 90]
    refit = rr.ols("y ~ x0 + x1", data.drop(flagged), weights=weights)
    without = fit.diagnostics.deletion.coefficients
    close(
        np.transpose([without.estimate, without.std_error, without.p_value]),
        refit.coefficients[["estimate", "std_error", "p_value"]],
        1e-8,
    )
    named = finding(rr.ols("y ~ x0 + x1", data, weights=weights, id="who"), "influential_rows")
    assert f"Without who r{flagged[0]}, r{flagged[1]}" in named.message


def test_an_estimate_that_rests_on_one_cluster_is_flagged():
    data = random_frame(400, 1).assign(g=np.arange(400) // 10).eval("treated = (g == 0) * 1")
    assert finding(rr.ols("y ~ x0 + treated", data, cluster="g"), "few_clusters").terms == [
        "treated"
    ]
    assert "few_clusters" not in codes(rr.ols("y ~ x0", data, cluster="g"))


def test_a_mean_has_no_axis_for_a_pattern():
    found = rr.ols("y ~ 1", random_frame(50, 1)).diagnostics
    assert (found.spread, found.curve) == (None, None)


def test_the_mistyped_abalone_is_found():
    found = finding(rr.ols("rings ~ .", shared("abalone_mfi.csv")), "influential_rows")
    assert found.values["rows"][0] == "2053"
    assert found.terms[0] == "height"
