"""One HTML file that needs no network and no JavaScript, and its forms for a notebook."""

import base64
import functools

from markupsafe import escape

from regreport.render.pages import Pages
from regreport.render.tables import panels
from regreport.render.templating import Dialect
from regreport.render.text import printed_width

# In digits: what fits the column of text, and a printed page.
_ROOM = 104

_HTML = Dialect(
    "html",
    "html",
    escape,
    {
        "panels": functools.partial(panels, room=_ROOM, measure=printed_width),
        "data_url": lambda svg: "data:image/svg+xml;base64," + base64.b64encode(svg).decode(),
    },
)


def render(pages: Pages) -> bytes:
    return pages.fill(_HTML).encode()


def inline(pages: Pages) -> str:
    """A few blocks, in the notebook's own font and colours."""
    return pages.fill(_HTML, "inline")


def framed(pages: Pages) -> str:
    """A whole report in a frame, which keeps its styles and the notebook's apart."""
    return pages.fill(_HTML, "frame", page=pages.fill(_HTML, is_framed=True))
