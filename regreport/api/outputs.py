"""Writing files so that they appear whole or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from regreport.errors import OutputError, UsageError

FORMATS = {".html": "html", ".htm": "html", ".pdf": "pdf", ".json": "json"}

AnyPath = str | os.PathLike[str]


def check_destinations(paths: Sequence[AnyPath], inputs: Sequence[AnyPath]) -> dict[Path, str]:
    """Each path's format. A path that cannot or must not be written is refused before any work."""
    formats = {}
    for path in (Path(given).expanduser() for given in paths):
        if _is_among(path, inputs):
            raise UsageError(f"{path} is the input, and would be overwritten. Choose another name.")
        if path.suffix.lower() not in FORMATS:
            raise UsageError(
                f"Cannot tell a format from the name {path}. End it in .html, .pdf or .json."
            )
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
        formats[path] = FORMATS[path.suffix.lower()]
    return formats


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its destination, and only then move them all into place."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            staged[path] = _stage(path, content)
        for path, temporary in staged.items():
            temporary.replace(os.path.realpath(path))
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)


def _stage(path: Path, content: bytes) -> Path:
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".regreport-{secrets.token_hex(8)}.tmp")
    file = temporary.open("xb")
    try:
        with file:
            if target.exists():
                shutil.copymode(target, temporary)  # A private report stays private.
            if content:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
    except BaseException:
        temporary.unlink()
        raise
    return temporary


def _is_among(path: Path, others: Sequence[AnyPath]) -> bool:
    return os.path.exists(path) and any(os.path.exists(o) and path.samefile(o) for o in others)


def _unwritable(path: Path, error: OSError) -> OutputError:
    return OutputError(
        f"Cannot write {path}: {error.strerror}. Check the folder and its free space."
    )
