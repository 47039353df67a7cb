"""What the data must be like, so that a stale or cut-off export fails."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from typing import Any

import numpy as np

from regreport.errors import DataError, UsageError
from regreport.sources.source import Source

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_AGE = re.compile(r"(\d+(?:\.\d+)?) ?(s|sec|second|m|min|minute|h|hr|hour|d|day|w|week)s?")
_PERCENT = re.compile(r"(\d+(?:\.\d+)?) ?%")


class Expectations:
    def __init__(self, given: Mapping[str, Any], has_file: bool) -> None:
        self._given, self.date_column = given, given.get("date_column")
        self._most_age = self._most_dropped = self._largest_share = float("inf")
        if given.get("min_rows", 0) < 0:
            raise UsageError("min_rows cannot be negative.")
        if (age := given.get("max_age")) is not None:
            if not (found := _AGE.fullmatch(age.strip())):
                raise UsageError(f'max_age is a time such as "90m", "26h" or "7d", not {age!r}.')
            if not has_file and not self.date_column:
                raise UsageError(
                    "max_age needs date_column, since only a file has an age of its own."
                )
            self._most_age = float(found[1]) * _SECONDS[found[2][0]]
        elif self.date_column:
            raise UsageError("date_column is for max_age. Add that.")
        match given.get("max_dropped"):
            case None:
                pass
            case int(count) if count >= 0:
                self._most_dropped = count
            case float(share) if 0 <= share < 1:
                self._largest_share = share
            case str(text) if percent := _PERCENT.fullmatch(text):
                self._largest_share = float(percent[1]) / 100
            case other:
                raise UsageError(
                    f'max_dropped is a count, or a share like 0.05 or "5%", not {other!r}.'
                )

    def check_data(self, source: Source, columns: list[str]) -> None:
        """`columns` are those to read, all in one go."""
        source.types(columns)
        if (n_rows := source.count_rows(columns)) < (fewest := self._given.get("min_rows", 0)):
            chosen = " that meet the condition" * bool(source.conditions)
            raise DataError(
                f"{source.name} has {n_rows:,} rows{chosen}, but min_rows is {fewest:,}. Check "
                "that the export is whole."
            )
        if (
            self._most_age < float("inf")
            and (age := time.time() - self._newest(source)) > self._most_age
        ):
            what = (
                f"The latest {self.date_column} in {source.name}"
                if self.date_column
                else source.name
            )
            old = f"{age / 86_400:.1f} days" if age > 172_800 else f"{age / 3600:.2f} hours"
            raise DataError(
                f"{what} is {old} old, but max_age is {self._given['max_age']}. Check that the "
                "export still runs."
            )

    def check_dropped(self, model: str, n_dropped: int, n_read: int) -> None:
        if n_dropped > self._most_dropped or n_dropped / n_read > self._largest_share:
            raise DataError(
                f"The model {model!r} leaves out {n_dropped:,} of {n_read:,} rows "
                f"({n_dropped / n_read:.1%}), but max_dropped is {self._given['max_dropped']}. "
                "Look for a column that has gone empty."
            )

    def _newest(self, source: Source) -> float:
        if not (name := self.date_column):
            assert source.reader.file is not None
            return source.reader.file.modified
        source.settle(name)
        if source.types([name])[name].kind != "date":
            raise DataError(f"date_column is {name!r}, which holds no dates in {source.name}.")
        day = source.reduce(
            [name], lambda rows: np.fmax.reduce(rows.numbers(name), initial=-np.inf), max
        )
        # A date with no time lasts until the end of its day.
        return float(day + float(day).is_integer()) * 86_400
