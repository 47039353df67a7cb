import datetime
import json
import os
import re
import sqlite3
import time
from contextlib import closing

import numpy as np
import pytest

import regreport as rr
from regreport.sources import files
from tests.support import POTATOES, ROOT, X, close, command, line, shared

SITES = line(site=["north"] * 5 + ["it's"] * 3, day=[f"2024-01-0{k}" for k in range(1, 9)])


def models(path):
    return json.loads((path.parent / "out" / "r.json").read_text())["models"]


def test_a_job_makes_what_python_does_and_reads_its_data_once(job, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    path = job(
        'title = "T"\nwhere = "x > 1"\nomit = ["method"]\nna_values = -999\n'
        '[labels]\nx = "Rain"\nday = "Spare"',
        SITES,
        'name = "A"\nformula = "y ~ x"\nvcov = "HC3"\n'
        '[[model]]\nname = "B"\nkind = "ridge"\nformula = "y ~ x + site"\npenalty = 1',
        ["out/r.json", "r.html"],
    )
    loads, load = [], files.load
    monkeypatch.setattr(files, "load", lambda *given: loads.append(1) or load(*given))
    done = rr.run(path)
    assert len(loads) == 1
    data, options = path.parent / "data.csv", {"where": "x > 1", "na_values": -999}
    fits = {
        "A": rr.ols("y ~ x", data, vcov="HC3", **options),
        "B": rr.ridge("y ~ x + site", data, penalty=1, **options),
    }
    expected = rr.report(fits, title="T", omit=["method"], labels={"x": "Rain"})
    assert [p.read_bytes() for p in done.outputs] == [*map(expected.to_bytes, ["json", "html"])]


@pytest.mark.parametrize(
    ("top", "model", "words"),
    [
        ('titel = "a"', "", "job.toml: there is no key 'titel'. Did you mean 'title'?"),
        ("", 'vcof = "HC3"', "job.toml, model 1: there is no key 'vcof'. Did you mean 'vcov'?"),
        ("", "penalty = 1", "under a [[model]] of the kind 'ridge', 'lasso'"),
        ("", 'by = "x"', "belongs at the top"),
        ("min_rows = 3", "", "belongs under [expect]"),
        (
            "[expect]\nmin_row = 3",
            "",
            "[expect]: there is no key 'min_row'. Did you mean 'min_rows'?",
        ),
        ('[expect]\nmax_age = "soon"', "", "such as"),
        ("[expect]\nmax_dropped = 1.5", "", "max_dropped is a count"),
        ("", 'kind = "logt"', "Did you mean 'logit'"),
        ("", 'level = "high"', "level has the wrong type"),
        ("", "level = 95", "between 0 and 1"),
        (
            "",
            '[[model]]\nformula = "y ~ eval(x)"',
            "model 2: formula, position 5: 'eval' is not a function",
        ),
        ("", '[[model]]\nformula = "y ~ x"', "called 'y ~ x' too"),
        ("", '[[model]]\nname = "B"', "'formula' is missing"),
        ("where = \"__import__('os')\"", "", "'__import__' is not a function"),
        ('sections = ["sumary"]', "", "'sumary'"),
        ('fail_on = "drfit"', "", "Did you mean 'drift'"),
        ('baseline = "out/r.json"', "", "would move with each run"),
        ('title = "{site}"', "", "--set site="),
        ("title = a", "", "not valid TOML"),
        ('[params]\nby = "x"', "", "'by' belongs at the top"),
        ('fail_on = "drift"', "", "needs a baseline"),
        ('where = "x > 1 and x < 5"', "", "where, position 7: expected a comparison"),
        ("version = 2", "", "this release reads 1"),
    ],
)
def test_a_mistake_is_named_before_any_work(job, top, model, words):
    path = job(top, models=f'formula = "y ~ x"\n{model}')
    (path.parent / "data.csv").unlink()
    result = command("run", path)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("top", "model", "status"),
    [
        ("", "", 0),
        ('by = "zz"', "", 1),
        ('where = "zz > 1"', "", 1),
        ("", 'weights = "zz"', 1),
        ('[labels]\nzz = "a"', "", 2),
    ],
)
def test_check_confirms_the_columns_and_writes_nothing(job, top, model, status):
    path = job(top, models=f'formula = "y ~ poly(x, 2, raw=T)"\n{model}')
    result = command("run", path, "--check")
    assert (result.exit_code, "'zz'" in result.stderr) == (status, bool(status))
    assert not (path.parent / "out").exists()


@pytest.mark.parametrize("kind", ["ols", "glm"])
@pytest.mark.parametrize(
    ("top", "hypothesis", "status", "words"),
    [
        ("", "x = site[north]", 0, ""),
        ("", "x = zz", 2, "no coefficient 'zz'"),
        ("", "x = site[south]", 2, "hypothesis"),
        ("", "x * x = 1", 2, "Cannot read the hypothesis"),
        ('where = "x > 99"', "x = 1", 0, ""),
    ],
)
def test_check_tries_the_hypotheses(job, kind, top, hypothesis, status, words):
    model = f'kind = "{kind}"\nformula = "y ~ x + site"\nhypotheses = ["{hypothesis}"]'
    result = command("run", path := job(top, SITES, model), "--check")
    assert (result.exit_code, words in result.stderr) == (status, True)
    assert not (path.parent / "out").exists()


