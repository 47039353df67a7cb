"""Where plots are drawn: here, or in a second process that loads matplotlib during the fit."""

from __future__ import annotations

import atexit
import contextlib
import functools
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Executor
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from regreport.language import current, speaking

if TYPE_CHECKING:
    from regreport.document.blocks import Figure
    from regreport.document.plots import Picture, Plot

_helper: ContextVar[Executor | None] = ContextVar("helper", default=None)


@contextlib.contextmanager
def second_process() -> Iterator[None]:
    """For a command that has only just started, and so has no threads that a fork could upset."""
    from concurrent.futures import ProcessPoolExecutor

    with contextlib.ExitStack() as stack:
        if "numpy" not in sys.modules and (os.cpu_count() or 1) > 1:
            with contextlib.suppress(OSError, NotImplementedError):  # Some hosts allow none.
                pool = ProcessPoolExecutor(1, initializer=_prepare)
                stack.callback(pool.shutdown, cancel_futures=True)
                pool.submit(int)  # The first task starts it.
                stack.callback(_helper.reset, _helper.set(pool))
        yield


class Drawings(Mapping["Plot | Picture", "Picture"]):
    """Of some figures' plots. Each is waited for only when it is looked up."""

    def __init__(self, figures: Iterable[Figure]) -> None:
        self._is_wide = {plot: len(f.plots) == 1 for f in figures for plot in f.plots}
        self.ordered: dict[Plot | Picture, Callable[[], Picture]] = {}

    def order(self) -> None:
        """A second process, if there is one, then draws while we set the text."""
        for plot, is_wide in self._is_wide.items():
            if plot not in self.ordered:
                self.ordered[plot] = _ordered(plot, is_wide)

    def __getitem__(self, plot: Plot | Picture) -> Picture:
        if plot not in self.ordered:
            self.order()
        return self.ordered[plot]()

    def __iter__(self) -> Iterator[Plot | Picture]:
        return iter(self._is_wide)

    def __len__(self) -> int:
        return len(self._is_wide)


def _ordered(plot: Plot | Picture, is_wide: bool) -> Callable[[], Picture]:
    """Gives a way to collect the picture. Without a second process, it is drawn only then."""
    from regreport.document.plots import Picture  # Not before the second process has started.

    if isinstance(plot, Picture):
        return lambda: plot
    draw, future = functools.partial(_draw, plot, is_wide, current().code), None
    with contextlib.suppress(BrokenExecutor):
        future = pool.submit(draw) if (pool := _helper.get()) else None

    def collect() -> Picture:
        # The process may have been killed for its memory.
        is_lost = future is None or isinstance(future.exception(), BrokenExecutor)
        return future.result() if future and not is_lost else draw()

    return functools.cache(collect)


def _prepare() -> None:
    import multiprocessing.util

    def follow_parent() -> None:
        parent: Any = multiprocessing.parent_process()
        parent.join()
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A forked process skips these, one of which removes a homeless matplotlib's cache.
    multiprocessing.util.Finalize(None, atexit._run_exitfuncs, exitpriority=0)
    _figures().warm_up()


def _draw(plot: Plot, is_wide: bool, language: str) -> Picture:
    figures = _figures()
    with speaking(language):
        picture: Picture = figures.draw(plot, figures.WIDE if is_wide else figures.HALF)
    return picture


@functools.cache
def _figures() -> Any:
    # With a read-only home matplotlib complains, and then copes.
    log = logging.getLogger("matplotlib")
    level = log.level
    log.setLevel(logging.ERROR)
    from regreport.render import figures

    log.setLevel(level)
    return figures
