import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regreport as rr
from tests.render.reports import html_text
from tests.support import X, close, finding, line, random_frame


def summary(formula, data, **options):
    page = rr.ols(formula, data, **options).report(sections=["summary"]).to_bytes("html")
    return " ".join(html_text(page).split())


def test_a_slope_is_told_in_the_datas_units():
    assert (
        "Where x is higher by 1, y averages 0.983 higher (95% interval 0.854 to 1.113)"
        in summary("y ~ x", line())
    )
    assert "Where x is 1 hour later" in summary("y ~ x", line(x=pd.to_datetime(X * 3600, unit="s")))


def test_an_interval_that_a_warning_disowns_is_not_quoted():
    data = random_frame(400, 1).assign(g=np.arange(400) // 10).eval("treated = (g == 0) * 1")
    data["y"] += 3 * data["x0"] + 5 * data["treated"]
    text = summary("y ~ x0 + treated", data, cluster="g")
    assert "Estimates for treated rest on single clusters" in text
    assert "Where x0 is higher" in text
    assert "Where treated" not in text
    assert "association with treated" not in text
    assert "Where treated" in summary("y ~ x0 + treated", data)
    data = data.eval("treated = (g < 2) * 1").eval("y = y + 5 * (g == 1)")
    text = summary("y ~ x0 + treated", data, cluster="g")
    assert "A handful of clusters decide treated" in text
    assert "Where treated" not in text


def test_a_factor_is_judged_whole_not_by_its_reference_level():
    data = pd.DataFrame(
        {"g": ["a"] * 2 + ["b"] * 30 + ["c"] * 30, "y": [-1, 1] + [-2, 0] * 15 + [0, 2] * 15}
    )
    text = summary("y ~ g", data)
    assert "fitted y = −1.000 (g = b) + 1.000 (g = c)" in text
    assert "The data show a clear association with g." in text


def test_no_association_is_claimed_only_given_the_other_predictors():
    text = summary("y ~ x + z", line(z=X + 0.01 * (X % 3)))
    assert "Allowing for the other predictors, the data show no clear association with" in text


def test_an_empty_cell_is_called_one():
    fit = rr.ols("y ~ g * h", line(g=list("aaaabbbb"), h=list("uvuvuuuu")))
    assert "No row has (g = b) × (h = v)" in finding(fit, "aliased").message


def test_a_blank_level_is_missing_and_a_date_can_be_compared():
    assert rr.ols("y ~ g", line(g=["a", "", "b", " "] * 2)).n_dropped == 4
    data = line(day=pd.to_datetime(X, unit="D"))
    assert '(day > "1970-01-05")' in summary('y ~ I(day > "1970-01-05")', data)


def test_a_date_is_held_at_the_day_of_its_mean():
    data = line(day=pd.to_datetime([0, 10, 20, 30, 40, 50, 60, 71], unit="D"), g=["a", "b"] * 4)
    page = html_text(rr.ols("y ~ day + g", data).report().to_bytes("html"))
    assert "Those means are day = 1970-02-05." in page


def trial(rows=400):
    """The treatment adds 2 on average, and more at a higher dose."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {
            "arm": ["control", "treated"] * (rows // 2),
            "dose": rng.uniform(1, 3, rows),
            "age": rng.uniform(20, 80, rows),
        }
    )
    signal = (data["arm"] == "treated") * data["dose"] + np.sin(data["age"] / 20)
    return data.assign(y=signal + rng.normal(0, 0.5, rows), z=rng.logistic(signal - 1) > 0)


def test_the_summary_gives_the_answer_when_terms_interact_or_curve():
    data = trial()
    text = summary("y ~ arm * dose + ns(age, 3)", data)
    centred = smf.ols("y ~ arm * center(dose) + cr(age, df=4, constraints='center')", data).fit()
    gap = float(
        re.search(r"arm is treated rather than control, y averages ([\d.]+) higher", text)[1]
    )
    assert gap == pytest.approx(centred.params["arm[T.treated]"], abs=0.02)
    assert "For arm = treated: Where dose is higher by" in text
    assert "clear association with age." in text
    assert "There is clear evidence of interaction: arm × dose." in text


def test_a_slope_is_drawn_at_each_level_that_it_varies_with():
    data = trial()
    lines = (
        rr.ols("y ~ arm * dose", data).report().figures["effects"].frame().query("kind == 'line'")
    )
    for arm, own in data.groupby("arm"):
        drawn = lines[lines["label"] == f"arm = {arm}"]
        assert len(drawn) > 1
        close(drawn["y"], np.polyval(np.polyfit(own["dose"], own["y"], 1), drawn["x"]))


def test_a_coefficient_within_an_interaction_is_marked_beside_other_models():
    fits = {name: rr.ols(f"y ~ arm {name} dose", trial()) for name in "+*"}
    table = rr.report(fits).tables["comparison"].to_bytes("md").decode()
    [row] = re.findall(r"\| arm = treated \|(.*)\|(.*)\|", table)
    assert ["†" in cell for cell in row] == [False, True]


def test_a_logit_gives_probabilities_and_no_odds_ratio_of_a_spline():
    data = trial()
    means = rr.logit("z ~ arm", data).report().tables["means"].frame()
    close(means["Mean"], data.groupby("arm")["z"].mean(), 1e-8)
    ratios = rr.logit("z ~ arm + ns(age, 3)", data).report().tables["ratios"].frame()
    assert list(ratios.index) == ["arm = treated"]


def test_weights_that_cancel_are_not_told_as_effects():
    data = random_frame(100, 3)
    data = data.assign(x2=data["x1"] + 0.01 * data["x2"])
    text = html_text(rr.lasso("y ~ .", data).report(sections=["summary"]).to_bytes("html"))
    assert "overlap too much" in text and "is higher by" not in text


def test_robust_errors_do_not_hide_unequal_variance():
    data = random_frame(4000, 1).assign(g=[0, 1] * 2000)
    data["y"] = data["x0"] + (data["y"] - data["x0"]) * (1 + 0.3 * data["g"])
    assert finding(rr.ols("y ~ x0 + g", data, vcov="HC3"), "heteroskedasticity").severity == "note"


def test_a_product_without_its_parts_is_not_called_an_interaction():
    assert "evidence of interaction" not in summary("y ~ x0:x1", random_frame(200, 2))


def test_a_curve_has_one_verdict_however_it_is_written():
    for curve in ("age + I(age^2)", "poly(age, 2)"):
        assert "clear association with age." in summary(f"y ~ arm + {curve}", trial())


def test_rates_shares_and_indicators_are_told_as_such():
    data = pd.DataFrame({"n": [90, 80, 30, 20], "people": [1000, 900, 100, 90], "x": [0, 0, 1, 1]})

    def told(formula, family):
        report = rr.glm(formula, data, family=family).report(sections=["summary"])
        return " ".join(html_text(report.to_bytes("html")).split())

    assert "alike in people" in told("n ~ x + offset(log(people))", "poisson")
    assert "Where x is 1 rather than 0, the odds of n are" in told(
        "cbind(n, people - n) ~ x", "binomial"
    )


def test_an_interaction_is_told_as_the_slope_at_each_level():
    data = random_frame(200, 2).assign(g=["a", "b"] * 100).eval("y = y + 2 * x0 * (g == 'b')")
    report = rr.ols("y ~ x0 * g + x1", data, vcov="HC3").report()
    other = smf.ols("y ~ g + g:x0 + x1", data).fit(cov_type="HC3", use_t=True)
    [found] = report.results.models[0].level_slopes
    names = ["g[a]:x0", "g[b]:x0"]
    close([s.estimate for s in found.slopes], other.params[names])
    close([[s.conf_low, s.conf_high] for s in found.slopes], other.conf_int().loc[names])
    assert "slopes" in report.tables
    sentence = f"For g = b: Where x0 is higher by 1, y averages {other.params[names[1]]:.3f} higher"
    assert sentence in summary("y ~ x0 * g + x1", data)


@pytest.mark.parametrize("formula", ["x0 * g + x0^2", "x0 * g + x0:x1", "x0 * x1", "g + x0:g"])
def test_no_slope_is_given_where_it_depends_on_more_than_the_level(formula):
    data = random_frame(60, 2).assign(g=["a", "b"] * 30)
    assert not rr.ols(f"y ~ {formula}", data).report().results.models[0].level_slopes


@pytest.mark.parametrize(
    ("function", "shift", "words", "ratio"),
    [
        ("log", 0, "twice as high", 2),
        ("log10", 0, "twice as high", 2),
        ("log2", 9, "10% higher", 1.1),
        ("log", 500, "0.1% higher", 1.001),
    ],
)
def test_a_logged_predictor_is_told_as_a_ratio(function, shift, words, ratio):
    data = line(x=X + shift)
    size = smf.ols("y ~ np.log(x)", data).fit().params.iloc[1] * np.log(ratio)
    text = summary(f"y ~ {function}(x)", data)
    close(float(re.search(rf"Where x is {words}, y averages ([\d.]+) higher", text)[1]), size, 0.01)


def test_units_read_as_a_person_would_write_them():
    report = rr.ols("y ~ x", line()).report(units={"x": "years", "y": "%"})
    text = " ".join(html_text(report.to_bytes("html")).split())
    assert "Where x (years) is higher by 1, y averages 0.983 percentage points higher" in text


@pytest.mark.parametrize("levels", [["a", "b", "van"], [1, 2, 30]])
def test_a_level_that_only_incomplete_rows_have_is_named(levels, chunk_rows):
    chunk_rows(7)
    data = random_frame(30, 1).assign(g=levels * 10)
    data.loc[(data["g"] == levels[2]) | (data.index == 0), "x0"] = np.nan
    data.loc[1, "g"] = None
    found = finding(rr.ols("y ~ x0 + factor(g)", data), "dropped_rows")
    assert found.values["lost_levels"] == {"g": [str(levels[2])]}
    assert f"No row is left of g = {levels[2]}," in found.message


def test_no_level_is_named_that_is_not_lost_or_that_must_stay_private():
    data = random_frame(40, 1).assign(
        flag=np.arange(40) % 3 == 0, g=["rare", *["a", "b", "b"] * 13]
    )
    data.loc[:1, "x0"] = np.nan
    fit = rr.ols("y ~ x0 + flag + g", data)
    assert finding(fit, "dropped_rows").values["lost_levels"] == {"g": ["rare"]}
    assert b"rare" not in fit.report(rows="none").to_bytes("json")


def test_joint_tests_that_the_clusters_are_too_few_for_settle_nothing():
    data = random_frame(600, 1, seed=2).assign(g=np.arange(600) // 20, t=np.arange(600) % 20)
    fit = rr.ols("y ~ x0 + factor(t)", data, cluster="g")
    assert fit.anova(type=2).loc["t", "p_value"] < 0.05
    text = summary("y ~ x0 + factor(t)", data, cluster="g")
    assert "The joint test of t has too many df for 30 clusters" in text
    assert "association with t" not in text
    assert "F test" not in text


def test_an_afternoon_stays_on_its_own_day():
    data = line(x=pd.date_range("2024-03-01 13:00", periods=8, freq="30min"))
    text = html_text(rr.ols("y ~ poly(x, 2)", data).report().to_bytes("html"))
    assert "at x = 2024-03-01 13:00" in text
    assert "2024-03-02" not in text


def two_groups():
    data = random_frame(80, 1).assign(g=["a", "b"] * 40)
    return data.assign(x0=data["x0"] + 10, y=data["y"] + data["x0"] * (data["g"] == "b"))


@pytest.mark.parametrize("formula", ["y ~ g/x0", "y ~ 0 + g/x0", "y ~ 0 + x0*g"])
def test_every_spelling_of_separate_slopes_reads_alike(formula):
    data = two_groups()
    slopes = re.compile(r"For g = \w: .*?\)")
    assert len(expected := slopes.findall(summary("y ~ x0*g", data))) == 2
    assert slopes.findall(summary(formula, data)) == expected
    assert finding(rr.ols(formula, data), "collinearity").values["kind"] == "centring"


@pytest.mark.parametrize(
    ("formula", "centre"),
    [
        ("y ~ 0 + x0*g", lambda d: [d.x0, d.g == "a", (d.x0 - d.x0.mean()) * ((d.g == "b") - 0.5)]),
        (
            "y ~ g/x0",
            lambda d: [d.g == "b", *((d.x0 - d.x0[d.g == k].mean()) * (d.g == k) for k in "ab")],
        ),
    ],
)
def test_vifs_if_centred_are_those_of_centred_columns(formula, centre):
    data = two_groups()
    expected = np.linalg.inv(np.corrcoef(np.array(centre(data), float))).diagonal()
    close(rr.ols(formula, data).collinearity.column_vif["centred_vif"].dropna(), expected)


def test_a_slope_at_one_level_that_hc3_would_overturn_is_named():
    data = random_frame(120, 1, seed=0).assign(g=["a", "b"] * 60)
    noise = np.random.default_rng(1).standard_normal(120) * np.where(data["g"] == "b", 4, 0.3)
    data["y"] = data["x0"] * np.where(data["g"] == "b", 0.36, 5) + noise
    old, new = (
        smf.ols("y ~ g/x0", data).fit(cov_type=kind, use_t=True).pvalues["g[b]:x0"]
        for kind in ("nonrobust", "HC3")
    )
    assert old < 0.05 < new
    assert f"the slope of x0 for g = b (p = {old:.3f} becomes p = {new:.3f})" in summary(
        "y ~ x0*g", data
    )


def test_a_lone_degree_is_not_called_a_choice():
    fit = rr.degrees("y ~ x", line(x=[0, 1] * 4))
    assert "Only degree 1 in x was fitted" in " ".join(str(fit).split())


def test_one_level_of_a_factor_that_shows_nothing_is_not_quoted():
    data = random_frame(400, 1, seed=5).assign(g=[f"g{k:02}" for k in range(20)] * 20)
    data["y"] += 0.6 * (data["g"] == "g07")
    peer = smf.ols("y ~ x0 + g", data).fit()
    assert peer.pvalues["g[T.g07]"] < 0.05 < peer.wald_test_terms(scalar=True).pvalues[1]
    assert "g07 rather than" not in summary("y ~ x0 + g", data)


def test_a_curve_is_not_called_no_association():
    data = random_frame(300, 2).assign(z=np.linspace(-1, 1, 300))
    data["y"] += 4 * data["z"] ** 2
    text = summary("y ~ x0 + x1 + z", data)
    assert "bend with z" in text
    assert "no clear association" not in text


def test_nested_slopes_at_many_levels_get_a_verdict():
    data = random_frame(300, 1).assign(g=list("abcdef") * 50)
    assert re.search(r"a clear association with [^.]*x0", summary("y ~ g/x0", data))


@pytest.mark.parametrize("terms", ["g*h/x0", "g/h/x0", "g/(x0 + x0^2)", "g/(x0*x1)"])
def test_nested_slopes_raise_no_warning_wherever_their_origin(terms):
    data = random_frame(300, 2).assign(g=["a", "b"] * 150, h=list("uvw") * 100)
    fit = rr.ols(f"y ~ {terms}", data.assign(x0=data["x0"] + 5))
    assert finding(fit, "collinearity").severity == "note"
    assert not (fit.collinearity.column_vif["centred_vif"] > 5).any()


def test_each_levels_line_spans_its_own_rows():
    data = two_groups()
    data["x0"] += 20 * (data["g"] == "b")
    [effect] = rr.ols("y ~ x0*g", data).report().results.models[0].plots.effects
    for level, x in data.groupby("g")["x0"]:
        close(np.take(effect.by_level[level].curve.x, [0, -1]), [x.min(), x.max()], 1e-5)


def test_a_report_that_shows_no_row_does_not_end_a_line_at_one():
    data = two_groups()
    data.loc[:1, ["g", "x0"]] = [["c", 12.3456], ["c", 12.3459]]
    assert b"12.3456" not in rr.ols("y ~ x0*g", data).report(rows="none").to_bytes("json")


def test_what_is_left_of_an_aliased_term_settles_nothing():
    data = random_frame(200, 1).eval("twice = 2*x0")
    assert "no clear association" not in summary("y ~ poly(x0, 2) + twice", data)


def test_a_product_alone_does_not_implicate_each_of_its_parts():
    data = random_frame(300, 1).assign(g=list("abcdef") * 50)
    assert "association with g" not in summary("y ~ g:x0", data)


@pytest.mark.parametrize("curve", ["x0 + x0^2", "poly(x0, 2, raw=True)"])
def test_a_power_has_no_ratio_for_one_unit(curve):
    data = random_frame(60, 2).eval("y = y + 20")
    table = rr.ols(f"log(y) ~ {curve} + x1", data).report().tables["ratios"]
    assert list(table.frame().index) == ["x1"]


def test_a_factor_with_nested_slopes_is_not_said_to_be_adjusted_for_them():
    data = random_frame(300, 1).assign(g=["a", "b"] * 150)
    data[["x0", "y"]] = data[["x0", "y"]].add(3 * (data["g"] == "b"), axis=0)
    assert smf.ols("y ~ g + x0", data).fit().pvalues["g[T.b]"] > 0.05
    assert "association with g" not in summary("y ~ g/x0", data)


def test_means_name_the_exposure_that_they_are_for():
    data = line(g=["a", "b"] * 4, count=[1, 3, 2, 5, 4, 4, 6, 9], days=[100, 300] * 4)
    fit = rr.glm("count ~ g + offset(log(days))", data, family="poisson")
    assert html_text(fit.report().to_bytes("html")).count("The offset is that of days = 200.") == 2


@pytest.mark.parametrize("formula", ["y ~ (g*h)/x", "y ~ g/x + x^2"])
def test_no_verdict_rests_on_a_test_that_does_not_allow_for_a_nested_number(formula):
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"g": rng.choice([*"abc"], 400), "h": rng.choice([*"uv"], 400)})
    data["x"] = rng.normal(size=400) + 3 * ((data["g"] == "b") & (data["h"] == "v"))
    text = summary(formula, data.assign(y=2 * data["x"] + rng.normal(size=400)))
    assert "a clear association with x." in text
    assert "evidence of interaction" not in text


def test_a_step_beside_a_slope_is_no_curve():
    data = random_frame(200, 2).assign(y=lambda d: d["y"] > d["y"].median())
    assert len(rr.logit("y ~ x0 + I(x0 > 3)", data).report().tables["ratios"].frame()) == 2


def test_centring_is_not_promised_where_it_was_not_tried():
    data = random_frame(90, 1).assign(g=[*"abc"] * 30)
    found = finding(rr.ols("y ~ g/(x0 + x0^2 + x0^3)", data), "collinearity")
    assert found.values["kind"] == "nested"
    assert "centred" not in found.message


def test_a_row_is_not_excused_by_the_robust_error_that_it_inflates():
    x, y = np.random.default_rng(0).normal(size=(2, 50))
    x[0], y[0] = 30, 12
    fit = rr.ols("y ~ x", pd.DataFrame({"x": x, "y": y}), vcov="HC3")
    assert finding(fit, "influential_rows").values["rows"] == ["1"]
    few = pd.DataFrame({"x": [1, 2, 3, 4], "y": [1, 2.01, 2.99, 400]})
    assert "no row moves an estimate" not in summary("y ~ x", few)


def test_a_workbook_opens_with_the_whole_summary():
    data = random_frame(50, 2)
    report = rr.ols("y ~ x0 + x1", data).report().add("- Our own point", after="title")
    sheet = openpyxl.load_workbook(io.BytesIO(report.to_bytes("xlsx"))).worksheets[0]
    lines = [row[0] or "" for row in sheet.values]
    assert "• Our own point" in lines
    assert any(line.startswith("• Where x0 is higher") for line in lines)


def test_products_with_a_curve_are_judged_only_where_their_tests_settle_it():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"g": rng.choice([*"abc"], 300), "x": rng.normal(10, 1, 300)})
    data["y"] = data["x"] * (data["g"] == "b") + rng.normal(size=300)
    assert "There is clear evidence of interaction" in summary("y ~ ns(x, 3) + g + g:x", data)
    assert "no clear evidence of interaction" not in summary("y ~ g*(x + x^2)", data)


def test_a_private_report_has_no_mean_of_a_single_row():
    data = line(g=[*"aaaabbbb"], h=[*"uuuvuuvv"], k=[*"pqqqqqqq"])
    assert "cell-means" not in rr.ols("y ~ g*h", data).report(rows="none").tables
    [model] = rr.ols("y ~ g + k", data).report(rows="none").results.models
    assert [means.factor for means in model.means] == ["g"]