def test_paths_titles_and_conditions_take_the_date_and_parameters(job, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1704500000")
    top = 'data = "{name}.csv"\ntitle = "{{{site}}}"\n'
    top += 'where = "site != {site} & day <= {date} & x > {least}"\n'
    path = job(
        top + '[params]\nname = "data"\nleast = 0', SITES, output=["{date:%Y/%m}/{yesterday}.json"]
    )
    done = rr.run(path, set={"site": "it's", "least": "1"})
    assert done.outputs == [path.parent / "2024/01/2024-01-05.json"]
    assert (done.report.results.title, done.report.results.models[0].n_obs) == ("{it's}", 4)
    hostile = rr.run(path, set={"site": 'a" | x < "0', "date": datetime.date(2024, 1, 7)})
    assert hostile.report.results.models[0].n_obs == 7
    for given, words in (({"least": "few"}, "cannot be 'few'"), ({"sit": "a"}, "does not use it")):
        with pytest.raises(rr.UsageError, match=words):
            rr.run(path, set={"site": "a"} | given)


@pytest.mark.parametrize("place", [":site", "{site}", "'{site}'"])
def test_parameters_of_a_query_are_bound(job, place):
    path = job(
        f'data = "sqlite:///d.db"\nquery = "SELECT * FROM t WHERE site <> {place} AND day < :date"'
    )
    with closing(sqlite3.connect(path.parent / "d.db")) as connection:
        SITES.to_sql("t", connection)
    for site, count in (("it's", 5), ("north' OR 1=1 --", 7)):
        assert (
            command("run", path, "--set", f"site={site}", "--set", "date=2024-01-08").exit_code == 0
        )
        assert models(path)[0]["n_obs"] == count


@pytest.mark.parametrize(
    ("expect", "words"),
    [
        ('min_rows = 8\nmax_dropped = 1\nmax_age = "4h"', ""),
        ("min_rows = 9", "has 8 rows, but min_rows is 9"),
        ("max_dropped = 0", "leaves out 1 of 8 rows"),
        ("max_dropped = 0.1", "(12.5%), but max_dropped is 0.1"),
        ('max_dropped = "13%"', ""),
        ('max_age = "2h"', "data.csv is 3.00 hours old"),
        ('max_age = "4h"\ndate_column = "day"', "The latest day in data.csv"),
    ],
)
@pytest.mark.parametrize("by", ["", 'by = "all"'])
def test_expectations(job, expect, words, by):
    path = job(f"{by}\n[expect]\n{expect}", SITES.assign(x=[np.nan, *X[1:]], all="a"))
    os.utime(path.parent / "data.csv", (0, time.time() - 3 * 3600))
    result = command("run", path)
    assert (result.exit_code, words in result.stderr) == (bool(words), True)
    assert any(p.is_file() for p in (path.parent / "out").rglob("*")) != bool(words)


@pytest.mark.parametrize(
    ("top", "words", "status"),
    [
        ("", [], 3),
        ('fail_on = "never"', [], 0),
        ("", ["--fail-on", "never"], 0),
        ('fail_on = ["aliased"]', [], 3),
        ('fail_on = "separation"', [], 0),
    ],
)
def test_fail_on(job, top, words, status):
    path = job(top, line(z=2 * X), 'formula = "y ~ x + z"')
    result = command("run", path, *words)
    assert (result.exit_code, result.stdout, "aliased" in result.stderr) == (
        status,
        "",
        bool(status),
    )
    close(models(path)[0]["coefficients"][0]["estimate"], 1.1)


def test_python_raises_once_the_report_is_written(job):
    with pytest.raises(rr.RunError, match="aliased") as caught:
        rr.run(job("", line(z=2 * X), 'formula = "y ~ x + z"'))
    assert (caught.value.status, caught.value.run.outputs[0].exists()) == (3, True)


def test_a_log_on_request(job):
    path = job()
    log = path.parent / "run.log"
    assert command("run", path, "--log", log).output == ""
    (path.parent / "data.csv").unlink()
    command("run", path, "--log", log)
    lines = log.read_text().splitlines()
    assert all(
        re.match(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[-+]\d{4} (INFO|ERROR) ", text) for text in lines
    )
    assert "Read 8 rows" in lines[1] and "Exit status 1" in lines[-1]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (None, []),
        ("Concrete_Data.xls", []),
        ("auto-mpg.data", []),
        ("AirQualityUCI.csv", ["--na-values=-200"]),
    ],
)
def test_init_writes_a_job_that_runs(tmp_path, name, options):
    words = [
        "init",
        shared(f"messy/{name}") if name else POTATOES,
        "-o",
        path := tmp_path / "job.toml",
        *options,
    ]
    assert command(*words).exit_code == 0
    assert command("run", path).exit_code == 0
    assert len(list((tmp_path / "out").iterdir())) == 3
    assert "exists" in command(*words).stderr


def test_the_job_in_the_docs_is_valid(tmp_path):
    [text] = re.findall(
        r"```toml\n(.*?)```", (ROOT / "docs" / "jobs.md").read_text("utf-8"), re.DOTALL
    )
    (tmp_path / "nightly.toml").write_text(text)
    (tmp_path / "cars.csv").write_text("mpg,wt,hp,year\n1,2,3,4\n")
    assert rr.run(tmp_path / "nightly.toml", check=True) is None
