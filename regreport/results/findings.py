"""What the checks found."""

from typing import Any, Literal

from regreport.results.record import Record

Severity = Literal["note", "warning", "problem"]
SEVERITIES: tuple[Severity, ...] = ("note", "warning", "problem")


class Finding(Record, frozen=True):
    """A problem means that a number is missing or unsound; a warning, that a conclusion may be."""

    code: str
    severity: Severity
    terms: list[str]
    values: dict[str, Any]
    message: str = ""
