"""Files as they lie on disk: perhaps packed, and perhaps changed since they were first read."""

from __future__ import annotations

import contextlib
import hashlib
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, NamedTuple

import pyarrow as pa

from regreport.errors import DataChangedError, DataError, listing
from regreport.sources.reader import File

_COMPRESSIONS = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh\d1AY&SY",
    "xz": rb"\xfd7zXZ\0",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "zip": rb"PK\x03\x04",
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_UNPACKING_ERRORS = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    NotImplementedError,
    pa.ArrowException,
)


class Stamp(NamedTuple):
    path: Path
    size: int
    modified_ns: int

    @classmethod
    def of(cls, path: Path) -> Stamp:
        with reading(path):
            status = path.stat()
        return cls(path, status.st_size, status.st_mtime_ns)

    def check(self) -> None:
        if not self.path.exists() or Stamp.of(self.path) != self:
            raise DataChangedError(
                f"{self.path.name} has changed since it was first read, so its rows no longer "
                "match. Run again once it is complete."
            )


@dataclass(frozen=True)
class LargeFiles(File):
    """Too large to hold, so their bytes are read again to be hashed, one file after another."""

    stamps: Sequence[Stamp] = ()

    @classmethod
    def of(
        cls, name: str, path: Path, stamps: Sequence[Stamp], compression: str | None
    ) -> LargeFiles:
        modified = max(stamp.modified_ns for stamp in stamps) / 1e9
        return cls(name, path, b"", b"", "", compression, modified, stamps)

    @cached_property
    def sha256(self) -> str:
        digest = hashlib.sha256()
        for stamp in self.stamps:
            stamp.check()
            with reading(stamp.path), stamp.path.open("rb") as saved:
                hashlib.file_digest(saved, lambda: digest)
            stamp.check()
        return digest.hexdigest()


class Unpacked(NamedTuple):
    stream: IO[bytes]
    suffix: str
    compression: str | None


@contextlib.contextmanager
def reading(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


@contextlib.contextmanager
def unpacked(origin: Path | bytes, name: str) -> Iterator[Unpacked]:
    with contextlib.ExitStack() as stack:
        with reading(origin):
            saved = (
                io.BytesIO(origin)
                if isinstance(origin, bytes)
                else stack.enter_context(origin.open("rb"))
            )
            compression, inner = kind_of(saved.read(200), _COMPRESSIONS), PurePath(name)
            saved.seek(0)
        try:
            stream: IO[bytes] = saved
            if compression == "zip":
                archive = stack.enter_context(zipfile.ZipFile(saved))
                if _WORKBOOK_PARTS & set(archive.namelist()):
                    compression = None
                    saved.seek(0)
                else:
                    member = _only_member(archive, name)
                    stream, inner = stack.enter_context(archive.open(member)), PurePath(member)
            elif compression:
                opened = (
                    lzma.open
                    if compression == "xz"
                    else lambda raw: pa.CompressedInputStream(raw, compression)
                )
                stream, inner = stack.enter_context(opened(saved)), PurePath(inner.stem)
            yield Unpacked(stream, inner.suffix.lower(), compression)
        except _UNPACKING_ERRORS as error:
            raise DataError(f"Cannot read {name}: {error}. It may be damaged or cut off.") from None


def kind_of(content: bytes, signatures: dict[str, bytes]) -> str | None:
    return next(
        (kind for kind, start in signatures.items() if re.match(start, content[:200])), None
    )


def _only_member(archive: zipfile.ZipFile, name: str) -> str:
    members = [m for m in archive.namelist() if not re.search(r"/$|(^|/)(__MACOSX/|\.)", m)]
    if len(members) != 1:
        raise DataError(
            f"{name} holds {listing(members) or 'no file'}. Unpack the one that is the table."
        )
    if archive.getinfo(members[0]).flag_bits & 1:
        raise DataError(f"{name} is locked with a password. Unpack it first.")
    return members[0]
