"""What a user adds to a report, as records that it can store."""

from __future__ import annotations

import math
import os
import sys
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from regreport.api import images
from regreport.api.data import open_data
from regreport.api.layout import require_text
from regreport.errors import UsageError, require_choice
from regreport.options import PLACES
from regreport.results.style import Addition

_MOST_CELLS = 100_000


def addition(content: object, after: str, title: str | None, caption: str | None) -> Addition:
    require_choice("after", after, PLACES)
    place = Addition(after, require_text("title", title), require_text("caption", caption) or "")
    if isinstance(content, str):
        if caption or not content.strip():
            raise UsageError(
                "Text to add must not be empty, and takes no caption. Give an image's file as a "
                "Path."
            )
        return replace(place, text=content.encode(errors="replace").decode())
    if isinstance(content, os.PathLike):
        return replace(place, image=images.from_file(content, images.FIGURE))
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(content, pandas.DataFrame | pandas.Series):
        return _with_table(place, pandas.DataFrame(content))
    # Axes and seaborn's grids have a figure.
    if hasattr(figure := getattr(content, "figure", content), "savefig"):
        return replace(place, image=images.from_figure(figure))
    raise UsageError(
        "A report can add text, a pandas DataFrame, a matplotlib figure or the Path of an image, "
        f"not {type(content).__name__}."
    )


def as_typed(path: Path) -> Any:
    """A table to show rather than to model, so its total stays, and so does a code such as 007."""
    import pandas as pd

    source = open_data(path, {"footer": 0})
    numbered = source.renamed([*map(str, range(len(source.column_names)))])
    texts = [numbered.as_written(key) for key in numbered.column_names]
    columns = [pd.Series(pd.Categorical.from_codes(t.codes, pd.Index(t.levels))) for t in texts]
    return pd.concat(columns, axis=1).set_axis(source.column_names, axis=1)


def _with_table(place: Addition, frame: Any) -> Addition:
    if not 0 < frame.size <= _MOST_CELLS:
        raise UsageError(
            f"A table to add needs from 1 to {_MOST_CELLS:,} cells, not {frame.size:,}."
        )
    index = frame.index
    # An index that only counts the rows says nothing.
    counts = index.name is None and set(index) == set(range(len(index)))
    levels = range(0 if counts else index.nlevels)
    headers = [*(index.names[k] for k in levels), *frame.columns]
    columns = [*map(index.get_level_values, levels), *(column for _, column in frame.items())]
    cells = (
        [None if gap else _cell(v) for v, gap in zip(c.tolist(), c.isna(), strict=True)]
        for c in columns
    )
    return replace(
        place, headers=[*map(_header, headers)], rows=[*map(list, zip(*cells, strict=True))]
    )


def _header(name: object) -> str:
    parts = name if isinstance(name, tuple) else [name]
    return " ".join(str(part) for part in parts if part is not None).strip()


def _cell(value: object) -> str | int | float:
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) < 10**15 else str(value)
    if math.isfinite(value):
        return float(value)
    return "∞" if float(value) > 0 else "−∞"
