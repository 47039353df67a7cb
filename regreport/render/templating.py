"""Jinja2, set up for each format, with a user's own templates laid over ours."""

from __future__ import annotations

import difflib
import functools
import math
import re
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup
from msgspec import Struct

from regreport.errors import OutputError, suggestion
from regreport.render import palette
from regreport.render.tables import panels
from regreport.render.text import plain, printed_width

# Imported on use, by when a second process has plots to draw.
if TYPE_CHECKING:
    import jinja2

_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel; beside it in a checkout.
TEMPLATES = (
    _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
)


class Dialect(Struct, frozen=True, eq=False):
    """A format's templates. Every value that they write goes through `escape`.

    A table is split into panels no wider than `room`, in the units of `measure`.
    """

    folder: str
    suffix: str
    escape: Callable[[Any], str]
    helpers: Mapping[str, Any] = {}
    syntax: Mapping[str, str] = {}
    room: float = math.inf
    measure: Callable[[str], float] = printed_width
    has_small_type: bool = False

    def fill(self, name: str, own: Path | None, context: Mapping[str, Any]) -> str:
        """`own` is a folder of the user's templates."""
        environment = _environment(self, own) if own else _our_environment(self)
        blocks: dict[str, Any] = {}
        default: dict[str, Any] = {}
        context = {**context, "blocks": blocks, "default": default}
        macros = f"{self.folder}/blocks.{self.suffix}"
        try:
            default |= _macros(environment.get_template(f"default/{macros}"), context)
            blocks |= default
            if own and (own / macros).exists():
                if not (theirs := _macros(environment.get_template(macros), context)):
                    start, end = environment.block_start_string, environment.block_end_string
                    raise OutputError(
                        f"The template {own / macros} has no macro, and so would change nothing. "
                        f"In this format, one starts as {start} macro title() {end}."
                    )
                blocks |= theirs
                _refuse_strangers(own / macros, blocks, default)
            return environment.get_template(f"{self.folder}/{name}.{self.suffix}").render(context)
        except OutputError:
            raise
        except Exception as error:
            if own is None:
                raise
            raise _located(error, own) from None

    def template(self, name: str) -> jinja2.Template:
        """One of ours that has no blocks."""
        return _our_environment(self).get_template(f"{self.folder}/{name}.{self.suffix}")

    def blamed(self, own: Path | None, written: str) -> str:
        """The line of a user's template that most likely wrote a faulty line of output."""
        lines = [
            (difflib.SequenceMatcher(None, written.strip(), line.strip()).ratio(), path, number)
            for path in (sorted((own / self.folder).glob(f"*.{self.suffix}")) if own else ())
            for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1)
            if line.strip() not in _our_lines(self)
        ]
        return "In the template {1}, near line {2}".format(*max(lines)) if lines else ""


def ours() -> list[str]:
    """The templates that a user can replace."""
    return sorted(path.relative_to(TEMPLATES).as_posix() for path in TEMPLATES.glob("*/*"))


def _environment(dialect: Dialect, own: Path | None) -> jinja2.Environment:
    import jinja2

    kind, folders = jinja2.Environment, [TEMPLATES]
    if own:
        # A job file can name templates, and must not run code.
        from jinja2.sandbox import SandboxedEnvironment

        kind, folders = SandboxedEnvironment, [own, TEMPLATES]
    default = jinja2.PrefixLoader({"default": jinja2.FileSystemLoader(TEMPLATES)})
    options: Any = dialect.syntax
    environment = kind(
        loader=jinja2.ChoiceLoader([default, jinja2.FileSystemLoader(folders, "utf-8-sig")]),
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        finalize=lambda v: v if isinstance(v, Markup) else Markup(dialect.escape(v)),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
    environment.filters["plain"] = plain
    environment.filters["kind"] = lambda block: type(block).__name__.lower()
    split = functools.partial(
        panels, room=dialect.room, measure=dialect.measure, can_shrink=dialect.has_small_type
    )
    environment.globals.update(palette=palette, panels=split, **dialect.helpers)
    return environment


@functools.cache
def _our_environment(dialect: Dialect) -> jinja2.Environment:
    return _environment(dialect, None)


@functools.cache
def _our_lines(dialect: Dialect) -> set[str]:
    texts = (path.read_text("utf-8") for path in (TEMPLATES / dialect.folder).iterdir())
    return {line.strip() for text in texts for line in text.splitlines()}


def _macros(template: jinja2.Template, context: Mapping[str, Any]) -> dict[str, Any]:
    from jinja2.runtime import Macro

    exported = vars(template.make_module(dict(context)))
    return {name: v for name, v in exported.items() if isinstance(v, Macro)}


def _refuse_strangers(path: Path, blocks: Mapping[str, Any], known: Mapping[str, Any]) -> None:
    """A misspelt macro would otherwise do nothing."""
    for name in sorted(blocks.keys() - known.keys()):
        before = re.split(rf"macro\s+{name}\b", path.read_text("utf-8-sig"))[0]
        line = before.count("\n") + 1
        raise OutputError(
            f"In the template {path}, line {line}: there is no block {name!r}. "
            f"{suggestion(name, known, 'blocks')} Start a helper's name with _."
        )


def _located(error: Exception, own: Path) -> OutputError:
    """Jinja2 puts the templates' own lines in the traceback."""
    import jinja2

    frames = traceback.extract_tb(error.__traceback__)
    places = [(f.filename, f.lineno) for f in frames if Path(f.filename).is_relative_to(own)]
    if isinstance(error, jinja2.TemplateSyntaxError) and not places:  # One that the lexer found.
        places = [(error.filename or error.name or "", error.lineno)]
    where = "the template {}, line {}".format(*places[-1]) if places else f"the templates in {own}"
    what = str(error).rstrip(".")
    if isinstance(error, jinja2.TemplateNotFound):
        what = f"there is no template {error.name}"
    return OutputError(f"In {where}: {what}. Correct it, or remove the file to use ours.")
