"""A PDF, set by Typst from a Jinja2 template; or a table alone as an image."""

from regreport.errors import OutputError
from regreport.render import typesetter
from regreport.render.pages import Pages
from regreport.render.templating import Dialect
from regreport.render.typst_text import cells, has_long_word, literal, widths

_ROOM = 110


def render(pages: Pages, format: str = "pdf") -> bytes:
    pictures = [*pages.drawings.values(), *filter(None, [pages.setup.logo])]
    names = {picture: f"{index}.svg" for index, picture in enumerate(pictures)}
    files = {name: picture.svg for picture, name in names.items()}
    source = pages.fill(_TYPST, files=names)
    try:
        if format == "pdf":
            return typesetter.archival_pdf(source, files, pages.setup.created)
        return typesetter.page_image(source, files, format)
    except typesetter.TypesettingError as error:
        if where := _TYPST.blamed(pages.setup.templates, error.line):
            raise OutputError(
                f"{where}: {error.problem}. Typst was given: {error.line.strip()[:200]}"
            ) from None
        raise


_TYPST = Dialect(
    "pdf",
    "typ",
    literal,
    {"cells": cells, "widths": widths, "has_long_word": has_long_word},
    room=_ROOM,
    has_small_type=True,
)
