import numpy as np
import pytest
import statsmodels.formula.api as smf

import regreport as rr
from tests.render.reports import html_text
from tests.support import close, random_frame


def panel(n_levels):
    data = random_frame(10 * n_levels, 2)
    return data.assign(site=[f"s{k:03}" for k in range(n_levels)] * 10, n=np.rint(data["x0"] ** 2))


@pytest.mark.parametrize("n_levels", [40, 210])
def test_the_levels_move_to_an_appendix_and_out_of_other_tables(n_levels):
    data = panel(n_levels)
    report = rr.ols("y ~ x0 + site + x1", data).report()
    expected = smf.ols("y ~ x0 + site + x1", data).fit().params
    main, levels = (report.tables[n].frame() for n in ("coefficients", "level-coefficients"))
    assert list(main.index) == ["Intercept", "x0", f"site ({n_levels - 1} columns)", "x1"]
    close(main["Estimate"].iloc[[0, 1, 3]], expected[["Intercept", "x0", "x1"]])
    close(levels["Estimate"].iloc[1:], expected.filter(like="site"))
    assert list(report.tables["vif"].frame().index) == ["x0", "x1"]
    assert "correlation" not in report.figures
    assert "x1 + effects of site" in " ".join(html_text(report.to_bytes("html")).split())


def test_the_other_columns_keep_their_matrices():
    data = panel(40)
    shown = rr.ols("y ~ x0 + site + x1", data).report().tables["correlation"].frame()
    close(shown.loc["y"], data[["x0", "x1", "y"]].corr()["y"])


def test_models_side_by_side_say_which_have_the_factor():
    data = panel(60)
    fits = {"A": rr.ols("y ~ x0", data), "B": rr.ols("y ~ site + x0 + x1", data)}
    table = rr.report(fits).tables["comparison"].frame()
    assert table.loc["site", "B"] == "included"
    assert "x1" in table.index
    assert not table.index.str.contains("s0").any()


@pytest.mark.parametrize("formula", ["n ~ site", "n ~ 0 + site", "n ~ site * x0", "n ~ x0 + site"])
def test_no_table_but_the_appendix_is_long(formula):
    data = panel(60)
    for fit in rr.ols(formula, data), rr.glm(formula, data, family="poisson"):
        long = {name for name, table in fit.report().tables.items() if len(table.frame()) > 30}
        assert long == {"level-coefficients"}
        assert not fit.report(sections=["summary"]).tables


def test_a_heat_map_that_would_be_white_is_a_sentence():
    data = random_frame(5000, 14)
    data[:] = np.random.default_rng(1).standard_normal(data.shape)
    report = rr.ols("y ~ .", data).report()
    assert "correlation" not in report.figures
    assert "No correlation between two of the 14" in html_text(report.to_bytes("html"))


def test_page_one_judges_the_factor_whole_and_knows_that_a_curve_is_there():
    data = panel(40)
    data["y"] += 3 * (data["site"] < "s020") + (data["x0"] - 3) ** 3 / 3
    page = rr.ols("y ~ x0 + x0^2 + x1 + site", data).report(sections=["summary"]).to_bytes("html")
    text = " ".join(html_text(page).split())
    assert "Where site is" not in text
    assert "site and x0" in text
    assert "The present curve misses part of it" in text
