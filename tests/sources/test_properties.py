"""Any input gives the right result or one of our own errors."""

import contextlib
import csv
import io

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import regreport as rr
from tests.support import close, line

MANY = settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
CENTS = st.one_of(st.integers(-999, 999), st.integers(-(10**9), 10**9), st.none())
STYLES = [
    "{:.2f}".format,
    "{:,.2f}".format,
    "${:,.2f}".format,
    lambda v: f"{v:.2f}".replace("-", "−"),
    lambda v: f"{v:,.2f}".translate(str.maketrans(",.", ".,")),
    lambda v: f"{v:,.2f} €".translate(str.maketrans(",.", "\xa0,")),
]


@MANY
@given(
    rows=st.lists(
        st.tuples(
            st.sampled_from(["a", "São Paulo", 'say "b"', "c, d; e", "f\ng"]),
            CENTS,
            st.integers(1, 10**6),
        ),
        min_size=3,
        max_size=12,
    ),
    style=st.sampled_from(STYLES),
    sep=st.sampled_from(",;\t|"),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "Report\n\n", "Sales, 2024; final\n", "# one\n# two\n"]),
    note=st.sampled_from(["", "\n\n", "Source: us\n", "\nfrom the books, 2024\n"]),
    gap=st.sampled_from(["", "NA", "#N/A", "."]),
)
def test_a_table_comes_back_as_it_was_written(
    saved, rows, style, sep, end, encoding, title, note, gap
):
    out = io.StringIO()
    cells = [[g, gap if x is None else style(x / 100), y] for g, x, y in rows]
    csv.writer(out, delimiter=sep, lineterminator=end).writerows([["g", "x", "y"], *cells])
    table = rr.read(saved(title + out.getvalue() + note, encoding))
    assert list(table["g"]) == [row[0] for row in rows]
    expected = [[None if x is None else x / 100, y] for _, x, y in rows]
    close(table[["x", "y"]].astype(float), expected, 0)


PIECES = [
    *(
        mark.encode()
        for mark in [
            *',;\t| "\n\n\r.%$-(',
            "x",
            "y",
            "1",
            "20",
            "NA",
            "Total",
            "é",
            "1/2/2024",
            "\0",
        ]
    ),
    b"\xff",
    b"\x1f\x8b",
    b'{"x":',
]


@MANY
@given(
    st.lists(
        st.tuples(st.integers(0, 200), st.integers(0, 9), st.sampled_from(PIECES)), max_size=8
    ),
    st.integers(0, 200),
)
def test_a_mangled_file_gives_a_fit_or_our_own_error(saved, edits, length):
    content = line(g=list("ab") * 4).to_csv(index=False).encode()[:length]
    for place, removed, piece in edits:
        content = content[:place] + piece + content[place + removed :]
    with contextlib.suppress(rr.RegreportError):
        fit = rr.ols("y ~ .", saved(content))
        assert 0 < fit.n_obs == len(fit.observations()) <= len(content.splitlines())


TOKENS = [
    *"xyg+-*/:^()~,.012[]`'!=<&|",
    " ",
    "log(",
    "poly(",
    "factor(",
    "I(",
    "bs(",
    "%in%",
    '"a"',
    "T",
    "1e999",
    "is.na(",
]


@MANY
@given(st.lists(st.sampled_from(TOKENS), max_size=9).map("".join))
def test_any_formula_or_condition_gives_a_fit_or_our_own_error(text):
    data = line(g=list("ab") * 4)
    with contextlib.suppress(rr.RegreportError):
        assert rr.ols(f"y ~ {text}", data).n_obs == 8
    with contextlib.suppress(rr.RegreportError):
        assert rr.ols("y ~ 1", data, where=text).n_obs <= 8


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("x > 6", [6, 7]),
        ('g != "a" & x < 5', [1, 3]),
        ('g == "b" | x == 1', [0, 1, 3, 5, 7]),
        ('!(g %in% c("b")) & x < 6', [0, 2, 4]),
        ("is.na(G) | x == 8", [0, 7]),
    ],
)
def test_where_treats_missing_values_as_r_does(where, rows):
    fit = rr.ols("y ~ 1", line(g=pd.Series([None, *"bababab"])), where=where)
    assert (list(fit.observations().index), fit.n_dropped) == (rows, 0)
    assert fit.report().results.models[0].data.selection.n_rows == 8


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("day >= 2024-01-05", "in quotes"),
        ('g != "A"', "Did you mean 'a'"),
        ("code < 3", "has -999"),
    ],
)
def test_a_slip_in_a_condition_is_refused(where, words):
    data = line(
        day=pd.date_range("2024-01-01", periods=8), g=list("ab") * 4, code=[-999, 1, 2, 4] * 2
    )
    with pytest.raises(rr.RegreportError, match=words):
        rr.ols("y ~ x", data, where=where)
    assert rr.ols("y ~ code", data, where="code > 0").n_obs == 6
