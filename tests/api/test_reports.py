import json
import os
import re

import numpy as np
import pytest

import regreport as rr
from regreport.options import SECTION_NAMES
from regreport.sections import SECTIONS
from tests.render.reports import html_text, rendered, report
from tests.support import POTATOES, close, line, random_frame


def test_the_fixed_json_keys():
    stored = json.loads(rendered("potatoes", "json"))
    [model] = stored["models"]
    assert stored["schema_version"] == 1
    assert (model["kind"], model["n_obs"], model["n_dropped"]) == ("ols", 15, 0)
    for record, keys in [
        (model, "name formula"),
        (
            model["coefficients"][0],
            "term estimate std_error statistic p_value conf_low conf_high per_sd beta",
        ),
        (
            model["statistics"],
            "r_squared adj_r_squared mse sigma f_statistic df_residual log_likelihood",
        ),
        (model["statistics"], "aic bic loocv_mse deviance null_deviance auc penalty"),
        (
            model["collinearity"],
            "determinant log_determinant condition_number correlation covariance",
        ),
        (model["collinearity"]["vif"][0], "term df vif"),
        (model["findings"][0], "code severity terms message"),
    ]:
        assert set(keys.split()) <= set(record)


def test_json_holds_what_python_does_at_full_precision():
    fit = rr.ols("y ~ x", line())
    [model] = json.loads(fit.report().to_bytes("json"))["models"]
    assert model["statistics"] == dict(fit.statistics)
    assert [row["estimate"] for row in model["coefficients"]] == fit.coefficients[
        "estimate"
    ].tolist()


def test_the_printed_equation_gives_the_fit():
    equation = re.search(
        r"fitted yield =(.*?)Rows used", html_text(rendered("potatoes", "html")), re.S
    )[1]
    plain = equation.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--", " ,\xa0\n")).replace(
        "×10", "e"
    )
    weights = [float(number) for number in re.findall(r"((?:^|[-+])[\d.]+(?:e-\d+)?)", plain)]
    fitted = rr.ols(report("potatoes").results.models[0].formula, POTATOES).predict(line(rain=372))
    close(np.polyval(weights[::-1], 372), fitted["fitted"][0], 0, 0.1)


def test_a_report_holds_no_unused_column_or_directory(tmp_path):
    path = tmp_path / "private-folder" / "data.csv"
    path.parent.mkdir()
    line(secret="classified").to_csv(path, index=False)
    made = rr.ols("y ~ x", path).report(rows="all")
    for extension in ("html", "json"):
        assert not re.search(rb"secret|classified|private-folder", made.to_bytes(extension))


@pytest.mark.parametrize("rows", [30, 3000])
def test_rows_none_keeps_no_row(rows):
    data = random_frame(rows, 1).assign(
        who=[f"person{k}" for k in range(rows)], g=["a", "b"] * (rows // 2)
    )
    data.loc[0, "g"] = "alone"
    fit = rr.ols("y ~ .", data, id="who")
    assert b"person0" in fit.report().to_bytes("json")
    stored = fit.report(rows="none").to_bytes("json").decode()
    assert "person" not in stored
    numbers = np.array(re.findall(r"-?\d+\.\d+", stored), dtype=float)
    assert not np.isin(data[["x0", "y"]], numbers).any()


def test_sections_can_be_chosen_or_left_out():
    def shown(**options):
        page = rr.ols("y ~ x", line()).report(**options).to_bytes("html").decode()
        return re.findall(r'<section id="(\w+)"', page)

    assert tuple(SECTIONS) == SECTION_NAMES
    assert shown() == [
        n
        for n in SECTION_NAMES
        if n not in ("effects", "degrees", "penalty", "descent", "classification")
    ]
    assert shown(sections=["fit", "summary"]) == ["summary", "fit"]
    assert "data" not in shown(omit=["data"])
    with pytest.raises(rr.UsageError, match="Choose from 'summary'"):
        shown(omit=["date"])


def test_a_fixed_date_gives_identical_files(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    first, second = (rr.report(rr.ols("y ~ x", line())) for _ in range(2))
    assert all(first.to_bytes(kind) == second.to_bytes(kind) for kind in ("html", "pdf", "json"))
    assert b"14 November 2023" in first.to_bytes("html")


def test_a_failed_write_leaves_every_old_file_whole(tmp_path, monkeypatch):
    paths = [tmp_path / "r.json", tmp_path / "r.html"]
    for path in paths:
        path.write_text("old")
    answers = iter([None, OSError(28, "No space left on device")])

    def sync(descriptor):
        if error := next(answers):
            raise error

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(rr.OutputError, match="No space left"):
        report("potatoes").save(*paths)
    assert {path: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(paths, "old")


def test_saving_never_overwrites_the_input_even_through_a_link(tmp_path):
    data, link = tmp_path / "data.csv", tmp_path / "report.html"
    line().to_csv(data, index=False)
    link.hardlink_to(data)
    with pytest.raises(rr.UsageError, match="is the input"):
        rr.ols("y ~ x", data).report().save(link)


@pytest.mark.parametrize(
    "call",
    [
        lambda: rr.ols("y ~ x", line(), level=95),
        lambda: rr.ols(line(), "y ~ x"),
        lambda: rr.ols("y ~ x", [1, 2]),
        lambda: rr.ols("y ~ x", line(), functions=[abs]),
        lambda: rr.ols("y ~ x", line()).predict(line(), interval=True),
        lambda: rr.ols("y ~ x", line()).report(paper="a5"),
        lambda: rr.report("fit"),
    ],
)
def test_a_wrong_argument_is_our_own_error(call):
    with pytest.raises(rr.UsageError):
        call()
