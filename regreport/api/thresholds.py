"""Which findings make a run fail."""

from collections.abc import Sequence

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

    def is_reached(self, finding: Finding) -> bool:
        if any(finding.severity in _SEVERITIES.get(name, ()) for name in self.names):
            return True
        return finding.code in self.names and finding.severity != "note"
