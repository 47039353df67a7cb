"""A PDF, set by Typst from a Jinja2 template."""

import datetime
import functools
import re
import unicodedata
from typing import Any

import jinja2
import typst
from markupsafe import Markup

from regreport.errors import OutputError
from regreport.render.pages import Pages, make_environment
from regreport.render.tables import panels
from regreport.render.text import printed_width

_ROOM = 110
_MISSING_GLYPH = re.compile(r'the text `"(.+?)"` could not be displayed')
_CJK_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "FULLWIDTH", "IDEOGRAPHIC")


def render_pdf(pages: Pages, paper: str, created: datetime.datetime) -> bytes:
    names = {plot: f"{index}.svg" for index, plot in enumerate(pages.drawings)}
    files = {names[plot]: drawing.svg for plot, drawing in pages.drawings.items()}
    source = pages.fill(_environment(), "pdf/page.typ", paper=paper, files=names)
    project: Any = {"main.typ": source.encode(), **files}
    try:
        # PDF/A forbids the empty box that a font shows for a glyph it lacks.
        pdf = typst.compile(project, font_paths=_fonts(), pdf_standards="a-2b", timestamp=created)
    except typst.TypstError as error:
        raise _explain(error.message) from None
    assert isinstance(pdf, bytes)
    return pdf


def _explain(message: str) -> OutputError:
    if not (missing := _MISSING_GLYPH.search(message)):
        return OutputError(f"Cannot make the PDF: {message}. The HTML report has no such limit.")
    character = missing[1][0]
    name = unicodedata.name(character, "")
    if name.startswith(_CJK_SCRIPTS):
        font = "Noto Serif CJK (Debian and Ubuntu: fonts-noto-cjk)"
    elif unicodedata.category(character) == "So":
        font = "Noto Color Emoji or Noto Sans Symbols (Debian and Ubuntu: fonts-noto)"
    else:
        font = "the Noto font for its script (Debian and Ubuntu: fonts-noto-core)"
    return OutputError(
        f"No installed font has {missing[1]!r} ({name or 'unnamed'}), which the PDF needs. "
        f"Install {font}, or save the report as HTML."
    )


@functools.cache
def _fonts() -> typst.Fonts:
    """Typst's own, which set the report, and the system's, for scripts that those lack."""
    return typst.Fonts()


def _as_typst(value: object) -> Markup:
    """Every value enters the source as a string or number literal, so none can act as markup."""
    if isinstance(value, Markup):
        return value
    if isinstance(value, int | float):
        return Markup(repr(value).lower())
    return Markup('"' + str(value).replace("\\", "\\\\").replace('"', '\\"') + '"')


@functools.cache
def _environment() -> jinja2.Environment:
    return make_environment(
        autoescape=True,
        finalize=_as_typst,
        panels=functools.partial(panels, room=_ROOM, measure=printed_width),
    )
