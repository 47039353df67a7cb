import json

import jsonschema
import pytest

import regreport as rr
from tests.render.reports import BUILDERS, html_text, rendered
from tests.support import ROOT, command, line

VERSION_1 = ROOT / "tests" / "data" / "results-version-1.json"
SCHEMA = ROOT / "docs" / "results.schema.json"


def is_within(old, new):
    if isinstance(old, dict):
        return all(is_within(value, new[key]) for key, value in old.items())
    return (
        len(old) == len(new) and all(map(is_within, old, new))
        if isinstance(old, list)
        else old == new
    )


@pytest.mark.parametrize("name", BUILDERS)
def test_a_report_is_made_again_from_its_json(name, saved):
    again = rr.load(saved(rendered(name, "json"), name="r.json"))
    assert again.to_bytes("html") == rendered(name, "html")


def test_a_file_of_version_1_opens_whole(tmp_path):
    paths = [tmp_path / f"r.{extension}" for extension in ("json", "html", "pdf")]
    assert (
        command("render", VERSION_1, *(word for path in paths for word in ("-o", path))).exit_code
        == 0
    )
    assert is_within(json.loads(VERSION_1.read_bytes()), json.loads(paths[0].read_bytes()))
    assert "6 models compared" in html_text(paths[1].read_bytes())


def test_the_published_schema_is_current_and_describes_our_files():
    assert command("schema").stdout_bytes == SCHEMA.read_bytes()
    index = rr.ols("y ~ x", line(g=list("ab") * 4), by="g").report().index()
    validator = jsonschema.Draft202012Validator(json.loads(SCHEMA.read_bytes()))
    for content in (VERSION_1.read_bytes(), rendered("robust", "json"), index.to_bytes("json")):
        validator.validate(json.loads(content))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"schema_version": 2}', "Upgrade regreport"),
        ('{"schema_version": 1}', "not a whole file"),
        ("x,y", "not a whole file"),
    ],
)
def test_other_files_are_refused(saved, content, words):
    result = command("render", saved(content, name="r.json"))
    assert (result.exit_code, words in result.stderr) == (1, True)
