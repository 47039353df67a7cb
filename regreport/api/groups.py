"""A fit for each value of a column."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from regreport.api.data import open_data
from regreport.api.layout import Layout, ReportOptions
from regreport.api.plans import ModelPlan
from regreport.errors import DataError, RegreportError, UsageError
from regreport.sources.chunk import Labels
from regreport.sources.extract import detached
from regreport.sources.source import Source

if TYPE_CHECKING:
    import pandas as pd

    from regreport.api.group_reports import GroupReports

MOST_GROUPS = 10_000


class Grouping:
    """The rows of each value of `by`, in the order of a factor's levels."""

    def __init__(self, source: Source, by: str, models: Sequence[ModelPlan]) -> None:
        source.settle(by, as_factor=True)
        self.source, self.by = source, by
        self.columns = list(dict.fromkeys(n for m in models for n in m.columns(source, by)))
        for model in models:
            model.screen(source, by)
        if not source.is_held:
            self.source = source = detached(source, list(dict.fromkeys([*self.columns, by])))
        kind = source.types([by])[by]
        labels = kind.labels(source.rows_at([by], np.arange(source.count_rows([by]))).columns[by])
        if kind.kind == "number" and not kind.written:
            labels = _told_apart(labels, source.as_written(by))
        order = np.argsort(labels.codes, kind="stable")
        codes, starts = np.unique(labels.codes[order], return_index=True)
        if len(codes) > MOST_GROUPS:
            raise DataError(f"{by} has over {MOST_GROUPS:,} values. Group by a coarser column.")
        parts = dict(zip(codes.tolist(), np.split(order, starts[1:]), strict=False))
        self.n_ungrouped = len(parts.pop(-1, ()))
        if not parts:
            raise DataError(f"No row of {source.name} has a value of {by}. Check the export.")
        names = (
            [str(level == "1") for level in labels.levels]
            if kind.kind == "logical"
            else labels.levels
        )
        rows = {names[code]: positions for code, positions in parts.items()}
        self.rows = dict(sorted(rows.items())) if kind.kind == "text" else rows

    def part(self, value: str) -> Source:
        """`by` has no name there, so that '.' leaves it out."""
        part = self.source.only(self.rows[value], f"{self.by} = {value}")
        return (
            part
            if self.by in self.columns
            else part.renamed(["" if n == self.by else n for n in part.column_names])
        )


class Groups(Mapping[str, Any]):
    """The fits, by their group's value as text. `failures` has the cause for each other group."""

    def __init__(
        self, plan: ModelPlan, by: object, data: object, reading: Mapping[str, Any]
    ) -> None:
        if not isinstance(by, str):
            raise UsageError(f"by is the name of one column, not {type(by).__name__}.")
        plan.check_options()
        self._plan = plan
        self._grouping = Grouping(open_data(data, reading, [*plan.wanted, by]), by, [plan])
        self._fits: dict[str, Any] = {}
        self.failures: dict[str, str] = {}
        for value in self._grouping.rows:
            try:
                self._fits[value] = plan.fit(self._grouping.part(value))
            except RegreportError as error:
                self.failures[value] = str(error)
        if not self._fits:
            raise nothing_fitted(self.failures)

    def __getitem__(self, value: str) -> Any:
        if value in self.failures:
            raise KeyError(f"The group {value!r} could not be fitted. {self.failures[value]}")
        return self._fits[value]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fits)

    def __len__(self) -> int:
        return len(self._fits)

    def __repr__(self) -> str:
        failed = "".join(
            f"\nNot fitted, {value}: {cause}" for value, cause in self.failures.items()
        )
        return f"{self._plan.formula}, in {len(self):,} groups by {self._grouping.by}{failed}"

    @property
    def coefficients(self) -> pd.DataFrame:
        """Indexed by group and term."""
        import pandas as pd

        tables = {value: fit.coefficients for value, fit in self.items()}
        return pd.concat(tables, names=[self._grouping.by])  # type: ignore[no-any-return]

    def report(self, **options: Unpack[ReportOptions]) -> GroupReports:
        """A report for each group and an index, to `save`, with the options of `Fit.report`."""
        from regreport.api.group_reports import GroupReports
        from regreport.api.report_plan import ReportPlan

        return GroupReports(ReportPlan({None: self._plan}, Layout.of(options)), self._grouping)


def _told_apart(numbers: Labels, texts: Labels) -> Labels:
    """Codes such as 01 or 1.10 keep their spelling, in the order of their values."""
    is_known = numbers.codes >= 0
    pairs = np.unique([numbers.codes[is_known], texts.codes[is_known]], axis=1)
    written = [texts.levels[code] for code in pairs[1].tolist()]
    if len(written) == len(set(pairs[0].tolist())) and not any(
        re.match(r"0\d|\d{16}", t) for t in written
    ):
        return numbers
    place = np.full(len(texts.levels) + 1, -1)
    place[pairs[1]] = np.arange(len(written))
    return Labels(np.where(is_known, place[texts.codes], -1), written)


def nothing_fitted(failures: Mapping[str, str]) -> DataError:
    value, cause = next(iter(failures.items()))
    return DataError(f"No group could be fitted. In {value!r}: {cause}")
