import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regreport as rr
from regreport.api.baselines import Baseline, snapshots
from tests.render.reports import html_text
from tests.support import close, codes, command, finding, random_frame

TOP = 'baseline = "baseline.json"\nfail_on = ["problem", "drift"]'


def sample(seed, slope=1.0, noise=1.0, shift=0.0, n=400):
    rng = np.random.default_rng(seed)
    x, g = rng.normal(50, 1, n), rng.choice(list("abc"), n)
    y = shift + slope * (x - 50) + noise * rng.standard_normal(n)
    return pd.DataFrame({"x": x, "g": g, "z": rng.standard_normal(n), "y": y})


def compared(before, after):
    old = before.report().results
    return rr.Report(Baseline(snapshots(old), old.created).compared(after.report().results))


def test_only_accept_moves_the_baseline(job):
    def status(data, *words):
        return command("run", job(TOP, data), *words).exit_code

    assert status(sample(0)) == 0
    baseline = job().parent / "baseline.json"
    first = baseline.read_bytes()
    assert [status(sample(seed, slope)) for seed, slope in ((1, 1), (2, 1.5), (3, 1.5))] == [
        0,
        3,
        3,
    ]
    assert baseline.read_bytes() == first
    assert [status(sample(4, 1.5), "--accept"), status(sample(5, 1.5))] == [0, 0]
    baseline.write_bytes(first[:100])
    assert [status(sample(6)), status(sample(6), "--accept"), status(sample(7))] == [1, 0, 0]


def test_a_change_is_set_against_both_errors_and_opens_the_report():
    frames = sample(0), sample(1, 1.5)
    report = compared(*(rr.ols("y ~ x", data, vcov="HC3") for data in frames))
    old, new = (smf.ols("y ~ x", data).fit(cov_type="HC3") for data in frames)
    shifts = report.results.models[0].changes.coefficients
    close([shift.z for shift in shifts], (new.params - old.params) / np.hypot(old.bse, new.bse))
    assert "x" in finding(report, "drift").terms
    page = html_text(report.to_bytes("html"))
    assert page.index("the coefficient of x went from") < page.index("The model accounts for")


@pytest.mark.parametrize(
    ("after", "what"),
    [
        (sample(1, shift=0.5), "level"),
        (sample(1, noise=1.5), "spread"),
        (sample(1).assign(x=lambda data: data.x.where(data.index % 5 > 0)), "incomplete"),
    ],
)
@pytest.mark.parametrize("verb", [rr.ols, rr.lasso])
def test_other_material_changes(after, what, verb):
    report = compared(verb("y ~ x", sample(0)), verb("y ~ x", after))
    assert finding(report, "drift").values == {"others": [what]}


@pytest.mark.parametrize(
    ("formula", "change", "expected"),
    [
        ("y ~ x * g + z", lambda d: d[d.g != "a"], {"(Intercept)", "x", "g[c]", "x:g[c]"}),
        ("y ~ poly(x, 2) + z", lambda d: d, {"(Intercept)", "poly(x, 2)[1]", "poly(x, 2)[2]"}),
        ("y ~ I(scale(x)^2) + z", lambda d: d, {"(Intercept)", "scale(x)^2"}),
        ("y ~ ns(x, 1) + z", lambda d: d, {"(Intercept)", "ns(x, 1)[1]"}),
        ("y ~ ns(x, Boundary.knots=c(40, 60)) + g", lambda d: d[d.g != "c"], set()),
        ("y ~ .", lambda d: d.drop(columns="g"), {"(Intercept)", "x", "z"}),
    ],
)
def test_coefficients_that_mean_something_else_are_not_compared(formula, change, expected):
    report = compared(rr.ols(formula, sample(0)), rr.ols(formula, change(sample(1))))
    shifts = report.results.models[0].changes.coefficients
    assert {shift.key for shift in shifts if shift.obstacle not in (None, "gone")} == expected
    assert ("Not comparable" in html_text(report.to_bytes("html"))) == bool(expected)
    assert ("drift" in codes(report)) == (formula == "y ~ .")


