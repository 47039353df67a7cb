"""What every templated format shares: the Jinja2 set-up, caption numbers and drawn figures."""

from __future__ import annotations

import functools
import logging
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from regreport.document.blocks import Document, Figure, Table
from regreport.document.plots import Plot
from regreport.language import _
from regreport.render import palette
from regreport.render.text import plain

if TYPE_CHECKING:
    from regreport.render.figures import Drawing

_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel; beside it in a checkout.
TEMPLATES = (
    _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
)


def words() -> dict[str, str]:
    """The few that templates need."""
    return {
        "table": _("Table"),
        "figure": _("Figure"),
        "continued": _("(continued)"),
        "contents": _("Contents"),
    }


class Pages:
    """A document with what its formats share, so that each figure is drawn once."""

    def __init__(self, document: Document) -> None:
        self.document = document
        blocks = [block for section in document.sections for block in section.blocks]
        self._figures = [block for block in blocks if isinstance(block, Figure)]
        tables = [block for block in blocks if isinstance(block, Table)]
        self.numbers = dict(zip(tables, count(1))) | dict(zip(self._figures, count(1)))

    @functools.cached_property
    def drawings(self) -> dict[Plot, Drawing]:
        if not self._figures:
            return {}
        # matplotlib is slow to import. With a read-only home it complains, and then copes.
        log = logging.getLogger("matplotlib")
        level = log.level
        log.setLevel(logging.ERROR)
        from regreport.render import figures

        log.setLevel(level)

        return {
            plot: figures.draw(plot, figures.WIDE if len(figure.plots) == 1 else figures.HALF)
            for figure in self._figures
            for plot in figure.plots
        }

    def fill(self, environment: jinja2.Environment, template: str, **context: Any) -> str:
        return environment.get_template(template).render(pages=self, **context)


def make_environment(
    autoescape: bool, finalize: Callable[[Any], Any] | None = None, **helpers: Any
) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        autoescape=autoescape,
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["plain"] = plain
    environment.filters["kind"] = lambda block: type(block).__name__.lower()
    environment.globals.update(palette=palette, **helpers)
    return environment
