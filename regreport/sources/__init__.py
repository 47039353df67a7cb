"""Any input as re-readable chunks of a table."""

import os
import re
import sys
from collections.abc import Collection
from typing import Any

from regreport.errors import UsageError
from regreport.sources.parted_source import PartedSource
from regreport.sources.parts import Parted
from regreport.sources.reader import Reader
from regreport.sources.reading import Reading, folded
from regreport.sources.source import Source

_AS_FOUND = Reading()


def open_source(data: object, options: Reading = _AS_FOUND, wanted: Collection[str] = ()) -> Source:
    """`wanted` are names that a model uses. Each finds a column that differs only in its case."""
    if not isinstance(data, Source):
        reader = _reader(data, options, set(map(folded, wanted)))
        data = (PartedSource if isinstance(reader, Parted) else Source)(reader)
    return data.answering_to(wanted)


def is_url(data: str) -> bool:
    """With a scheme, or standing for a variable of the environment."""
    return "://" in data or bool(re.fullmatch(r"\$\{\w+\}", data))


def _reader(data: Any, options: Reading, wanted: Collection[str]) -> Reader:
    library = type(data).__module__.partition(".")[0]
    if isinstance(data, str) and re.match(r"(https?|s?ftp|s3|gs)://", data):
        raise UsageError("Data is not fetched from the web. Download it, and give its path.")
    if library == "sqlalchemy" or (isinstance(data, str) and is_url(data)):
        from regreport.sources.database import open_query

        is_address = hasattr(data, "render_as_string")
        return open_query(
            data.render_as_string(hide_password=False) if is_address else data, options
        )
    if isinstance(data, str) and options.query and not os.path.exists(data):
        # It may be a mistyped URL, password and all, so it is not repeated.
        raise UsageError("query needs a database's URL, such as postgresql://user@host/name.")
    if isinstance(data, str | os.PathLike):
        from regreport.sources.paths import open_path

        return open_path(os.fspath(data), options, wanted)
    if "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame):
        from regreport.sources.frame import Frame

        return Frame(data, options)
    if library == "dask" and hasattr(data, "columns"):
        from regreport.sources.remote_parts import from_dask

        return from_dask(data, options)
    if library == "polars" and hasattr(data, "collect"):
        data = data.collect()
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema"):
        from regreport.sources.arrow import from_stream

        return from_stream(data, options)
    raise UsageError(
        "data must be a data frame (pandas, Polars, Arrow or Dask), a path or a database's URL, "
        f"not {type(data).__name__}."
    )
