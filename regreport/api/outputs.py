"""Writing files so that they appear whole or not at all."""

from __future__ import annotations

import contextlib
import os
import secrets
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Self

from regreport.errors import OutputError, UsageError
from regreport.render import formats

REPORT_FORMATS = (*formats.DOCUMENTS, "json")

_TEMPORARY = ".regreport-{}.tmp"
_ABANDONED_SECONDS = 2 * 86_400

AnyPath = str | os.PathLike[str]
# Bytes, or what writes them.
Content = bytes | Callable[[IO[bytes]], None]


def check_destinations(
    paths: Sequence[AnyPath], inputs: Sequence[AnyPath], known: Sequence[str] = REPORT_FORMATS
) -> dict[Path, str]:
    """Each path's format. A path that cannot or must not be written is refused before any work."""
    found = {}
    for path in (Path(given).expanduser() for given in paths):
        refuse_input(path, inputs)
        found[path] = format_of(path, known)
        try:
            if path.exists() and not path.is_file():
                raise OutputError(
                    f"Cannot write {path}: it is not an ordinary file. Choose another name."
                )
            _stage(path, b"").unlink()
        except FileNotFoundError:
            raise OutputError(
                f"Cannot write {path}: there is no folder {path.parent}. Create it first."
            ) from None
        except OSError as error:
            raise _unwritable(path, error) from None
    return found


def format_of(path: Path, known: Sequence[str] = REPORT_FORMATS) -> str:
    format = "html" if path.suffix.lower() == ".htm" else path.suffix.lower()[1:]
    if format not in known:
        raise UsageError(
            f"Cannot tell a format from the name {path}. End it in .{', .'.join(known[:-1])} or "
            f".{known[-1]}."
        )
    if format in formats.DOCUMENTS:
        formats.module_of(format)  # A missing extra then shows before any work.
    return format


def refuse_input(path: Path, inputs: Sequence[AnyPath]) -> None:
    if os.path.exists(path) and any(
        os.path.exists(other) and path.samefile(other) for other in inputs
    ):
        raise UsageError(f"{path} is the input, and would be overwritten. Choose another name.")


def make_folder_for(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from None


class Batch:
    """Files are written beside their destinations, and moved into place only if all goes well."""

    def __init__(self) -> None:
        self._staged: dict[Path, Path] = {}

    def __enter__(self) -> Self:
        return self

    def stage(self, path: Path, content: Content) -> None:
        target = Path(os.path.realpath(path))
        if target.is_dir():
            raise OutputError(f"Cannot write {path}: it is a folder. Choose another name.")
        try:
            if target in self._staged:
                self._staged.pop(target).unlink()
            self._staged[target] = _stage(path, content)
        except OSError as error:
            raise _unwritable(path, error) from None

    def stage_all(self, files: Mapping[Path, bytes], inputs: Sequence[AnyPath] = ()) -> None:
        """In folders that are made as needed."""
        for path, content in files.items():
            refuse_input(path, inputs)
            make_folder_for(path)
            self.stage(path, content)

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            if kind is None:
                self._move()
        finally:
            for temporary in self._staged.values():
                temporary.unlink(missing_ok=True)

    def _move(self) -> None:
        folders = sorted({target.parent for target in self._staged})
        with _locked(folders), _uninterrupted():
            for target, temporary in self._staged.items():
                try:
                    temporary.replace(target)
                except OSError as error:
                    raise _unwritable(target, error) from None
            for folder in folders:
                _sweep(folder)


@contextlib.contextmanager
def _locked(folders: Sequence[Path]) -> Iterator[None]:
    """Two runs take turns, so that their files do not mix. The lock dies with its process."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            for folder in folders:
                with contextlib.suppress(OSError):  # A folder may be open only to writing.
                    descriptor = os.open(folder, os.O_RDONLY)
                    stack.callback(os.close, descriptor)
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """A request to stop waits until every file is in place."""
    is_main = threading.current_thread() is threading.main_thread()
    stops = [
        n for n in (signal.SIGINT, signal.SIGTERM) if is_main and signal.getsignal(n) is not None
    ]
    caught: list[int] = []
    handlers = {n: signal.signal(n, lambda number, frame: caught.append(number)) for n in stops}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for stop in caught[:1]:
            signal.raise_signal(stop)


def _sweep(folder: Path) -> None:
    """Remove what a run that was killed outright left behind."""
    for leftover in folder.glob(_TEMPORARY.format("?" * 16)):
        with contextlib.suppress(OSError):
            if leftover.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                leftover.unlink()


def _stage(path: Path, content: Content) -> Path:
    target = Path(os.path.realpath(path))
    temporary = target.with_name(_TEMPORARY.format(secrets.token_hex(8)))
    file = temporary.open("xb")
    try:
        with file:
            if target.exists():
                shutil.copymode(target, temporary)  # A private report stays private.
            if content:
                if isinstance(content, bytes):
                    file.write(content)
                else:
                    content(file)
                file.flush()
                os.fsync(file.fileno())
    except BaseException:
        temporary.unlink()
        raise
    return temporary


def _unwritable(path: Path, error: OSError) -> OutputError:
    return OutputError(
        f"Cannot write {path}: {error.strerror}. Check the folder and its free space."
    )
