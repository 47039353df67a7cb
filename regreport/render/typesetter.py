"""Typst, which sets the PDF and turns pictures into PNG and PDF."""

import datetime
import functools
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import typst

from regreport.document.plots import Picture
from regreport.errors import OutputError

# In pixels for each inch.
FOR_PRINT, FOR_LOGOS = 300, 600
_MISSING_GLYPH = re.compile(r'the text `"(.+?)"` could not be displayed')
_LIST_OF_NAMES = re.compile(r'\(\s*"[^"]*"(?:\s*,\s*"[^"]*")+[\s,]*\)')
_CJK_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "FULLWIDTH", "IDEOGRAPHIC")
_BEYOND_OWN_FONT = re.compile("[^\0-\u017fΑ-ω–—‘’“”†…\u202f⁰⁴-⁹⁻−√∞≈]")
# Of those, the characters that some installed font has.
_found: set[str] = set()


class TypesettingError(OutputError):
    """`line` is that of the source at fault, or empty."""

    def __init__(self, problem: str, line: str) -> None:
        super().__init__(f"Cannot make the PDF: {problem}. The HTML report has no such limit.")
        self.problem, self.line = problem, line


def archival_pdf(
    source: str, files: Mapping[str, bytes], created: datetime.datetime | None = None
) -> bytes:
    """PDF/A, which forbids the empty box that a font shows for a glyph it lacks."""
    return _compile(source, files, pdf_standards="a-2b", timestamp=created)


def page_image(
    source: str, files: Mapping[str, bytes], format: str, pixels_per_inch: int = FOR_PRINT
) -> bytes:
    """As "png" or "svg"."""
    _require_glyphs(source, files)
    return _compile(source, files, format=format, ppi=pixels_per_inch)


def png(picture: Picture, pixels_per_inch: int = FOR_PRINT) -> bytes:
    return page_image(*_page_of(picture), "png", pixels_per_inch)


def pdf(picture: Picture, created: datetime.datetime) -> bytes:
    """Of the version that every TeX takes."""
    _require_glyphs(*_page_of(picture))
    return _compile(*_page_of(picture), pdf_standards="1.5", timestamp=created)


def _page_of(picture: Picture) -> tuple[str, dict[str, bytes]]:
    size = f"width: {picture.width:.4f}in, height: {picture.height:.4f}in"
    return f'#page({size}, margin: 0pt, image("0.svg", {size}))', {"0.svg": picture.svg}


def _require_glyphs(source: str, files: Mapping[str, bytes]) -> None:
    """Other formats would show an empty box in silence."""
    texts = [source, *(content.decode() for content in files.values() if not content.isascii())]
    if unknown := {c for text in texts for c in _BEYOND_OWN_FONT.findall(text)} - _found:
        archival_pdf(f'#"{" ".join(sorted(unknown))}"', {})
        _found.update(unknown)


def _compile(source: str, files: Mapping[str, bytes], **options: Any) -> bytes:
    project: Any = {"main.typ": source.encode(), **files}
    try:
        made, warnings = typst.compile_with_warnings(project, font_paths=_fonts(), **options)
    except typst.TypstError as error:
        if missing := _MISSING_GLYPH.search(error.message):
            raise _no_font(missing[1]) from None
        place = re.search(r"main\.typ:(\d+):", error.diagnostic)
        line = source.split("\n")[int(place[1]) - 1] if place else ""
        raise TypesettingError(error.message, line) from None
    _require_fonts(source, [warning.message for warning in warnings])
    return bytes(made[0] if isinstance(made, list) else made)


def _require_fonts(source: str, warnings: Sequence[str]) -> None:
    """Typst would put another in the place of one that is not installed, nor listed with any."""
    unknown = {warning.partition("unknown font family: ")[2] for warning in warnings} - {""}
    excused: set[str] = set()
    for names in _LIST_OF_NAMES.findall(source.lower()) if unknown else ():
        if not unknown.issuperset(listed := re.findall('"([^"]*)"', names)):
            excused.update(listed)
    for name in sorted(unknown - excused):
        line = next((line for line in source.split("\n") if f'"{name}"' in line.lower()), "")
        raise TypesettingError(
            f"the font {name!r} is not installed. Install it, or name another", line
        )


def _no_font(text: str) -> OutputError:
    name = unicodedata.name(text[0], "")
    if name.startswith(_CJK_SCRIPTS):
        font = "Noto Serif CJK (Debian and Ubuntu: fonts-noto-cjk)"
    elif unicodedata.category(text[0]) == "So":
        font = "Noto Color Emoji or Noto Sans Symbols (Debian and Ubuntu: fonts-noto)"
    else:
        font = "the Noto font for its script (Debian and Ubuntu: fonts-noto-core)"
    return OutputError(
        f"No installed font has {text!r} ({name or 'unnamed'}), which the report needs. "
        f"Install {font}, or save the report as HTML."
    )


@functools.cache
def _fonts() -> typst.Fonts:
    """Typst's own, which set the report, and the system's, for scripts that those lack."""
    return typst.Fonts()
