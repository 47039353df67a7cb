"""What every kind of fit knows about its columns after the first pass."""

from __future__ import annotations

import numpy as np

from regreport.arrays import Floats
from regreport.design.design import Design
from regreport.design.limits import LARGEST_VALUE, MOST_WIDE_CELLS
from regreport.design.rows import Tally
from regreport.errors import DataError
from regreport.sources.chunk import Chunk


class Columns:
    """Arrays are indexed by column: the constant, the model columns, and any response.

    A root is a matrix whose cross-products are those of the columns: a triangular factor, or the
    rows themselves. `root` is centred only if the model has an intercept.
    """

    is_exact = False

    def __init__(
        self,
        design: Design,
        tally: Tally,
        total_weight: float,
        working_means: Floats,
        centred_root: Floats,
        rounding: Floats,
    ) -> None:
        self.design, self.tally, self.total_weight = design, tally, total_weight
        self.working_means = working_means
        self.centred_root = self.root = centred_root
        # The number of observations, which frequencies make larger than the number of rows.
        self.n = round(total_weight) if design.rows.has_frequencies else tally.n_used
        self.means = design.matrix.change.columns(working_means)
        # Population SDs, which are zero for a column that only rounding keeps from constant.
        norms = np.sqrt(np.einsum("ij,ij->j", centred_root, centred_root))
        self.sds: Floats = np.where(norms <= rounding, 0.0, norms / np.sqrt(total_weight))

    def block(self, rows: Chunk, new: bool = False) -> Floats:
        """Rows of the columns, one column in each row, centred if the model has an intercept."""
        block = np.asarray(self.design.matrix.block(rows, False, blank_last=new))
        if self.design.intercept:
            block -= self.working_means[:, None]
        return self.design.matrix.change.without_constant().columns(block.T).T


class HeldRows(Columns):
    """With more columns than rows, the rows are smaller than their summary."""

    def __init__(self, design: Design) -> None:
        cells = len(design.names) * design.rows.source.count_rows(design.rows.columns)
        if cells > MOST_WIDE_CELLS:
            raise DataError(
                f"With this many columns the rows are held in memory, and their {cells:,} "
                f"cells exceed the limit of {MOST_WIDE_CELLS:,}. Screen the columns first."
            )
        parts, tally = design.reduce(
            lambda rows: [(design.matrix.block(rows, False), design.weights(rows), rows.positions)],
            list.__add__,
        )
        blocks, weights, positions = zip(*parts, strict=True)
        # Their positions and any weights, which spare a pass.
        self.rows = Chunk({}, np.concatenate(positions))
        block = blocks[0] if len(blocks) == 1 else np.hstack(blocks)
        self.roots = np.ones(tally.n_used)
        if weighting := design.rows.weighting:
            self.rows.columns[weighting.column] = np.concatenate(weights)
            self.roots = np.sqrt(self.rows.numbers(weighting.column))
            block *= self.roots
        with np.errstate(all="ignore"):
            norms = np.sqrt(np.einsum("ij,ij->i", block, block))
        require_range(design, norms)
        weight = float(self.roots @ self.roots)
        means = np.vecdot(block, self.roots) / weight
        uncentred = None if design.intercept else block.copy()
        block -= np.outer(means, self.roots) if design.rows.weighting else means[:, None]
        root = design.matrix.change.without_constant().columns(block.T)
        rounding = design.matrix.rounding(norms) + 1e-14 * norms
        super().__init__(design, tally, weight, means, root, rounding)
        if uncentred is not None:
            self.root = uncentred.T


def require_range(design: Design, norms: Floats) -> None:
    """Refuse a column whose squares a double cannot hold."""
    tiny = (norms > 0) & (norms < 1 / LARGEST_VALUE)
    if not norms.all():  # Zero may be a square that underflowed.
        tiny |= (norms == 0) & np.any(
            np.asarray(design.matrix.block(design.rows.first(), False)), 1
        )
    if (outside := tiny | ~(norms < LARGEST_VALUE)).any():
        column = int(outside.argmax())
        name = [*design.names, design.response.label if design.response else ""][column]
        raise DataError(
            f"The values of {name} are too {'small' if tiny[column] else 'large'} to square "
            f"(the limit is 1e±{np.log10(LARGEST_VALUE):.0f}). Express the column in other units."
        )
