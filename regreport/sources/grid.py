"""What text files and spreadsheets share: a header to find, and notes and totals to leave out."""

from __future__ import annotations

import itertools
from abc import abstractmethod
from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from regreport.arrays import Floats
from regreport.errors import DataError, NoRowsError
from regreport.sources.layout import Row, RowNames, Sample
from regreport.sources.numerals import decimal_mark
from regreport.sources.reader import File, Reader
from regreport.sources.reading import Reading
from regreport.sources.summaries import (
    MOST_SUMMARY_ROWS,
    Claim,
    Sums,
    is_borne_out,
    label_of,
    stands_out,
)
from regreport.sources.texts import Spelling, typed_in

_MOST_SUMMED = 8
_MOST_EVIDENCE = 100_000


class Grid(Reader):
    """The data lies from `_start` to `_stop`, in the units of a row's `start`."""

    # Whether a point alone, as in 1.234, may be taken for a decimal mark.
    _trusts_points = True
    read_text = staticmethod(typed_in)

    def __init__(
        self,
        file: File,
        options: Reading,
        wanted: Collection[str],
        ends: list[Row],
        n_first: int,
        is_cut: bool = False,
        row_names: RowNames = "never",
        **facts: Any,
    ) -> None:
        """`ends` are the first `n_first` rows and then, of any others, the last."""
        if not (first := ends[:n_first]):
            raise NoRowsError(f"{file.name} is empty. It needs rows of data.")
        sample = Sample(file.name, self.row_noun, first)
        top = sample.top(wanted, options, row_names)
        header, self._body = top.header and top.header.line, first[top.n_rows :]
        if not self._body:
            raise NoRowsError(f"{file.name} has no rows of data. Check the export.")
        skipped = top.n_rows - bool(header)
        super().__init__(
            file,
            top.names,
            options,
            header=header,
            skipped=skipped,
            subheaders=top.n_subheaders,
            **facts,
        )
        self._start, self._stop = self._body[0].start, ends[-1].stop
        last = ends[top.n_rows + 1 :]
        n_notes = sample.n_notes(last, is_cut) if options.footer is None else options.footer
        if n_notes > len(last):
            raise DataError(f"footer={n_notes} leaves no rows of {file.name}. Check the option.")
        if n_notes:
            self._stop, self.facts["footer"] = last[-n_notes].start, n_notes
            del last[-n_notes:]
        if options.footer is None:
            self._measured = sample.measured
            self._leave_out_totals([self._body[0], *last])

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

    def _leave_out_totals(self, rows: list[Row]) -> None:
        """A block of summaries at the end, or else a total at the start. `rows` are both ends."""
        labels = [label_of(row, rows) for row in rows[1:][-MOST_SUMMARY_ROWS:]]
        block = list(itertools.takewhile(lambda label: label[0], reversed(labels)))[::-1]
        while block and block[0][0] == "other":  # Words such as N may be ordinary levels.
            del block[0]
        if len(rows) < 2:
            return
        kinds = [kind for kind, _ in block] or [""]
        first, stop = rows[-len(kinds)], self._stop
        self._stop = first.start
        if self._summarises(first, kinds[0], rows[: -len(kinds)]):
            self.facts["totals"] = len(kinds)
            return
        self._stop = stop
        if kinds[0] == "total" or len(set(kinds) - {"perhaps total"}) > 1:
            below = self.facts.get("footer", 0)
            raise DataError(
                f"{self.name} ends in a row called {block[0][1]!r} that is not the "
                f"{'mean' if kinds[0] == 'mean' else 'sum'} of the others. Look for subtotals or "
                f"lost rows. To leave it out use footer={below + len(kinds)}; to keep it, "
                f"footer={below}."
            )
        if "total" in (kind := label_of(rows[0], rows)[0]):
            self._start = rows[1].start
            if self._summarises(rows[0], kind, rows[1:]):
                self.facts["totals"], self._body = 1, self._body[1:]
            else:
                self._start = rows[0].start

    def _summarises(self, row: Row, kind: str, others: list[Row]) -> bool:
        """Against the rows from `_start` to `_stop`, among which are the `others`."""
        if len(row.cells) > len(self.names):
            return False
        places = [k for k in self._measured if k < min(len(row.cells), len(self.names))]
        claims = {}
        for place in places[: 3 * _MOST_SUMMED]:
            if np.isfinite(value := self._numbers([row], place)[0]) and value:
                last_digit = Decimal(f"{value:.15g}").as_tuple().exponent
                claims[place] = Claim(value, 10.0 ** min(int(last_digit), 0))
        claims = dict(list(claims.items())[-_MOST_SUMMED:])
        if not claims:
            return kind == "total"
        if not kind and not stands_out(claims, lambda place: self._numbers(others[-20:], place)):
            return False
        return is_borne_out(kind, list(claims.values()), self._sums(list(claims)))

    def _sums(self, places: Sequence[int]) -> list[Sums]:
        return [*map(Sums.of, self._read(places))]

    def _numbers(self, rows: list[Row], place: int) -> Floats:
        cells = ["".join(row.cells[place : place + 1]) for row in rows]
        spelling = replace(self.spelling(place), elsewhere=lambda is_point: self._decimal or ".")
        column = typed_in(np.arange(len(cells)), cells, spelling)
        is_number = column.type.kind == "number"
        return (
            column.values
            if is_number and isinstance(column.values, np.ndarray)
            else np.full(len(cells), np.nan)
        )
