"""A Word document. Templates write its XML, and python-docx packs it."""

import datetime
import functools
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from markupsafe import escape

from regreport.document.blocks import Figure
from regreport.document.plots import Picture
from regreport.errors import OutputError
from regreport.extras import require
from regreport.parallel import THREADS
from regreport.render import sheets, typesetter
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
_XML = "/word/{}.xml"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
_BESIDE = ("footer", "styles", "settings", "numbering")

_Owned = tuple[Figure | str, Picture]
_WORD = Dialect("docx", "xml", escape, {"width_of": printed_width}, room=_ROOM, has_small_type=True)


def render(pages: Pages) -> bytes:
    """Pictures become pixels on other threads while the rest is drawn and written."""
    with ThreadPoolExecutor(THREADS) as pool:
        pictures, pixels = [], {}
        for number, (owner, picture) in enumerate(_pictures(pages), 1):
            ppi = typesetter.FOR_LOGOS if owner == "logo" else _PIXELS_PER_INCH
            pictures.append((owner, picture))
            pixels[_IMAGE.format(number)] = pool.submit(typesetter.png, picture, ppi)
        blank, written = _parts(pages, pictures)
        return _repacked(blank, written | {path: png.result() for path, png in pixels.items()})


def _pictures(pages: Pages) -> Iterator[_Owned]:
    """One for each row of a figure's plots, drawn as it is asked for."""
    if pages.setup.logo:
        yield "logo", pages.setup.logo
    for figure in pages.figures.values():
        for row in sheets.rows(figure.plots):
            yield figure, sheets.joined([pages.drawings[plot] for plot in row])


def _parts(pages: Pages, pictures: Sequence[_Owned]) -> tuple[io.BytesIO, dict[str, bytes]]:
    """A package with blank parts, and the XML that is to fill them.

    python-docx's own blank document takes as long to open and save as a short report to write.
    """
    package = docx.opc.package.OpcPackage()

    def added(owner: Any, path: str, content_type: str, relation: str) -> tuple[Any, str]:
        part = docx.opc.part.Part(docx.opc.packuri.PackURI(path), content_type, b"", package)
        return part, owner.relate_to(part, f"{_RELATIONS}/{relation}")

    body, _ = added(
        package, _XML.format("document"), _TYPE.format("document.main"), "officeDocument"
    )
    ids = {name: added(body, _XML.format(name), _TYPE.format(name), name)[1] for name in _BESIDE}
    images = defaultdict(list)
    for number, (owner, picture) in enumerate(pictures, 1):
        _, image_id = added(body, _IMAGE.format(number), "image/png", "image")
        images[owner].append((picture, number, image_id))
    link = functools.partial(body.relate_to, reltype=f"{_RELATIONS}/hyperlink", is_external=True)
    written = {
        body.partname: _xml(pages, "page", images=images, link=link, footer_id=ids["footer"]),
        **{_XML.format(name): _xml(pages, name) for name in _BESIDE},
    }
    _describe(package.core_properties, pages)
    package.save(saved := io.BytesIO())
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


def _describe(properties: Any, pages: Pages) -> None:
    setup = pages.setup
    properties.title, properties.author = plain(pages.document.title)[:255], setup.author[:255]
    properties.last_modified_by = ""
    properties.created = properties.modified = setup.created.astimezone(datetime.UTC)


def _repacked(saved: io.BytesIO, written: Mapping[str, bytes]) -> bytes:
    """With our parts in place of the blank ones, and no dates, so that bytes can be compared."""
    with zipfile.ZipFile(saved) as blank, zipfile.ZipFile(output := io.BytesIO(), "w") as filled:
        for name in blank.namelist():
            how = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            filled.writestr(zipfile.ZipInfo(name), written.get(f"/{name}") or blank.read(name), how)
    return output.getvalue()