def test_new_and_cleared_findings():
    gappy = sample(0).assign(x=lambda data: data.x.where(data.index > 0))
    report = compared(
        rr.ols("y ~ x + z", gappy), rr.ols("y ~ x + z", sample(1).eval("z = x + z / 10"))
    )
    changes = report.results.models[0].changes
    assert (changes.new_findings, changes.cleared_findings) == (["collinearity"], ["dropped_rows"])


def test_fresh_samples_of_one_process_rarely_raise_drift():
    def fit(seed):
        rng = np.random.default_rng(seed)
        data = pd.DataFrame(rng.standard_normal((150, 20))).add_prefix("x")
        return rr.ols(
            "y ~ .", data.assign(y=data.x0 + np.exp(data.x1 / 2) * rng.standard_normal(150))
        )

    results = [fit(seed).report().results for seed in range(21)]
    pairs = [(a, b) for place, a in enumerate(results) for b in results[:place]]
    alarms = [
        "drift" in codes(Baseline(snapshots(a), a.created).compared(b).models[0]) for a, b in pairs
    ]
    assert np.mean(alarms) <= 0.05


def test_each_group_is_held_against_its_own_baseline(job):
    def run(**parts):
        data = pd.concat([part.assign(site=name) for name, part in parts.items()])
        return rr.run(job(TOP + '\nby = "site"', data), fail_on="never").report

    run(a=sample(0), b=sample(1, 2), c=sample(2))
    index = run(a=sample(3, 2), b=sample(4, 2), d=sample(5))
    assert ["drift" in codes(group) for group in index.results.groups] == [True, False, True]
    assert index.findings[0].values == {"vanished": ["c"]}
    assert index.findings[0].message == "In the baseline, but not now: c."


def test_a_group_that_fails_keeps_its_baseline_through_an_accept(job):
    def status(data, *words):
        data = pd.concat([data.assign(site="a"), sample(9).assign(site="b")])
        return command("run", job(TOP + '\nby = "site"', data), *words).exit_code

    assert [status(sample(0)), status(sample(1, n=1), "--accept"), status(sample(2))] == [0, 1, 0]


@pytest.mark.parametrize(
    ("verb", "formula"),
    [(rr.logit, "I(y > 0) ~ x"), (rr.ols, "y ~ poly(x, 2)"), (rr.degrees, "y ~ x")],
)
def test_a_shift_of_the_whole_response_is_seen_whatever_the_coding(verb, formula):
    assert "drift" in codes(compared(verb(formula, sample(0)), verb(formula, sample(1, shift=1))))


def test_a_collapse_in_the_rows():
    report = compared(rr.ols("y ~ x", sample(0)), rr.ols("y ~ x", sample(1, n=60)))
    assert finding(report, "drift").values == {"others": ["rows"]}


def test_rows_loaded_twice_are_an_alarm_that_says_what_changed(job):
    assert command("run", job(TOP, sample(0))).exit_code == 0
    assert command("run", job(TOP, sample(1, n=600))).exit_code == 0
    done = command("run", job(TOP, pd.concat([sample(0)] * 2)))
    assert done.exit_code == 3
    assert "these have changed: the number of rows" in done.stderr


def test_other_units_are_noticed_even_in_four_rows():
    before = rr.ols("y ~ x", sample(0, n=4))
    report = compared(before, rr.ols("y ~ x", sample(0, n=4).eval("y = 1000*y")))
    assert "the SD of the response" in finding(report, "drift").message
    same = compared(before, rr.ols("y ~ x", sample(1, n=4)))
    assert "even a large one could be missed" in html_text(same.to_bytes("html"))


