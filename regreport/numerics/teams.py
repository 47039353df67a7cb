"""The lasso's paths for every fold, shared out among teams and cores."""

from __future__ import annotations

import itertools
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor

from regreport.arrays import Floats
from regreport.numerics.folds import ProductLosses, RowLosses
from regreport.numerics.lasso import LassoPaths
from regreport.parallel import THREADS, serial_blas
from regreport.progress import progress

# With fewer columns, threads would mostly wait for the interpreter's lock.
_MANY_COLUMNS = 500
_LARGE_TEAM, _SMALL_TEAM = 32, 6


class Teams:
    """They depend on the problem alone, so that the number of cores cannot change a result."""

    def __init__(self, losses: ProductLosses | RowLosses, l1_ratio: float) -> None:
        count, n_columns = losses.correlations.shape
        self._is_threaded = n_columns >= _MANY_COLUMNS
        n_teams = -(-count // (_SMALL_TEAM if self._is_threaded else _LARGE_TEAM))
        edges = [-(-count * k // n_teams) for k in range(n_teams + 1)]
        self._teams = [
            LassoPaths(losses.team(slice(*span)), l1_ratio) for span in itertools.pairwise(edges)
        ]
        self.optima = [optima for team in self._teams for optima in team.optima]

    def extend(self, penalties: Floats) -> None:
        stopped = threading.Event()

        def advance(count: int) -> None:
            if stopped.is_set():  # Ctrl-C reaches only the main thread.
                raise CancelledError
            show(count)

        with (
            serial_blas(),
            progress("Lasso", len(self.optima) * len(penalties), "fit") as show,
            ThreadPoolExecutor(THREADS) as pool,
        ):
            each = pool.map if self._is_threaded else map
            try:
                list(each(lambda team: team.extend(penalties, advance), self._teams))
            finally:
                stopped.set()
