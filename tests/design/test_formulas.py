import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regreport as rr
from tests.support import close, codes, line, random_frame

DATA = random_frame(60, 3).set_axis(list("abcy"), axis=1).assign(g=list("uvw") * 20)


def columns(terms, data=DATA):
    return " ".join(rr.ols(f"y ~ {terms}", data).coefficients.index).removeprefix("(Intercept) ")


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ("(a + b)^2", "a b a:b"),
        ("(a + b + c)^2", "a b c a:b a:c b:c"),
        ("b:a + a + b", "a b b:a"),
        ("a + a + I(a)", "a"),
        (". - c - g", "a b"),
        ("(. - g - c)^2", "a b a:b"),
        ("a + b %in% a", "a a:b"),
        ("-1 + g", "g[u] g[v] g[w]"),
        ("a:b + a:g", "a:b a:g[u] a:g[v] a:g[w]"),
        ("factor(g, ref='v')", "g[u] g[w]"),
        ("C(g, levels=['w', 'v', 'u'])", "g[v] g[u]"),
        ("I(g == 'u')", "g == 'u'[True]"),
        ("a^0.5 - a^0.5 + np.log(abs(a))", "np.log(abs(a))"),
        ("a + poly(a, 2, raw=T)", "a a (2) a^2"),
        ("poly(a + 1, 2, raw=TRUE)", "a + 1 (a + 1)^2"),
        ("trig(a, 2)", "cos(a) sin(a) cos(2·a) sin(2·a)"),
        ("trig(a, 1, period=12)", "cos(2π·a/12) sin(2π·a/12)"),
    ],
)
def test_columns(terms, expected):
    assert columns(terms) == expected


def test_numeric_levels_sort_as_numbers_and_text_by_code_point():
    assert columns("factor(k)", line(k=[10, 2, 2.5, 10] * 2)) == "k[2.5] k[10]"
    assert columns("k", line(k=["b", "B", "a", "é"] * 2)) == "k[a] k[b] k[é]"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("I(-a^2)", lambda d: -(d.a**2)),
        ("I(2^-a^2)", lambda d: 2 ** -(d.a**2)),
        ("I(a - b - c / 2 / a)", lambda d: d.a - d.b - d.c / 2 / d.a),
        ("I(-a %% 2)", lambda d: -d.a % 2),
        ("log(abs(a), base=2)", lambda d: np.log2(d.a.abs())),
        ("pmax(a - 3, 0)", lambda d: (d.a - 3).clip(0)),
        ("I(a > 3 & !(b > 3) | g %in% c('u'))", lambda d: (d.a > 3) & ~(d.b > 3) | (d.g == "u")),
        ("scale(a)", lambda d: (d.a - d.a.mean()) / d.a.std()),
        ("round(a, 1)", lambda d: d.a.round(1)),
        ("center(a)", lambda d: d.a - d.a.mean()),
    ],
)
def test_expressions(expression, expected):
    estimates = rr.ols(f"y ~ {expression}", DATA).coefficients["estimate"]
    close(estimates, np.polyfit(expected(DATA).astype(float), DATA.y, 1)[::-1])


def test_harmonics():
    angle = 2 * np.pi * DATA.a / 7
    x = np.column_stack([angle**0, *(f(k * angle) for k in (1, 2) for f in (np.cos, np.sin))])
    estimates = rr.ols("y ~ trig(a, 2, period=7)", DATA).coefficients["estimate"]
    close(estimates, np.linalg.lstsq(x, DATA.y)[0])


def test_the_sine_at_half_a_period_is_aliased_not_fitted_to_rounding():
    fit = rr.ols("y ~ trig(month, 6, period=12)", DATA.assign(month=np.arange(60) + 24_000))
    assert fit.coefficients["estimate"].isna().tolist() == [False] * 12 + [True]


def test_transforms_learn_from_the_rows_used():
    data = DATA.assign(b=DATA.b.mask(DATA.a > 4))
    formula = "y ~ poly(a, 2) + b + ns(c, 2)"
    close(rr.ols(formula, data).coefficients, rr.ols(formula, data.dropna()).coefficients)


