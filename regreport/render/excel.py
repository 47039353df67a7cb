"""A workbook with a sheet for each table. Numbers look as in a report, but keep every digit."""

import datetime
import functools
import io
import math
import re
from collections.abc import Callable
from typing import Any

from regreport.document.blocks import Block, Bullets, Card, Heading, Paragraph, Table
from regreport.document.text import Number, Textual
from regreport.extras import require
from regreport.render import palette
from regreport.render.pages import Pages
from regreport.render.tables import Cell, panels
from regreport.render.text import cell_width, plain
from regreport.render.values import number_in, value_of

xlsxwriter = require("xlsxwriter", "office", "A workbook")

_MOST_NAME_CHARACTERS = 31
_WIDTHS = 10, 50
_CHECK_WIDTHS = 20, 10, 28, 90
_HEADER_ROW = 1
_OPENING = ("changes", "summary")
_FIRST_DATE = datetime.datetime(1900, 3, 1)

Look = Callable[..., Any]


def render(pages: Pages) -> bytes:
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"in_memory": True}) as book:
        created = pages.setup.created.astimezone(datetime.UTC)
        book.set_properties(
            {"title": plain(pages.document.title), "author": pages.setup.author, "created": created}
        )
        look = functools.cache(lambda **properties: book.add_format(properties))
        names = {
            table: pages.names[table][:_MOST_NAME_CHARACTERS] for table in pages.tables.values()
        }
        if not pages.alone:
            _contents(book.add_worksheet(pages.words["contents"]), pages, names, look)
        cards = [
            (s.title, b) for s in pages.document.sections for b in s.blocks if isinstance(b, Card)
        ]
        if cards:
            _checks(book.add_worksheet("checks"), cards, look)
        for table, name in names.items():
            _table(book.add_worksheet(name), pages, table, look)
    return saved.getvalue()


def _contents(sheet: Any, pages: Pages, names: dict[Table, str], look: Look) -> None:
    document, accent = pages.document, pages.setup.accent
    sheet.write_string(
        0, 0, plain(document.title), look(bold=True, font_size=14, font_color=accent)
    )
    lines = [*filter(None, map(plain, [document.subtitle, pages.setup.author, document.byline]))]
    opening = (
        block
        for section in document.sections
        if section.name in _OPENING or not section.title
        for block in section.blocks
    )
    lines += (line for block in opening for line in _lines(block))
    for row, line in enumerate(lines, 1):
        sheet.write_string(row, 0, line)
    owners = {
        block: section.title if section.name.startswith("model-") else ""
        for section in document.sections
        for block in section.blocks
        if isinstance(block, Table)
    }
    for row, (table, name) in enumerate(names.items(), len(lines) + 2):
        sheet.write_url(row, 0, f"internal:'{name}'!A1", string=name)
        sheet.write_string(
            row, 1, " · ".join(filter(None, [owners[table], plain(pages.caption(table))]))
        )
    sheet.set_column(0, 0, _MOST_NAME_CHARACTERS)
    sheet.hide_gridlines(2)


def _lines(block: Block) -> list[str]:
    if isinstance(block, Bullets):
        return [f"• {plain(item)}" for item in block.items]
    return [plain(block.text)] if isinstance(block, Heading | Paragraph) else []


def _checks(sheet: Any, cards: list[tuple[str, Card]], look: Look) -> None:
    """The tables must not travel without the warnings about them."""
    callouts = ((section, callout) for section, card in cards for callout in card.callouts)
    for row, (section, callout) in enumerate(callouts):
        for place, words in enumerate([section, callout.badge, callout.title, callout.text]):
            colour = palette.TONES[callout.tone] if place == 1 else palette.INK
            sheet.write_string(
                row, place, plain(words), look(text_wrap=True, valign="top", font_color=colour)
            )
    for place, width in enumerate(_CHECK_WIDTHS):
        sheet.set_column(place, place, width)


def _table(sheet: Any, pages: Pages, table: Table, look: Look) -> None:
    [panel] = panels(table, math.inf, cell_width)
    sheet.write_string(
        0, 0, plain(pages.caption(table)), look(bold=True, font_color=pages.setup.accent)
    )
    for place, column in enumerate(panel.columns):
        align = "right" if column.numeric else "left"
        indent = int(place > 0 and not column.numeric)
        sheet.set_column(place, place, min(max(column.width + 3, _WIDTHS[0]), _WIDTHS[1]))
        sheet.write_string(
            _HEADER_ROW,
            place,
            column.header,
            look(bold=True, top=2, bottom=1, align=align, indent=indent),
        )
        for row, (cell, values) in enumerate(zip(column.cells, table.rows, strict=True), 1):
            rule = 2 if row == len(table.rows) else 0
            style = functools.partial(look, align=align, indent=indent, bottom=rule)
            _write(sheet, (_HEADER_ROW + row, place), values[place], cell, style)
    for row, note in enumerate(filter(None, table.notes), _HEADER_ROW + len(table.rows) + 2):
        sheet.write_string(row, 0, plain(note), look(font_color=palette.MUTED))
    sheet.freeze_panes(_HEADER_ROW + 1, 1)


def _write(sheet: Any, place: tuple[int, int], content: Textual, cell: Cell, look: Look) -> None:
    """Only `write_string` takes text, so none is ever read as a formula or an address."""
    value, number = value_of(content), number_in(content)
    if isinstance(value, datetime.datetime) and value >= _FIRST_DATE:
        pattern = "yyyy-mm-dd hh:mm" if value.hour or value.minute else "yyyy-mm-dd"
        sheet.write_datetime(*place, value, look(num_format=pattern))
    elif number and isinstance(value, int | float):
        fill = {"bg_color": cell.fill} if cell.fill else {}
        sheet.write_number(*place, value, look(num_format=_pattern(number, cell), **fill))
    elif written := cell.head + cell.tail:
        sheet.write_string(*place, written, look(quote_prefix=written[0] in "=+-@"))
    else:
        sheet.write_blank(*place, None, look())


def _pattern(number: Number, cell: Cell) -> str:
    """With as many decimals as the report shows."""
    if number.style == "p" and (number.value or 0.0) < 0.001:
        return "0.0E+00"
    if not cell.is_number or number.style == "plain":
        return "General"
    decimals = len(found[1]) if (found := re.match(r"[.,](\d+)", cell.tail)) else 0
    pattern = "0." + "0" * decimals if decimals else "0"
    pattern = f"{pattern}E+00" if "×" in cell.tail else f"#,##{pattern}"
    if number.style == "bracketed":
        return f'"("{pattern}")"'
    if number.style == "percent":
        pattern += "%"
    return f'{pattern}"{number.mark}"' if number.mark else pattern
