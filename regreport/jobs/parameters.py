"""The run's date and the operator's parameters, in paths, conditions and queries."""

from __future__ import annotations

import datetime
import re
from collections.abc import Mapping
from typing import Any

import msgspec

from regreport.errors import UsageError, listing, suggestion
from regreport.jobs.keys import JOB, PARAMETER_TYPES

# ${NAME} is a variable of the environment, which only a database's URL takes.
_PLACE = re.compile(r"\{\{|\}\}|(?<!\$)\{(\w+)(?::([^{}]*))?\}")
_PLACE_OR_TEXT = re.compile(
    r"""(['"]?)\{([^\W\d]\w*)(?::%[^{}]*)?\}\1|(?P<comment>--\s.*)|'[^']*'|"[^"]*"|`[^`]*`"""
)
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")


class Parameters:
    """A value that is set takes the type of its default."""

    def __init__(
        self, defaults: Mapping[str, Any], given: Mapping[str, Any], today: datetime.date
    ) -> None:
        self._values = {"date": today, **defaults}
        for name, value in given.items():
            kind: Any = type(self._values.get(name, value))
            kind = int | float if kind is int else kind
            try:
                self._values[name] = (
                    msgspec.convert(value, kind, strict=False) if isinstance(value, str) else value
                )
            except msgspec.ValidationError:
                example = self._values[name]
                raise UsageError(f"{name} cannot be {value!r}. Write it like {example}.") from None
        for name, value in self._values.items():
            if not isinstance(value, PARAMETER_TYPES):
                raise UsageError(f"the parameter {name} must be one text, number or date.")
        if isinstance(day := self._values["date"], datetime.date):
            self._values.setdefault("yesterday", day - datetime.timedelta(1))
        self._unused = {*given, *(name for name in defaults if name in JOB)} - {"date"}

    def in_text(self, text: str, **own: str) -> str:
        """{date:%Y%m} takes a format, and doubled braces are single ones."""

        def fill(place: re.Match[str]) -> str:
            if not place[1]:
                return place[0][0]
            try:
                return own.get(place[1]) or format(self._value(place[1]), place[2] or "")
            except UsageError:
                raise
            except ValueError as error:
                raise UsageError(f"{place[0]} is not a format for {place[1]}: {error}.") from None

        return _PLACE.sub(fill, text)

    def in_condition(self, text: str) -> str:
        """Each value enters as one literal, and so cannot change the condition's form."""

        def fill(place: re.Match[str]) -> str:
            value = self._value(place[2])
            written = self.in_text(place[0].strip("'\""))
            if not place[1] and (
                isinstance(value, bool | int | float) or _NUMBER.fullmatch(written)
            ):
                return written
            if '"' in written and "'" in written:
                raise UsageError(
                    f"{place[2]} has both kinds of quotation mark, so where cannot take it."
                )
            return f"'{written}'" if '"' in written else f'"{written}"'

        return self._alone(text, fill)

    def in_query(self, query: str) -> tuple[str, dict[str, Any]]:
        """With {name} as :name, and the values to bind. Dates are bound as ISO text."""

        def bind(place: re.Match[str]) -> str:
            if ":" in place[0]:
                raise UsageError(
                    f"{place[0]} has a format, which a query cannot take. Use :{place[2]}."
                )
            self._value(place[2])
            return f":{place[2]} "

        query = self._alone(query, bind)
        names = [name for name in re.findall(r"(?<![:\w\\]):(\w+)", query) if name in self._values]
        values = {name: self._value(name) for name in names}
        return query, {n: str(v) if isinstance(v, datetime.date) else v for n, v in values.items()}

    def require_all_used(self) -> None:
        if misplaced := sorted(self._unused & set(JOB)):
            raise UsageError(
                f"{listing(misplaced)} belongs at the top of the file, above [params]."
            )
        if self._unused:
            raise UsageError(
                f"{listing(sorted(self._unused))} was set, but the job does not use it."
            )

    def _alone(self, text: str, fill: Any) -> str:
        """Fill the places that stand alone, in quotes or not. Other quoted text is left alone."""

        def replace(found: re.Match[str]) -> str:
            if found[2]:
                return str(fill(found))
            if not found["comment"] and any(
                name in self._values for name, _ in _PLACE.findall(found[0])
            ):
                raise UsageError(
                    "a parameter stands within other quoted text. Give the whole as one parameter."
                )
            return found[0]

        return _PLACE_OR_TEXT.sub(replace, text)

    def _value(self, name: str) -> Any:
        if name not in self._values:
            raise UsageError(
                f"{{{name}}} has no value. Give it with --set {name}=..., or under [params]. "
                + suggestion(name, self._values, "parameters")
            )
        self._unused.discard(name)
        return self._values[name]
