"""The command line: options become calls of the public API."""

import gc
import io
import os
import signal
import sys

import click

import regreport
from regreport.cli import jobs, verbs


@click.group(
    commands=[*verbs.COMMANDS, *jobs.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit status: 0 done, 1 failed, 2 bad usage, 3 written but a finding reached --fail-on.",
)
@click.version_option(regreport.__version__, message="regreport %(version)s")
def main() -> None:
    """Turn data and a formula into a regression report."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A pipe's default may have no minus sign.


def script() -> None:
    """The entry point. A short process gains nothing from tracing its libraries for cycles."""
    gc.set_threshold(500_000)
    # Idle BLAS threads otherwise spin at length, on cores that we have other work for.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # A scheduler's request to stop then removes half-written files and stops any workers.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        main(prog_name="regreport")
    finally:
        gc.freeze()
