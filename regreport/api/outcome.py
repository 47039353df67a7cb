"""How a run ended, once its files are written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from regreport.api.reports import Index, Report
from regreport.api.thresholds import Threshold
from regreport.errors import RunError

_MOST_LISTED = 20


@dataclass(frozen=True)
class Run:
    """`report` is the index if there are groups, and `failures` has the groups with no report."""

    report: Report | Index
    outputs: Sequence[Path]
    failures: Mapping[str, str]

    def require_sound(self, threshold: Threshold) -> None:
        lines = [
            f"The group {value!r} was not fitted. {cause}" for value, cause in self.failures.items()
        ]
        if len(lines) > _MOST_LISTED:
            lines[_MOST_LISTED:] = [
                f"Nor were {len(lines) - _MOST_LISTED:,} more, which the index lists."
            ]
        if codes := threshold.reached(self.report.findings):
            lines.append(f"Findings reached --fail-on {threshold}: {', '.join(codes)}.")
        if lines:
            raise RunError("\n".join(lines), self, status=1 if self.failures else 3)
