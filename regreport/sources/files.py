"""A file's bytes, unpacked, and the reader that they call for. Content decides, not the name."""

from __future__ import annotations

import io
import lzma
import re
import sys
import time
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path, PurePath
from typing import IO

import pyarrow as pa

from regreport.errors import DataError, listing
from regreport.sources.reader import File, Reader
from regreport.sources.reading import Reading

STANDARD_INPUT = "-"
MOST_UNPACKED_BYTES = 8 * 2**30

_COMPRESSIONS = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh\d1AY&SY",
    "xz": rb"\xfd7zXZ\0",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "zip": rb"PK\x03\x04",
}
_FORMATS = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x00-\x1f]",
    "feather": rb"ARROW1\0",
    "sqlite": rb"SQLite format 3\0",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sav": rb"\$FL[23]",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "json": rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"',
    "markup": rb"(?i:(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml))|%PDF-",
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def open_file(name: str, options: Reading, wanted: Collection[str]) -> Reader:
    """`wanted` are the folded names of some columns, which help to find the header."""
    file = _load(name)
    kind = "json" if file.suffix in (".jsonl", ".ndjson") else _kind(file.content, _FORMATS)
    match kind:
        case None:
            from regreport.sources.delimited import DelimitedFile

            return DelimitedFile(file, options, wanted)
        case "workbook":
            from regreport.sources.workbook import Sheet

            return Sheet(file, options, wanted)
        case "parquet" | "feather":
            from regreport.sources import arrow

            return (arrow.from_parquet if kind == "parquet" else arrow.from_feather)(file, options)
        case "json":
            from regreport.sources.records import JsonRecords

            return JsonRecords(file, options)
        case "sqlite":
            raise DataError(
                f"{file.name} is a database. Give it as sqlite:///{name}, with a query."
            )
        case "markup":
            raise DataError(
                f"{file.name} is a web page or a document, not a table. Check the export."
            )
    from regreport.sources.labelled import LabelledFile

    return LabelledFile(file, options, kind)


def _load(given: str) -> File:
    try:
        if given == STANDARD_INPUT:
            path, name, saved = None, "standard input", sys.stdin.buffer.read()
            modified = time.time()
        else:
            path = Path(given).expanduser().absolute()
            name, modified, saved = path.name, path.stat().st_mtime, path.read_bytes()
    except (OSError, ValueError) as error:
        raise DataError(
            f"Cannot read {given}: {getattr(error, 'strerror', error)}. Check the path."
        ) from None
    compression, inner = _kind(saved, _COMPRESSIONS), PurePath(name)
    if compression is None:
        return File(name, path, saved, saved, inner.suffix.lower(), None, modified)
    try:
        if compression != "zip":
            stream, inner = _decompressing(saved, compression), PurePath(inner.stem)
        elif _WORKBOOK_PARTS & set((archive := zipfile.ZipFile(io.BytesIO(saved))).namelist()):
            return File(name, path, saved, saved, inner.suffix.lower(), None, modified)
        else:
            member = _only_member(archive, name)
            stream, inner = archive.open(member), PurePath(member)
        with stream:
            content = _bounded(stream, name)
    except (
        OSError,
        EOFError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
        RuntimeError,
        pa.ArrowException,
    ) as error:
        raise DataError(f"Cannot unpack {name}: {error}. It may be damaged or cut off.") from None
    return File(name, path, saved, content, inner.suffix.lower(), compression, modified)


def _kind(content: bytes, signatures: dict[str, bytes]) -> str | None:
    return next(
        (kind for kind, start in signatures.items() if re.match(start, content[:200])), None
    )


def _decompressing(saved: bytes, compression: str) -> IO[bytes]:
    if compression == "xz":
        return lzma.LZMAFile(io.BytesIO(saved))
    stream: IO[bytes] = pa.CompressedInputStream(pa.BufferReader(saved), compression)
    return stream


def _only_member(archive: zipfile.ZipFile, name: str) -> str:
    members = [m for m in archive.namelist() if not re.search(r"/$|(^|/)(__MACOSX/|\.)", m)]
    if len(members) != 1:
        raise DataError(
            f"{name} holds {listing(members) or 'no file'}. Unpack the one that is the table."
        )
    return members[0]


def _bounded(stream: IO[bytes], name: str) -> bytes:
    content = io.BytesIO()
    while part := stream.read(2**24):
        content.write(part)
        if content.tell() > MOST_UNPACKED_BYTES:
            raise DataError(
                f"{name} unpacks to over {MOST_UNPACKED_BYTES // 2**30} GiB. Unpack it first."
            )
    return content.getvalue()
