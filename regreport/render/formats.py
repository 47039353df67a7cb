"""The formats, each of which is imported on use."""

import hashlib
import importlib
import re
from typing import Any, NamedTuple

from regreport.document.blocks import Figure
from regreport.render import sheets
from regreport.render.pages import Pages

_MODULES = {
    "html": "html",
    "pdf": "pdf",
    "docx": "word",
    "tex": "latex",
    "md": "markdown",
    "xlsx": "excel",
}
DOCUMENTS = tuple(_MODULES)
IMAGES = ("png", "svg", "pdf")


class Rendered(NamedTuple):
    """`beside` has the files that it refers to, by their paths from its own folder."""

    content: bytes
    beside: dict[str, bytes]


def rendered(pages: Pages, format: str, stem: str) -> Rendered:
    """`stem` is the file's name, without its extension."""
    if format != "xlsx":
        pages.drawings.order()
    if pages.alone and format in IMAGES:
        return Rendered(_image(pages, format), {})
    module = module_of(format)
    if not hasattr(module, "figures"):
        return Rendered(module.render(pages), {})
    folder = _figure_folder(stem)
    beside = {f"{folder}/{name}": content for name, content in module.figures(pages).items()}
    return Rendered(module.render(pages, folder), beside)


def module_of(format: str) -> Any:
    """It has `render`, and `figures` if those are files of their own."""
    return importlib.import_module(f"regreport.render.{_MODULES[format]}")


def _figure_folder(stem: str) -> str:
    """A name that TeX can take, and that no other stem gives."""
    safe = re.sub(r"[^A-Za-z0-9_-]+", "-", stem)
    if safe != stem:
        digest = hashlib.sha256(stem.encode(errors="replace")).hexdigest()[:8]
        safe = f"{safe.strip('-')}-{digest}".lstrip("-")
    return f"{safe}-figures"


def _image(pages: Pages, format: str) -> bytes:
    from regreport.render import pdf, typesetter

    if not isinstance(pages.alone, Figure):
        return pdf.render(pages, format)
    whole = sheets.joined(list(pages.drawings.values()))
    if format == "svg":
        return whole.svg
    return typesetter.png(whole) if format == "png" else typesetter.pdf(whole, pages.setup.created)
