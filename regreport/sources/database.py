"""The rows of an SQL query, through SQLAlchemy. No message shows a password."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from regreport.errors import DataError, RegreportError, UsageError, listing
from regreport.extras import require
from regreport.sources.cells import column_of
from regreport.sources.chunk import StoredColumn
from regreport.sources.reader import Reader
from regreport.sources.reading import Reading
from regreport.sources.texts import saved_as_text

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET = re.compile(r"://[^:/]*:(.*)@|(?:password|pwd|token|secret)=([^&;]+)", re.IGNORECASE)


class Query(Reader):
    """Runs once. With a URL or an engine, it does so in a transaction that is rolled back."""

    def __init__(self, database: Any, options: Reading) -> None:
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
                result = database.execute(statement, dict(options.params))
                names = [str(name).strip() for name in result.keys()]  # noqa: SIM118
                self._rows = result.cursor.fetchall()  # Plain tuples are twice as quick.
                result.close()
        except Exception as error:  # Each driver has errors of its own.
            if isinstance(error, RegreportError | MemoryError):
                raise
            # The driver's own error lacks the query and its parameters.
            cause = " ".join(str(getattr(error, "orig", None) or error).split())
        else:
            super().__init__("the query's result", names, options, format="SQL")
            return
        # Raised out here, so that it carries no earlier error in which a password could be seen.
        raise DataError(f"The query failed: {_hidden(cause, url)}")

    def _read(self, places: Sequence[int]) -> list[StoredColumn]:
        return [
            column_of([row[k] for row in self._rows], self.spelling(k), saved_as_text)
            for k in places
        ]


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
