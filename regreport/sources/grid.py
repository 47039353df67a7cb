"""What text files and spreadsheets share: a header to find, and notes and totals to leave out."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from regreport.errors import DataError
from regreport.sources.chunk import StoredColumn
from regreport.sources.layout import Row, Sample
from regreport.sources.numerals import decimal_mark
from regreport.sources.reader import File, Reader
from regreport.sources.reading import Reading
from regreport.sources.texts import Spelling, typed_in

_TOTAL = re.compile(
    r"\W*((grand|overall) |sub)?(tota(l|le|ls|les|ux|al)|sum|suma|summe|(ins)?gesamt"
    r"|合计|总计|合計|итого)( general| général)?\W*",
    re.IGNORECASE,
)
_AVERAGE = re.compile(
    r"\W*(mean|average|avg|promedio|media|mittelwert|moyenne|平均)\W*", re.IGNORECASE
)
_MOST_SUMMED = 8
_FEWEST_UNLABELLED = 6
_MOST_EVIDENCE = 100_000


class Grid(Reader):
    """The data lies from `_start` to `_stop`, in the units of a row's `start`."""

    # Whether a point alone, as in 1.234, may be taken for a decimal mark.
    _trusts_points = True

    def __init__(
        self,
        file: File,
        options: Reading,
        wanted: Collection[str],
        ends: list[Row],
        n_first: int,
        is_cut: bool = False,
        row_names: bool = False,
        **facts: Any,
    ) -> None:
        """`ends` are the first `n_first` rows and then, of any others, the last."""
        if not (first := ends[:n_first]):
            raise DataError(f"{file.name} is empty. It needs rows of data.")
        sample = Sample(file.name, self.row_noun, first)
        top = sample.top(wanted, options.header, row_names)
        header, self._body = top.header and top.header.line, first[top.n_rows :]
        if not self._body:
            raise DataError(f"{file.name} has no rows of data. Check the export.")
        skipped = top.n_rows - bool(header)
        super().__init__(file, top.names, options, header=header, skipped=skipped, **facts)
        self._start, self._stop = self._body[0].start, ends[-1].stop
        last = ends[top.n_rows + 1 :]
        n_notes = sample.n_notes(last, is_cut) if options.footer is None else options.footer
        if n_notes > len(last):
            raise DataError(f"footer={n_notes} leaves no rows of {file.name}. Check the option.")
        if n_notes:
            self._stop, self.facts["footer"] = last[-n_notes].start, n_notes
            del last[-n_notes:]
        if options.footer is None:
            self._leave_out_totals(last, sample.measured)

    @abstractmethod
    def _typed_cells(self, row: Row) -> list[str]:
        """Those that were text in the file."""

    def spelling(self, place: int) -> Spelling:
        def elsewhere(is_point: bool) -> str | None:
            return self._decimal or ("." if is_point and self._trusts_points else None)

        return replace(super().spelling(place), elsewhere=elsewhere)

    @cached_property
    def _decimal(self) -> str | None:
        rows = self._body[: _MOST_EVIDENCE // len(self.names) + 1]
        cells = (cell for row in rows for cell in self._typed_cells(row))
        return self.options.decimal or decimal_mark([c for c in cells if "." in c or "," in c])

    def _leave_out_totals(self, last: list[Row], measured: list[int]) -> None:
        """A total, and perhaps an average beside it."""
        count = next(
            (k for k, row in enumerate(reversed(last[-3:])) if not _label(row)), min(len(last), 3)
        )
        rows = last[-max(count, 1) :]
        if not rows or any(len(row.cells) > len(self.names) for row in rows):
            return
        stop, self._stop = self._stop, rows[0].start
        verdicts = [self._summarises(row, measured) for row in rows]
        if all(verdicts):
            self.facts["totals"] = len(rows)
            return
        self._stop = stop
        if labels := [label for row in rows if _TOTAL.fullmatch(label := _label(row))]:
            below = self.facts.get("footer", 0)
            raise DataError(
                f"{self.name} ends in a row called {labels[0]!r} that is not the sum of the "
                "others. Look for subtotals or lost rows. To leave it out use "
                f"footer={below + len(rows)}; to keep it, footer={below}."
            )

    def _summarises(self, row: Row, measured: list[int]) -> bool:
        label = _label(row)
        claimed = {
            k: self._number(row, k) for k in measured[: 3 * _MOST_SUMMED] if k < len(row.cells)
        }
        claimed = dict([(k, v) for k, v in claimed.items() if np.isfinite(v) and v][-_MOST_SUMMED:])
        if not label and not self._stands_out(row, claimed):
            return False
        agreeing = 0
        columns: list[StoredColumn] = self._read(list(claimed)) if claimed else []
        for value, column in zip(claimed.values(), columns, strict=True):
            if isinstance(column.values, np.ndarray):
                values = column.values[np.isfinite(column.values)]
                total = values.sum(dtype=float) / (len(values) or 1) ** bool(
                    _AVERAGE.fullmatch(label)
                )
                # A labelled total may add values that are shown rounded.
                is_enough = label or np.count_nonzero(values) >= _FEWEST_UNLABELLED - 1
                agreeing += bool(is_enough and abs(total / value - 1) < (5e-3 if label else 1e-7))
        if label:
            return agreeing > 0 or (not claimed and not _AVERAGE.fullmatch(label))
        return agreeing >= max(1 if "" in row.cells else 2, len(claimed) / 2)

    def _stands_out(self, row: Row, claimed: dict[int, float]) -> bool:
        """A quick look, which spares an ordinary file a second reading."""
        others = [other for other in self._body[:20] if other.start < row.start]
        larger = [
            abs(value) > 2 * np.fmax.reduce([abs(self._number(other, k)) for other in others])
            for k, value in claimed.items()
        ]
        return len(others) >= _FEWEST_UNLABELLED - 1 and 0 < 2 * sum(larger) >= len(larger) - 1

    def _number(self, row: Row, place: int) -> float:
        cells = row.cells[place : place + 1] or [""]
        column = typed_in(np.zeros(1, int), cells, self.spelling(place))
        values = column.values
        return (
            float(values[0])
            if column.type.kind == "number" and isinstance(values, np.ndarray)
            else np.nan
        )


def _label(row: Row) -> str:
    return next((c for c in row.cells if c and (_TOTAL.fullmatch(c) or _AVERAGE.fullmatch(c))), "")
