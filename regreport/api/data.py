"""From a verb's `data` and reading options to a source."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np
from msgspec.structs import replace

from regreport.design.building import build_design
from regreport.design.design import Design
from regreport.design.expression_compiler import UserFunctions
from regreport.design.filters import filtered
from regreport.design.functions import CONSTANTS
from regreport.design.limits import MOST_SUMMARY_COLUMNS
from regreport.design.responses import Binomial
from regreport.design.roles import Roles
from regreport.design.syntax import Formula, column_candidates, parse_condition
from regreport.errors import FormulaError, UnknownOptionError
from regreport.sources import open_source
from regreport.sources.chunk import Labels, Values
from regreport.sources.reading import Reading
from regreport.sources.source import Source

if TYPE_CHECKING:
    import pandas as pd

    # Also a Polars or Arrow table, or an SQLAlchemy engine or connection.
    Data = pd.DataFrame | str | os.PathLike[str] | Any

Listed = str | float | Iterable[str | float]


class DataOptions(TypedDict, total=False):
    """The keywords with which every verb reads its data. See docs/data.md."""

    sep: str | None
    decimal: str | None
    encoding: str | None
    header: bool | int | None
    footer: int | None
    rename: Mapping[Any, str] | None
    na_values: Listed | Mapping[str, Listed] | None
    keep_values: Listed | Mapping[str, Listed] | None
    dayfirst: bool | None
    sheet: str | int | None
    query: str | None
    params: Mapping[str, Any] | None
    scheduler: str | None
    where: str | None
    by: str | None


class NoDataError(Exception):
    """A verb that was given NO_DATA has checked its options, and come to read."""


NO_DATA = object()


def checked_options(options: Mapping[str, Any]) -> tuple[Reading, Formula | None]:
    known = DataOptions.__annotations__
    for name in options:
        if name not in known or (name == "by" and options[name] is not None):
            raise UnknownOptionError(name, set(known) - {"by"})
    where = options.get("where")
    reading = Reading.of({name: value for name, value in options.items() if name != "where"})
    try:
        return reading, None if where is None else parse_condition(where)
    except FormulaError as error:
        error.args = (str(error).replace("formula", "where", 1),)
        raise


def wanted_names(formula: Formula, roles: Roles | None = None) -> list[str]:
    names = [name for name in column_candidates(formula) if name not in CONSTANTS]
    return names + (roles.names if roles else [])


def open_data(
    data: object,
    options: Mapping[str, Any],
    wanted: Collection[str] = (),
    like: Reading | None = None,
) -> Source:
    """What was declared missing or real in the rows fitted, read `like` this, is so in new ones."""
    reading, where = checked_options(options)
    if data is NO_DATA:
        raise NoDataError
    if like:
        reading = replace(
            reading,
            na_values=like.na_values.for_columns(wanted) + reading.na_values,
            keep_values=like.keep_values.for_columns(wanted) + reading.keep_values,
        )
    if where is None:
        return open_source(data, reading, wanted)
    return filtered(open_source(data, reading, [*wanted, *wanted_names(where)]), where)


def open_design(
    formula: Formula,
    data: object,
    reading: DataOptions,
    functions: UserFunctions | None,
    roles: Roles,
    most_columns: int = MOST_SUMMARY_COLUMNS,
    is_linear: bool = True,
    binomial: Binomial | None = None,
) -> Design:
    source = open_data(data, reading, wanted_names(formula, roles))
    return build_design(formula, source, functions, roles, most_columns, is_linear, binomial)


def read(data: Data, **options: Unpack[DataOptions]) -> pd.DataFrame:
    """The table as a model would read it, to look at or to change before a fit.

    A column that a model would refuse as ambiguous is left as text.
    """
    import pandas as pd

    source = open_data(data, options)
    places = [place for place, name in enumerate(source.column_names) if name]
    # Under numbers, since two columns may share a name.
    numbered = source.renamed([*map(str, range(len(source.column_names)))])
    keys = [*map(str, places)]
    types = numbered.types(keys)
    rows = numbered.rows_at(keys, np.arange(numbered.count_rows(keys or ["0"])))

    def column(key: str, values: Values) -> Any:
        kind = types[key]
        if isinstance(values, Labels) or kind.is_coded:
            labels = kind.labels(values)
            levels = labels.levels
            coded = pd.Categorical.from_codes(labels.codes, pd.Index(levels, dtype=str))
            return coded.astype(object) if kind.kind == "text" else coded
        if kind.kind in ("date", "duration"):
            ticks = np.rint(values * 864e5)
            return ticks.astype("datetime64[ms]" if kind.kind == "date" else "timedelta64[ms]")
        return pd.Series(values).astype("boolean").array if kind.kind == "logical" else values

    columns = {key: column(key, values) for key, values in rows.columns.items()}
    table = pd.DataFrame(columns, source.index(rows.positions.tolist()))
    return table.set_axis([source.column_names[place] for place in places], axis="columns")
