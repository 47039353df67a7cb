"""Errors as messages and exit statuses."""

import contextlib
import logging
import sys
from collections.abc import Iterator

import click

from regreport.errors import RegreportError, RunError, UsageError

_FAILED, _BAD_USAGE = 1, 2


@contextlib.contextmanager
def exiting() -> Iterator[None]:
    try:
        yield
        return
    except RunError as error:
        message, status = str(error), error.status
    except RegreportError as error:
        message, status = (
            f"Error: {error}",
            _BAD_USAGE if isinstance(error, UsageError) else _FAILED,
        )
    except MemoryError:
        message, status = "Error: out of memory. Use fewer columns or rows.", _FAILED
    if (log := logging.getLogger("regreport")).handlers:
        log.error("Exit status %d. %s", status, message)
    click.echo(message, err=True)
    sys.exit(status)
