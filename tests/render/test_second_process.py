"""A command draws in a second process, which must change nothing but the time."""

import os
import subprocess
import sys

import psutil
import pytest

import regreport as rr
from tests.support import POTATOES

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.cpu_count() == 1, reason="needs Linux and two cores"
)


@pytest.fixture
def waiting(tmp_path):
    """A command with no home, and its second process, while it waits for its data."""
    (tmp_path / "temporary").mkdir()
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("XDG", "MPL"))}
    environment |= {"HOME": os.devnull, "TMPDIR": str(tmp_path / "temporary")}
    words = ["ols", "yield ~ rain", "-", "--lang", "es", "-o", "r.html", "-o", "r.json"]
    with psutil.Popen(
        [sys.executable, "-m", "regreport", *words], cwd=tmp_path, env=environment,
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
    ) as process:  # fmt: skip
        while not process.children():
            assert process.poll() is None
        yield process


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_report_is_the_same(waiting, is_killed, tmp_path):
    if is_killed:
        waiting.children()[0].kill()
    errors = waiting.communicate(POTATOES.read_bytes(), timeout=120)[1]
    assert (waiting.returncode, errors) == (0, b"")
    assert (tmp_path / "r.html").read_bytes() == rr.load(tmp_path / "r.json").to_bytes("html")
    assert list((tmp_path / "temporary").iterdir()) == []


def test_it_ends_with_a_command_that_is_killed(waiting):
    waiting.kill()
    # This returns only once no process holds the pipes.
    assert waiting.communicate(timeout=60) == (b"", b"")
