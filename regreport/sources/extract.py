"""Some rows and columns of a source, small enough to send to another process."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from regreport.sources.chunk import StoredColumn, compacted
from regreport.sources.reader import Reader
from regreport.sources.source import Source


class Extract(Reader):
    """It answers for the reader that it came from, about the rows that it has."""

    def __init__(self, source: Source, names: Sequence[str]) -> None:
        whole = source.reader
        columns = source.stored(names)
        self.name, self.row_noun, self.facts = whole.name, whole.row_noun, whole.facts
        self.file = whole.file and whole.file.without_content()
        self.options = replace(whole.options, query=None, params={})
        self.names = [source.own_name(name) for name in names]
        self.labels = {k: label for k, name in enumerate(names) if (label := source.label(name))}
        self._stored = {
            k: StoredColumn(columns[name].type, compacted(columns[name].values))
            for k, name in enumerate(names)
        }
        self._n_rows = whole.n_rows
        self._numbers = np.array(source.row_numbers(range(source.count_rows(names))))

    @property
    def n_rows(self) -> int:
        return self._n_rows

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        return list(self._numbers[np.asarray(positions, int)].tolist())

    def _read(self, places: Sequence[int]) -> list[StoredColumn]:
        return [self._stored[place] for place in places]


def detached(source: Source, names: Sequence[str]) -> Source:
    """Any doubt about these columns must be settled already, since it names a row of the whole."""
    held = Source(Extract(source, names), names)
    held.conditions = source.conditions
    return held
