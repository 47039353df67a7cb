import re
import shlex
from pathlib import Path

import pytest

import regreport as rr
from regreport.cli import main
from regreport.options import DATA_OPTIONS, REPORT_OPTIONS, VERBS
from regreport.sections.findings import TITLES
from tests.support import POTATOES, ROOT, command, random_frame

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "reports" / "README.md"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def code_spans(*names):
    text = "".join((ROOT / "docs" / f"{name}.md").read_text("utf-8") for name in names)
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", prose))))


@each_page
def test_examples_run(page, tmp_path, monkeypatch):
    """In order. A block whose first line is a comment with a file's name is saved as that file."""
    monkeypatch.chdir(tmp_path)
    Path("reports").mkdir()
    Path("reports/potatoes.csv").write_bytes(POTATOES.read_bytes())
    cars = random_frame(200, 2).set_axis(["wt", "hp", "mpg"], axis=1)
    cars.assign(year=[2019, 2020] * 100).to_csv("cars.csv", index=False)
    names = {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        if language == "python":
            exec(code, names)
        elif named := re.match(r"\{?# ([\w/]+\.\w+)\s", code):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(code, "utf-8")
        elif language == "sh":
            for words in re.findall(r"(?:^|bin/)regreport (.*)", code, re.MULTILINE):
                done = command(*shlex.split(words, comments=True))
                assert done.exit_code == 0, (words, done.stderr)


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], anchor


def test_the_references_leave_nothing_out():
    options = [*DATA_OPTIONS, *REPORT_OPTIONS, *(o for v in VERBS.values() for o in v.options)]
    assert {o.name for o in options} - code_spans(*(page.stem for page in PAGES[1:-1])) == set()
    assert set(rr.__all__) - code_spans("api") == set()
    assert set(main.commands) - code_spans("command-line") == set()
    assert set(TITLES) - code_spans("findings") == set()


def test_ci_runs_the_readmes_test_command():
    line = re.search(r"^python3 .*pytest$", PAGES[0].read_text(encoding="utf-8"), re.MULTILINE)
    assert line[0] in (ROOT / ".ci" / "run").read_text()
