"""Dates as people write them, with or without a time of day."""

from __future__ import annotations

import datetime
import re
from collections.abc import Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from regreport.arrays import Floats, Integers
from regreport.sources.chunk import OddValuesError, is_most

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
DATE = re.compile(
    rf"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?[ ])?
    (\d{{4}}([-/.])\d\d?\2\d\d? | \d\d?([-/.])\d\d?\3(?:\d\d){{1,2}} | \d{{4}}年\d\d?月\d\d?日
    | \d\d?[-/ ]?{_MONTH}[-/ ]?(?:\d\d){{1,2}} | {_MONTH}\.?[ ]\d\d?,?[ ]\d{{4}})
    (?:(?:,?[ ]+|[T:])(\d\d?:.*?)(?:[ ](?:UTC|GMT))?)?""",
    re.VERBOSE | re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"\d\d-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")
_EITHER = ["%Y %m %d", "%d %b %Y", "%d %b %y", "%b %d %Y"]
_ORDERS = {True: ["%d %m %Y", "%d %m %y", *_EITHER], False: ["%m %d %Y", "%m %d %y", *_EITHER]}
_CLOCKS = [
    f"{hour}:%M{seconds}{rest}"
    for hour, rest in (("%H", ""), ("%I", " %p"), ("%H", "%z"), ("%H", " %z"))
    for seconds in ("", ":%S", ":%S.%f")
]
_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_DAY = datetime.timedelta(days=1)
# A year of two digits is taken from 1969 on, and past this one is as likely a century too late.
_LATEST_SHORT_YEAR = 2045


class Dates(NamedTuple):
    """`dayfirst` is None where it makes no difference."""

    days: Floats
    dayfirst: bool | None


def days_since_1970(moment: datetime.date) -> float:
    """A time with no zone counts as UTC."""
    if not isinstance(moment, datetime.datetime):
        return float((moment - _EPOCH.date()).days)
    return (moment.replace(tzinfo=moment.tzinfo or datetime.UTC) - _EPOCH) / _DAY


def dates(texts: Sequence[str], counts: Integers, dayfirst: bool | None) -> Dates | None:
    """None unless most of the distinct texts, or of the rows that they stand for, are dates."""
    if not any(
        map(DATE.fullmatch, [*texts[:: len(texts) // 100 + 1], texts[int(counts.argmax())]])
    ):
        return None
    matches = [*map(DATE.fullmatch, texts)]
    if not is_most([match is not None for match in matches], counts):
        return None
    parts = [(match[1], match[4]) if match else ("", None) for match in matches]
    clock = {time: _time_of_day(time) for time in {time for _, time in parts}}
    readings = {}
    for order in (True, False) if dayfirst is None else (dayfirst,):
        day = {date: _day(date, order) for date in {date for date, _ in parts}}
        readings[order] = np.array([day[date] + clock[time] for date, time in parts])
    order = min(readings, key=lambda order: np.isnan(readings[order]).sum())
    days, other = readings[order], readings.get(not order)
    if not is_most(~np.isnan(days), counts) and dayfirst is None:
        return None
    if np.isnan(days).any():
        raise OddValuesError(
            np.isnan(days),
            "looks like dates, but has",
            "Write all its dates in one way, best as 2024-01-31, and check any dayfirst option. "
            "If this marks a missing value, list it in na_values.",
        )
    if dayfirst is None and all(map(_YEAR_FIRST.fullmatch, {date for date, _ in parts})):
        raise OddValuesError(
            counts > 0,
            "has dates whose year could be first or last, such as",
            "Write the years in full or, if they are last, give dayfirst.",
        )
    if other is not None and (other == days).all():
        return Dates(days, None)
    # Nobody writes the month first between points.
    if other is not None and not np.isnan(other).any() and "." not in parts[0][0]:
        raise OddValuesError(
            other != days,
            "has dates whose day and month could be swapped, such as",
            "Say which comes first, as dayfirst=True or dayfirst=False (--dayfirst, "
            "--no-dayfirst).",
            is_ambiguous=True,
        )
    return Dates(days, order)


def _day(text: str, dayfirst: bool) -> float:
    words = " ".join(
        word[: 3 if word.isalpha() else 4] for word in re.findall(r"\d+|[A-Za-z]+", text)
    )
    moment, pattern = _parsed(words, _ORDERS[dayfirst])
    if moment is None or ("%y" in pattern and moment.year > _LATEST_SHORT_YEAR):
        return nan
    return days_since_1970(moment)


def _time_of_day(text: str | None) -> float:
    if text is None:
        return 0.0
    moment = _parsed(text, _CLOCKS)[0]
    return nan if moment is None else days_since_1970(moment.replace(year=1970))


def _parsed(text: str, patterns: Sequence[str]) -> tuple[datetime.datetime | None, str]:
    for pattern in patterns:
        try:
            return datetime.datetime.strptime(text, pattern), pattern
        except ValueError:
            continue
    return None, ""
