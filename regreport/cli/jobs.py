"""The commands for job files and stored results."""

import contextlib
import logging
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

import regreport
from regreport.cli import flags
from regreport.cli.statuses import exiting
from regreport.errors import OutputError, RunError, UsageError
from regreport.options import DATA_OPTIONS, STYLE_OPTIONS, Option

_SET = Option("set", dict, "A value for {name} in the job, as name=value. May be repeated.")
_OF_FILES = [
    option
    for option in DATA_OPTIONS
    if option.name not in ("by", "where", "query", "params", "scheduler")
]


@click.command(params=[flags.flag_for(_SET), flags.fail_on("the job's")])
@click.argument("job")
@click.option("--check", is_flag=True, help="Only validate the job, its columns and hypotheses.")
@click.option("--accept", is_flag=True, help="Make this run the baseline.")
@click.option("--log", metavar="FILE", help="Append a timestamped log; - is standard error.")
def run(job: str, log: str | None, **options: Any) -> None:
    """Run a job file. With no terminal, it prints nothing on success."""
    # The inner `exiting` writes to the log; the outer reports a log that cannot be opened.
    flags.prepare_to_draw([] if options["check"] else [".html"])  # Its outputs are not yet known.
    with exiting(), _logging(log), exiting():
        try:
            done = regreport.run(job, **options)
        except RunError as error:
            _show(error.run.report.summary)
            raise
        _show(done.report.summary if done else lambda: f"{job} is valid, and its columns exist.")


@click.command(params=[*map(flags.flag_for, _OF_FILES)])
@click.argument("data")
@click.option("-o", "--output", default="job.toml", metavar="FILE", help="Default: job.toml.")
@exiting()
def init(data: str, output: str, **options: Any) -> None:
    """Write a commented job file to start from."""
    from regreport.jobs.starter import write_starter

    write_starter(data, Path(output), flags.given(options))
    click.echo(f"Wrote {output}. Edit its formula, and then: regreport run {output}")


@click.command(params=[flags.OUTPUT, *map(flags.flag_for, STYLE_OPTIONS)])
@click.argument("results")
@click.option("--table", metavar="NAME", help="Write only this table; also as .png or .svg.")
@click.option("--figure", metavar="NAME", help="Write only this figure; also as .png or .svg.")
@click.option("--list", "is_listed", is_flag=True, help="List the names of the tables and figures.")
@exiting()
def render(
    results: str,
    output: Sequence[str],
    table: str | None,
    figure: str | None,
    is_listed: bool,
    **style: Any,
) -> None:
    """Make a report again from its JSON, without the data."""
    if (table or figure) and (not output or (table and figure)):
        raise UsageError("Give one --table or one --figure, and a file for it with -o.")
    flags.prepare_to_draw(output)
    report = regreport.load(results, **flags.given(style))
    if is_listed:
        click.echo(f"Tables\n{report.tables}\n\nFigures\n{report.figures}")
    if output:
        (report.tables[table] if table else report.figures[figure] if figure else report).save(
            *output
        )
    elif not is_listed:
        click.echo(report.summary())


@click.command()
@click.argument("folder")
@exiting()
def templates(folder: str) -> None:
    """Copy our templates into a folder, to change and then give as --templates."""
    from regreport.api.templates import copy_templates

    copy_templates(Path(folder).expanduser())
    click.echo(f"Wrote {folder}. Keep only the files and macros that you change.")


@click.command()
def schema() -> None:
    """Print the JSON Schema of stored results."""
    from regreport.api import stored

    click.echo(stored.schema(), nl=False)


def _show(text: Any) -> None:
    if sys.stdout.isatty():
        click.echo(text())


@contextlib.contextmanager
def _logging(path: str | None) -> Iterator[None]:
    if path is None:
        yield
        return
    try:
        handler = (
            logging.StreamHandler() if path == "-" else logging.FileHandler(path, encoding="utf-8")
        )
    except OSError as error:
        raise OutputError(f"Cannot write the log {path}: {error.strerror}.") from None
    handler.setFormatter(
        logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z")
    )
    log = logging.getLogger("regreport")
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        handler.close()


COMMANDS = [run, init, render, templates, schema]
