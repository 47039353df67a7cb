"""Round places along an axis, and their labels."""

import datetime
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib import dates
from matplotlib.ticker import MaxNLocator

from regreport.document.text import Number, Style
from regreport.render.numbers import is_year, write

_EPOCH, _DAY = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC), datetime.timedelta(1)
# Ticks come back from floats a few microseconds early.
_HALF_SECOND = datetime.timedelta(seconds=0.5)
_DAYS = (-700_000, 2_900_000)


class Ticks(NamedTuple):
    """`spacing` is a share of the axis."""

    places: list[float]
    labels: list[str]
    spacing: float


def choices(low: float, high: float, most: int, scale: str) -> Iterator[Ticks]:
    """Fewer and fewer. The two ends of a set come before a lone tick, which gives no scale."""
    sets = (_located(low, high, count, scale) for count in range(most, 0, -1))
    last = next(sets)
    yield last
    for ticks in sets:
        if len(ticks.places) < 2 and (gaps := len(last.places) - 1) > 1:
            yield Ticks(last.places[::gaps], last.labels[::gaps], last.spacing * gaps)
        yield (last := ticks)


def _located(low: float, high: float, most: int, scale: str) -> Ticks:
    if scale == "log" and high > 5 * low:
        return _logarithmic(low, high, most)
    if scale == "date" and _DAYS[0] < low < high - 3 / 86_400 < _DAYS[1]:
        return _calendar(low, high, most)
    return _even(low, high, most, scale)


def _even(low: float, high: float, most: int, scale: str) -> Ticks:
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=scale == "whole", min_n_ticks=1)
    ticks = np.asarray(locator.tick_values(low, high))
    step = float(ticks[-1] - ticks[-2]) if len(ticks) > 1 else high - low
    ticks = ticks[(low <= ticks) & (ticks <= high)]
    shown = np.where(np.abs(ticks) < 1e-6 * step, 0.0, ticks).tolist()
    # Among other thousands, 2,000 is no year.
    is_count = scale == "whole" or (1 <= step < 1e4 and not all(map(is_year, shown)))
    style: Style = "date" if scale == "date" else "count" if is_count else "plain"
    labels = [write(Number(tick, style, 2, resolution=step)) for tick in shown]
    return Ticks(shown, labels, step / (high - low))


def _calendar(low: float, high: float, most: int) -> Ticks:
    """At the starts of years, months, days and so on, which are all that their labels then give."""
    untyped: Any = dates
    ends = (_EPOCH + low * _DAY, _EPOCH + high * _DAY)
    found = untyped.num2date(untyped.AutoDateLocator(minticks=2, maxticks=12).tick_values(*ends))
    moments = [moment for moment in found if low <= (moment - _EPOCH) / _DAY <= high]
    moments = moments[:: math.ceil(len(moments) / most)]
    days = [(moment - _EPOCH) / _DAY for moment in moments]
    labels = [(moment + _HALF_SECOND).isoformat(" ")[:19] for moment in moments]
    for start in (":00", " 00:00", "-01", "-01"):
        if all(label.endswith(start) for label in labels):
            labels = [label.removesuffix(start) for label in labels]
    if high - low < 1:
        labels = [label[11:] or label for label in labels]
    return Ticks(days, labels, min(np.diff(days), default=high - low) / (high - low))


def _logarithmic(low: float, high: float, most: int) -> Ticks:
    decades = math.log10(high) - math.log10(low)
    stride = math.ceil(decades / most)
    multiples = (1, 2, 5) if 3 * decades <= most else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    ticks = [k * 10.0**power for power in powers if not power % stride for k in multiples]
    shown = [tick for tick in ticks if low <= tick <= high]
    labels = [
        write(Number(tick, "plain", 1), range(-3, 5)).removeprefix("1\xa0×\xa0") for tick in shown
    ]
    return Ticks(shown, labels, stride / len(multiples) / decades)
