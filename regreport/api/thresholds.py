"""Which findings make a run fail."""

from collections.abc import Iterable, Sequence

from regreport.errors import UsageError, suggestion
from regreport.results.findings import Finding
from regreport.sections.findings import TITLES

_SEVERITIES = {"problem": ["problem"], "warning": ["warning", "problem"], "never": []}


class Threshold:
    """From a severity, codes of findings, or both. A code fails unless it is only a note."""

    def __init__(self, given: str | Sequence[str]) -> None:
        self.names = [
            name.strip() for name in (given.split(",") if isinstance(given, str) else given)
        ]
        for name in self.names:
            if name not in _SEVERITIES and name not in TITLES:
                hint = suggestion(name, [*_SEVERITIES, *TITLES], "choices")
                raise UsageError(f"fail_on cannot be {name!r}. {hint}")

    def __str__(self) -> str:
        return ", ".join(self.names)

    def reached(self, findings: Iterable[Finding]) -> list[str]:
        """The codes of the findings that fail."""
        grave = {severity for name in self.names for severity in _SEVERITIES.get(name, [])}
        failing = (
            f
            for f in findings
            if f.severity in grave or (f.code in self.names and f.severity != "note")
        )
        return list(dict.fromkeys(finding.code for finding in failing))
