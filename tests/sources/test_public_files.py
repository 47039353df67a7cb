"""Files as their users saved them. The right readings are those published with them."""

import pytest

import regreport as rr
from tests.support import close, shared


@pytest.mark.parametrize(
    ("name", "shape", "column", "mean"),
    [
        ("winequality-red-decimal-comma.csv", (1599, 13), "quality", 5.636023),
        ("AirQualityUCI.csv", (9357, 15), "C6H6(GT)", 1.865683),
        ("auto-mpg.data", (398, 9), "V1", 23.514573),
        (
            "Concrete_Data.xls",
            (1030, 9),
            "Concrete compressive strength(MPa, megapascals)",
            35.817836,
        ),
    ],
)
def test_shape_and_mean(name, shape, column, mean):
    path = shared(f"messy/{name}")
    table = rr.read(path)
    assert table.shape == shape
    close(table[column].mean(), mean, 0, 1e-6)
    fit = rr.ols(f"`{column}` ~ 1", path, keep_values=-200)
    close([fit.n_obs, fit.n_dropped, fit.coefficients.iloc[0, 0]], [shape[0], 0, mean], 0, 1e-6)


def test_every_column_of_the_wine_file_is_numeric():
    assert (
        len(rr.ols("quality ~ .", shared("messy/winequality-red-decimal-comma.csv")).coefficients)
        == 13
    )


def test_question_marks_in_the_car_file_are_missing():
    assert rr.ols("V1 ~ . - V9", shared("messy/auto-mpg.data")).n_dropped == 6


def test_the_air_quality_code_must_be_declared_in_every_column():
    path = shared("messy/AirQualityUCI.csv")
    for column in rr.read(path).columns[2:]:
        with pytest.raises(rr.DataError, match=r"has -200 in .* na_values=-200"):
            rr.ols(f"`{column}` ~ Date", path)
    close(rr.ols("`C6H6(GT)` ~ 1", path, na_values=-200).coefficients.iloc[0, 0], 10.083105, 1e-7)


@pytest.mark.parametrize("formula", ["Y ~ X", "y ~ .", "消费支出 ~ 可支配收入"])
def test_the_income_file_under_either_of_its_headers(formula):
    fit = rr.ols(formula, shared("messy/china_income_gbk.csv"))
    assert (fit.n_obs, fit.n_dropped) == (31, 0)
    close(fit.coefficients["estimate"], [2372.62293, 0.623242082], 1e-8)
