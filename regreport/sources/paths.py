"""What a path stands for: a small file to read whole, or a table in parts."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from regreport.errors import DataError, NoRowsError, UsageError
from regreport.sources import files, folders
from regreport.sources.chunk import ColumnType, StoredColumn
from regreport.sources.reader import Reader
from regreport.sources.reading import Reading
from regreport.sources.storage import LargeFiles, Stamp, reading, unpacked

if TYPE_CHECKING:
    from regreport.sources.parts import Columns, Request, Unit

STANDARD_INPUT = "-"
# Of text once unpacked, or of Parquet once decoded.
MOST_WHOLE_BYTES = 128 * 2**20
_SMALL_BYTES = 50_000


class _Member(NamedTuple):
    name: str
    stamp: Stamp
    kind: str | None
    compression: str | None
    is_large: bool


class _WholeFile(Struct, frozen=True):
    name: str
    stamp: Stamp
    options: Reading
    wanted: Collection[str]
    constants: Mapping[str, str]
    sizes: None = None

    def reader(self) -> Reader:
        self.stamp.check()
        reader = files.reader_of(
            files.load(self.stamp.path, self.name),
            replace(self.options, scheduler=None),
            self.wanted,
        )
        reader.options = self.options
        return reader

    def parts(self, request: Request) -> Iterator[Columns]:
        try:
            yield request.of(self.reader(), self.constants)
        except NoRowsError:
            yield [StoredColumn(ColumnType("logical"), np.zeros(0)) for _ in request.hints]


def open_path(given: str, options: Reading, wanted: Collection[str]) -> Reader:
    if "\0" in given:
        raise UsageError(f"{given!r} is not a path.")
    if given == STANDARD_INPUT:
        return files.reader_of(
            files.load(sys.stdin.buffer.read(), "standard input"), options, wanted
        )
    path = Path(given).expanduser().absolute()
    if found := folders.members(given):
        root, paths = found
        members = [_member(p, p.relative_to(root).as_posix()) for p in paths]
        return _parted(path, members, [folders.constants(root, p) for p in paths], options, wanted)
    if os.path.isfile(path) and (
        options.scheduler or Stamp.of(path).size > min(_SMALL_BYTES, MOST_WHOLE_BYTES)
    ):
        member = _member(path, path.name)
        if member.is_large or options.scheduler:
            return _parted(path, [member], [{}], options, wanted)
    with reading(given):
        path.stat()
    return files.reader_of(files.load(path, path.name), options, wanted)


def _member(path: Path, name: str) -> _Member:
    stamp = Stamp.of(path)
    with unpacked(path, name) as file:
        kind, size = files.format_of(start := file.stream.read(200), file.suffix), stamp.size
        if kind is None and file.compression:
            size = len(start)
            while size <= MOST_WHOLE_BYTES and (more := file.stream.read(2**22)):
                size += len(more)
    if kind == "parquet" and not file.compression:
        from regreport.sources.large_parquet import count_cells

        return _Member(
            name, stamp, kind, None, max(size, 8 * count_cells(name, stamp)) > MOST_WHOLE_BYTES
        )
    return _Member(
        name, stamp, kind and "other", file.compression, kind is None and size > MOST_WHOLE_BYTES
    )


def _parted(
    path: Path,
    members: list[_Member],
    constants: list[dict[str, str]],
    options: Reading,
    wanted: Collection[str],
) -> Reader:
    from regreport.sources import large_parquet, large_text
    from regreport.sources.local_parts import LocalParts

    units: list[Unit] = []
    first: Any = None
    for member, own in zip(members, constants, strict=True):
        with contextlib.suppress(NoRowsError):
            if member.kind == "parquet":
                first = first or large_parquet.described(member.name, member.stamp, options)
                units += large_parquet.row_groups(member.name, member.stamp, options, own)
            elif member.is_large:
                ends = large_text.Ends(member.name, member.stamp, options, wanted)
                first, units = first or ends, [*units, *ends.stretches(own)]
            else:
                units.append(whole := _WholeFile(member.name, member.stamp, options, wanted, own))
                first = first or whole.reader()
    if first is None:
        raise DataError(f"{path.name} has no rows of data. Check the export.")
    stamps = [member.stamp for member in members]
    origin = LargeFiles.of(path.name, path, stamps, members[0].compression)
    is_parquet = all(member.kind == "parquet" for member in members)
    more = {
        "constants": [name for name in constants[0] if name not in first.names],
        "known": large_parquet.known_types(stamps) if is_parquet else {},
    }
    if options.scheduler:
        from regreport.sources.remote_parts import RemoteFiles

        return RemoteFiles(origin, first, units, **more)
    if isinstance(first, large_text.Ends) and stamps[0].path == path:
        return large_text.LargeText(origin, first, units)  # type: ignore[arg-type]
    return LocalParts(origin, first, units, **more)
