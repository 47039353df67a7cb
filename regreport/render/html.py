"""One HTML file that needs no network and no JavaScript."""

import base64
import functools

import jinja2

from regreport.render.pages import Pages, make_environment
from regreport.render.tables import panels
from regreport.render.text import printed_width

# In digits: what fits the column of text, and a printed page.
_ROOM = 104


def render_html(pages: Pages, paper: str) -> bytes:
    return pages.fill(_environment(), "html/page.html", paper=paper).encode()


@functools.cache
def _environment() -> jinja2.Environment:
    return make_environment(
        autoescape=True,
        panels=functools.partial(panels, room=_ROOM, measure=printed_width),
        data_url=lambda svg: "data:image/svg+xml;base64," + base64.b64encode(svg).decode(),
    )
