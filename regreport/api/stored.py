"""Results that were saved as JSON."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

import msgspec
from msgspec.structs import replace

from regreport.api.layout import Layout, StyleOptions, require_known
from regreport.api.outputs import AnyPath
from regreport.api.reports import Index, Report, in_its_language
from regreport.errors import DataError
from regreport.results.groups import GroupIndex
from regreport.results.model import SCHEMA_VERSION, Results


class _Envelope(msgspec.Struct):
    schema_version: int
    by: str | None = None


def load(path: AnyPath, **options: Unpack[StyleOptions]) -> Report | Index:
    """The report that was saved as JSON, which can be saved in any format without its data.

    The options change its style. `templates` is not stored, so give it again.
    """
    require_known(options, StyleOptions)
    results = _results(path := Path(path).expanduser())
    layout = Layout.of({"title": results.title, "paper": results.paper, **options}, results.style)
    restyled = replace(results, title=layout.title, paper=layout.paper, style=layout.style)
    if isinstance(restyled, GroupIndex):
        return Index(restyled, [path], layout.templates)
    if layout.style.lang != results.style.lang:
        restyled = in_its_language(restyled)
    return Report(restyled, [path], layout.templates)


def _results(path: Path) -> Results | GroupIndex:
    try:
        content = path.read_bytes()
        envelope = msgspec.json.decode(content, type=_Envelope)
        if envelope.schema_version > SCHEMA_VERSION:
            raise DataError(
                f"{path} has schema version {envelope.schema_version}, and this release reads up "
                f"to {SCHEMA_VERSION}. Upgrade regreport."
            )
        if envelope.by is None:
            return Results.from_json(content)
        return msgspec.json.decode(content, type=GroupIndex)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise DataError(f"{path} is not a whole file of results from regreport: {error}.") from None


def schema() -> bytes:
    """The JSON Schema of a report's results, or else an index's."""
    kinds, definitions = msgspec.json.schema_components([Results, GroupIndex])
    whole = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"regreport results, schema version {SCHEMA_VERSION}",
        "anyOf": kinds,
        "$defs": definitions,
    }
    return msgspec.json.format(msgspec.json.encode(whole), indent=1) + b"\n"
