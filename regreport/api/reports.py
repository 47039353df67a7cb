"""A report: stored results, and the files that are made from them."""

from __future__ import annotations

import datetime
import os
import platform
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import scipy

import regreport
from regreport import checks, sections
from regreport.api import outputs
from regreport.errors import UsageError, require_choice, suggestion
from regreport.options import PAPER, ROWS, SECTION_NAMES
from regreport.render.html import render_html
from regreport.render.pages import Pages
from regreport.render.terminal import render_text
from regreport.render.text import plain
from regreport.results.description import RowDetail
from regreport.results.findings import Finding
from regreport.results.groups import GroupIndex
from regreport.results.inference import Comparison
from regreport.results.model import SCHEMA_VERSION, Model, Results
from regreport.sections import brief, index
from regreport.sections.findings import message
from regreport.sections.labels import labelled, variable_names


@dataclass(frozen=True)
class Layout:
    """A report's options, checked."""

    title: str | None = None
    labels: Mapping[str, str] | None = None
    sections: Sequence[str] | None = None
    omit: Sequence[str] = ()
    rows: RowDetail = "flagged"
    paper: str = "a4"
    # Whether labels may name variables that no model has.
    spare_labels: bool = False

    def __post_init__(self) -> None:
        if self.title is not None and not isinstance(self.title, str):
            raise UsageError(f"title must be text, not {type(self.title).__name__}.")
        labels = {} if self.labels is None else self.labels
        if not isinstance(labels, Mapping) or not all(
            isinstance(v, str) for v in [*labels, *labels.values()]
        ):
            raise UsageError("labels maps names to text, as in labels={'wt': 'Weight (t)'}.")
        require_choice("rows", self.rows, ROWS.choices)
        require_choice("paper", self.paper, PAPER.choices)
        if not self.section_names:
            raise UsageError("These options leave no section in the report. Keep at least one.")

    @property
    def section_names(self) -> list[str]:
        kept = SECTION_NAMES if self.sections is None else _section_names(self.sections)
        omitted = _section_names(self.omit)
        return [name for name in SECTION_NAMES if name in kept and name not in omitted]


class Saveable(ABC):
    """Made from results alone, so it no longer depends on the data."""

    results: Results | GroupIndex

    def __init__(self, results: Any, inputs: Sequence[Path] = ()) -> None:
        self.results = results
        self._inputs = inputs

    @abstractmethod
    def _pages_in(self, format: str) -> Pages: ...

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Write each path in the format of its extension: all of them whole, or none."""
        if not paths:
            raise UsageError("save() needs a path, such as 'report.pdf'.")
        formats = outputs.check_destinations(paths, self._inputs)
        with outputs.Batch() as batch:
            self.stage(formats, batch)

    def stage(self, formats: Mapping[Path, str], batch: outputs.Batch) -> None:
        contents = {name: self.to_bytes(name) for name in set(formats.values())}
        for path, name in formats.items():
            batch.stage(path, contents[name])

    def to_bytes(self, format: str) -> bytes:
        """As "html", "pdf" or "json"."""
        require_choice("format", format, dict.fromkeys(outputs.FORMATS.values()))
        if format == "json":
            return self.results.to_json()
        if format == "html":
            return render_html(self._pages_in(format), self.results.paper)
        from regreport.render.pdf import render_pdf

        created = datetime.datetime.fromisoformat(self.results.created)
        return render_pdf(self._pages_in(format), self.results.paper, created)


class Index(Saveable):
    """Compares the groups of a report `by` a column, and links to their own reports."""

    results: GroupIndex

    @property
    def findings(self) -> list[Finding]:
        groups = self.results.groups
        return self.results.findings + [finding for group in groups for finding in group.findings]

    def summary(self) -> str:
        return render_text(Pages(index.brief(self.results)))

    def _pages_in(self, format: str) -> Pages:
        return Pages(index.document(self.results, format))


class Report(Saveable):
    """On one model, or on several side by side."""

    results: Results

    @classmethod
    def of(
        cls,
        models: list[Model],
        comparison: Comparison | None,
        layout: Layout,
        inputs: Sequence[Path],
    ) -> Report:
        versions = {
            "regreport": regreport.__version__,
            "Python": platform.python_version(),
            "NumPy": np.__version__,
            "SciPy": scipy.__version__,
        }
        results = Results(
            schema_version=SCHEMA_VERSION,
            title=layout.title and plain(layout.title),
            created=now().isoformat(timespec="seconds"),
            versions=versions,
            sections=layout.section_names,
            paper=layout.paper,
            models=_labelled(models, layout.labels or {}, layout.spare_labels),
            comparison=comparison,
        )
        return cls(results, inputs)

    @property
    def findings(self) -> list[Finding]:
        return [finding for model in self.results.featured for finding in model.findings]

    def summary(self) -> str:
        """The text that the command line prints."""
        return "\n\n".join(map(summary_text, self.results.featured))

    def _pages_in(self, format: str) -> Pages:
        return self._pages

    @cached_property
    def _pages(self) -> Pages:
        return Pages(sections.document(self.results))


def with_findings(model: Model) -> Model:
    """The model with its checks run and their findings worded."""
    model = checks.checked(model)
    findings = [
        msgspec.structs.replace(
            finding, message=plain(message(finding, model)).replace("\xa0", " ")
        )
        for finding in model.findings
    ]
    return msgspec.structs.replace(model, findings=findings)


def summary_text(model: Model) -> str:
    return render_text(Pages(brief.document(labelled(model))))


def _labelled(models: list[Model], labels: Mapping[str, str], spare: bool) -> list[Model]:
    """Each model keeps the labels of its own variables. One that no model has is a mistake."""
    own = [variable_names(model) for model in models] if labels else []
    for name in labels:
        if not spare and not any(name in names for names in own):
            known = dict.fromkeys(other for names in own for other in sorted(names))
            raise UsageError(
                f"labels names {name!r}, which is in no model. "
                f"{suggestion(name, known, 'variables')}"
            )
    if not labels:
        return models
    return [
        msgspec.structs.replace(
            model, labels=model.labels | {k: v for k, v in labels.items() if k in names}
        )
        for model, names in zip(models, own, strict=True)
    ]


def _section_names(names: Sequence[str]) -> Sequence[str]:
    names = [names] if isinstance(names, str) else names
    for name in names:
        require_choice("A section", name, SECTION_NAMES)
    return names


def now() -> datetime.datetime:
    """The time, or the one that a reproducible build has fixed."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    if epoch.isdecimal():
        return datetime.datetime.fromtimestamp(int(epoch), datetime.UTC)
    return datetime.datetime.now().astimezone()
