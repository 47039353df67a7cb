import json
import re
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

import regreport as rr
from regreport.api.file_names import file_names
from tests.render.reports import html_text, pdf_pages
from tests.support import close, command, line, random_frame

AWKWARD = ["a/b", "..", "A", "a", "index", "<b>#x%20", "New York", "CON"]


def grouped(values, size=20):
    data = random_frame(size * len(values), 1).rename(columns={"x0": "x"})
    return data.assign(region=np.tile(values, size))


def test_each_group_has_its_own_fit():
    data = grouped([10, 9, 2.5])
    data.loc[0, "region"] = np.nan
    groups = rr.ols("y ~ .", data, by="REGION", vcov="HC3", where="x > 1")
    assert list(groups) == ["2.5", "9", "10"]
    for value, part in data[data["x"] > 1].groupby("region"):
        peer = smf.ols("y ~ x", part).fit(cov_type="HC3")
        close(
            groups.coefficients.loc[f"{value:g}", ["estimate", "std_error"]].T,
            [peer.params, peer.bse],
        )
        assert list(groups[f"{value:g}"].observations().index) == list(part.index)
    assert "One row has no REGION" in groups.report().index().summary()


def test_a_report_for_each_group_on_several_processes(job, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    data = pd.concat([grouped(AWKWARD), grouped(["lone"], 1)])
    path = job(
        'by = "region"\nsections = ["summary"]',
        data,
        output=["out/r.html", "out/r-{region}.json", "out/r.pdf"],
    )
    result = command("run", path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "'lone' was not fitted" in result.stderr
    out = path.parent / "out"
    page = (out / "r.html").read_text()
    links = list(dict.fromkeys(map(unquote, re.findall(r'<a href="([^#"][^"]*)"', page))))
    assert sorted(out / link for link in links) == sorted((out / "r").glob("*.html"))
    assert len({link.casefold() for link in links}) == len(AWKWARD)
    assert "r/New York.html" in links and "only 1 usable row" in html_text(page.encode())
    notes = pdf_pages((out / "r.pdf").read_bytes())[0]["/Annots"]
    assert "r/New%20York.pdf" in [note.get_object()["/A"]["/URI"] for note in notes]
    assert rr.load(out / "r-index.json").to_bytes("html").decode() == page
    [model] = json.loads((out / "r-New York.json").read_text())["models"]
    alone = rr.ols("y ~ x", path.parent / "data.csv", where='region == "New York"').report()
    [expected] = json.loads(alone.to_bytes("json"))["models"]
    assert model["data"].pop("selection") == {
        "conditions": ["region = New York"],
        "n_rows": len(data),
    }
    del expected["data"]["selection"]
    assert model == expected


def test_by_on_the_command_line(tmp_path):
    grouped(["a", "b"]).to_csv(data := tmp_path / "d.csv", index=False)
    result = command("lasso", "y ~ x", data, "--by", "region", "-o", tmp_path / "r.json")
    assert (result.exit_code, "2 groups by region" in result.stdout) == (0, True)
    assert sorted(path.name for path in (tmp_path / "r").iterdir()) == ["a.json", "b.json"]


def test_a_group_with_another_reference_level_is_marked():
    data = grouped(["a", "b", "c"], 30).assign(g=np.repeat(["u", "v", "w"], 30))
    index = (
        rr.ols("y ~ x + g", data[(data.region != "a") | (data.g != "u")], by="region")
        .report()
        .index()
    )
    assert [group.obstacles for group in index.results.groups] == [
        [{"(Intercept)": "reference", "g[w]": "reference"}],
        [{}],
        [{}],
    ]
    assert "† Not comparable" in html_text(index.to_bytes("html"))


def test_a_code_that_each_group_has_once_is_still_caught():
    data = grouped(["a", "b"])
    data.loc[[0, 1], "x"] = -999
    with pytest.raises(rr.DataError, match="has -999 in 2 rows"):
        rr.ols("y ~ x", data, by="region")


def test_with_no_group_fitted_nothing_is_written(job):
    path = job('by = "region"', grouped(["a", "b"], 1))
    with pytest.raises(rr.DataError, match="No group could be fitted"):
        rr.run(path)
    assert not list((path.parent / "out").iterdir())


@given(st.sets(st.text("aAé\u0301eßs./\\ +-\0İı", max_size=4) | st.text(max_size=200), max_size=40))
def test_names_of_files_are_safe_and_distinct(values):
    names = list(file_names(values).values())
    assert (
        len({name.upper() for name in names})
        == len({name.casefold() for name in names})
        == len(values)
    )
    assert all(
        re.fullmatch(r"\w[\w .+-]*(?<=\w)", name) and len(name.encode()) < 200 for name in names
    )


def test_every_group_gets_hypotheses_that_can_be_read_only_once():
    fits = rr.ols("y ~ x", line(g=["a", "b"] * 4), by="g", hypotheses=iter(["x = 1"]))
    tested = [fit.report().results.models[0].hypotheses for fit in fits.values()]
    # The slopes of the odd and the even points, by hand, are 1.04 and 0.98.
    close([test.estimate for [test] in tested], [0.04, -0.02])


def test_an_index_of_collinearity_shows_each_groups_largest_vif():
    data = random_frame(60, 3).assign(region=["n", "s"] * 30)
    index = rr.collinearity("~ x0 + x1 + x2", data, by="region").report().index()
    expected = [
        np.linalg.inv(part.filter(like="x").corr()).diagonal().max()
        for _, part in data.groupby("region")
    ]
    close(index.tables["groups"].frame()["Largest VIF"], expected)
    assert "Collinearity by region" in html_text(index.to_bytes("html"))
