"""Which character separates the values of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from regreport.sources.layout import matches
from regreport.sources.lines import FIRST_BYTES, parsed_rows, regular
from regreport.sources.reading import SPACE
from regreport.sources.texts import MISSING, are_values

_SEPARATORS = "\t;|," + SPACE
_SNIFFED_ROWS = 80
_LONE_NAME = re.compile(r'"[^"]+"|[^\s,"]+')
_DECIMAL = re.compile(r"-?\d+(,\d+)?([eE][-+]?\d+)?")


def sniffed(text: bytes, wanted: Collection[str]) -> str:
    """The separator that best shows the wanted names, rows of one length, and numbers.

    `csv.Sniffer` is misled by titles and by decimal commas, and knows no runs of spaces.
    """
    lines = text[: text.find(b"\n", FIRST_BYTES) + 1 or 5 * FIRST_BYTES]
    lines = b"".join(lines.splitlines(keepends=True)[:_SNIFFED_ROWS])

    splits = [_split(lines, s, wanted) for s in _SEPARATORS if s.encode() in lines]
    splits = [split for split in splits if split.n_named or 2 * split.n_even > split.n_rows]
    named = max((split.n_named for split in splits), default=0)
    splits = [split for split in splits if split.n_named == named]
    widest = max((split.width for split in splits if split.separator != SPACE), default=0)
    splits = [split for split in splits if split.separator != SPACE or split.width > widest]
    # Tabs count among spaces, which must then do more than cut words apart.
    tabbed = max((split.most_values for split in splits if split.separator == "\t"), default=-1)
    splits = [split for split in splits if split.separator != SPACE or split.most_values > tabbed]
    # A title or a note may have the right length by chance.
    even = max((split.n_even for split in splits), default=0)
    splits = [split for split in splits if split.n_even >= max(even - 4, even / 2)]
    best = max(splits, key=lambda split: split.n_values).separator if splits else ","
    return ";" if best == "," and not named and _is_lone_column(lines, wanted) else best


def _is_lone_column(lines: bytes, wanted: Collection[str]) -> bool:
    """Under a lone name, a comma is a decimal mark."""
    first, *rest = lines.decode(errors="replace").splitlines() or [""]
    if wanted:
        return bool(matches([first.strip('" ')], wanted))
    # With no names to go by, the line must look less like a title, and the rest like numbers.
    is_name = _LONE_NAME.fullmatch(first) and not are_values([first])[0]
    return bool(is_name) and all(line in MISSING or _DECIMAL.fullmatch(line) for line in rest)


class _Split(NamedTuple):
    separator: str
    width: int
    n_rows: int
    n_even: int
    n_named: int
    n_values: int
    # In any one row.
    most_values: int


def _split(lines: bytes, separator: str, wanted: Collection[str]) -> _Split:
    try:
        rows = [row.cells for row in parsed_rows(regular(lines, separator), separator)]
    except csv.Error:
        rows = []
    divided = [cells for cells in rows if len(cells) > 1]
    width, even = next(iter(Counter(map(len, divided)).most_common(1)), (0, 0))
    named = max((matches(cells, wanted) for cells in divided), default=0) if wanted else 0
    values = [sum(are_values(row[:100])) for row in [r for r in divided if len(r) == width][-10:]]
    return _Split(separator, width, len(rows), even, named, sum(values), max(values, default=0))
