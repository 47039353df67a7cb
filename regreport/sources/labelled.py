"""The files of Stata, SPSS and SAS, with their labels of variables and values."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from regreport.errors import DataError
from regreport.extras import require
from regreport.sources.cells import column_of
from regreport.sources.chunk import ColumnType, Labels, StoredColumn, level_text, numeric_type
from regreport.sources.reader import File, Reader
from regreport.sources.reading import Reading
from regreport.sources.texts import saved_as_text, tidy

_PROGRAMS = {"dta": "Stata", "sav": "SPSS", "sas7bdat": "SAS", "xport": "SAS"}


class LabelledFile(Reader):
    def __init__(self, file: File, options: Reading, kind: str) -> None:
        program = _PROGRAMS[kind]
        options.allow_only(f"a file from {program}", "encoding")
        self._library = require("pyreadstat", "labelled", f"Reading a file from {program}")
        self._kind, self._file = kind, file
        self._about = self._load(options, metadataonly=True)[1]
        self._own_names: list[str] = self._about.column_names
        super().__init__(file, self._own_names, options, format=program)
        described = enumerate(self._about.column_labels)
        self.labels = {place: tidy(label) for place, label in described if label and label.strip()}
        self._value_labels = self._about.variable_value_labels or self._catalogue()

    def _load(self, options: Reading, **which: Any) -> Any:
        read = getattr(self._library, f"read_{self._kind}")
        content = io.BytesIO(self._file.content)
        try:
            return read(content, encoding=options.encoding, output_format="dict", **which)
        except (
            self._library.ReadstatError,
            self._library.PyreadstatError,
            UnicodeError,
            OverflowError,
        ) as error:
            raise DataError(
                f"Cannot read {self._file.name}: {error}. It may be cut off, or need an encoding."
            ) from None

    def _catalogue(self) -> dict[str, dict[Any, str]]:
        """SAS keeps the labels of values in a file of their own."""
        path = self._file.path
        beside = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")] if path else []
        for catalogue in beside if self._kind == "sas7bdat" else []:
            if catalogue.is_file():
                try:
                    formats = self._library.read_sas7bcat(catalogue, output_format="dict")[
                        1
                    ].value_labels
                except self._library.ReadstatError as error:
                    raise DataError(
                        f"Cannot read {catalogue.name}: {error}. Move it away."
                    ) from None
                return {n: formats.get(f, {}) for n, f in self._about.variable_to_label.items()}
        return {}

    def _read(self, places: Sequence[int]) -> list[StoredColumn]:
        data = self._load(self.options, usecols=[self._own_names[place] for place in places])[0]
        return [self._column(place, data[self._own_names[place]]) for place in places]

    def _column(self, place: int, cells: Sequence[Any]) -> StoredColumn:
        name = self._own_names[place]
        column = self.options.without_codes(
            self.names[place], column_of(cells, self.spelling(place), saved_as_text)
        )
        labels, values = _distinct(self._value_labels.get(name, {})), column.values
        if isinstance(values, Labels):
            levels = [labels.get(level, level) for level in values.levels]
            return (
                StoredColumn(ColumnType("text"), Labels.from_texts(values.codes, levels))
                if labels
                else column
            )
        if column.type.kind != "number":
            return column
        kind = column.type
        if self._about.readstat_variable_types[name] == "float":
            values = values.astype(np.float32)
            kind = numeric_type(values.dtype, values)
        written = {
            float(code): label for code, label in labels.items() if not isinstance(code, str)
        }
        is_coded = bool(written) and (np.isin(values, list(written)) | np.isnan(values)).all()
        return StoredColumn(replace(kind, written=written, is_coded=bool(is_coded)), values)


def _distinct(labels: dict[Any, str]) -> dict[Any, str]:
    """Two codes with one label stay two levels."""
    counts = Counter(labels.values())
    return {
        code: tidy(label) if counts[label] == 1 else f"{tidy(label)} ({level_text(code)})"
        for code, label in labels.items()
    }
