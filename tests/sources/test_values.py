"""What a cell means, and what happens where that is not certain."""

import numpy as np
import pandas as pd
import pytest

import regreport as rr
from tests.support import X, Y, close, codes, finding, line


def file_of(cells, sep=",", other="1"):
    return f"x{sep}z\n" + "".join(f'"{cell}"{sep}{other}\n' for cell in cells)


def with_x(cells, sep=","):
    rows = zip(cells, (Y * 10).round().astype(int), strict=True)
    return f"x{sep}y\n" + "".join(f'"{cell}"{sep}{y}\n' for cell, y in rows)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "−2", "(3.5)", "4-", "+5", "１２"], [1234.5, -2, -3.5, -4, 5, 12]),
        (["1.234,5", "1 000", "7"], [1234.5, 1000, 7]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1,234", "0,076"], [1.234, 0.076]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["5%", "5.1 %", "-100%", "0"], [0.05, 0.051, -1, 0]),
        (["$1,200.50", "-$3", "$-4", "($5)", "6"], [1200.5, -3, -4, -5, 6]),
        (["1,5e3", "na", "2"], [1500, np.nan, 2]),
        (["TRUE", "fAlSe", " true ", "NA"], [1, 0, 1, np.nan]),
    ],
)
def test_numbers_as_people_write_them(saved, cells, expected):
    close(rr.read(saved(file_of(cells)))["x"].astype(float), expected, 0)


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["31/01/2024", "01/02/2024"], {}),
        (["1/31/24", "2/1/24"], {}),
        (["31.01.2024", "1.2.2024"], {}),
        (["2024/01/31", "2024/2/1"], {}),
        (["31 Jan 2024", "February 1, 2024"], {}),
        (["31JAN2024", "01-Feb-24"], {}),
        (["2024年1月31日", "2024年2月1日"], {}),
        (["1/31/2024 12:00 AM", "2024-02-01T01:00:00+01:00"], {}),
        (["2024-01-31", "01/02/2024"], {"dayfirst": True}),
        (["2024-01-31", "02/01/2024"], {"dayfirst": False}),
    ],
)
def test_dates_as_people_write_them(saved, cells, options):
    found = rr.read(saved(file_of(cells)), **options)["x"]
    assert list(found) == [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01")]


@pytest.mark.parametrize(
    ("cells", "sep", "words", "options", "unit"),
    [
        (
            [f"{k},000" for k in range(1, 9)],
            ",",
            "'1,000' in line 2.* decimal=",
            {"decimal": "."},
            1000,
        ),
        ([f"{k},000" for k in range(1, 9)], ";", "decimals or thousands", {"decimal": ","}, 1),
        (
            [f"{k}.000" for k in range(1, 9)],
            ";",
            "'1.000' in line 2.* decimal=",
            {"decimal": ","},
            1000,
        ),
        ([f"0{k}/03/2024" for k in range(1, 9)], ",", "swapped.* dayfirst=", {"dayfirst": True}, 1),
        ([*range(1, 8), "low"], ",", "text 'low' in line 9.* na_values", None, None),
        (
            [*(f"{k} kg" for k in range(1, 8)), "8000 g"],
            ",",
            "mixes units.* '8000 g' in line 9",
            None,
            None,
        ),
        ([*(f"{k}%" for k in range(1, 8)), "0.08"], ",", "mixes units.* '0.08'", None, None),
        ([*(f"${k}" for k in range(1, 8)), "€8"], ",", "mixes units.* '€8'", None, None),
        (
            [*(f"{k}.5" for k in range(1, 8)), "8,5"],
            ",",
            "decimal mark '.', but also.* '8,5'",
            None,
            None,
        ),
        (
            [*(f"2{k}/03/2024" for k in range(1, 8)), "03/28/2024"],
            ",",
            "'03/28/2024' in line 9",
            None,
            None,
        ),
    ],
)
def test_a_doubt_stops_only_a_model_that_uses_the_column(saved, cells, sep, words, options, unit):
    path = saved(with_x(cells, sep))
    with pytest.raises(rr.DataError, match=words):
        rr.ols("y ~ x", path)
    assert rr.ols("y ~ . - x", path).n_obs == len(rr.ols("y ~ factor(x)", path).coefficients) == 8
    if options:
        close(
            rr.ols("y ~ x", path, **options).coefficients.loc["x", "estimate"] * unit, 9.83333, 1e-6
        )


@pytest.mark.parametrize(
    ("sep", "other", "value"),
    [(";", "0,5", 1234), (";", "0.5", 1.234), ("\t", "0,5", 1234), ("\t", "1", 1.234)],
)
def test_another_column_can_prove_the_decimal_mark(saved, sep, other, value):
    assert rr.read(saved(file_of(["1.234", "987"], sep, other)))["x"].tolist() == [value, 987]


def test_a_stray_word_in_a_dropped_row_does_not_make_a_factor(saved):
    with pytest.raises(rr.DataError, match="'unknown' in line 10"):
        rr.ols("y ~ x", path := saved(with_x(range(1, 9)) + "unknown,\n"))
    assert rr.ols("y ~ x", path, na_values="unknown").n_dropped == 1


@pytest.mark.parametrize("levels", [("None", "Some"), ("1 g", "5 mg"), ("1a", "2b"), ("5%", "10%")])
def test_levels_keep_their_names(saved, levels):
    formula = "y ~ factor(x)" if "%" in levels[0] else "y ~ x"
    assert rr.ols(formula, saved(with_x(levels * 4))).coefficients.index[1] == f"x[{levels[1]}]"


def test_na_among_two_letter_codes(saved):
    path = saved(with_x(["NA", "US", "DE", "US"] * 2))
    with pytest.raises(rr.DataError, match=r"two-letter codes.* line 2 .*keep_values='NA'"):
        rr.ols("y ~ factor(x)", path)
    assert "x[NA]" in rr.ols("y ~ x", path, keep_values="NA").coefficients.index
    assert rr.ols("y ~ x", path, na_values={"x": "NA"}).n_dropped == 2


def test_levels_that_differ_only_in_case(saved):
    fit = rr.ols("y ~ x", saved(with_x(["North", "north", "South", "South"] * 2)))
    assert finding(fit, "similar_levels").values == {"levels": {"x": [["North", "north"]]}}
    assert "similar_levels" not in codes(
        rr.ols("y ~ x", saved(with_x(["Yes", "yes", "NO", "no"] * 2)))
    )


@pytest.mark.parametrize(
    ("code", "dtype"), [(-999, int), (9999, float), (99, int), (-9, int), (-999.9, "f4")]
)
def test_a_code_for_missing_values_must_be_declared(code, dtype, chunk_rows):
    chunk_rows(4)
    data = pd.DataFrame({"x": np.array([*X, code, code], dtype), "y": [*Y, 3, 4]})
    with pytest.raises(rr.DataError, match=f"has {code} in 2 rows, first in row 9 .*keep_values"):
        rr.ols("y ~ x", data)
    fit = rr.ols("y ~ x", data, na_values=f"x={code}")
    close(fit.coefficients["estimate"], [1.1, 0.983333], 1e-6)
    assert fit.predict(data)["fitted"].isna().sum() == 2
    assert (
        rr.ols("y ~ x", data, keep_values=[code]).n_obs == rr.ols("y ~ factor(x)", data).n_obs == 10
    )


@pytest.mark.parametrize(
    "x",
    [
        [0, 0, 0, 0, 0, 500, 510, 520],
        [-200, -200, 0, 0, 200, 200, 0, 0],
        [19, 19, 29, 29, 19, 29, 99, 99],
        [45, 99, 61, 80, 99, 72, 93, 55],
        [-1, -1, -1, -1, 1, 1, 1, 1],
    ],
)
def test_ordinary_values_are_not_codes(x):
    assert rr.ols("y ~ x", line(x=x)).n_obs == 8
