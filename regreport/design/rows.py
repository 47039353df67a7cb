"""The rows that a model uses: those complete in its columns, with a count of the rest."""

from __future__ import annotations

import contextlib
import functools
import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from regreport.arrays import Floats, Integers
from regreport.design.expressions import BadValueError
from regreport.design.learning import Question
from regreport.design.missing_codes import CODES, refuse_codes
from regreport.design.roles import Weighting
from regreport.errors import DataError
from regreport.sources.chunk import Chunk, Labels, missing
from regreport.sources.pack import CACHED_CELLS
from regreport.sources.source import Source

_SCREENED_CELLS = 2**17


class Tally(Struct, frozen=True):
    n_read: int
    n_used: int
    missing: Counter[str]
    n_zero_weight: int = 0
    # Columns whose least or greatest value is often a code for a missing one.
    suspects: frozenset[str] = frozenset()
    # Of incomplete rows, as (column, level).
    levels: frozenset[tuple[str, str]] = frozenset()

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.n_read + other.n_read,
            self.n_used + other.n_used,
            self.missing + other.missing,
            self.n_zero_weight + other.n_zero_weight,
            self.suspects | other.suspects,
            self.levels | other.levels,
        )


class UsedRows:
    """A source seen through a model. Rows must have the `needed` columns too, not the `carried`.

    Of the inputs, those that are only `levels` may hold any number.
    """

    def __init__(
        self,
        source: Source,
        inputs: Sequence[str],
        carried: Sequence[str] = (),
        weighting: Weighting | None = None,
        needed: Sequence[str] = (),
        levels: Collection[str] = (),
    ) -> None:
        self.source = source
        self.inputs, self.weighting = inputs, weighting
        self.required = list(
            dict.fromkeys([*inputs, *([weighting.column] if weighting else []), *needed])
        )
        self.columns = list(dict.fromkeys([*self.required, *carried]))
        self._is_whole = False
        self._unmeasured = {*levels, *(set(needed) - set(inputs))}
        self._cleared: set[str] = set()
        types = source.types(self.required)
        self._factors = {
            name: types[name] for name in levels if name in types and types[name].kind != "logical"
        }
        for name, found in types.items():
            if found.doubt:
                source.settle(name, as_factor=True)

    @property
    def has_frequencies(self) -> bool:
        return bool(self.weighting and self.weighting.is_frequency)

    def weights(self, rows: Chunk) -> Floats | None:
        return rows.numbers(self.weighting.column) if self.weighting else None

    def precisions_and_counts(self, rows: Chunk) -> tuple[Floats | float, Floats | float]:
        """A row stands for a count of observations, each of some precision."""
        if not self.weighting:
            return 1.0, 1.0
        weights = rows.numbers(self.weighting.column)
        return (1.0, weights) if self.weighting.is_frequency else (weights, 1.0)

    def sample(self, most: int, run: int = 1) -> Chunk:
        """The usable rows or, of many, those among a seeded sample. Runs are quicker to fetch."""
        count = self.source.count_rows(self.columns) // run
        starts = np.random.default_rng(0).choice(
            count, min(count, most // run), replace=False, shuffle=False
        )
        chosen = (np.sort(starts)[:, None] * run + np.arange(run)).ravel()
        rows = self._complete(self.source.rows_at(self.columns, chosen))[0]
        return rows if len(rows) else self.first()

    @functools.cached_property
    def positions(self) -> Integers:
        """Of every row used. Takes a pass."""
        return np.concatenate(self.ask(Question(lambda rows: [rows.positions])))

    def reduce(self, question: Question, block_rows: int | None = None) -> tuple[Any, Tally]:
        """One pass. The answer is None when no row is usable."""

        def merge(left: Any, right: Any) -> Any:
            if left is None or right is None:
                return right if left is None else left
            return question.merge(left, right)

        def summarise(chunk: Chunk) -> tuple[Any, Tally]:
            rows, tally = self._complete(chunk)
            count = -(-len(rows) // block_rows) if block_rows else 1
            step = -(-len(rows) // max(count, 1)) or 1
            blocks = (rows if count == 1 else rows[i : i + step] for i in range(0, len(rows), step))
            return functools.reduce(merge, map(question.summarise, blocks), None), tally

        with naming_rows(self.source):
            answer, tally = self.source.reduce(
                self.columns, summarise, lambda a, b: (merge(a[0], b[0]), a[1] + b[1])
            )
        self._learn_from(tally)
        return answer, tally

    def _learn_from(self, tally: Tally) -> None:
        refuse_codes(self.source, tally.suspects - self._cleared)
        self._cleared |= tally.suspects
        self._is_whole |= tally.n_used == self.source.count_rows(self.columns)

    def ask(self, question: Question) -> Any:
        return self.reduce(question)[0]

    def blocks(self, block_rows: int) -> Iterator[Chunk]:
        """In order and on this machine, for work whose result is as long as the rows."""
        self.reduce(Question(len))
        for chunk in self.source.chunks(self.columns):
            rows = self._complete(chunk)[0]
            yield from (
                rows[start : start + block_rows] for start in range(0, len(rows), block_rows)
            )

    def first(self) -> Chunk:
        """The first chunk's worth of usable rows."""
        tally = Tally(0, 0, Counter())
        with naming_rows(self.source):
            for chunk in self.source.chunks(self.columns):
                rows, more = self._complete(chunk)
                self._learn_from(more)
                if len(rows):
                    return rows
                tally += more
        raise self._nothing_usable(tally)

    def _complete(self, chunk: Chunk) -> tuple[Chunk, Tally]:
        counts: Counter[str] = Counter()
        if self._is_whole:
            return chunk, Tally(len(chunk), len(chunk), counts)
        usable, chunk = None, chunk.packed()
        flawed, codes = self._screen(chunk)
        for name in flawed:
            absent = missing(chunk.columns[name])
            if count := int(absent.sum()):
                counts[name] = count
            usable = ~absent if usable is None else usable & ~absent
        rows = chunk if usable is None else chunk[np.flatnonzero(usable)]
        for name in flawed:
            values = rows.columns[name]
            if not isinstance(values, Labels) and np.isinf(values).any():
                raise BadValueError(
                    int(rows.positions[np.isinf(values).argmax()]),
                    f"Column {name!r} is infinite",
                    "Correct the value, or mark it as missing.",
                )
        n_complete = len(rows)
        if self.weighting:
            rows = _with_weight(rows, self.weighting)
        levels = frozenset(
            (name, level)
            for name, kind in self._factors.items()
            if usable is not None
            for level in kind.labels(chunk.columns[name][~usable]).compacted().levels
        )
        n_zero_weight = n_complete - len(rows)
        return rows, Tally(len(chunk), len(rows), counts, n_zero_weight, frozenset(codes), levels)

    def _screen(self, chunk: Chunk) -> tuple[list[str], list[str]]:
        """A column's ends show whether any of it is missing, infinite or perhaps a code."""
        if not len(chunk):
            return [], []
        columns, numbers, flawed = chunk.columns, [], set()
        for name in self.required:
            if not isinstance(values := columns[name], Labels):
                numbers.append(name)
            elif values.codes.min() < 0:
                flawed.add(name)
        lows, highs = _ends(chunk, numbers)
        codes = []
        if not (math.isfinite(sum(lows + highs)) and CODES.isdisjoint(lows + highs)):
            for name, low, high in zip(numbers, lows, highs, strict=True):
                if not -math.inf < low <= high < math.inf:
                    flawed.add(name)
                    low, high = (end.reduce(chunk.numbers(name)) for end in (np.fmin, np.fmax))
                if (low in CODES or high in CODES) and name not in self._unmeasured:
                    codes.append(name)
        return [name for name in self.required if name in flawed] if flawed else [], codes

    def _nothing_usable(self, tally: Tally) -> DataError:
        if not tally.n_read:
            return DataError(f"{self.source.name} has no rows of data. Check the export.")
        if tally.n_zero_weight:
            return DataError(
                "No usable rows: every complete row has the weight 0. Check the weights."
            )
        worst = ", ".join(f"{name!r} in {count:,}" for name, count in tally.missing.most_common(5))
        which = "chosen rows" if self.source.conditions else "rows"
        return DataError(
            f"No usable rows: each of the {tally.n_read:,} {which} of {self.source.name} lacks a "
            f"value that the model needs (missing: {worst}). Supply those values, or remove the "
            "emptiest column from the formula."
        )


@contextlib.contextmanager
def naming_rows(source: Source) -> Iterator[None]:
    """Turn the position of a bad value into the place where its owner will find it."""
    try:
        yield
    except BadValueError as error:
        raise DataError(f"{error.what} in {source.place(error.position)}. {error.remedy}") from None


def _ends(chunk: Chunk, names: list[str]) -> tuple[list[float], list[float]]:
    """Several at a time, since threads wait for the interpreter's lock after every call."""
    step = (CACHED_CELLS if chunk.pack else _SCREENED_CELLS) // len(chunk) + 1
    lows, highs = [], []
    for start in range(0, len(names), step):
        block = chunk.stacked(names[start : start + step])
        lows += block.min(axis=1).tolist()
        highs += block.max(axis=1).tolist()
    return lows, highs


def _with_weight(rows: Chunk, weighting: Weighting) -> Chunk:
    weights = rows.numbers(weighting.column)
    wrong, remedy = weights < 0, "Weights must be 0 or more."
    if weighting.is_frequency:
        wrong |= weights != np.rint(weights)
        remedy = "Frequencies are whole numbers from 0. For precisions, use weights."
    if wrong.any():
        row = int(wrong.argmax())
        what = f"Column {weighting.column!r} has the weight {weights[row]:g}"
        raise BadValueError(int(rows.positions[row]), what, remedy)
    return rows if weights.all() else rows[np.flatnonzero(weights)]
