"""A progress bar on standard error, for work that lasts, and only on a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator

_DELAY_SECONDS = 1.0


@contextlib.contextmanager
def progress(label: str, total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount of work done."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda amount: None
        return
    from tqdm import tqdm

    bar = tqdm(
        desc=label, total=total, unit=unit, unit_scale=True, delay=_DELAY_SECONDS, leave=False
    )
    with bar:
        yield bar.update
