"""A Word document. Templates write its XML, and python-docx packs it."""

import datetime
import functools
import io
import zipfile
from typing import Any

from markupsafe import escape

from regreport.errors import OutputError
from regreport.extras import require
from regreport.render import typesetter
from regreport.render.pages import Pages
from regreport.render.tables import panels
from regreport.render.templating import Dialect
from regreport.render.text import plain, printed_width

docx = require("docx", "office", "A Word document", "python-docx")

# In digits of the tables' font.
_ROOM = 104
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_THUMBNAIL = "http://schemas.openxmlformats.org/package/2006/relationships/metadata/thumbnail"

_WORD = Dialect(
    "docx",
    "xml",
    escape,
    {
        "panels": functools.partial(panels, room=_ROOM, measure=printed_width),
        "width_of": printed_width,
    },
)


def render(pages: Pages) -> bytes:
    document = docx.Document()
    part, made = document.part, typesetter.pngs(list(pages.pictures.values()))
    images = {
        name: (number, part.get_or_add_image(io.BytesIO(png))[0])
        for number, (name, png) in enumerate(zip(pages.pictures, made, strict=True), 1)
    }
    link = functools.partial(part.relate_to, reltype=f"{_RELATIONS}/hyperlink", is_external=True)
    document.element.body[:] = _parsed(pages, "page", images=images, link=link)
    footer = document.sections[0].footer
    footer.is_linked_to_previous = False
    footer.part.element[:] = _parsed(pages, "footer")
    document.styles.element[:] = _parsed(pages, "styles")
    document.settings.element[:] = _parsed(pages, "settings")
    part.numbering_part.element[:] = _parsed(pages, "numbering")
    _describe(document, pages)
    document.save(saved := io.BytesIO())
    return _undated(saved)


def _parsed(pages: Pages, name: str, **context: Any) -> list[Any]:
    source = pages.fill(_WORD, name, **context)
    try:
        return list(docx.oxml.parse_xml(source.encode()))
    except SyntaxError as error:
        line = source.split("\n")[(error.lineno or 1) - 1]
        where = _WORD.blamed(pages.setup.templates, line) or "Cannot make the Word document"
        raise OutputError(f"{where}: the XML is not well formed. {error.msg}.") from None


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


def _undated(saved: io.BytesIO) -> bytes:
    """So that the same report has the same bytes."""
    with zipfile.ZipFile(saved) as dated, zipfile.ZipFile(output := io.BytesIO(), "w") as undated:
        for name in dated.namelist():
            how = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            undated.writestr(zipfile.ZipInfo(name), dated.read(name), how)
    return output.getvalue()
