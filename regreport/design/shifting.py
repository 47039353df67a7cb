"""Moving the origin of model columns wherever that leaves the model the same.

(x − a)² may stand in for x² only if x and the constant come before it. The working columns are
then far better conditioned, and span the same space at every point in the formula's order.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from regreport.design.coding import Product
from regreport.design.variables import Atom
from regreport.numerics.double_double import DoubleDouble


class Shifts:
    """For each of some columns, the atoms that are measured from an origin."""

    def __init__(
        self, products: Mapping[int, Product], intercept: bool, movable: Sequence[Atom]
    ) -> None:
        self._products = products
        self.places: dict[Product, int] = {}
        self.atoms: dict[int, list[Atom]] = {}
        # Sets have no stable order, and the order decides which atoms move.
        rank = {atom: index for index, atom in enumerate(movable)}
        for column, product in products.items():
            shifted = self.atoms[column] = []
            for atom in sorted((a for a, _ in product if a in rank), key=rank.__getitem__):
                if all(other in self.places for other, _ in _lowered(product, [*shifted, atom])):
                    shifted.append(atom)
            if product or intercept:
                self.places.setdefault(product, column)

    def entries(self, origins: Mapping[Atom, float]) -> list[tuple[int, int, DoubleDouble]]:
        """Of the change of basis: the binomial expansion of each shifted column."""
        entries = []
        for column, product in self._products.items():
            for lower, steps in _lowered(product, self.atoms[column]):
                factors = [-origins[atom] for atom, _, drop in steps for _ in range(drop)]
                factors += (
                    float(math.comb(power, drop)) for _, power, drop in steps if 0 < drop < power
                )
                value = DoubleDouble(factors[0])
                for factor in factors[1:]:
                    value *= factor
                entries.append((self.places[lower], column, value))
        return entries

    def place_below(self, column: int, atom: Atom) -> int:
        """The column that has one power less of a shifted atom."""
        return self.places[next(_lowered(self._products[column], [atom]))[0]]


def _lowered(
    product: Product, atoms: Collection[Atom]
) -> Iterator[tuple[Product, list[tuple[Atom, int, int]]]]:
    """Every product with lower powers of the given atoms, with each (atom, power, drop)."""
    powers = dict(product)
    every_drop = itertools.product(*(range(powers[atom] + 1) for atom in atoms))
    for drops in itertools.islice(every_drop, 1, None):
        steps = [(atom, powers[atom], drop) for atom, drop in zip(atoms, drops, strict=True)]
        left = powers | {atom: power - drop for atom, power, drop in steps}
        yield frozenset(item for item in left.items() if item[1]), steps