def test_a_lassos_changes_are_those_of_least_squares_throughout():
    frames = sample(0), sample(1)
    report = compared(*(rr.lasso("y ~ x + z", data, penalty=0.5) for data in frames))
    shifts = report.results.models[0].changes.coefficients
    close([shift.after for shift in shifts], smf.ols("y ~ x + z", frames[1]).fit().params, 1e-8)


def test_a_wide_lasso_that_stops_predicting_has_drifted():
    data = random_frame(150, 160)
    noise = data.assign(y=data["y"].to_numpy()[::-1])
    report = compared(rr.lasso("y ~ .", data), rr.lasso("y ~ .", noise))
    assert "the typical error on left-out rows" in finding(report, "drift").message


def test_an_index_says_where_little_could_be_tested(job):
    path = job(f'{TOP}\nby = "g"', sample(0, n=24), output=["out/r.md", "out/r.xlsx"])
    rr.run(path)
    rr.run(path)
    assert "A change could be missed in a and b," in (path.parent / "out/r.md").read_text()
    cells = openpyxl.load_workbook(path.parent / "out/r.xlsx").worksheets[0].values
    assert any("could be missed" in (row[0] or "") for row in cells)


def test_other_units_are_noticed_in_a_predictor_that_has_no_effect():
    before, after = (sample(seed, slope=0) for seed in (0, 1))
    report = compared(rr.ols("y ~ x", before), rr.ols("y ~ x", after.eval("x = 12*x")))
    assert finding(report, "drift").values == {"others": [], "predictors": ["x"]}
    assert "the SD of x went from" in html_text(report.to_bytes("html"))
    after.loc[0, "x"] = 500
    assert "drift" not in codes(compared(rr.ols("y ~ x", before), rr.ols("y ~ x", after)))


def test_a_rate_ratio_in_person_time_is_set_against_sound_errors():
    def deaths(seed, ratio):
        rng = np.random.default_rng(seed)
        x, (life, censoring) = rng.integers(0, 2, 2000), rng.exponential(size=(2, 2000))
        life /= ratio ** (x - 0.5)
        return pd.DataFrame({"x": x, "t": np.minimum(life, censoring), "y": 1 * (life < censoring)})

    frames = deaths(0, 1.0), deaths(1, 1.7)
    report = compared(*(rr.glm("y ~ x + offset(log(t))", d, family="poisson") for d in frames))
    old, new = (smf.poisson("y ~ x", d, exposure=d["t"]).fit(disp=0) for d in frames)
    expected = (new.params - old.params) / np.hypot(old.bse, new.bse)
    close(report.results.models[0].changes.coefficients[1].z, expected["x"], 0.05)
    assert "x" in finding(report, "drift").terms


def test_neither_weights_nor_a_skewed_predictor_hide_a_penalised_fits_larger_errors():
    def weighted(seed, noise):
        w = np.random.default_rng(seed + 9).lognormal(0, 1.5, 400)
        return rr.ridge("y ~ x", sample(seed, noise=noise / np.sqrt(w)).assign(w=w), weights="w")

    def wide(seed, noise):
        rng = np.random.default_rng(seed)
        data = pd.DataFrame(rng.normal(size=(100, 110))).add_prefix("x")
        data["x0"] = rng.lognormal(size=100)
        return rr.lasso("y ~ .", data.assign(y=5 * data["x0"] + noise * rng.normal(size=100)))

    for fit, noise in ((weighted, 2), (wide, 3)):
        assert "spread" in finding(compared(fit(0, 1), fit(1, noise)), "drift").values["others"]


def test_an_alarm_names_its_group_and_its_model(job):
    models = 'name = "A"\nformula = "y ~ x"\n[[model]]\nname = "B"\nformula = "z ~ x"'
    for slope in (1, 2):
        data = sample(0, slope).assign(site="north")
        result = command("run", job(TOP + '\nby = "site"', data, models))
    assert "drift (warning) in 'north: A'" in result.stderr
    assert "north: B" not in result.stderr
