"""A LaTeX document with booktabs tables, or one table or figure as a fragment."""

from markupsafe import Markup

from regreport.document.plots import Picture
from regreport.parallel import mapped
from regreport.render import tex_text, typesetter
from regreport.render.pages import Pages
from regreport.render.templating import Dialect

# In digits of the tables' font.
_ROOM = 101


def _address(link: str) -> Markup:
    """Of the compiled file. It is already quoted, so only its % could act on TeX."""
    return Markup(link.removesuffix(".tex").replace("%", r"\%") + ".pdf")


_LATEX = Dialect(
    "tex",
    "tex",
    tex_text.escaped,
    {
        "formula": lambda node: Markup(tex_text.formula(node)),
        "scripts": tex_text.scripts,
        "address": _address,
    },
    # Jinja2's own braces would be lost among TeX's.
    {
        "block_start_string": "<%", "block_end_string": "%>",
        "variable_start_string": "<<", "variable_end_string": ">>",
        "comment_start_string": "<#", "comment_end_string": "#>",
    },
    room=_ROOM,
    has_small_type=True,
)  # fmt: skip


def render(pages: Pages, folder: str) -> bytes:
    return pages.fill(_LATEX, file=lambda name: Markup(f"{folder}/{name}.pdf")).encode()


def figures(pages: Pages) -> dict[str, bytes]:
    def file(named: tuple[str, Picture]) -> tuple[str, bytes]:
        return f"{named[0]}.pdf", typesetter.pdf(named[1], pages.setup.created)

    return dict(mapped(file, pages.pictures()))
