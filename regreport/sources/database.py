"""The rows of an SQL query, through SQLAlchemy. No message shows a password."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from regreport.errors import DataError, RegreportError, UsageError, listing
from regreport.extras import require
from regreport.progress import progress
from regreport.sources.cells import column_of
from regreport.sources.chunk import StoredColumn
from regreport.sources.local_parts import LocalParts
from regreport.sources.parts import Columns, Request
from regreport.sources.reader import Reader
from regreport.sources.reading import Reading
from regreport.sources.spool import MOST_HELD_BYTES, Spool
from regreport.sources.texts import saved_as_text

BATCH_CELLS = 1_000_000
_NAME = "the query's result"
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET = re.compile(r"://[^:/]*:(.*)@|(?:password|pwd|token|secret)=([^&;]+)", re.IGNORECASE)


class Rows(Reader):
    """A batch of a query's result."""

    def __init__(
        self, names: Sequence[str], rows: Sequence[Sequence[Any]], options: Reading
    ) -> None:
        super().__init__(_NAME, names, options, format="SQL")
        self._rows = rows

    def _read(self, places: Sequence[int]) -> list[StoredColumn]:
        return [
            column_of([row[k] for row in self._rows], self.spelling(k), saved_as_text)
            for k in places
        ]


class _Batches:
    """A long result, spooled as it came, so that the query runs once whatever columns are used."""

    name, sizes = _NAME, None

    def __init__(self, names: Sequence[str], options: Reading) -> None:
        self._names, self._options, self._spool, self._count = names, options, Spool(), 0

    def append(self, rows: Sequence[Sequence[Any]]) -> None:
        # Python's objects are bulky, so only a first batch is held.
        self._spool.put(self._count, rows, MOST_HELD_BYTES + 1 if self._count else 0)
        self._count += 1

    def batch(self, index: int) -> Rows:
        return Rows(self._names, self._spool.get(index) if self._count else [], self._options)

    def parts(self, request: Request) -> Iterator[Columns]:
        return (request.of(self.batch(index), {}) for index in range(self._count))

    def reader(self) -> Reader:
        return self.batch(0) if self._count < 2 else LocalParts(_NAME, self.batch(0), [self])


def open_query(database: Any, options: Reading) -> Reader:
    """With a URL or an engine, it runs in a transaction that is rolled back."""
    options.allow_only("a database", "query", "params")
    if not options.query:
        raise UsageError("A database needs a query, such as query='SELECT * FROM sales'.")
    sqlalchemy = require("sqlalchemy", "sql", "Reading from a database")
    statement = sqlalchemy.text(options.query)
    if unset := sorted(set(statement.compile().params) - set(options.params)):
        raise UsageError(f"The query has no value for {listing(unset)}. Give it in params.")
    url = _expanded(database) if isinstance(database, str) else ""
    try:
        with contextlib.ExitStack() as stack:
            if url:
                database = _engine(sqlalchemy, url)
                stack.callback(database.dispose)
            if isinstance(database, sqlalchemy.Engine):
                database = stack.enter_context(database.connect())
                if database.dialect.name == "postgresql":
                    database.exec_driver_sql("SET TRANSACTION READ ONLY")
            result = database.execute(
                statement, dict(options.params), execution_options={"stream_results": True}
            )
            return _fetched(stack.enter_context(result), options)
    except (RegreportError, MemoryError):
        raise
    except Exception as error:  # Each driver has errors of its own.
        # The driver's own error lacks the query and its parameters.
        cause = " ".join(str(getattr(error, "orig", None) or error).split())
    # Raised out here, so that it carries no earlier error in which a password could be seen.
    raise DataError(f"The query failed: {_hidden(cause, url)}")


def _fetched(result: Any, options: Reading) -> Reader:
    names = [str(name).strip() for name in result.keys()]  # noqa: SIM118
    batches = _Batches(names, options)
    with progress("Running the query", None, "row") as advance:
        for rows in result.partitions(max(BATCH_CELLS // len(names), 1)):
            batches.append([*map(tuple, rows)])
            advance(len(rows))
    return batches.reader()


def _expanded(url: str) -> str:
    """${NAME} stands for a variable of the environment."""
    if unset := [name for name in _VARIABLE.findall(url) if name not in os.environ]:
        raise DataError(f"The database's URL needs the environment variable {unset[0]}. Set it.")
    if whole := _VARIABLE.fullmatch(url):
        return os.environ[whole[1]]
    return _VARIABLE.sub(lambda found: quote(os.environ[found[1]], safe=""), url)


def _engine(sqlalchemy: Any, text: str) -> Any:
    url = None
    with contextlib.suppress(sqlalchemy.exc.ArgumentError, ValueError):
        url = sqlalchemy.make_url(text)
    if (
        url is None
        or "@" in (url.host or "")
        or (text.count("@") > 1 and url.password and "@" in f"{url.database}")
    ):
        raise UsageError(
            "The database's URL cannot be read. Write it as "
            "postgresql://user:${PASSWORD}@host/name, which takes the password, whatever its "
            "characters, from that environment variable."
        )
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database and "uri" not in url.query:
        if not (path := Path(url.database).expanduser()).is_file():
            raise DataError(f"There is no SQLite file {url.database}. Check the path.")
        url = url.set(database=path.absolute().as_uri(), query={"mode": "ro", "uri": "true"})
    try:
        return sqlalchemy.create_engine(url)
    except ImportError as error:
        raise DataError(
            f"{url.drivername} needs the package {error.name}. Install it; for PostgreSQL, run: "
            "pip install 'regreport[sql]'"
        ) from None


def _hidden(message: str, url: str) -> str:
    secrets = [part for found in _SECRET.findall(url) for part in found if part]
    for secret in (*secrets, *map(unquote, secrets), os.environ.get("PGPASSWORD", "")):
        message = message.replace(secret, "***") if secret else message
    return message
