"""One HTML file that needs no network and no JavaScript, and its forms for a notebook."""

import base64

from markupsafe import escape

from regreport.render.pages import Pages
from regreport.render.templating import Dialect

# In digits: what fits the column of text, and a printed page.
_ROOM = 104

_HTML = Dialect(
    "html",
    "html",
    escape,
    {"data_url": lambda svg: "data:image/svg+xml;base64," + base64.b64encode(svg).decode()},
    room=_ROOM,
    has_small_type=True,
)


def render(pages: Pages) -> bytes:
    return pages.fill(_HTML).encode()


def inline(pages: Pages) -> str:
    """A few blocks, in the notebook's own font and colours."""
    return pages.fill(_HTML, "inline")


def framed(pages: Pages) -> str:
    """A whole report in a frame, which keeps its styles and the notebook's apart."""
    return pages.fill(_HTML, "frame", page=pages.fill(_HTML, is_framed=True))
