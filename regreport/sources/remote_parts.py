"""Parts that stay on Dask's workers. Only what a task makes of them comes back."""

from __future__ import annotations

import copy
import functools
import io
import pickle
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from regreport.errors import DataError, RegreportError
from regreport.extras import require
from regreport.sources.parts import Columns, Parted, Request, Unit
from regreport.sources.reader import File, Reader
from regreport.sources.reading import Reading
from regreport.sources.source import Source

T = TypeVar("T")

_FAN_IN = 8
_CONNECT_SECONDS = 10


class RemoteParts(Parted):
    """`delayed` gives each part's columns as a task. The user's own client is the default."""

    is_remote = True

    def __init__(
        self,
        origin: File | str,
        first: Reader,
        delayed: Callable[[Request], list[Any]],
        **more: Any,
    ) -> None:
        super().__init__(origin, first, **more)
        self._dask, self._delayed, self._client = (
            require("dask", "dask", "A cluster"),
            delayed,
            None,
        )
        if address := first.options.scheduler:
            distributed = require("distributed", "dask", "A cluster")
            try:
                self._client = distributed.Client(
                    address, timeout=_CONNECT_SECONDS, set_as_default=False
                )
            except (OSError, ValueError) as error:
                raise DataError(
                    f"Cannot reach the scheduler at {address}: {error}. Check that it runs."
                ) from None
            weakref.finalize(self, self._client.close)

    def _gather(
        self,
        request: Request,
        task: Callable[[int, Columns], T],
        merge: Callable[[T, T], T],
        which: Sequence[int] | None,
    ) -> T:
        delayed, parts = self._dask.delayed, self._delayed(request)
        work = delayed(_packed((task, merge)), traverse=False)
        results = [
            delayed(_visit)(work, k, parts[k])
            for k in (range(len(parts)) if which is None else which)
        ]
        while len(results) > 1:
            results = [
                delayed(_merge)(work, *results[k : k + _FAN_IN])
                for k in range(0, len(results), _FAN_IN)
            ]
        return self._compute(results[0])  # type: ignore[no-any-return]

    def _iterate(self, request: Request) -> Iterator[Columns]:
        return map(self._compute, self._delayed(request))

    def _compute(self, delayed: Any) -> Any:
        try:
            return delayed.compute(scheduler=self._client)
        except Exception as error:
            if type(error).__module__.partition(".")[0] not in ("distributed", "concurrent"):
                raise
            raise RegreportError(f"The cluster failed: {error}") from error


class RemoteFiles(RemoteParts):
    """The workers read the files themselves, and keep what was costly to parse."""

    def __init__(self, origin: File, first: Reader, units: Sequence[Unit], **more: Any) -> None:
        super().__init__(origin, first, self._loaded, **more)
        self._units, self._kept = units, list[tuple[Request, list[Any]]]()
        self._is_cheap = all(unit.sizes is not None for unit in units)
        self.sizes = [sum(unit.sizes or ()) for unit in units] if self._is_cheap else []

    def _loaded(self, request: Request) -> list[Any]:
        delayed = self._dask.delayed
        for earlier, parts in self._kept:
            if request.hints.items() <= earlier.hints.items():
                places = [list(earlier.hints).index(place) for place in request.hints]
                return [delayed(_some)(part, places) for part in parts]
        parts = [delayed(_load)(_packed((unit, request))) for unit in self._units]
        if not self._is_cheap and self._client:
            self._kept.append((request, parts := self._client.persist(parts)))
        return parts


def from_dask(frame: Any, options: Reading) -> Reader:
    import dask

    from regreport.sources.frame import Frame

    options.allow_only("a data frame", "scheduler")
    first = Frame(frame._meta, replace(options, scheduler=None))
    first.options = options

    def delayed(request: Request) -> list[Any]:
        own = [frame.columns[place] for place in request.hints]
        # Tuning would join partitions, in a way that depends on the columns.
        with dask.config.set({"optimization.tune.active": False}):
            partitions = frame[own].to_delayed()
        if len(partitions) != frame.npartitions:
            partitions = frame[own].to_delayed(optimize_graph=False)
        load = _packed((request, options))
        return [dask.delayed(_from_partition)(load, partition) for partition in partitions]

    return RemoteParts("the data frame", first, delayed)


def _packed(work: object) -> bytes:
    """Without any source that its closures reach, which may hold the rows of a whole table."""
    cloudpickle = require("cloudpickle", "dask", "A cluster")

    class Packer(cloudpickle.Pickler):  # type: ignore[misc,name-defined]
        def reducer_override(self, value: object) -> Any:
            return (tuple, ()) if isinstance(value, Source) else super().reducer_override(value)

    Packer(content := io.BytesIO()).dump(work)
    return content.getvalue()


def _visit(work: bytes, index: int, columns: Columns) -> Any:
    return pickle.loads(work)[0](index, columns)


def _merge(work: bytes, *results: Any) -> Any:
    """A merge may write to its inputs, which Dask would use again if this task's worker died."""
    return functools.reduce(pickle.loads(work)[1], copy.deepcopy(results))


def _load(work: bytes) -> Columns:
    unit, request = pickle.loads(work)
    [columns] = unit.parts(request)
    return columns  # type: ignore[no-any-return]


def _some(columns: Columns, places: list[int]) -> Columns:
    return [columns[place] for place in places]


def _from_partition(work: bytes, partition: Any) -> Columns:
    from regreport.sources.frame import Frame

    request, options = pickle.loads(work)
    names = [request.names[place] for place in request.hints]
    own = options.for_columns(names)
    return Frame(partition.set_axis(names, axis=1), own).hinted(
        dict(enumerate(request.hints.values()))
    )
