import datetime
import os
import traceback
from decimal import Decimal

import pytest
import sqlalchemy

import regreport as rr
from regreport.sources import database
from tests.support import close, line, need

PASSWORD = "p@ss/w0rd:%41#"


@pytest.fixture(scope="module")
def postgres():
    """A URL for a new user of the throwaway server that the PG variables name."""
    need(os.environ.get("REGREPORT_TEST_POSTGRES"), "a PostgreSQL server; see .ci/run")
    engine = sqlalchemy.create_engine("postgresql+psycopg://")
    with engine.begin() as connection:
        connection.execute(
            sqlalchemy.text(
                f"CREATE ROLE reader SUPERUSER LOGIN PASSWORD '{PASSWORD}'".replace(":", r"\:")
            )
        )
    yield f"postgresql://reader:${{SECRET}}@{os.environ['PGHOST']}:{os.environ['PGPORT']}/postgres"
    with engine.begin() as connection:
        connection.exec_driver_sql("DROP TABLE IF EXISTS trial; DROP ROLE reader")
    engine.dispose()


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def url(request, tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", PASSWORD)
    is_file = request.param == "SQLite"
    url = f"sqlite:///{tmp_path}/a b.db" if is_file else request.getfixturevalue("postgres")
    engine = sqlalchemy.create_engine(url if is_file else "postgresql+psycopg://")
    days = [datetime.date(2024, 1, k) for k in range(1, 9)]
    data = line(day=days, cost=[*map(Decimal, range(1, 9))], site=["north"] * 5 + ["south"] * 3)
    types = {"cost": sqlalchemy.Numeric(5, 2, asdecimal=False), "site": sqlalchemy.CHAR(10)}
    data.to_sql("trial", engine, if_exists="replace", dtype=types)
    engine.dispose()
    return url


@pytest.mark.parametrize("x", ["x", "day", "cost"])
def test_a_query(url, x):
    fit = rr.ols(f"y ~ {x}", url, query="SELECT * FROM trial")
    close(fit.coefficients.loc[x, "estimate"], 0.983333, 1e-6)


def test_parameters_are_bound_and_stay_out_of_the_report(url):
    query = "SELECT * FROM trial WHERE site <> :site"
    report = rr.ols("y ~ x", url, query=query, params={"site": "south"}).report()
    assert report.results.models[0].n_obs == 5
    for content in map(report.to_bytes, ["json", "html"]):
        assert not any(
            word in content for word in (b"SELECT", b"south", b"w0rd", b"trial", b"://reader")
        )
    hostile = rr.ols("y ~ site", url, query=query, params={"site": "x' AND 1=0 --"})
    assert (hostile.n_obs, hostile.coefficients.index[1]) == (8, "site[south]")
    with pytest.raises(rr.UsageError, match="no value for 'site'"):
        rr.ols("y ~ x", url, query=query)


def test_a_query_cannot_write(url):
    with pytest.raises(rr.DataError, match="query failed"):
        rr.ols("y ~ x", url, query="DELETE FROM trial RETURNING *")
    assert rr.ols("y ~ x", url, query="SELECT * FROM trial").n_obs == 8


def test_a_long_result_comes_in_batches(url, monkeypatch):
    monkeypatch.setattr(database, "BATCH_CELLS", 18)
    found = rr.ols("y ~ day + site", url, query="SELECT * FROM trial").coefficients
    close(found.iloc[1:], rr.ols("y ~ x + g", line(g=list("aaaaabbb"))).coefficients.iloc[1:])


def test_an_empty_result_and_a_wrong_query(url):
    with pytest.raises(rr.DataError, match="no rows"):
        rr.ols("y ~ x", url, query="SELECT * FROM trial WHERE x > 9")
    with pytest.raises(rr.DataError, match=r"query failed: .*nowhere"):
        rr.ols("y ~ x", url, query="SELECT * FROM nowhere")


@pytest.mark.parametrize(
    "change",
    [
        lambda url: url.replace("${SECRET}", "w0rd"),
        lambda url: url.replace("${SECRET}", PASSWORD),
        lambda url: url.replace("${SECRET}", "a@w0rd"),
        lambda url: url.replace("${SECRET}", "w0rd").replace("postgresql", "postgress"),
        lambda url: url.replace("${SECRET}", "w0rd").replace("://", ":/"),
        lambda url: url.replace(":${SECRET}", "") + "?password=w0rd",
        lambda url: url + "nowhere",
    ],
)
def test_no_error_shows_the_password(postgres, change, monkeypatch):
    monkeypatch.setenv("SECRET", PASSWORD)
    with pytest.raises(rr.RegreportError) as caught:
        rr.ols("y ~ x", change(postgres), query="SELECT 1")
    assert "w0rd" not in "".join(traceback.format_exception(caught.value))


def test_an_engine_and_a_missing_file(tmp_path):
    with pytest.raises(rr.DataError, match="no SQLite file"):
        rr.ols("y ~ x", f"sqlite:///{tmp_path}/new.db", query="SELECT 1")
    assert not list(tmp_path.iterdir())
    engine = sqlalchemy.create_engine(f"sqlite:///{tmp_path}/new.db")
    line().to_sql("trial", engine)
    assert rr.ols("y ~ x", engine, query="SELECT * FROM trial").n_obs == 8
    engine.dispose()
