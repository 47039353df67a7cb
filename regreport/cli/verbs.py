"""A command for each verb."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import regreport
from regreport.cli import flags
from regreport.cli.statuses import exiting
from regreport.options import DATA_OPTIONS, REPORT_OPTIONS, VERBS, Verb


@exiting()
def _fit(
    verb: str, formula: str, data: str, output: Sequence[str], fail_on: str | None, **given: Any
) -> None:
    if "by" not in flags.given(given):
        flags.prepare_to_draw(output)
    from regreport.api import outputs
    from regreport.api.layout import Layout
    from regreport.api.outcome import Run
    from regreport.api.thresholds import Threshold

    given = flags.given(given)
    layout = {o.name: given.pop(o.name) for o in REPORT_OPTIONS if o.name in given}
    Layout.of(layout)
    threshold = Threshold(fail_on or "never")
    outputs.check_destinations(output, [data])
    report = getattr(regreport, verb)(formula, data, **given).report(**layout)
    if "by" in given:
        run = Run(
            report.save(*output) if output else report.index(),
            [*map(Path, output)],
            report.failures,
        )
    else:
        if output:
            report.save(*output)
        run = Run(report, [*map(Path, output)], {})
    click.echo(run.report.summary())
    run.require_sound(threshold)


def _command(name: str, verb: Verb) -> click.Command:
    parameters = [
        click.Argument(["formula"]),
        click.Argument(["data"]),
        flags.OUTPUT,
        *map(flags.flag_for, [*verb.options, *DATA_OPTIONS, *REPORT_OPTIONS]),
        flags.fail_on("never"),
    ]
    epilog = (
        "DATA is a file, - for standard input, or a database's URL.\n\n"
        f"Example: regreport {name} {verb.example} -o report.pdf"
    )
    callback = functools.partial(_fit, name)
    return click.Command(name, params=parameters, callback=callback, help=verb.help, epilog=epilog)


COMMANDS = [_command(name, verb) for name, verb in VERBS.items()]
