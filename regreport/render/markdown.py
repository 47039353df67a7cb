"""Markdown with pipe tables and $$ equations, as GitHub and Pandoc read it."""

import re
from urllib.parse import quote

from markupsafe import Markup

from regreport.render.pages import Pages
from regreport.render.templating import Dialect
from regreport.render.tex_text import formula

_MARKUP = re.compile(r"[\\`*_\[\]<>|$#~&@^{}]|^[-+=:%]|:(?=\w+:|//)|(?<=www)\.")
_NUMBERING = re.compile(r"^(\(?(?:\d{1,9}|[A-Za-z]|[ivxIVX]+))([.)])(?= |$)")


def render(pages: Pages, folder: str) -> bytes:
    text = pages.fill(_MARKDOWN, address=lambda name: Markup(f"{quote(folder)}/{name}.svg"))
    return re.sub(r"\n{3,}", "\n\n", text).strip().encode() + b"\n"


def figures(pages: Pages) -> dict[str, bytes]:
    return {f"{name}.svg": picture.svg for name, picture in pages.pictures()}


def _escaped(value: object) -> str:
    """A value may start a line, where less is enough to make a list or a heading."""
    return _NUMBERING.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", str(value).strip()))


_MARKDOWN = Dialect(
    "md", "md", _escaped, {"formula": lambda node: Markup(formula(node))}, measure=len
)
