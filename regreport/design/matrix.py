"""The working matrix: the constant, the shifted model columns and the response, for some rows."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from regreport.arrays import Floats
from regreport.design.coding import Product
from regreport.design.expressions import BadValueError, Column
from regreport.design.shifting import Shifts
from regreport.design.variables import Atom, Variable
from regreport.errors import UsageError
from regreport.numerics.basis_change import BasisChange
from regreport.numerics.double_double import DoubleDouble
from regreport.sources.chunk import DOUBLE, Chunk, ColumnType, Labels

_SAMPLE_ROWS = 1024
_WIDE_SAMPLE_ROWS = 32


class WorkingMatrix:
    """Builds blocks that hold one working column in each row.

    `origins` may fix some atoms' origins. The others are means of the `sample`: any point within
    the data will do, so no pass is spent on them.
    """

    def __init__(
        self,
        products: Sequence[Product],
        intercept: bool,
        atoms: Sequence[Atom],
        origins: Mapping[Atom, float],
        sample: Chunk,
        types: Mapping[str, ColumnType],
    ) -> None:
        self.products, self._intercept, self._atoms = products, intercept, atoms
        movable = [atom for atom in atoms if atom.variable.kind != "factor"]
        self._shifts = Shifts(products, intercept, movable)
        most_rows = _SAMPLE_ROWS if len(movable) < len(sample) else _WIDE_SAMPLE_ROWS
        sample = sample[:: -(-len(sample) // most_rows)]
        variables = dict.fromkeys(atom.variable for atom in movable)
        values = {variable: variable.evaluate(sample) for variable in variables}
        with np.errstate(all="ignore"):
            centres = _centres(np.array([values[a.variable][a.part] for a in movable], ndmin=2))
        self._origins = dict(zip(movable, centres, strict=True)) | dict(origins)
        self._rounding = {v: _rounding(v, values[v], sample, types) for v in variables}
        rank = {atom: index for index, atom in enumerate(atoms)}
        self._recipes = [
            [(plain, 1, bool(shifted))]
            if plain
            else [(a, k, a in shifted) for a, k in sorted(product, key=lambda item: rank[item[0]])]
            for product, plain, shifted in zip(
                products, self._shifts.plain, self._shifts.atoms, strict=True
            )
        ]

    def restricted(self, columns: Sequence[int]) -> WorkingMatrix:
        """Some of the columns, exactly as they are here, so that they can share a summary."""
        part = copy.copy(self)
        for cached in ("change", "_runs"):
            part.__dict__.pop(cached, None)
        part.products = [self.products[column] for column in columns]
        part._recipes = [self._recipes[column] for column in columns]
        part._shifts = Shifts(part.products, self._intercept, list(self._origins))
        if part._shifts.atoms != [self._shifts.atoms[column] for column in columns]:
            raise UsageError(
                "Another term holds a power of the predictor whose degree varies. Remove it."
            )
        return part

    @cached_property
    def change(self) -> BasisChange:
        return self._shifts.basis_change(self._origins)

    @cached_property
    def _runs(self) -> tuple[list[tuple[slice, list[str], Floats]], list[int]]:
        """Runs of columns that are the source's own but for their origins, and the other columns.

        A run is copied in one call, so threads seldom wait for the interpreter's lock.
        """
        runs, others = [], []
        columns = range(len(self._recipes) - 1)
        for is_plain, group in itertools.groupby(columns, lambda k: _is_plain(self._recipes[k])):
            places = list(group)
            if is_plain:
                parts = [self._recipes[place][0] for place in places]
                origins = [[self._origins[atom] if shifted else 0.0] for atom, _, shifted in parts]
                names = [atom.variable.label for atom, _, _ in parts]
                runs.append((np.s_[places[0] : places[-1] + 1], names, np.array(origins)))
            else:
                others += places
        return runs, others

    def centring(self, means: Floats) -> BasisChange:
        """The map from working columns to those of centred variables, indicators included."""
        whole = Shifts(self.products, True, self._atoms)
        alone = {atom: whole.places.get(frozenset([(atom, 1)])) for atom in self._atoms}
        origins = {atom: float(means[place]) for atom, place in alone.items() if place is not None}
        return Shifts(self.products, True, list(origins)).basis_change(origins)

    @property
    def response_origin(self) -> float:
        [(atom, _, shifted)] = self._recipes[-1]
        return self._origins[atom] if shifted else 0.0

    def block(self, rows: Chunk, exact: bool, blank_last: bool = False) -> Floats | DoubleDouble:
        """With `exact`, shifts and products keep 32 digits. New rows leave the response blank."""
        shape = len(self._recipes), len(rows)
        runs, others = ([], range(shape[0] - 1)) if exact else self._runs
        block: Any = DoubleDouble.zeros(*shape) if exact else _empty(*shape)
        evaluated: dict[Variable, Any] = {}
        powers: dict[tuple[Atom, bool], list[Any]] = {}

        def values(atom: Atom) -> Any:
            if atom.variable not in evaluated:
                evaluated[atom.variable] = atom.variable.evaluate(rows)
            return evaluated[atom.variable][atom.part]

        def power(atom: Atom, exponent: int, shifted: bool) -> Any:
            if (atom, shifted) not in powers:
                less: Any = DoubleDouble.difference if exact else np.subtract
                powers[atom, shifted] = [
                    less(values(atom), self._origins[atom] if shifted else 0.0)
                ]
            known = powers[atom, shifted]
            while len(known) < exponent:
                known.append(known[-1] * known[0])
            return known[exponent - 1]

        block[-1] = 0.0
        with np.errstate(all="ignore"):
            for places, names, origins in runs:
                np.concatenate([rows.numbers(name)[None] for name in names], out=block[places])
                block[places] -= origins
            for index in others if blank_last else (*others, -1):
                match self._recipes[index]:
                    case []:
                        block[index] = 1.0
                    case [(atom, 1, False)]:
                        block[index] = values(atom)
                    case [(atom, 1, True)] if not exact:
                        np.subtract(values(atom), self._origins[atom], out=block[index])
                    case [(atom, 1, True)]:
                        block[index] = DoubleDouble.difference(values(atom), self._origins[atom])
                    case [first, *rest]:
                        product = power(*first)
                        for part in rest:
                            product = product * power(*part)
                        block[index] = product
        return block  # type: ignore[no-any-return]

    def rounding(self, norms: Floats) -> Floats:
        """The norm of the error that rounding in the inputs leaves in each working column."""
        sizes = norms.tolist()
        errors = []
        for column, recipe in enumerate(self._recipes):
            error = 0.0
            for atom, exponent, shifted in recipe:
                size = sizes[column]
                if shifted:
                    size += abs(self._origins[atom]) * sizes[self._shifts.place_below(column, atom)]
                error += exponent * self._rounding.get(atom.variable, 0.0) * size
            errors.append(error)
        return np.array(errors)


def _is_plain(recipe: Sequence[tuple[Atom, int, bool]]) -> bool:
    if len(recipe) != 1:
        return False
    [(atom, exponent, _)] = recipe
    variable = atom.variable
    return exponent == 1 and variable.kind == "number" and isinstance(variable.expression, Column)


def _empty(count: int, length: int) -> Floats:
    """Each row starts a cache line, but not a power of two after the last, lest they clash."""
    stride = length // 8 * 8 + 24
    store = np.empty(count * stride + 8)
    start = -store.ctypes.data % 64 // 8
    return store[start : start + count * stride].reshape(count, stride)[:, :length]


def _centres(values: Floats) -> list[float]:
    """Each row's mean, taken from its first value so that a constant's is exact."""
    if not values.size:
        return []
    return list((values[:, 0] + (values - values[:, :1]).mean(axis=1)).tolist())


def _rounding(
    variable: Variable, values: Any, sample: Chunk, types: Mapping[str, ColumnType]
) -> float:
    """A variable's relative rounding error. A transform's is measured, by nudging its inputs."""
    expression = variable.expression
    if variable.kind == "number" and isinstance(expression, Column):
        return expression.type.rounding
    nudged = dict(sample.columns)
    for index, name in enumerate(expression.columns):
        if not isinstance(column := nudged[name], Labels):
            nudged[name] = column * (1 + (-1) ** index * types[name].rounding)
    try:
        moved = np.asarray(variable.evaluate(Chunk(nudged, sample.positions))) - values
    except BadValueError:  # Nudged past the edge of a function's domain.
        return max(DOUBLE.rounding, *(types[name].rounding for name in expression.columns))
    # The lower quartile ignores the rows that a nudge carries over a step.
    change, size = np.quantile(np.abs(moved).max(axis=0), 0.25), np.abs(values).max(axis=0).mean()
    return DOUBLE.rounding + (float(change / size) if 0 < change < 1e-3 * size else 0.0)
