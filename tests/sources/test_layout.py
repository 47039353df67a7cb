"""Headers, names, what lies around a table, and what the report says of them."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner

import regreport as rr
from regreport.cli import main
from tests.support import close, codes, finding, line

ROWS = line().to_csv(index=False, header=False, lineterminator="\n")


def is_the_line(fit):
    close(fit.coefficients["estimate"], [1.1, 0.983333], 1e-6)
    return fit.n_obs == 8


@pytest.mark.parametrize(
    ("top", "formula", "options"),
    [
        ("", "V2 ~ V1", {}),
        ("", "V2 ~ .", {}),
        ("Trial 7\n", "V2 ~ V1", {}),
        ("", "y ~ x", {"rename": {1: "x", "V2": "y"}}),
        ("2021,2022\n", "2022 ~ 2021", {}),
        ("2021,2022\n", "log(exp(`2022`)) ~ .", {}),
        ("Rows,8\nx,y\n", "y ~ x", {"header": 2}),
        ("y,2024\nx,y\n", "y ~ .", {}),
        ("x,y\nmm,t/ha\n", "y ~ x", {}),
        ("x,x\n", "y ~ x", {"rename": {2: "y"}}),
        ("AN\u0303O,Y\n", "y ~ año", {}),
        ("X,Y\n", "y ~ .", {}),
    ],
)
def test_the_header_is_found_and_no_row_is_lost(saved, top, formula, options):
    assert is_the_line(rr.ols(formula, saved(top + ROWS), **options))


def test_a_name_that_two_columns_resemble_finds_neither():
    with pytest.raises(rr.DataError, match=r"no column 'wt'. Did you mean 'WT' or 'Wt'"):
        rr.ols("y ~ wt", line(WT=1, Wt=2))


def test_lines_keep_their_numbers_among_titles_and_gaps(saved):
    content = "Trial\n\nx,y\n" + ROWS.replace("\n3.0", "\n,\n\n3.0") + "Total,44.2\n\nSource: us\n"
    fit = rr.ols("y ~ x", saved(content))
    assert list(fit.observations().index) == [4, 5, 8, 9, 10, 11, 12, 13]
    assert finding(fit, "footer_rows").values == {"totals": 1, "notes": 1}
    assert "a row that sums up the others and a line of notes" in str(fit)


def test_a_last_row_that_only_happens_to_be_a_sum_is_kept(saved):
    fit = rr.ols("y ~ x", saved("x,y\n1,2\n2,3\n3,5\n"))
    assert (fit.n_obs, "footer_rows" in codes(fit)) == (3, False)


def test_a_letter_far_into_a_file_that_began_as_ascii(saved):
    fit = rr.ols(
        "y ~ g", saved("g,y\n" + "north,1\nnorth,2\n" * 30_000 + "Málaga,3\nCórdoba,4\n", "cp1252")
    )
    assert list(fit.coefficients.index) == ["(Intercept)", "g[Málaga]", "g[north]"]


def test_the_report_says_how_the_file_was_read(saved):
    rows = line(y=[f"{y}%" for y in line()["y"]], unused="1,5 kg").to_csv(index=False, sep=";")
    path = saved("Año\n" + rows.replace(".", ","), "utf-16")
    report = rr.ols("y ~ x", path, na_values=[-999, "unused=7"]).report()
    page = report.to_bytes("html").decode()
    for words in (
        "UTF-16 text, separated by semicolons",
        "line 2",
        "missing: -999.",
        "commas in y and x",
        "5% is 0.05",
    ):
        assert words in page
    assert b"unused" not in report.to_bytes("json")


def test_the_command_line_reads_standard_input_with_the_same_options(tmp_path):
    words = ["ols", "y ~ V1", "-", "--header", "false", "--sep", "tab", "--na-values=-200,V1=7000"]
    words += ["--rename", "2=y", "-o", str(tmp_path / "r.json")]
    result = CliRunner().invoke(main, words, input=(ROWS + "7000,1\n2,-200\n").replace(",", "\t"))
    [model] = json.loads((tmp_path / "r.json").read_text())["models"]
    assert (result.exit_code, model["n_obs"], model["n_dropped"]) == (0, 8, 2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seperator": ";"}, "no option 'seperator'"),
        ({"na_value": 1}, "Did you mean 'na_values'"),
        ({"sep": ";;"}, "one character"),
        ({"encoding": "hex"}, "is not known"),
        ({"header": 0}, "from 1"),
        ({"sheet": "a"}, "does not apply to a text file"),
        ({"na_values": {"z": 1}}, "not one column"),
    ],
)
def test_a_wrong_option_is_refused(saved, options, words):
    with pytest.raises(rr.RegreportError, match=words):
        rr.ols("y ~ x", saved("x,y\n" + ROWS), **options)


def test_sheets(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["A trial"], "By": ["us"]}).to_excel(book, sheet_name="Notes")
        line().to_excel(book, sheet_name="2023", index=False, startrow=3)
        line().head(5).to_excel(book, sheet_name="2024", index=False)
    fit = rr.ols("y ~ x", path)
    assert is_the_line(fit) and fit.observations().index[0] == 5
    assert "the sheet “2023”" in fit.report().to_bytes("html").decode()
    assert [rr.ols("y ~ x", path, sheet=sheet).n_obs for sheet in ("2024", 2024, 3)] == [5, 5, 5]
    with pytest.raises(rr.DataError, match=r"no sheet 'notes'.*Did you mean 'Notes'"):
        rr.ols("y ~ x", path, sheet="notes")


def test_a_sheet_whose_dates_were_half_converted(tmp_path):
    days = [*pd.date_range("2024-01-01", periods=7, freq="MS"), "13/01/2024"]
    line(x=days).to_excel(path := tmp_path / "book.xlsx", index=False)
    with pytest.raises(rr.DataError, match="mixes dates with text, such as '13/01/2024', in row 9"):
        rr.ols("y ~ x", path)
