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
from regreport.numerics.basis_change import BasisChange
from regreport.numerics.double_double import DoubleDouble

_CONSTANT = Product()


class Shifts:
    """For each column, the atoms that are measured from an origin."""

    def __init__(
        self, products: Sequence[Product], intercept: bool, movable: Sequence[Atom]
    ) -> None:
        self._products, self.plain = products, [*map(_plain, products)]
        self.places: dict[Product, int] = {}
        self.atoms: list[list[Atom]] = []
        # Sets have no stable order, and the order decides which atoms move.
        rank = {atom: index for index, atom in enumerate(movable)}
        for index, (product, plain) in enumerate(zip(products, self.plain, strict=True)):
            shifted: list[Atom] = []
            if plain:
                shifted = [plain] if plain in rank and _CONSTANT in self.places else []
            else:
                for atom in sorted((a for a, _ in product if a in rank), key=rank.__getitem__):
                    lower = _lowered(product, [*shifted, atom])
                    if all(other in self.places for other, _ in lower):
                        shifted.append(atom)
            self.atoms.append(shifted)
            if product or intercept:
                self.places.setdefault(product, index)

    def basis_change(self, origins: Mapping[Atom, float]) -> BasisChange:
        """The binomial expansion of each shifted column."""
        entries = []
        for column, (product, atoms) in enumerate(zip(self._products, self.atoms, strict=True)):
            if atoms and self.plain[column]:
                entries.append((self.places[_CONSTANT], column, DoubleDouble(-origins[atoms[0]])))
                continue
            for lower, steps in _lowered(product, atoms):
                factors = [-origins[atom] for atom, _, drop in steps for _ in range(drop)]
                factors += (
                    float(math.comb(power, drop)) for _, power, drop in steps if 0 < drop < power
                )
                value = DoubleDouble(factors[0])
                for factor in factors[1:]:
                    value *= factor
                entries.append((self.places[lower], column, value))
        return BasisChange(entries)

    def place_below(self, column: int, atom: Atom) -> int:
        """The column that has one power less of a shifted atom."""
        if self.plain[column]:
            return self.places[_CONSTANT]
        return self.places[next(_lowered(self._products[column], [atom]))[0]]


def _plain(product: Product) -> Atom | None:
    """The atom of a column that is nothing more: the commonest, and there may be thousands."""
    if len(product) != 1:
        return None
    [(atom, power)] = product
    return atom if power == 1 else None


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
