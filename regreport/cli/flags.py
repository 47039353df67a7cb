"""Declared options as flags of the command line."""

from collections.abc import Sequence
from typing import Any

import click

from regreport.options import Header, Option

OUTPUT = click.Option(
    ["-o", "--output"],
    multiple=True,
    metavar="FILE",
    help="Write the report as .html, .pdf, .docx, .tex, .md, .xlsx or .json. May be repeated.",
)


def fail_on(default: str) -> click.Option:
    return click.Option(
        ["--fail-on"],
        metavar="LEVEL[,CODE]",
        help=(
            "Exit with status 3 on a problem, a warning, findings by code, or never. Default: "
            f"{default}."
        ),
    )


def given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def prepare_to_draw(paths: Sequence[str]) -> None:
    """For as long as the command runs, unless none of these formats has figures."""
    if not all(path.lower().endswith((".json", ".xlsx")) for path in paths):
        from regreport.render import easel

        click.get_current_context().with_resource(easel.second_process())


def flag_for(option: Option) -> click.Option:
    flag = ["--" + option.name.replace("_", "-")]
    if option.type is bool:
        return click.Option([f"{flag[0]}/--no-{flag[0][2:]}"], help=option.help, default=None)
    if option.type is Header:
        return click.Option(flag, help=option.help, metavar="LINE|false", callback=_header)
    if option.type in (set, dict):
        gather = (
            _pairs if option.type is dict else lambda context, parameter, values: values or None
        )
        metavar = "NAME=TEXT" if option.type is dict else "TEXT"
        return click.Option(flag, help=option.help, metavar=metavar, multiple=True, callback=gather)
    if option.type in (list, tuple):
        metavar, callback = ("A,B", _split) if option.type is list else ("X[,X]", _numbers)
        return click.Option(
            flag, help=option.help, metavar=metavar, multiple=True, callback=callback
        )
    kind = click.Choice(option.choices, case_sensitive=False) if option.choices else option.type
    return click.Option(flag, type=kind, help=option.help)


def _header(context: click.Context, parameter: click.Parameter, value: str | None) -> Any:
    if value is None or value.lower() == "none":
        return value and False
    return int(value) if value.isdecimal() else click.BOOL.convert(value, parameter, context)


def _split(context: click.Context, parameter: click.Parameter, values: Sequence[str]) -> Any:
    return [item.strip() for value in values for item in value.split(",")] or None


def _pairs(context: click.Context, parameter: click.Parameter, values: Sequence[str]) -> Any:
    if not all("=" in value for value in values):
        raise click.BadParameter("write it as NAME=TEXT.")
    return dict(value.split("=", 1) for value in values) or None


def _numbers(context: click.Context, parameter: click.Parameter, values: Sequence[str]) -> Any:
    items = _split(context, parameter, values) or ()
    return [click.FLOAT.convert(item, parameter, context) for item in items] or None
