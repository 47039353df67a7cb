"""The command line: options become calls of the public API."""

import gc
import io
import sys
from collections.abc import Sequence
from typing import Any

import click

import regreport
from regreport.errors import RegreportError, UsageError
from regreport.options import DATA_OPTIONS, REPORT_OPTIONS, VERBS, Header, Option, Verb

_FAILED, _BAD_USAGE, _FLAGGED = 1, 2, 3
_ALLOCATIONS_BETWEEN_COLLECTIONS = 500_000
_FAILING = {"problem": ("problem",), "warning": ("warning", "problem"), "never": ()}


@click.group(
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit status: 0 done, 1 failed, 2 bad usage, 3 written but a finding reached --fail-on.",
)
@click.version_option(regreport.__version__, message="regreport %(version)s")
def main() -> None:
    """Turn a data file and a formula into a regression report."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A pipe's default may have no minus sign.


def _run(
    verb: str, formula: str, data: str, output: Sequence[str], fail_on: str, **given: Any
) -> int:
    from regreport.api import outputs, reports

    given = {name: value for name, value in given.items() if value is not None}
    layout = {
        option.name: given.pop(option.name) for option in REPORT_OPTIONS if option.name in given
    }
    reports.Layout(**layout)
    outputs.check_destinations(output, [data])
    fit = getattr(regreport, verb)(formula, data, **given)
    report = fit.report(**layout)
    if output:
        report.save(*output)
    click.echo(report.summary())
    failing = [finding.code for finding in report.findings if finding.severity in _FAILING[fail_on]]
    if failing:
        click.echo(f"Findings reached --fail-on {fail_on}: {', '.join(failing)}.", err=True)
    return _FLAGGED if failing else 0


def _flag(option: Option) -> click.Option:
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


def _command(name: str, verb: Verb) -> click.Command:
    def run(**arguments: Any) -> None:
        try:
            sys.exit(_run(name, **arguments))
        except RegreportError as error:
            click.echo(f"Error: {error}", err=True)
            sys.exit(_BAD_USAGE if isinstance(error, UsageError) else _FAILED)
        except MemoryError:
            click.echo("Error: out of memory. Use fewer columns or rows.", err=True)
            sys.exit(_FAILED)

    parameters = [
        click.Argument(["formula"]),
        click.Argument(["data"]),
        click.Option(
            ["-o", "--output"],
            multiple=True,
            metavar="FILE",
            help="Write the report as .html, .pdf or .json. May be repeated.",
        ),
        *map(_flag, [*verb.options, *DATA_OPTIONS, *REPORT_OPTIONS]),
        click.Option(
            ["--fail-on"],
            type=click.Choice(list(_FAILING)),
            default="never",
            help="Exit with status 3 if a finding is this grave. Default: never.",
        ),
    ]
    example = (
        f"DATA is a file, - for standard input, or a database's URL.\n\nExample: regreport {name} "
        f"{verb.example} -o report.pdf"
    )
    return click.Command(name, params=parameters, callback=run, help=verb.help, epilog=example)


def script() -> None:
    """The entry point. A short process gains nothing from tracing its libraries for cycles."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        main(prog_name="regreport")
    finally:
        gc.freeze()


for _name, _verb in VERBS.items():
    main.add_command(_command(_name, _verb))
