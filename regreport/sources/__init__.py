"""Any input as re-readable chunks of a table."""

import os

from regreport.sources.source import Source


def open_source(data: object) -> Source:
    """Open a path or a pandas data frame. Only the column names are read."""
    if isinstance(data, Source):
        return data
    if isinstance(data, str | os.PathLike):
        from regreport.sources.delimited import DelimitedFile

        return DelimitedFile(os.fspath(data))
    from regreport.sources.frame import FrameSource

    return FrameSource(data)
