"""The keys of a job file, and the types of their values."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import msgspec

from regreport.errors import UsageError, listing
from regreport.options import DATA_OPTIONS, REPORT_OPTIONS, VERBS, Header, Option

Scalar = str | int | float | bool
_Several = Scalar | list[Scalar]
_BY_TYPE: dict[Any, Any] = {
    list: str | list[str],
    set: str | list[str],
    tuple: float | list[float],
    dict: dict[str, str],
    Header: bool | int,
}
_BY_NAME: dict[str, Any] = {
    "na_values": _Several | dict[str, _Several],
    "keep_values": _Several | dict[str, _Several],
    "sheet": str | int,
    "event": Scalar,
    "params": dict[str, Any],
}
PARAMETER_TYPES = (str, int, float, bool, datetime.date)


def _types(options: Any) -> dict[str, Any]:
    declared: list[Option] = list(options)
    return {o.name: _BY_NAME.get(o.name) or _BY_TYPE.get(o.type, o.type) for o in declared}


JOB = {
    "version": int,
    "data": str,
    "output": str | list[str],
    "fail_on": str | list[str],
    "baseline": str,
    "common_rows": bool,
    "expect": dict[str, Any],
    "model": list[dict[str, Any]],
    "add": list[dict[str, Any]],
    **_types(DATA_OPTIONS),
    **_types(REPORT_OPTIONS),
}
ADD = dict.fromkeys(["after", "title", "caption", "text", "table", "image"], str)
EXPECT = {"min_rows": int, "max_dropped": int | float | str, "max_age": str, "date_column": str}
MODELS = {
    kind: {"name": str, "kind": str, "formula": str, "where": str, **_types(verb.options)}
    for kind, verb in VERBS.items()
}


def checked(table: Mapping[str, Any], types: Mapping[str, Any], *required: str) -> dict[str, Any]:
    values = {}
    for key, value in table.items():
        if key not in types:
            raise UsageError(f"there is no key {key!r}. {_nearest(key, types)}")
        try:
            values[key] = msgspec.convert(value, types[key])
        except msgspec.ValidationError as error:
            hint = f" Write [[{key}]], with double brackets." if key in ("model", "add") else ""
            raise UsageError(f"{key} has the wrong type. {error}.{hint}") from None
    if absent := [key for key in required if key not in table]:
        raise UsageError(f"the key {absent[0]!r} is missing. Add it.")
    return values


def _nearest(key: str, types: Mapping[str, Any]) -> str:
    if types is not JOB and key in JOB:
        return "It belongs at the top of the file, above the first line in brackets."
    if types is not EXPECT and key in EXPECT:
        return "It belongs under [expect]."
    if kinds := [kind for kind, keys in MODELS.items() if key in keys]:
        some = "" if len(kinds) == len(MODELS) else f" of the kind {listing(kinds)}"
        return f"It belongs under a [[model]]{some}."
    if near := get_close_matches(key.lower().replace("-", "_"), list(types), 1, 0.5):
        return f"Did you mean {near[0]!r}?"
    return f"The keys are {', '.join(types)}."
