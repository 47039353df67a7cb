"""Models that are yet to be fitted, so that they can be checked first, and fitted many times."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from regreport.api.data import NO_DATA, NoDataError, wanted_names
from regreport.design.functions import CONSTANTS, FACTORS, main_name
from regreport.design.missing_codes import screen_for_codes
from regreport.design.syntax import (
    Call,
    Formula,
    Name,
    Node,
    children,
    column_candidates,
    names_in,
    parse,
    parse_condition,
)
from regreport.sources.source import Source

_ROLES = ("id", "cluster", "weights", "frequencies", "time", "trials")


@dataclass(frozen=True)
class ModelPlan:
    verb: Callable[..., Any]
    formula: str
    options: Mapping[str, Any]

    def check_options(self) -> None:
        """A verb checks all else before it opens its data."""
        with contextlib.suppress(NoDataError):
            self.fit(NO_DATA)

    def fit(self, data: object) -> Any:
        return self.verb(self.formula, data, **self.options)

    @cached_property
    def formulas(self) -> list[Formula]:
        """The model's, and its condition's if it has one."""
        where = self.options.get("where")
        return [parse(self.formula), *([parse_condition(where)] if where else [])]

    @property
    def roles(self) -> list[str]:
        return [self.options[key] for key in _ROLES if self.options.get(key)]

    @property
    def wanted(self) -> list[str]:
        return [name for formula in self.formulas for name in wanted_names(formula)] + self.roles

    def columns(self, source: Source, grouped_by: str | None = None) -> list[str]:
        """Those that the fit may read. It must have every one that is named."""
        for name in [*(n for n in self._names if n != "." and n not in CONSTANTS), *self.roles]:
            source.require(name)
        named = {*self.roles, *(n for formula in self.formulas for n in column_candidates(formula))}
        has_dot = "." in self._names
        return [n for n in source.column_names if n in named or (has_dot and n and n != grouped_by)]

    def screen(self, source: Source, grouped_by: str) -> None:
        """Refuse what would be misread, on the evidence of all the rows and not only a group's."""
        levels = {name for side in _sides(self.formulas) for name in _levels(side)}
        levels |= {self.options.get("id") or "", self.options.get("cluster") or ""}
        removed = _removed(self.formulas[0])
        names = [name for name in self.columns(source, grouped_by) if name not in removed]
        source.types(names)
        for name in names:
            if name != self.options.get("id"):
                source.settle(name, as_factor=name in levels)
        screen_for_codes(source, [name for name in names if name not in levels])

    @property
    def _names(self) -> list[str]:
        return [name for side in _sides(self.formulas) for name in names_in(side)]


def _sides(formulas: Sequence[Formula]) -> list[Node]:
    return [side for formula in formulas for side in formula.sides]


def _levels(node: Node) -> list[str]:
    """The columns that are asked for as factors."""
    if isinstance(node, Call) and main_name(node.function) in FACTORS:
        return [part.name for part in children(node) if isinstance(part, Name)]
    return [name for part in children(node) for name in _levels(part)]


def _removed(formula: Formula) -> set[str]:
    """The columns that are named only to be left out, as in `. - id`."""
    links = getattr(formula.predictors, "links", ())
    taken = [node.name for operator, node in links if operator == "-" and isinstance(node, Name)]
    every = column_candidates(formula)
    return {name for name in taken if every.count(name) == 1}
