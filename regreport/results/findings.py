"""What the checks found."""

from typing import Any, Literal

from regreport.results.record import Record

Severity = Literal["note", "warning", "problem"]
SEVERITIES: tuple[Severity, ...] = ("note", "warning", "problem")


class Finding(Record):
    """A problem: a number cannot be trusted or does not exist. A warning: a conclusion may change."""

    code: str
    severity: Severity
    terms: list[str]
    values: dict[str, Any]
    message: str = ""
