import pytest
from hypothesis import settings

from regreport.models import solution
from regreport.sources import large_parquet, large_text, paths, source, spool
from tests.support import line

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture
def chunk_rows(monkeypatch):
    """Sets the chunk size."""
    return lambda rows: monkeypatch.setattr(source, "CHUNK_ROWS", rows)


@pytest.fixture(params=["as small", "as large"])
def either_route(request, monkeypatch):
    """Runs a test again with the quick route that large problems try first."""
    if request.param == "as large":
        monkeypatch.setattr(solution, "_SMALL_CELLS", 0)


@pytest.fixture
def saved(tmp_path):
    """Writes text, or bytes, to a file and gives its path."""

    def save(content, encoding="utf-8", name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def job(tmp_path):
    """Writes `data.csv` and a job file with some more lines, and gives the job's path."""

    def write(top="", data=None, models='formula = "y ~ x"', output=("out/r.json",)):
        (line() if data is None else data).to_csv(tmp_path / "data.csv", index=False)
        source = "" if top.startswith("data") else 'data = "data.csv"'
        path = tmp_path / "job.toml"
        path.write_text(f"{source}\noutput = {list(output)}\n{top}\n[[model]]\n{models}\n", "utf-8")
        return path

    return write


@pytest.fixture
def in_parts(monkeypatch):
    """Makes every file large, in blocks of about some rows, with little room in memory."""

    def use(rows):
        monkeypatch.setattr(source, "CHUNK_ROWS", rows // 2 + 1)
        monkeypatch.setattr(paths, "MOST_WHOLE_BYTES", 0)
        monkeypatch.setattr(large_text, "BLOCK_BYTES", rows * 90)
        monkeypatch.setattr(large_text, "_END_BYTES", 5000)
        monkeypatch.setattr(large_parquet, "_BATCH_CELLS", rows * 9)
        monkeypatch.setattr(spool, "MOST_HELD_BYTES", 20_000)

    return use