@pytest.mark.parametrize(
    ("formula", "position", "words"),
    [
        ("y ~ a +", 8, "the formula ends"),
        ("y ~ (a + b", 11, r"close the '\(' at position 5"),
        ("y a", 3, "expected '~'"),
        ("y ~ a b", 7, "backticks"),
        ("y ~ `a", 5, "never closed"),
        ("y ~ a ~ b", 7, "found '~'"),
        ("y ~ 2*a", 5, r"inside I\(\)"),
        ("y ~ -a", 5, r"write I\(-a\)"),
        ("y ~ a + b > 3", 11, r"inside I\(\)"),
        ("y ~ a + (1 | g)", 12, "not supported"),
        ("y ~ a + y", 9, "is the response"),
        ("y ~ lgo(a)", 5, "Did you mean 'log'"),
        ("y ~ log(2022)", 5, "uses no column"),
        ("y ~ poly(a, 2, row=TRUE)", 20, "'row' is not an argument"),
        ("y ~ poly(a, 2.5)", 13, "whole number"),
        ("y ~ poly(a, 400)", 13, "from 1 to 30"),
        ("y ~ log(poly(a, 2))", 9, "by itself"),
        ("y ~ " + "(" * 99 + "a" + ")" * 99, 55, "nested"),
        ("~ a", 1, "needs a response"),
    ],
)
def test_a_formula_error_gives_its_position(formula, position, words):
    with pytest.raises(rr.FormulaError, match=words) as caught:
        rr.ols(formula, DATA)
    assert caught.value.position == position


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y ~ aa", "no column 'aa'. Did you mean 'a'"),
        ("y ~ . - gg", "no column 'gg'. Did you mean 'g'"),
        ("y ~ weight", "The columns are 'a', 'b'"),
        ("g ~ a", "'g' of the data frame holds text"),
        ("y ~ g^2", "holds text"),
        ("y ~ factor(g, ref='x')", "no level 'x'"),
        ("y ~ I(a > 99)", "only the level 'False'"),
        ("y ~ poly(sign(a - 3), 2)", "support degree 1"),
        ("y ~ bs(sign(a - 3), 6)", "strictly between"),
        ("y ~ factor(a) + b", "61 columns but only 60 usable rows.*ridge or lasso"),
    ],
)
def test_what_the_data_cannot_support_is_explained(formula, words):
    with pytest.raises(rr.DataError, match=words):
        rr.ols(formula, DATA)


def test_no_usable_rows():
    with pytest.raises(rr.DataError, match=r"No usable rows.*'z' in 8"):
        rr.ols("y ~ .", line(z=np.nan))
    with pytest.raises(rr.DataError, match="no rows"):
        rr.ols("y ~ x", line().head(0))


def test_limits():
    with pytest.raises(rr.FormulaError, match="more than 100,000 terms"):
        rr.ols("y ~ .^5", random_frame(5, 200))
    with pytest.raises(rr.DataError, match="more than 2,000 levels"):
        rr.ols("y ~ id", pd.DataFrame({"y": 1.0, "id": [f"n{k}" for k in range(3000)]}))


def test_neither_a_formula_nor_a_name_is_run_as_code(tmp_path):
    code = f"__import__('pathlib').Path('{tmp_path}/ran').touch()"
    for formula in (f"y ~ {code}", f"y ~ I({code})", "y ~ eval('1')", "y ~ np.load('f')"):
        with pytest.raises(rr.FormulaError):
            rr.ols(formula, DATA)
    fit = rr.ols("y ~ .", line().rename(columns={"x": code}))
    assert (codes(fit), list(fit.coefficients.index)) == ([], ["(Intercept)", code])
    assert not (tmp_path / "ran").exists()


WORDS = [*"abcg.()()++-*/:^,012", "log(", "I(", "poly(", "ns(", "factor(", "offset(", "scale("]
WORDS += ["'u'", "==", ">", "raw=T", "c(", "%in%", "`", "1e999", "!"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7))
def test_any_formula_gives_a_fit_or_our_own_error(words):
    terms = " ".join(words)
    with contextlib.suppress(rr.RegreportError):
        fit = rr.ols(f"y ~ {terms}" + ")" * (terms.count("(") - terms.count(")")), DATA)
        assert 0 <= fit.statistics.r_squared <= 1
