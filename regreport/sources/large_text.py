"""A text file too large to hold. Its two ends show its layout, and the rest is read in blocks."""

from __future__ import annotations

import bisect
import codecs
import itertools
from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import IO, Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from regreport.errors import DataError
from regreport.parallel import mapped
from regreport.sources.chunk import StoredColumn
from regreport.sources.decoding import encoding_of, undecodable
from regreport.sources.delimited import DelimitedFile
from regreport.sources.lines import Lines, line_ends, regular
from regreport.sources.local_parts import LocalParts
from regreport.sources.parts import Columns, Request
from regreport.sources.reader import File, Reader
from regreport.sources.reading import Reading
from regreport.sources.storage import Stamp, unpacked
from regreport.sources.summaries import Sums

BLOCK_BYTES = 8 * 2**20
_END_BYTES = 2 * 2**20
_LONGEST_ROW = 64 * 2**20


class Stretch(Struct, frozen=True):
    """The lines that start within some `bytes` of a file, or all, less some at either end."""

    name: str
    stamp: Stamp
    ends: Ends
    constants: Mapping[str, str]
    n_skipped: int
    n_dropped: int
    bytes: range | None = None
    sizes: None = None
    # Each block's first line and number of lines, once they have been read.
    extents: list[tuple[int, int]] = []

    def parts(self, request: Request) -> Iterator[Columns]:
        return mapped(
            lambda lines: request.of(_Block(lines, self.ends), self.constants), self.blocks()
        )

    def blocks(self) -> Iterator[Lines]:
        self.stamp.check()
        line, extents, rest = 1 + self.n_skipped, [], b""
        n_skipped, separator = self.n_skipped, self.ends.separator
        for more, is_last in _with_last(self._pieces()):
            text = rest + more if rest else more
            start = 0
            while n_skipped and (end := text.find(b"\n", start) + 1):
                start, n_skipped = end, n_skipped - 1
            stop = (
                len(text)
                if is_last and not self.n_dropped
                else _before_lines(
                    text, self.n_dropped + (is_last and text.endswith(b"\n")) - is_last
                )
            )
            lines = Lines(
                self.name,
                text,
                separator,
                start,
                max(stop, start),
                line,
                self.ends.facts.get("footer", 0) if is_last else None,
            )
            while (
                not is_last
                and len(text) < _LONGEST_ROW
                and (opened := lines.open_quote()) is not None
            ):
                lines.stop = max(opened, start)
            lines.refuse_open_quote()
            rest = text[lines.stop :]
            if lines.stop > start or is_last:
                count = line_ends(text, start, lines.stop)
                extents.append((line, count + (lines.stop > start and text[lines.stop - 1] != 10)))
                line += count
                yield _regularised(lines)
        self.extents[:] = extents

    def _pieces(self) -> Iterator[Any]:
        with unpacked(self.stamp.path, self.name) as file:
            if self.bytes is None:
                yield from _decoded(
                    iter(lambda: file.stream.read(BLOCK_BYTES), b""), self.ends.coding, self.name
                )
                return
            if self.bytes.start:
                file.stream.seek(self.bytes.start - 1)
                file.stream.readline()
            content = file.stream.read(max(self.bytes.stop - file.stream.tell(), 0))
            content += file.stream.readline() if content[-1:] not in b"\n" else b""
            yield from _decoded(iter([content]), self.ends.coding, self.name)


