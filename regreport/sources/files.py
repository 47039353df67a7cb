"""One file, read whole, and the reader that it calls for. Its content decides, not its name."""

from __future__ import annotations

import io
import time
from collections.abc import Collection
from pathlib import Path

from regreport.errors import DataError
from regreport.sources.reader import File, Reader
from regreport.sources.reading import Reading
from regreport.sources.storage import kind_of, reading, unpacked

MOST_UNPACKED_BYTES = 8 * 2**30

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


def format_of(start: bytes, suffix: str) -> str | None:
    """None for delimited text."""
    return "json" if suffix in (".jsonl", ".ndjson") else kind_of(start, _FORMATS)


def load(origin: Path | bytes, name: str) -> File:
    path = origin if isinstance(origin, Path) else None
    with reading(origin):
        modified = path.stat().st_mtime if path else time.time()
        saved = origin if isinstance(origin, bytes) else origin.read_bytes()
    with unpacked(saved, name) as file:
        content = io.BytesIO()
        while file.compression and (part := file.stream.read(2**24)):
            if content.tell() + content.write(part) > MOST_UNPACKED_BYTES:
                raise DataError(
                    f"{name} unpacks to over {MOST_UNPACKED_BYTES // 2**30} GiB. Unpack it first."
                )
    whole = content.getvalue() if file.compression else saved
    return File(name, path, saved, whole, file.suffix, file.compression, modified)


def reader_of(file: File, options: Reading, wanted: Collection[str]) -> Reader:
    """`wanted` are the folded names of some columns, which help to find the header."""
    kind = format_of(file.content, file.suffix)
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
                f"{file.name} is a database. Give it as sqlite:///{file.name}, with a query."
            )
        case "markup":
            raise DataError(
                f"{file.name} is a web page or a document, not a table. Check the export."
            )
    from regreport.sources.labelled import LabelledFile

    return LabelledFile(file, options, kind)
