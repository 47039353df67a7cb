"""What was costly to parse, kept in memory up to a budget and then in a temporary file."""

from __future__ import annotations

import pickle
import tempfile
import weakref
from collections.abc import Hashable
from typing import IO, Any

from regreport.errors import DataError

MOST_HELD_BYTES = 256 * 2**20


class Spool:
    """The file has no name, so only we can read it, and it goes with the process."""

    def __init__(self) -> None:
        self._held: dict[Hashable, Any] = {}
        self._spans: dict[Hashable, tuple[int, int]] = {}
        self._room = MOST_HELD_BYTES
        self._file: IO[bytes] | None = None

    def put(self, key: Hashable, value: Any, size: int) -> None:
        if size <= self._room:
            self._held[key], self._room = value, self._room - size
            return
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            start, content = self._file.seek(0, 2), memoryview(pickle.dumps(value, 5))
            self._spans[key] = start, len(content)
            while content:
                content = content[self._file.write(content) :]
        except OSError as error:
            raise DataError(
                f"Cannot keep the parsed columns in a temporary file: {error.strerror}. Set "
                "TMPDIR to a folder with room for them."
            ) from None

    def get(self, key: Hashable) -> Any:
        if key in self._held:
            return self._held[key]
        assert self._file is not None
        start, size = self._spans[key]
        self._file.seek(start)
        return pickle.loads(self._file.read(size))
