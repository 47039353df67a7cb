"""A report's options, checked."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, TypedDict

from msgspec.structs import replace

from regreport.api import images
from regreport.api.outputs import AnyPath
from regreport.errors import UnknownOptionError, UsageError, require_choice
from regreport.language import LanguageCode
from regreport.options import LANG, PAPER, ROWS, SECTION_NAMES
from regreport.render import templating
from regreport.render.text import plain
from regreport.results.description import RowDetail
from regreport.results.style import Addition, Style

_DIGITS = range(2, 13)


class StyleOptions(TypedDict, total=False):
    title: str | None
    author: str | None
    logo: AnyPath | None
    accent: str | None
    paper: Literal["a4", "letter"]
    digits: int
    lang: LanguageCode
    templates: AnyPath | None


class ReportOptions(StyleOptions, total=False):
    labels: Mapping[str, str] | None
    units: Mapping[str, str] | None
    sections: Sequence[str] | None
    omit: Sequence[str]
    rows: RowDetail


@dataclass(frozen=True)
class Layout:
    title: str | None
    paper: str
    style: Style
    templates: Path | None
    labels: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    sections: Sequence[str] = SECTION_NAMES
    rows: RowDetail = "flagged"
    additions: Sequence[Addition] = ()
    # Whether labels and units may name variables that no model has.
    spare_names: bool = False

    @classmethod
    def of(cls, options: Mapping[str, Any], style: Style | None = None) -> Layout:
        """The options change what they name of a `style`."""
        require_known(options, ReportOptions)
        paper, rows = options.get("paper", "a4"), options.get("rows", "flagged")
        require_choice("rows", rows, ROWS.choices)
        require_choice("paper", paper, PAPER.choices)
        return cls(
            title=require_text("title", options.get("title")),
            paper=paper,
            style=_style(style or Style(), options),
            templates=_templates(options.get("templates")),
            labels=_by_variable("labels", options.get("labels"), "Weight"),
            units=_by_variable("units", options.get("units"), "kg"),
            sections=_sections(options.get("sections"), options.get("omit", ())),
            rows=rows,
        )


def require_known(options: Mapping[str, Any], kind: type[Any]) -> None:
    for name in options:
        if name not in kind.__optional_keys__:
            raise UnknownOptionError(name, kind.__optional_keys__)


def require_text(name: str, value: object) -> str | None:
    if value is not None and not isinstance(value, str):
        raise UsageError(f"{name} must be text, not {type(value).__name__}.")
    return value and plain(value)


def _style(style: Style, options: Mapping[str, Any]) -> Style:
    lang, digits = options.get("lang", style.lang), options.get("digits", style.digits)
    require_choice("lang", lang, LANG.choices)
    if not isinstance(digits, Integral) or digits not in _DIGITS:
        raise UsageError(
            f"digits must be a whole number from {_DIGITS[0]} to {_DIGITS[-1]}, not {digits!r}."
        )
    if "logo" in options:
        logo = options["logo"]
        style = replace(style, logo=None if logo is None else images.from_file(logo, images.LOGO))
    if "accent" in options:
        style = replace(style, accent=_colour(require_text("accent", options["accent"])))
    author = require_text("author", options.get("author", style.author))
    return replace(style, lang=lang, digits=int(digits), author=author)


def _colour(name: str | None) -> str | None:
    if name is None:
        return None
    from PIL import ImageColor

    try:
        return "#" + bytes(ImageColor.getrgb(name)[:3]).hex()
    except ValueError:
        raise UsageError(f"accent is a colour such as '#1f4e79' or 'navy', not {name!r}.") from None


def _templates(given: object) -> Path | None:
    if given is None:
        return None
    if not isinstance(given, str | os.PathLike):
        raise UsageError(f"templates is the path of a folder, not {type(given).__name__}.")
    folder = Path(given).expanduser().absolute()
    if not (
        files := [folder / name for name in templating.ours() if os.path.isfile(folder / name)]
    ):
        raise UsageError(
            f"{given} has no template, such as html/blocks.html. To get some to start from, run: "
            "regreport templates FOLDER"
        )
    for path in files:
        try:
            path.read_text("utf-8")
        except (OSError, UnicodeError) as error:
            raise UsageError(
                f"Cannot read the template {path}: {error}. Save it as UTF-8."
            ) from None
    return Path(os.path.normpath(folder))


def _by_variable(name: str, given: object, example: str) -> dict[str, str]:
    given = {} if given is None else given
    if not isinstance(given, Mapping) or not all(
        isinstance(v, str) for v in [*given, *given.values()]
    ):
        raise UsageError(f"{name} maps names to text, as in {name}={{'wt': '{example}'}}.")
    return dict(given)


def _sections(kept: Any, omitted: Any) -> list[str]:
    kept = SECTION_NAMES if kept is None else kept
    kept, omitted = ([names] if isinstance(names, str) else names for names in (kept, omitted))
    for name in (*kept, *omitted):
        require_choice("A section", name, SECTION_NAMES)
    if not (names := [name for name in SECTION_NAMES if name in kept and name not in omitted]):
        raise UsageError("These options leave no section in the report. Keep at least one.")
    return names
