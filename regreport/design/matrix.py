"""The working matrix: the constant, the shifted model columns and the response, for some rows."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from regreport.arrays import Floats
from regreport.design.coding import Product, renumbered
from regreport.design.expressions import BadValueError, Column
from regreport.design.plain_columns import PlainColumns, centres, sampled
from regreport.design.shifting import Shifts
from regreport.design.variables import Atom, Variable
from regreport.errors import UsageError
from regreport.numerics.basis_change import BasisChange
from regreport.numerics.double_double import DoubleDouble
from regreport.sources.chunk import DOUBLE, Chunk, ColumnType, Labels


class WorkingMatrix:
    """Builds blocks that hold one working column in each row.

    `products` are the columns, by number, that are not `plain`. `origins` may fix some atoms'
    origins; the others are means of the `sample`.
    """

    def __init__(
        self,
        products: Mapping[int, Product],
        plain: PlainColumns,
        intercept: bool,
        atoms: Sequence[Atom],
        origins: Mapping[Atom, float],
        sample: Chunk,
        types: Mapping[str, ColumnType],
    ) -> None:
        self._products, self._plain = products, plain
        self._intercept, self._atoms = intercept, atoms
        movable = [atom for atom in atoms if atom.variable.kind != "factor"]
        self._shifts = Shifts(products, intercept, movable)
        variables = dict.fromkeys(atom.variable for atom in movable)
        read = {name: sample.columns[name] for v in variables for name in v.expression.columns}
        sample = Chunk(read, sample.positions)[sampled(len(sample), self.width - 2)]
        values = {variable: variable.evaluate(sample) for variable in variables}
        means = centres([values[atom.variable][atom.part] for atom in movable]).tolist()
        self._origins = dict(zip(movable, means, strict=True)) | dict(origins)
        self._rounding = {v: _rounding(v, values[v], sample, types) for v in variables}
        rank = {atom: index for index, atom in enumerate(atoms)}
        self._recipes = {
            column: [
                (atom, power, atom in self._shifts.atoms[column])
                for atom, power in sorted(product, key=lambda item: rank[item[0]])
            ]
            for column, product in products.items()
        }

    @property
    def width(self) -> int:
        return len(self._products) + len(self._plain.names)

    def restricted(self, columns: Sequence[int]) -> WorkingMatrix:
        """Some of the columns, exactly as they are here, so that they can share a summary."""
        part = copy.copy(self)
        part.__dict__.pop("change", None)
        part._products = renumbered(self._products, columns)
        part._recipes = renumbered(self._recipes, columns)
        part._plain = self._plain.restricted(columns)
        part._shifts = Shifts(part._products, self._intercept, list(self._origins))
        if part._shifts.atoms != renumbered(self._shifts.atoms, columns):
            raise UsageError(
                "Another term holds a power of the predictor whose degree varies. Remove it."
            )
        return part

    @cached_property
    def change(self) -> BasisChange:
        places, origins = self._plain.places, self._plain.origins
        moved = origins != 0
        return BasisChange(self._shifts.entries(self._origins), places[moved], origins[moved])

    def centring(self, means: Floats) -> BasisChange:
        """The map from working columns to those of centred variables, indicators included."""
        whole = Shifts(self._products, True, self._atoms)
        alone = {atom: whole.places.get(frozenset([(atom, 1)])) for atom in self._atoms}
        origins = {atom: float(means[place]) for atom, place in alone.items() if place is not None}
        entries = Shifts(self._products, True, list(origins)).entries(origins)
        return BasisChange(entries, self._plain.places, means[self._plain.places])

    @property
    def response_origin(self) -> float:
        [(atom, _, shifted)] = self._recipes[self.width - 1]
        return self._origins[atom] if shifted else 0.0

    def block(self, rows: Chunk, exact: bool, blank_last: bool = False) -> Floats | DoubleDouble:
        """With `exact`, shifts and products keep 32 digits. New rows leave the response blank."""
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

        with np.errstate(all="ignore"):
            block: Any = self._plain.block(rows, self.width, exact)
            for index, recipe in self._recipes.items():
                match recipe:
                    case _ if blank_last and index == self.width - 1:
                        block[index] = 0.0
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
        sizes, errors = norms.tolist(), np.zeros(len(norms))
        errors[self._plain.places] = self._plain.rounding(norms)
        for column, recipe in self._recipes.items():
            for atom, exponent, shifted in recipe:
                size = sizes[column]
                if shifted:
                    size += abs(self._origins[atom]) * sizes[self._shifts.place_below(column, atom)]
                errors[column] += exponent * self._rounding.get(atom.variable, 0.0) * size
        return errors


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
