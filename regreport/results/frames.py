"""Results as pandas tables. pandas is imported on use, since a report needs none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from regreport.results.record import Record

if TYPE_CHECKING:
    import pandas as pd


def frame(
    values: Any, index: Any, columns: Any = None, index_name: str | None = None
) -> pd.DataFrame:
    """A copy, so that changing the table cannot change the fit."""
    import pandas as pd

    labels = pd.Index(index, name=index_name) if index_name else index
    return pd.DataFrame(values, index=labels, columns=columns, copy=True)


def records_frame(records: Sequence[Record], kind: type[Record]) -> pd.DataFrame:
    """Indexed by the first field, with NaN for None."""
    key, *fields = kind.__struct_fields__
    columns = {
        field: np.array([r[field] for r in records], dtype=int if field == "df" else float)
        for field in fields
    }
    return frame(columns, [record[key] for record in records], index_name=key)
