"""The columns that a model uses outside its formula."""

from __future__ import annotations

from msgspec import Struct


class Weighting(Struct, frozen=True):
    """Precision weights say how exact each row is; frequencies, how many times it occurred."""

    column: str
    is_frequency: bool = False


class Roles(Struct, frozen=True):
    """Columns that are not in the formula, and that '.' leaves out."""

    id: str | None = None
    weighting: Weighting | None = None
    cluster: str | None = None
    time: str | None = None
    trials: str | None = None

    @property
    def numeric(self) -> list[str]:
        return [
            name
            for name in (self.weighting and self.weighting.column, self.time, self.trials)
            if isinstance(name, str)
        ]

    @property
    def names(self) -> list[str]:
        return [name for name in (self.id, self.cluster, *self.numeric) if name is not None]
