"""Real processes that are killed, find no room, overlap or have no home."""

import os
import signal
import subprocess
import sys
import time

import pytest

import regreport as rr
from tests.support import Y, line

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

OUTPUTS = ["out/a.json", "out/b.html", "out/c.json"]
TOP = 'title = "Run {name}"\nsections = ["summary"]'
# Does something once a function has been called some times, and then runs the command line.
HOOKED = """
import os, pathlib, resource, signal, sys, time
import regreport.api.reports, regreport.cli, regreport.sources.files
original, calls = {target}, []
def hooked(*given):
    calls.append(1)
    if len(calls) == {count}:
        {action}
    return original(*given)
{target} = hooked
regreport.cli.script()
"""


def start(path, name, target="os.getpid", count=0, action="pass", **options):
    code = HOOKED.format(target=target, count=count, action=action)
    words = [sys.executable, "-c", code, "run", path, "--set", f"name={name}"]
    return subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )


def ending(process):
    output = process.communicate(timeout=120)[0]
    return process.returncode, output


def runs_in(path):
    """Which run each output is from. Each must be whole."""
    contents = [(path.parent / name).read_text() for name in OUTPUTS]
    assert all(content.endswith(("}\n", "</html>\n")) for content in contents)
    return [content.partition("Run ")[2][:3] for content in contents]


def leftovers(path):
    return list((path.parent / "out").glob(".*"))


@pytest.fixture
def path(job):
    rr.run(path := job(TOP, output=OUTPUTS), set={"name": "old"})
    return path


@pytest.mark.parametrize(
    ("target", "count", "stop", "expected"),
    [
        ("regreport.sources.files.load", 1, signal.SIGKILL, ["old"] * 3),
        ("regreport.render.html.render", 1, signal.SIGKILL, ["old"] * 3),
        ("os.fsync", 3, signal.SIGKILL, ["old"] * 3),
        ("os.fsync", 3, signal.SIGTERM, ["old"] * 3),
        ("pathlib.Path.replace", 2, signal.SIGTERM, ["new"] * 3),
        ("pathlib.Path.replace", 2, signal.SIGKILL, ["new", "old", "old"]),
    ],
)
def test_a_killed_run_leaves_whole_files(path, target, count, stop, expected):
    status, output = ending(start(path, "new", target, count, f"os.kill(os.getpid(), {stop})"))
    assert (status, output) == (-stop if stop == signal.SIGKILL else 128 + stop, "")
    assert runs_in(path) == expected
    assert stop == signal.SIGKILL or not leftovers(path)
    for leftover in leftovers(path):
        os.utime(leftover, (0, 0))
    rr.run(path, set={"name": "end"})
    assert (runs_in(path), leftovers(path)) == (["end"] * 3, [])


def test_no_room_for_the_second_file(path):
    action = "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    status, output = ending(start(path, "new", "os.fsync", 1, action))
    assert (status, "Cannot write" in output, "Traceback" in output) == (1, True, False)
    assert (runs_in(path), leftovers(path)) == (["old"] * 3, [])


def test_bad_data(path):
    line(y=[*Y[:7], "oops"]).to_csv(path.parent / "data.csv")
    with pytest.raises(rr.DataError, match="oops"):
        rr.run(path, set={"name": "new"})
    assert runs_in(path) == ["old"] * 3


def test_a_run_that_overtakes_another_waits_for_it(path):
    sign = path.parent / "halfway"
    slow = start(
        path, "one", "pathlib.Path.replace", 2, f"open({str(sign)!r}, 'w').close(); time.sleep(1.5)"
    )
    while not sign.exists() and slow.poll() is None:
        time.sleep(0.01)
    rr.run(path, set={"name": "two"})
    assert (ending(slow), runs_in(path)) == ((0, ""), ["two"] * 3)


def test_quiet_and_repeatable_with_no_display_and_no_home(job):
    path = job(
        'title = "{name}"',
        line(g=list("abababcc")),
        'formula = "y ~ x + g"',
        ["r.html", "r.pdf", "r.json"],
    )
    results = []
    # A home that is not a folder cannot be written to, even by root.
    for seed, zone in (("1", "UTC"), ("2", "Asia/Tokyo")):
        environment = {
            "HOME": os.devnull,
            "SOURCE_DATE_EPOCH": "1700000000",
            "PYTHONHASHSEED": seed,
            "TZ": zone,
        }
        environment |= {
            name: value
            for name, value in os.environ.items()
            if name.startswith(("PATH", "PYTHONPATH", "OPENBLAS"))
        }
        assert ending(start(path, "a", env=environment)) == (0, "")
        results.append([output.read_bytes() for output in sorted(path.parent.glob("r.*"))])
    assert results[0] == results[1]
