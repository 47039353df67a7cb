import pandas as pd

import regreport as rr
from tests.render.reports import html_text
from tests.support import X, finding, line


def summary(formula, data):
    page = rr.ols(formula, data).report(sections=["summary"]).to_bytes("html")
    return " ".join(html_text(page).split())


def test_a_slope_is_told_in_the_datas_units():
    assert (
        "Where x is higher by 1, y averages 0.983 higher (95% interval 0.854 to 1.113)"
        in summary("y ~ x", line())
    )
    assert "Where x is 1 hour later" in summary("y ~ x", line(x=pd.to_datetime(X * 3600, unit="s")))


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
