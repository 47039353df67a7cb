"""How numbers are written, alone and in columns."""

from __future__ import annotations

import datetime
import math
from collections.abc import Sequence

from regreport.document.text import Number
from regreport.language import current

DASH = "—"
_MINUS = "−"
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_FIXED_EXPONENTS = range(-4, 9)
_FIXED_BESIDE_POWERS = range(-2, 4)
_MOST_DIGITS = 16
# A column shares its decimals while its values' sizes differ by no more than this many digits.
_SHARED_RANGE = 3
_EPOCH = datetime.datetime(1970, 1, 1)


def write(number: Number, fixed: range = _FIXED_EXPONENTS) -> str:
    """Values whose power of ten is not in `fixed` are written with it."""
    value = number.value
    if value is None:
        return DASH
    match number.style:
        case "code":
            return f"{value:.{number.digits}g}"
        case "bracketed":
            return f"({_significant(value, max(number.digits - 2, 1))})"
        case "count":
            return _fixed(value, 0)
        case "criterion":
            return _fixed(value, 2)
        case "correlation":
            return _fixed(value, max(number.digits - 1, 2))
        case "proportion":
            return f"<{_fixed(0.01, 2)}" if value < 0.005 else _fixed(value, 2)
        case "share":
            return _share(value, number.digits)
        case "percent":
            return _percent(value)
        case "p":
            return f"<{_fixed(0.001, 3)}" if value < 0.001 else _fixed(value, 3)
        case "p_clause":
            return f"p\xa0{'<' if value < 0.001 else '='}\xa0{_fixed(max(value, 0.001), 3)}"
        case "logarithm":
            return _from_logarithm(value, number.digits)
        case "date":
            return moment(value).isoformat(" ", "minutes").removesuffix(" 00:00")
        case _:
            return _significant(value, _digits(number), number.style == "plain", fixed)


def write_column(numbers: Sequence[Number]) -> list[str]:
    """With the same decimals throughout, unless that would bury a value or pad one absurdly."""
    general = [n for n in numbers if n.style == "general" and n.value]
    leading = [n for n in general if not _is_slight(n)] or general
    exponents = [_exponent(n.value or 0.0, _digits(n)) for n in leading]
    if not leading:
        return [*map(write, numbers)]
    if any(exponent not in _FIXED_EXPONENTS for exponent in exponents):
        return [write(number, _FIXED_BESIDE_POWERS) for number in numbers]
    wanted = [max(0, _digits(n) - 1 - e) for n, e in zip(leading, exponents, strict=True)]
    if max(wanted) - min(wanted) > _SHARED_RANGE:
        return [write(number) for number in numbers]
    needed = (1 - _exponent(n.resolution, 2) for n in general if n.resolution)
    decimals = max(max(wanted) - 1, min(wanted), *needed)

    def in_column(number: Number) -> str:
        if number.style != "general" or not number.value:
            return write(number)
        first_digit = -_exponent(number.value, 1)
        if first_digit > decimals + _SHARED_RANGE:
            return _significant(number.value, 2)
        return _fixed(number.value, max(decimals, first_digit))

    return [in_column(number) for number in numbers]


def split_at_point(written: str) -> tuple[str, str]:
    """The parts before and from where a decimal point is, or would be."""
    cuts = [written.find(mark) for mark in current().decimal + "\xa0%)" if mark in written]
    cut = min(cuts, default=len(written))
    return written[:cut], written[cut:]


def is_year(value: float) -> bool:
    return 1800 <= value <= 2100


def _is_slight(number: Number) -> bool:
    """So far below its resolution that one digit of it is enough."""
    return abs(number.value or 0.0) < 0.1 * (number.resolution or 0.0)


def _digits(number: Number) -> int:
    if not number.value or not number.resolution:
        return number.digits
    decimals = 1 - _exponent(number.resolution, 2)
    needed = _exponent(round(number.value, decimals) or number.value, 15) + decimals + 1
    return min(max(number.digits, needed), _MOST_DIGITS)


def _exponent(value: float, digits: int) -> int:
    """The power of ten after rounding, so that 9.9996 counts as 10."""
    return int(f"{value:.{digits - 1}e}".partition("e")[2])


def _fixed(value: float, decimals: int) -> str:
    written, language = f"{value:z,.{decimals}f}", current()
    if abs(round(value, decimals)) < 10 ** (language.fewest_grouped - 1):
        written = written.replace(",", "")
    return written.translate(
        {ord("-"): _MINUS, ord("."): language.decimal, ord(","): language.thousands}
    )


def _significant(
    value: float, digits: int, trimmed: bool = False, fixed: range = _FIXED_EXPONENTS
) -> str:
    if not value:
        return "0"
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    exponent = int(power)
    # A long whole number reads best in full once most of its digits are wanted anyway.
    if exponent in fixed or 0 < exponent < min(digits, 15):
        written = _fixed(value, max(0, digits - 1 - exponent))
        written = _trim(written) if trimmed else written
        return written.replace(current().thousands, "") if trimmed and is_year(value) else written
    mantissa = mantissa.replace(".", current().decimal)
    return _scientific(_trim(mantissa) if trimmed else mantissa, exponent)


def _trim(written: str) -> str:
    point = current().decimal
    return written.rstrip("0").rstrip(point) if point in written else written


def _scientific(mantissa: str, exponent: int) -> str:
    return f"{mantissa.replace('-', _MINUS)}\xa0×\xa010{str(exponent).translate(_SUPERSCRIPTS)}"


def _share(value: float, decimals: int) -> str:
    if 0 < abs(value) < 10.0 ** (1 - decimals):
        return _significant(value, 2)
    while decimals < _MOST_DIGITS and abs(value) < 1 and abs(round(value, decimals)) == 1:
        decimals += 1
    return _fixed(value, decimals)


def _percent(share: float) -> str:
    if 0.9995 <= share < 1:
        return f">{_percent(0.999)}"
    if 0 < share < 0.0005:
        return f"<{_percent(0.001)}"
    return _fixed(100 * share, 1) + current().percent


def _from_logarithm(logarithm: float, digits: int) -> str:
    if abs(logarithm) < 700:
        return _significant(math.exp(logarithm), digits)
    whole, fraction = divmod(logarithm / math.log(10), 1)
    mantissa, _, carry = f"{10**fraction:.{digits - 1}e}".partition("e")
    return _scientific(mantissa.replace(".", current().decimal), int(whole) + int(carry))


def moment(days: float) -> datetime.datetime:
    return _EPOCH + datetime.timedelta(minutes=round(min(max(days, -719e3), 293e4) * 1440))
