"""A real Dask cluster, of worker processes on loopback."""

import gc
import os
import signal

import dask.dataframe as dd
import pytest
from distributed import Client, LocalCluster

import regreport as rr
from regreport.sources import remote_parts
from tests.sources.large import assert_same, comparable, results, table
from tests.support import close, command

pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)

DATA = table()


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as found:
        yield found
        # A fit's client closes when collected. One left over would retry during later tests.
        gc.collect()


def test_a_worker_that_is_killed_in_mid_fit(cluster, tmp_path):
    mark, coordinator = tmp_path / "killed", os.getpid()

    def fatal(t):
        """Once, in the last partition, when others have been summarised."""
        if os.getpid() != coordinator and t.max() == len(DATA) - 1 and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return t

    def report(data):
        return comparable(
            rr.ols(
                "y ~ x + g + fatal(t)", data, cluster="firm", functions={"fatal": fatal}
            ).report()
        )

    wanted = report(DATA)
    with Client(cluster):
        found = report(dd.from_pandas(DATA, npartitions=12))
    assert mark.exists()
    assert_same(found, wanted)


@pytest.mark.parametrize("name", ["d.csv", "d.parquet"])
def test_the_workers_read_the_files(cluster, name, tmp_path, in_parts):
    wanted = results("HC3", DATA)
    in_parts(700)
    DATA.to_csv(tmp_path / "d.csv", index=False)
    DATA.to_parquet(tmp_path / "d.parquet", row_group_size=700)
    assert_same(results("HC3", tmp_path / name, scheduler=cluster.scheduler_address), wanted)


def test_a_job_and_the_command_line_take_a_scheduler(cluster, job):
    path = job(f'scheduler = "{cluster.scheduler_address}"')
    close(rr.run(path).report.results.models[0].coefficients[0].estimate, 1.1)
    result = command(
        "ols", "y ~ log(x - 1)", path.parent / "data.csv", "--scheduler", cluster.scheduler_address
    )
    assert (result.exit_code, "is infinite in row 1" in result.stderr) == (1, True)


def test_no_rows_travel_with_the_work(monkeypatch):
    sizes, pack = [], remote_parts._packed
    monkeypatch.setattr(
        remote_parts, "_packed", lambda work: sizes.append(len(packed := pack(work))) or packed
    )
    many = DATA.loc[DATA.index.repeat(100)].reset_index(drop=True)
    rr.ols("y ~ x + g", many).predict(dd.from_pandas(many, npartitions=2))
    rr.ols("y ~ x + g", dd.from_pandas(many, npartitions=3), vcov="HC3").report()
    assert max(sizes) < len(many)
