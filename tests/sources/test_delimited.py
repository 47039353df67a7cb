import hashlib
import json

import pytest

import regreport as rr
from tests.support import close, finding, line

CLEAN = line(año=["más", "menos"] * 4).to_csv(index=False, lineterminator="\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CLEAN, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *((CLEAN.replace(",", separator), "utf-8") for separator in (";", "\t", "|", " , ")),
        *((CLEAN.replace("\n", end), "utf-8") for end in ("\r\n", "\r", "\n\n", "\n  \n")),
        *((f"{CLEAN}9,{word},más\n", "utf-8") for word in ("", "NA", " N/A ", "?", ".")),
        (line(año=["más", "menos"] * 4).to_csv(), "utf-8"),
    ],
)
def test_ordinary_ways_of_saving_give_one_result(saved, text, encoding):
    expected = rr.ols("y ~ x + año", line(año=["más", "menos"] * 4)).coefficients
    found = rr.ols("y ~ .", saved(text, encoding)).coefficients
    close(found, expected)
    assert list(found.index) == list(expected.index)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("x,y\n", "no rows"),
        (CLEAN.replace("4.0,", "about 4,"), "the text 'about 4' in line 5 of data.csv"),
        (CLEAN + "9.0", "Line 10 of data.csv has 1 field, .* cut off.* footer=1"),
        (CLEAN.replace("4.0,", "4.0,1,"), "Line 5 of data.csv has 4 fields"),
        (CLEAN + '9.0,9.1,"má', "quotation mark that is never closed"),
        (CLEAN + "99,99.9,Total\n", "not the sum of the others.* footer=1.* footer=0"),
        ("1,2,a\n" + CLEAN, "Line 2 of data.csv looks like the header, but has data above"),
        ("<!DOCTYPE html><p>Please log in", "is a web page"),
        (CLEAN.replace("año", "x"), "2 columns named 'x'"),
        (CLEAN.replace("menos", '"two\nlines"').replace("3.0", "\ninf"), "infinite in line 6"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(saved, text, words):
    with pytest.raises(rr.DataError, match=words):
        rr.ols("y ~ x", saved(text))


def test_rows_are_named_by_line_or_by_id(saved):
    path = saved(line(last=[0] * 7 + [1], who=list("abcdefgh")).to_csv(index=False))
    assert "line 9" in finding(rr.ols("y ~ x + last", path), "leverage_one").message
    assert "who h" in finding(rr.ols("y ~ .", path, id="who"), "leverage_one").message
    assert list(rr.ols("y ~ x", path).observations().index) == list(range(2, 10))


def test_iso_dates_enter_as_days(saved):
    text = line(x=[f"2024-01-0{day}" for day in range(1, 9)]).to_csv(index=False)
    fit = rr.ols("y ~ x", saved(text))
    close(fit.coefficients.loc["x", "estimate"], 0.983333, 1e-6)
    assert b"enter as days since 1970-01-01" in fit.report().to_bytes("html")


def test_a_file_replaced_after_the_fit_does_not_reach_the_report(saved):
    fit = rr.ols("y ~ x", saved(CLEAN))
    saved("x,y\n1,1\n")
    [model] = json.loads(fit.report().to_bytes("json"))["models"]
    assert model["data"]["hash"] == hashlib.sha256(CLEAN.encode()).hexdigest()
    assert len(model["plots"]["observed"]["points"]["x"]) == 8


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_comes_after_a_long_plain_start(saved, encoding):
    rows = "317.6,3078.5,General Motors\n" * 10_000 + "1.5,2.5,Citroën\n"
    assert rr.read(saved(f"invest,value,firm\n{rows}", encoding))["firm"].iloc[-1] == "Citroën"


def test_tabs_separate_values_that_hold_spaces(saved):
    table = rr.read(saved("g\tx\ty\n" + "São Paulo\t0.5\t1\n" * 3 + "\nfrom the books, 2024\n"))
    assert table["g"].tolist() == ["São Paulo"] * 3
