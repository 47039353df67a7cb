"""A sheet of an Excel or OpenDocument workbook."""

from __future__ import annotations

import io
from collections.abc import Collection, Sequence
from typing import Any

import python_calamine as calamine

from regreport.errors import DataError, suggestion
from regreport.sources.cells import cell_text, column_of
from regreport.sources.chunk import StoredColumn
from regreport.sources.grid import Grid
from regreport.sources.layout import Row, matches
from regreport.sources.reader import File
from regreport.sources.reading import Reading
from regreport.sources.texts import tidy, typed_in

_FIRST_ROWS, _LAST_ROWS = 200, 120
_MOST_CELLS = 200_000_000


class Sheet(Grid):
    """Rows have the numbers that the spreadsheet shows."""

    # Text among cells that could have been numbers is a sign of another locale.
    _trusts_points = False

    def __init__(self, file: File, options: Reading, wanted: Collection[str]) -> None:
        options.allow_only("a workbook", "sheet", "header", "footer")
        try:
            book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.content))
            sheet, others = _chosen(book, file.name, options.sheet, wanted)
        except calamine.CalamineError as error:
            raise DataError(
                f"Cannot read {file.name} as a workbook: {error}. It may be damaged or locked."
            ) from None
        if sheet.height * sheet.width > _MOST_CELLS:
            raise DataError(
                f"Sheet {sheet.name!r} of {file.name} spans over {_MOST_CELLS:,} cells. Save it "
                "as CSV."
            )
        rows = enumerate(sheet.to_python(), 1 + (sheet.start or (0, 0))[0])
        filled = {line: cells for line, cells in rows if any(map(_is_filled, cells))}
        self._lines, self._cells = list(filled), list(filled.values())
        places = range(len(filled))
        first = places[:_FIRST_ROWS]
        ends = [*map(self._row, [*first, *places[_FIRST_ROWS:][-_LAST_ROWS:]])]
        super().__init__(
            file,
            options,
            wanted,
            ends,
            len(first),
            format="workbook",
            sheet=sheet.name,
            other_sheets=others,
        )

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        return [self._lines[self._start + position] for position in positions]

    def _row(self, place: int) -> Row:
        line, cells = self._lines[place], [tidy(cell_text(cell)) for cell in self._cells[place]]
        return Row(line, place, place + 1, cells, line > self._lines[place - 1] + 1)

    def _typed_cells(self, row: Row) -> list[str]:
        return [cell.strip() for cell in self._cells[row.start] if isinstance(cell, str)]

    def _read(self, places: Sequence[int]) -> list[StoredColumn]:
        rows = self._cells[self._start : self._stop]
        return [column_of([row[k] for row in rows], self.spelling(k), typed_in) for k in places]


def _chosen(
    book: Any, name: str, sheet: str | int | None, wanted: Collection[str]
) -> tuple[Any, int]:
    """By default, the first visible sheet with most of the wanted names, and how many tie."""
    names = book.sheet_names
    if sheet is None:
        best, most, ties = None, (-1, False), 0
        for about in book.sheets_metadata:
            if (about.visible, about.typ) == (
                calamine.SheetVisibleEnum.Visible,
                calamine.SheetTypeEnum.WorkSheet,
            ):
                found = _load(book, about.name)
                rows = ([*map(cell_text, row)] for row in found.to_python(nrows=60))
                merit = max((matches(row, wanted) for row in rows), default=0), found.width > 1
                ties += bool(merit == most and merit[0])
                if found.width and merit > most:
                    best, most, ties = found, merit, 0
        if best is None:
            raise DataError(f"{name} is empty. It needs rows of data.")
        return best, ties
    if str(sheet) in names:
        return _load(book, str(sheet)), 0
    if str(sheet).isdecimal() and 0 < int(sheet) <= len(names):
        return _load(book, names[int(sheet) - 1]), 0
    raise DataError(
        f"{name} has no sheet {sheet!r}; numbers start at 1. "
        f"{suggestion(str(sheet), names, 'sheets')}"
    )


def _load(book: Any, name: str) -> Any:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _is_filled(cell: object) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())
