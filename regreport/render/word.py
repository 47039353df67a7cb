"""A Word document. Templates write its XML, and python-docx packs it."""

import datetime
import functools
import io
import zipfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from markupsafe import escape

from regreport.document.plots import Picture
from regreport.errors import OutputError
from regreport.extras import require
from regreport.parallel import THREADS
from regreport.render import typesetter
from regreport.render.pages import Pages
from regreport.render.templating import Dialect
from regreport.render.text import plain, printed_width

docx = require("docx", "office", "A Word document", "python-docx")

# In digits of the tables' font.
_ROOM = 110
# Of figures, whose pixels take most of a document's time.
_PIXELS_PER_INCH = 160
_IMAGE = "/word/media/image{}.png"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_THUMBNAIL = "http://schemas.openxmlformats.org/package/2006/relationships/metadata/thumbnail"

_WORD = Dialect("docx", "xml", escape, {"width_of": printed_width}, room=_ROOM)


def render(pages: Pages) -> bytes:
    """Pictures become pixels on other threads while the text is written."""
    with ThreadPoolExecutor(THREADS) as pool:
        pictures, pixels = {}, {}
        for number, (name, picture) in enumerate(pages.pictures(), 1):
            ppi = typesetter.FOR_LOGOS if name == "logo" else _PIXELS_PER_INCH
            pictures[name] = picture
            pixels[_IMAGE.format(number)] = pool.submit(typesetter.png, picture, ppi)
        blank, written = _parts(pages, pictures)
        return _repacked(blank, written | {path: png.result() for path, png in pixels.items()})


def _parts(pages: Pages, pictures: Mapping[str, Picture]) -> tuple[io.BytesIO, dict[str, bytes]]:
    """A package with blank parts, and the XML that is to fill them."""
    document, images = docx.Document(), {}
    part = document.part
    for number, (name, picture) in enumerate(pictures.items(), 1):
        path = docx.opc.packuri.PackURI(_IMAGE.format(number))
        image = docx.opc.part.Part(path, "image/png", b"", part.package)
        images[name] = picture, number, part.relate_to(image, f"{_RELATIONS}/image")
    link = functools.partial(part.relate_to, reltype=f"{_RELATIONS}/hyperlink", is_external=True)
    footer, footer_id = part.add_footer_part()
    written = {
        part.partname: _xml(pages, "page", images=images, link=link, footer_id=footer_id),
        footer.partname: _xml(pages, "footer"),
        **{f"/word/{name}.xml": _xml(pages, name) for name in ("styles", "settings", "numbering")},
    }
    _describe(document, pages)
    document.save(saved := io.BytesIO())
    return saved, written


def _xml(pages: Pages, name: str, **context: Any) -> bytes:
    source = pages.fill(_WORD, name, **context).strip()
    try:
        if pages.setup.templates:
            docx.oxml.parse_xml(source.encode())
    except SyntaxError as error:
        line = source.split("\n")[(error.lineno or 1) - 1]
        where = _WORD.blamed(pages.setup.templates, line) or "Cannot make the Word document"
        raise OutputError(f"{where}: the XML is not well formed. {error.msg}.") from None
    return b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n' + source.encode()


def _describe(document: Any, pages: Pages) -> None:
    """In place of what python-docx's blank document says of itself."""
    properties, setup = document.core_properties, pages.setup
    properties.title, properties.author = plain(pages.document.title)[:255], setup.author[:255]
    properties.comments = ""
    properties.created = properties.modified = setup.created.astimezone(datetime.UTC)
    for relations in (document.part.package.rels, document.part.rels):
        for key, relation in list(relations.items()):
            if relation.reltype == _THUMBNAIL or relation.reltype.endswith("stylesWithEffects"):
                del relations[key]


def _repacked(saved: io.BytesIO, written: Mapping[str, bytes]) -> bytes:
    """With our parts in place of the blank ones, and no dates, so that bytes can be compared."""
    with zipfile.ZipFile(saved) as blank, zipfile.ZipFile(output := io.BytesIO(), "w") as filled:
        for name in blank.namelist():
            how = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            filled.writestr(zipfile.ZipInfo(name), written.get(f"/{name}") or blank.read(name), how)
    return output.getvalue()
