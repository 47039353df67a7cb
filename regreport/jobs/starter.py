"""A first job file for some data."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from regreport.api import outputs
from regreport.api.data import open_data
from regreport.design.syntax import column_text
from regreport.errors import DataError, UsageError
from regreport.render.templating import Dialect
from regreport.render.text import plain
from regreport.sources.chunk import Labels

_MOST_PREDICTORS = 12
_MOST_LEVELS = 12
_MOST_LISTED = 60


def write_starter(data: str, path: Path, options: Mapping[str, Any]) -> None:
    """The last numeric column is taken for the response. An existing file is never replaced."""
    if os.path.lexists(path):
        raise UsageError(f"{path} exists. Name another file with -o.")
    if not Path(data).expanduser().is_file():
        raise DataError(
            f"There is no file {data if '://' not in data else 'at that address'}. init starts "
            "from a file of data."
        )
    source = open_data(data, options)
    names = [name for name in source.column_names if name and source.column_names.count(name) == 1]
    types, n_rows = source.types(names), source.count_rows(names)
    rows = source.rows_at(names, np.arange(min(n_rows, 10_000)))
    numbers, usable = [], []
    for name, values in rows.columns.items():
        present = (
            values.codes[values.codes >= 0]
            if isinstance(values, Labels)
            else values[~np.isnan(values)]
        )
        count, is_text = len(np.unique(present)), isinstance(values, Labels)
        is_row_number = not is_text and len(present) > 2 and (np.diff(present) == 1).all()
        if (
            count > 1
            and 2 * len(present) > len(rows)
            and not types[name].doubt
            and not is_row_number
        ):
            numbers += [name] * (types[name].kind == "number")
            usable += [name] * (not is_text or count <= min(_MOST_LEVELS, len(rows) / 4))
    if not numbers:
        raise DataError(
            f"{source.name} has no column of numbers to model. Look at it with regreport.read()."
        )
    response = numbers[-1]
    predictors = [column_text(name) for name in usable if name != response][:_MOST_PREDICTORS]
    location = Path(os.path.relpath(source.path or data, path.parent)).as_posix()
    text = (
        Dialect("", "toml", str, {"toml": _toml})
        .template("job")
        .render(
            name=path.name,
            title=_literal(f"Regression of {response}"),
            data=_literal(location),
            options=options,
            formula=f"{column_text(response)} ~ {' + '.join(predictors) or 1}",
            columns=[plain(f"{name} ({types[name].contents})") for name in names[:_MOST_LISTED]],
            response=response,
            min_rows=n_rows // 2,
        )
    )
    outputs.make_folder_for(path)
    with outputs.Batch() as batch:
        batch.stage(path, text.encode())


def _literal(text: str) -> str:
    """In a job, single braces stand for a parameter."""
    return text.replace("{", "{{").replace("}", "}}")


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
