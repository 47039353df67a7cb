"""A report: stored results, and the files that are made from them."""

from __future__ import annotations

import datetime
import itertools
import os
import platform
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import scipy
from msgspec.structs import replace

import regreport
from regreport import checks, sections
from regreport.api import outputs
from regreport.api.additions import addition
from regreport.api.layout import Layout
from regreport.api.saving import Part, Parts, Saveable
from regreport.document.blocks import Document
from regreport.document.precision import with_more_digits
from regreport.errors import UsageError, suggestion
from regreport.language import speaking
from regreport.options import PLACES
from regreport.render import formats, html, palette
from regreport.render.pages import Pages, Setup
from regreport.render.terminal import render_text
from regreport.render.text import plain
from regreport.results.findings import Finding
from regreport.results.groups import GroupIndex
from regreport.results.inference import Comparison
from regreport.results.model import SCHEMA_VERSION, Model, Results
from regreport.results.style import USUAL_DIGITS
from regreport.sections import brief, index
from regreport.sections.additions import picture
from regreport.sections.findings import message
from regreport.sections.labels import labelled, variable_names


class Written(Saveable):
    """Made from results alone, so it no longer depends on the data."""

    results: Results | GroupIndex
    _formats = outputs.REPORT_FORMATS

    def __init__(
        self, results: Any, inputs: Sequence[Path] = (), templates: Path | None = None
    ) -> None:
        self.results = results
        self._inputs, self._templates = inputs, templates
        self._made: dict[str, Pages] = {}

    @property
    def tables(self) -> Parts:
        """By name. Each can be saved alone, or taken as a data frame."""
        return self._parts("table", self._pages("html").tables)

    @property
    def figures(self) -> Parts:
        """By name. Each can be saved alone, or taken as a data frame."""
        return self._parts("figure", self._pages("html").figures)

    @property
    def findings(self) -> list[Finding]:
        return [finding for _, finding in self.placed_findings()]

    @abstractmethod
    def placed_findings(self) -> list[tuple[str, Finding]]:
        """Each after the name of its group and, among several, of its model."""

    @abstractmethod
    def _document(self, variant: str) -> Document: ...

    def _variant(self, format: str) -> str:
        """Formats of one variant share a document, and so their drawn figures."""
        return ""

    def _pages(self, format: str) -> Pages:
        if (variant := self._variant(format)) not in self._made:
            with speaking(self.results.style.lang):
                self._made[variant] = self._set(self._document(variant))
        return self._made[variant]

    def _set(self, document: Document) -> Pages:
        style = self.results.style
        setup = Setup(
            self.results.paper,
            datetime.datetime.fromisoformat(self.results.created),
            plain(style.author or ""),
            style.accent or palette.ACCENT,
            picture(style.logo, "") if style.logo else None,
            self._templates,
        )
        return Pages(with_more_digits(document, style.digits - USUAL_DIGITS), setup)

    def _parts(self, noun: str, blocks: Mapping[str, Any]) -> Parts:
        pages, lang = self._pages("html"), self.results.style.lang
        return Parts(noun, {name: Part(pages, b, lang, self._inputs) for name, b in blocks.items()})

    def _rendered(self, format: str, stem: str) -> formats.Rendered:
        if format == "json":
            return formats.Rendered(self.results.to_json(), {})
        with speaking(self.results.style.lang):
            return formats.rendered(self._pages(format), format, stem)

    def _repr_html_(self) -> str:
        with speaking(self.results.style.lang):
            return html.framed(self._pages("html"))


class Index(Written):
    """Compares the groups of a report `by` a column, and links to their own reports."""

    results: GroupIndex

    def placed_findings(self) -> list[tuple[str, Finding]]:
        own = [("", finding) for finding in self.results.findings]
        return own + [
            (f"{group.value}: {model}" if model else group.value, finding)
            for group in self.results.groups
            for model, finding in itertools.zip_longest(group.finding_models, group.findings)
        ]

    def summary(self) -> str:
        with speaking(self.results.style.lang):
            return render_text(self._set(index.brief(self.results)))

    def _variant(self, format: str) -> str:
        return format

    def _document(self, variant: str) -> Document:
        return index.document(self.results, variant)


class Report(Written):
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
            title=layout.title,
            created=now().isoformat(timespec="seconds"),
            versions=versions,
            sections=list(layout.sections),
            paper=layout.paper,
            models=_named(models, layout),
            comparison=comparison,
            style=layout.style,
            additions=list(layout.additions),
        )
        if layout.style.lang != "en":
            results = in_its_language(results)
        return cls(results, inputs, layout.templates)

    def add(
        self,
        content: object,
        *,
        after: str = PLACES[-1],
        title: str | None = None,
        caption: str | None = None,
    ) -> Self:
        """Add text, a DataFrame, a matplotlib figure or an image's Path to the end of a section.

        With a `title` it opens a section of its own, to which more can then be added.
        """
        added = [*self.results.additions, addition(content, after, title, caption)]
        self.results = replace(self.results, additions=added)
        self._made.clear()
        return self

    def placed_findings(self) -> list[tuple[str, Finding]]:
        models = self.results.featured
        return [(m.name if len(models) > 1 else "", f) for m in models for f in m.findings]

    def summary(self) -> str:
        """The text that the command line prints."""
        with speaking(self.results.style.lang):
            briefs = (self._set(brief.document(labelled(m))) for m in self.results.featured)
            return "\n\n".join(map(render_text, briefs))

    def _document(self, variant: str) -> Document:
        return sections.document(self.results)


def with_findings(model: Model) -> Model:
    """The model with its checks run and their findings worded."""
    return _worded(checks.checked(model))


def in_its_language(results: Results) -> Results:
    with speaking(results.style.lang):
        return replace(results, models=[*map(_worded, results.models)])


def _worded(model: Model) -> Model:
    findings = [
        replace(f, message=plain(message(f, model)).replace("\xa0", " ")) for f in model.findings
    ]
    return replace(model, findings=findings)


def _named(models: list[Model], layout: Layout) -> list[Model]:
    """Each model keeps the labels and units of its own variables. Any other is a mistake."""
    if not layout.labels and not layout.units:
        return models
    own = [variable_names(model) for model in models]
    known = dict.fromkeys(name for names in own for name in sorted(names))
    for option, given in (("labels", layout.labels), ("units", layout.units)):
        for name in given:
            if name not in known and not layout.spare_names:
                raise UsageError(
                    f"{option} names {name!r}, which is in no model. "
                    f"{suggestion(name, known, 'variables')}"
                )
    return [
        replace(
            model,
            labels=model.labels | {k: v for k, v in layout.labels.items() if k in names},
            units={k: v for k, v in layout.units.items() if k in names and v},
        )
        for model, names in zip(models, own, strict=True)
    ]


def now() -> datetime.datetime:
    """The time, or the one that a reproducible build has fixed."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    if epoch.isdecimal():
        return datetime.datetime.fromtimestamp(int(epoch), datetime.UTC)
    return datetime.datetime.now().astimezone()
