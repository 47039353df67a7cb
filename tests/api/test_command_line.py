import inspect
import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

import regreport as rr
from regreport import progress
from regreport.api.data import DataOptions
from regreport.api.layout import ReportOptions, StyleOptions
from regreport.cli import main
from regreport.options import DATA_OPTIONS, REPORT_OPTIONS, STYLE_OPTIONS, VERBS
from tests.support import POTATOES

FORMULA = "yield ~ poly(rain, 8, raw=True)"


@pytest.fixture
def run(tmp_path, monkeypatch):
    shutil.copy(POTATOES, tmp_path / "p.csv")
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, words, catch_exceptions=False)


def test_one_command_writes_what_python_does(run, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    result = run(
        "ols", FORMULA, "p.csv", "-o", "r.html", "-o", "r.pdf", "-o", "r.json", "--level", "0.9"
    )
    fit = rr.ols(FORMULA, "p.csv", level=0.9)
    assert (result.exit_code, result.stdout, result.stderr) == (0, f"{fit}\n", "")
    for extension in ("html", "pdf", "json"):
        assert (tmp_path / f"r.{extension}").read_bytes() == fit.report().to_bytes(extension)


@pytest.mark.parametrize(
    ("words", "options"),
    [
        (["degrees", "--max-degree", "3"], {"max_degree": 3}),
        (["ridge", "--penalty", "0.5", "--no-standardize"], {"penalty": 0.5, "standardize": False}),
        (
            ["lasso", "--penalty", "0.1,1", "--penalty", "2", "--folds", "3"],
            {"penalty": [0.1, 1, 2], "folds": 3},
        ),
        (["ols", "--solver", "gradient", "--start", "2"], {"solver": "gradient", "start": 2}),
    ],
)
def test_each_verb_prints_what_python_does(run, words, options):
    fit = getattr(rr, words[0])("yield ~ rain", "p.csv", **options)
    assert run(*words, "yield ~ rain", "p.csv").stdout == f"{fit}\n"


def test_progress_shows_only_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_DELAY_SECONDS", 0)
    rr.lasso("yield ~ rain", POTATOES)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    rr.lasso("yield ~ rain", POTATOES)
    assert "Lasso" in capsys.readouterr().err


def test_collinearity(run):
    result = run("collinearity", "~ poly(rain, 8, raw=True)", "p.csv", "--omit", "data,method")
    assert result.exit_code == 0
    assert "5.13 × 10⁻³⁹" in result.stdout


@pytest.mark.parametrize(("level", "status"), [("never", 0), ("problem", 0), ("warning", 3)])
def test_fail_on(run, tmp_path, level, status):
    assert run("ols", FORMULA, "p.csv", "-o", "r.json", "--fail-on", level).exit_code == status
    assert (tmp_path / "r.json").exists()


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["yield ~ rian", "p.csv"], 1, "Did you mean 'rain'?"),
        (["yield ~ rain +", "p.csv"], 2, "position 15"),
        (["yield ~ open('f')", "p.csv"], 2, "not a function"),
        (["yield ~ poly(rain, 20, raw=True)", "p.csv"], 1, "ridge or lasso"),
        (["yield ~ rain", "absent.csv"], 1, "Cannot read absent.csv"),
        (["yield ~ rain", "*.tsv"], 1, "no files of data"),
        (["yield ~ rain", "absent.csv", "-o", "r.xyz"], 2, ".html, .pdf, .docx"),
        (["yield ~ rain", "absent.csv", "-o", "absent/r.pdf"], 1, "no folder absent"),
        (["yield ~ rain", "p.csv", "-o", "p.csv/r.pdf"], 1, "Cannot write"),
        (["yield ~ rain", "p.csv", "-o", "p.csv"], 2, "is the input"),
        (["yield ~ rain", "absent.csv", "--sections", "nonesuch"], 2, "Choose from"),
        (["yield ~ rain", "p.csv", "--level", "95"], 2, "between 0 and 1"),
    ],
)
def test_bad_input_gives_one_message_and_writes_nothing(run, tmp_path, words, status, message):
    result = run("ols", "-o", "good.json", *words)
    assert (result.exit_code, result.stdout) == (status, "")
    assert result.stderr.count("Error:") == 1
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["p.csv"]


def keywords(function):
    parameters = inspect.signature(function).parameters.values()
    return {p.name for p in parameters if p.kind is p.KEYWORD_ONLY} - {
        "functions",
        "y",
        "X",
        "intercept",
    }


def test_python_and_the_command_line_have_the_same_options():
    for name, verb in VERBS.items():
        assert {option.name for option in verb.options} == keywords(getattr(rr, name))
    assert {option.name for option in DATA_OPTIONS} == set(DataOptions.__annotations__)
    assert {option.name for option in REPORT_OPTIONS} == ReportOptions.__optional_keys__
    assert {option.name for option in STYLE_OPTIONS} == StyleOptions.__optional_keys__


def imported_by(*words, **environment):
    command = [sys.executable, "-X", "importtime", "-m", "regreport", *words]
    done = subprocess.run(command, capture_output=True, check=True, env=os.environ | environment)
    return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}


def test_slow_imports_wait_until_they_are_needed():
    assert "numpy" not in imported_by("--help")
    # An ASCII pipe, as under some schedulers, must not break the summary either.
    fitting = imported_by("ols", FORMULA, str(POTATOES), PYTHONIOENCODING="ascii")
    assert not fitting & {"pandas", "matplotlib", "scipy.stats", "typst"}
