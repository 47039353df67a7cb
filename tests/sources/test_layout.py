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
    assert finding(fit, "skipped_rows").values == {"totals": 1, "notes": 1, "subheaders": 0}
    assert "a row that sums up the others and a line of notes" in str(fit)


def test_a_last_row_that_only_happens_to_be_a_sum_is_kept(saved):
    fit = rr.ols("y ~ x", saved("x,y\n1,2\n2,3\n3,5\n"))
    assert (fit.n_obs, "skipped_rows" in codes(fit)) == (3, False)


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
    assert finding(fit, "other_sheets").values == {"sheet": "2023", "count": 1}
    assert "the sheet “2023”" in fit.report().to_bytes("html").decode()
    assert [rr.ols("y ~ x", path, sheet=sheet).n_obs for sheet in ("2024", 2024, 3)] == [5, 5, 5]
    with pytest.raises(rr.DataError, match=r"no sheet 'notes'.*Did you mean 'Notes'"):
        rr.ols("y ~ x", path, sheet="notes")


def test_a_sheet_whose_dates_were_half_converted(tmp_path):
    days = [*pd.date_range("2024-01-01", periods=7, freq="MS"), "13/01/2024"]
    line(x=days).to_excel(path := tmp_path / "book.xlsx", index=False)
    with pytest.raises(rr.DataError, match="mixes dates with text, such as '13/01/2024', in row 9"):
        rr.ols("y ~ x", path)


FIVE = "g,x,y / a,1,2 / b,2,5 / c,4,7 / d,5,7 / e,9,20"
THIRTY = " / ".join(f"r{k},2020,{k % 7}.5,{k}" for k in range(1, 31))


@pytest.mark.parametrize(
    ("lines", "n_obs"),
    [
        ("g,x,y / Bank,2019,2 / Tech,2020,5 / Oil,2021,5 / Bank,2022,9 / Media,2021,200", 5),
        ("x,y,g / 1,2,Good / 2,5,Poor / 3,5,Good / 2,70,Average", 4),
        ("id,x,y,p,q,r / #1,1,2,1,1,1 / #2,2,4,1,2,1 / #3,3,5,2,2,2 / #4,5,9,,,", 4),
        ("g,x,y / M,1,2 / F,2,5 / Total,3,7 / M,1,3 / F,4,5 / Total,5,8", 6),
        (f"{FIVE} / Mean,4.2,8.2 / SD,3.1,6.9", 5),
        (f"{FIVE} /  / Total,21,41 / Count,5,5", 5),
        (f"{FIVE} / Total UK,21,41", 5),
        (FIVE.replace("y /", "y / Total,21,41 /"), 5),
        (FIVE.replace("y /", "y / ,(1),(2) /"), 5),
        (FIVE.replace("a,1,2", "China,1400,900") + " / World,1420,939", 5),
        (f"g,year,x,y / {THIRTY} / Yhteensä,2020,3.4,465", 30),
        ('"x" "y" / "3" 1 2 / "1" 2 4 / "7" 3 5', 3),
        (" x | y / ---+--- / 1 | 2.1 / 2 | 3 / 3 | 5 / (3 rows)", 3),
        ("+---+---+ / | x | y | / +---+---+ / | 1 | 2 | / | 2 | 3 | / | 3 | 5 | / +---+---+", 3),
        ("# x y / 1 2.1 / 2 3 / 3 5", 3),
        ("x,y / a,kg / a,1 / b,2".replace("a,kg", ",kg"), 2),
    ],
)
def test_what_is_data_and_what_is_not(saved, lines, n_obs):
    fit = rr.ols("y ~ x", saved(lines.replace(" / ", "\n") + "\n"))
    assert (fit.n_obs, fit.n_dropped) == (n_obs, 0)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (FIVE.replace("y /", "y / z,<0.5,<0.1 /"), "'<0.1' in line 2"),
        (FIVE.replace("y /", "y / z,refused,refused /"), "'refused' in line 2"),
        (FIVE.replace("b,", '",').replace("d,", '",'), "mark in line 3 .* 3 whole rows"),
        ("id\tx\ty / 1\t3\t10\t0 / 2\t5\t14\t1 / 3\t6\t19\t0", "Line 2 .* has 4 fields"),
        ("g x y / Ann Lee 1 2 / Bo Kim 2 4 / Cy Ito 3 5", "Line 2 .* has 4 fields"),
        ("x,y / 24-01-11,1 / 24-01-12,2 / 24-01-13,4", "year could be first or last"),
        ("x,y / 1,1 / 2,3 / 3,2 / 99,1 / 99,2 / 999,3", "has 99 or 999 in 3 rows"),
    ],
)
def test_what_cannot_be_told_is_refused(saved, lines, words):
    with pytest.raises(rr.DataError, match=words):
        rr.ols("y ~ x", saved(lines.replace(" / ", "\n") + "\n"))


@pytest.mark.parametrize(
    ("lines", "encoding", "column", "values"),
    [
        ('"","a","y" / "1","u","v" / "2","w","v"', "ascii", "a", ["u", "w"]),
        ("country,2020,2021 / a,1,2.1 / b,2,3", "ascii", "2020", [1, 2]),
        (
            '"";"a";"b";"y" / "1";"u";"k";-1,9 / "2";"w";"k";2,5 / "3";"w";"j";2,25',
            "ascii",
            "y",
            [-1.9, 2.5, 2.25],
        ),
        ("x,y / £1.50,1 / £2.50,4", "cp1252", "x", [1.5, 2.5]),
        ("sex,y / 男,1 / 女,4 / 男,2", "gbk", "sex", ["男", "女", "男"]),
        ("город,y / Москва,1 / Казань,4", "cp1251", "город", ["Москва", "Казань"]),
    ],
)
def test_reading_with_no_formula_to_go_by(saved, lines, encoding, column, values):
    assert list(rr.read(saved(lines.replace(" / ", "\n") + "\n", encoding))[column]) == values


@pytest.mark.parametrize(
    "lines", ["y / 1,5 / 2,5 / 5", '"y" / "1" 1.5 / "2" 4.5', "y / 1.5 / 4.5 /  / Source: us"]
)
def test_a_lone_column(saved, lines):
    close(rr.ols("y ~ 1", saved(lines.replace(" / ", "\n"))).coefficients["estimate"], [3])


@pytest.mark.parametrize("name", ['"x"', "x", '"dose (mg)"'])
def test_a_lone_column_of_decimal_commas_needs_no_formula(saved, name):
    # As R 4 writes it with write.csv2(row.names = FALSE).
    table = rr.read(saved(f"{name}\n1,5\n-2,25\n3\nNA\n1,5e-20\n1234,5\n"))
    assert list(table) == [name.strip('"')]
    close(table.iloc[:, 0], [1.5, -2.25, 3, float("nan"), 1.5e-20, 1234.5])


@pytest.mark.parametrize("title", ["Counts by day\n1,5\n2,7", '"Counts"\n1,5\n2,-7'])
def test_two_columns_under_a_title_are_not_taken_for_decimals(saved, title):
    assert rr.read(saved(f"{title}\n3,9\n4,8\n"))["V1"].tolist() == [1, 2, 3, 4]