class Ends(DelimitedFile):
    """The first and last lines of a large file, read as if they were all of it."""

    def __init__(self, name: str, stamp: Stamp, options: Reading, wanted: Collection[str]) -> None:
        self._name, self._stamp = name, stamp
        with unpacked(stamp.path, name) as file:
            head = file.stream.read(_END_BYTES)
            encoding = options.encoding or encoding_of(head, name)
            self.coding = encoding, b"\n" not in head
            self.is_seekable = not (
                file.compression or encoding.startswith(("utf-16", "utf-32")) or self.coding[1]
            )
            text, self.line_bytes = (
                self._joined(head, file.stream),
                len(head) / (line_ends(head, 0, len(head)) + 1),
            )
        whole = File(name, stamp.path, b"", text, "", file.compression, 0.0)
        super().__init__(whole, replace(options, encoding="utf-8", scheduler=None), wanted)
        self.options, self.facts["encoding"] = options, encoding.removesuffix("-sig")

    def stretches(self, constants: Mapping[str, str]) -> list[Stretch]:
        """One for the whole file or, on a cluster, one for each block."""
        whole = self._stretch(constants)
        if not self.options.scheduler:
            return [whole]
        if not self.is_seekable:
            raise DataError(
                f"Workers cannot share {self.name}, which is packed or in UTF-16. Save it as "
                "Parquet, or in several files."
            )
        size = self._stamp.size
        edges = [*range(0, max(size - BLOCK_BYTES // 2, 1), BLOCK_BYTES), size]
        return [
            replace(
                whole,
                name=f"{self.name}, from byte {start:,}," if start else self.name,
                n_skipped=0 if start else whole.n_skipped,
                n_dropped=whole.n_dropped if stop == size else 0,
                bytes=range(start, stop),
            )
            for start, stop in itertools.pairwise(edges)
        ]

    def __getstate__(self) -> dict[str, Any]:
        """Workers need only what was learned from the text."""
        _ = self.mark
        return self.__dict__ | {"_whole": None, "_body": [], "file": None}

    def _stretch(self, constants: Mapping[str, str]) -> Stretch:
        data = self.data
        below = data.text[data.stop :]
        n_dropped = below.count(b"\n") + (below[-1:] not in b"\n")
        return Stretch(self._name, self._stamp, self, constants, data.first_line - 1, n_dropped)

    def _sums(self, places: Sequence[int]) -> list[Sums]:
        parts = self._stretch({}).parts(Request(self.names, dict.fromkeys(places)))
        each = ([*map(Sums.of, columns)] for columns in parts)
        return [Sums(*np.sum(sums, axis=0)) for sums in zip(*each, strict=True)]

    def _joined(self, head: bytes, stream: IO[bytes]) -> bytes:
        skips = self.is_seekable and self._stamp.size > 2 * _END_BYTES
        if skips:
            head += stream.readline()
            stream.seek(-_END_BYTES, 2)
            stream.readline()
        rest = iter(lambda: stream.read(_END_BYTES), b"")
        pieces = _decoded(itertools.chain([head], rest), self.coding, self._name)
        first, last = next(pieces), deque(enumerate(pieces), 2)
        tail = b"".join(piece for _, piece in last)
        if not skips and (not last or not last[0][0]):
            return first + tail
        # Each end is cut where a row does, and not within a quoted value.
        first, tail = first[: first.rfind(b"\n") + 1], tail[tail.find(b"\n") + 1 :]
        for _ in range(20 if b'"' in first or b'"' in tail else 0):
            if first.count(b'"') % 2:
                first = first[: first.rfind(b"\n", 0, first.rfind(b'"')) + 1]
            if tail.count(b'"') % 2:
                tail = tail[tail.find(b"\n", tail.find(b'"')) + 1 :]
        return first + tail


class LargeText(LocalParts):
    row_noun = "line"
    units: Sequence[Stretch]

    def __init__(self, origin: File, first: Ends, units: Sequence[Stretch]) -> None:
        super().__init__(origin, first, units)
        self._expected = int(first._stamp.size / first.line_bytes) if first.is_seekable else None
        self._blocks: Iterator[Lines] = iter(())
        self._current: tuple[int, Sequence[int]] = (2**62, ())

    def row_numbers(self, positions: Sequence[int]) -> list[int]:
        starts, numbers = [0, *itertools.accumulate(self.sizes)], {}
        for position in sorted(positions):
            index = bisect.bisect(starts, position) - 1
            numbers[position] = self._lines_of(index)[position - starts[index]]
        return [numbers[position] for position in positions]

    def _lines_of(self, index: int) -> Sequence[int]:
        """A block with blank lines, or values that span lines, is read again."""
        first, count = self.units[0].extents[index]
        if count == self.sizes[index]:
            return range(first, first + count)
        if index != self._current[0]:
            if index < self._current[0]:
                self._blocks, self._current = self.units[0].blocks(), (-1, ())
            lines = next(itertools.islice(self._blocks, index - self._current[0] - 1, None))
            self._current = index, [row.line for row in lines.rows()]
        return self._current[1]

    def _guess_rows(self) -> int | None:
        return self._expected


class _Block(Reader):
    def __init__(self, lines: Lines, ends: Ends) -> None:
        super().__init__(lines.name, ends.names, replace(ends.options, rename={}))
        self._lines, self._ends = lines, ends

    def _read(self, places: Sequence[int]) -> list[StoredColumn]:
        spellings = {
            k: replace(self.spelling(k), elsewhere=self._ends.spelling(k).elsewhere) for k in places
        }
        return self._lines.columns(len(self.names), spellings, self._ends.mark, threads=False)


def _decoded(pieces: Iterator[bytes], coding: tuple[str, bool], name: str) -> Iterator[bytes]:
    """As UTF-8. `coding` is the encoding, and whether lines end in a carriage return alone."""
    encoding, has_returns = coding
    decoder = codecs.getincrementaldecoder(encoding)()
    for number, piece in enumerate(pieces):
        try:
            piece = piece if encoding.startswith("utf-8") else decoder.decode(piece).encode()
        except UnicodeError as error:
            raise undecodable(name, encoding, error) from None
        piece = piece if number else piece.removeprefix(codecs.BOM_UTF8)
        yield piece.replace(b"\r", b"\n") if has_returns else piece


def _with_last(pieces: Iterator[bytes]) -> Iterator[tuple[bytes, bool]]:
    current = next(pieces, b"")
    for following in pieces:
        yield current, False
        current = following
    yield current.removesuffix(b"\x1a"), True


def _before_lines(text: bytes, count: int) -> int:
    """The end of the last whole line but `count`."""
    end = len(text)
    for _ in range(count + 1):
        end = max(text.rfind(b"\n", 0, end), 0)
    return end + 1 if text[end : end + 1] == b"\n" else 0


def _regularised(lines: Lines) -> Lines:
    if regular(lines.text, lines.separator) is lines.text:
        return lines
    text = regular(lines.text[lines.start : lines.stop], lines.separator)
    return replace(lines, text=text, start=0, stop=len(text))
