"""What can be saved in several formats: a whole report, or one of its tables or figures."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from regreport.api import outputs
from regreport.document.blocks import Figure, Table
from regreport.errors import UsageError, require_choice, suggestion
from regreport.language import speaking
from regreport.render import formats, html, values
from regreport.render.pages import Pages
from regreport.render.text import plain

if TYPE_CHECKING:
    import pandas as pd


class Saveable(ABC):
    _formats: Sequence[str]
    _inputs: Sequence[Path]

    @abstractmethod
    def _rendered(self, format: str, stem: str) -> formats.Rendered: ...

    def save(self, *paths: outputs.AnyPath) -> None:
        """Write each path in the format of its extension: all of them whole, or none."""
        if not paths:
            raise UsageError("save() needs a path, such as 'report.pdf'.")
        destinations = outputs.check_destinations(paths, self._inputs, self._formats)
        with outputs.Batch() as batch:
            self.stage(destinations, batch)

    def stage(self, destinations: Mapping[Path, str], batch: outputs.Batch) -> None:
        batch.stage_all(self.files(destinations), self._inputs)

    def files(self, destinations: Mapping[Path, str]) -> dict[Path, bytes]:
        """For paths with their formats, and with the figures that lie beside them."""
        files: dict[Path, bytes] = {}
        for path, format in destinations.items():
            content, beside = self._rendered(format, path.stem)
            files |= {path.parent / name: figure for name, figure in beside.items()}
            files[path] = content
        return files

    def to_bytes(self, format: str) -> bytes:
        """For an extension, such as "pdf". The figures of "tex" and "md" come only with `save`."""
        require_choice("format", format, self._formats)
        return self._rendered(format, "report").content


class Part(Saveable):
    """One table or figure, to `save` alone or to take as a `frame`."""

    def __init__(
        self, pages: Pages, block: Table | Figure, lang: str, inputs: Sequence[Path]
    ) -> None:
        self._pages, self._block, self._lang, self._inputs = pages.only(block), block, lang, inputs
        sheet = ["xlsx"] if isinstance(block, Table) else []
        self._formats = ["tex", "md", "html", "docx", *sheet, *formats.IMAGES]
        self.name = pages.names[block]
        with speaking(lang):
            self.caption = plain(block.caption)

    def frame(self) -> pd.DataFrame:
        """A table's cells at full precision, or the points that a figure draws."""
        with speaking(self._lang):
            if isinstance(self._block, Table):
                return values.table_frame(self._block)
            return values.figure_frame(self._block)

    def _rendered(self, format: str, stem: str) -> formats.Rendered:
        with speaking(self._lang):
            return formats.rendered(self._pages, format, stem)

    def __repr__(self) -> str:
        return f"<{type(self._block).__name__} {self.name}: {self.caption}>"

    def _repr_html_(self) -> str:
        with speaking(self._lang):
            return html.inline(self._pages)


class UnknownPartError(UsageError, KeyError):
    __str__ = UsageError.__str__


class Parts(Mapping[str, Part]):
    """A report's tables, or its figures, by name."""

    def __init__(self, noun: str, parts: Mapping[str, Part]) -> None:
        self._noun, self._parts = noun, parts

    def __getitem__(self, name: str) -> Part:
        if name not in self._parts:
            hint = suggestion(str(name), self._parts, f"{self._noun}s") if self._parts else ""
            raise UnknownPartError(f"The report has no {self._noun} {name!r}. {hint}".strip())
        return self._parts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {part.caption}" for name, part in self.items())
