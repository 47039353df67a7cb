"""How a run ended, once its files are written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from regreport.api.reports import Index, Report
from regreport.api.thresholds import Threshold
from regreport.errors import RunError
from regreport.results.findings import Finding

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
        failing = [(at, f) for at, f in self.report.placed_findings() if threshold.is_reached(f)]
        if failing:
            codes = dict.fromkeys(finding.code for _, finding in failing)
            lines.append(f"Findings reached --fail-on {threshold}: {', '.join(codes)}.")
            lines += (f"  {described(*placed)}" for placed in failing[:_MOST_LISTED])
        if lines:
            raise RunError("\n".join(lines), self, status=1 if self.failures else 3)


def described(place: str, finding: Finding) -> str:
    where = f" in {place!r}" if place else ""
    return f"{finding.code} ({finding.severity}){where}. {finding.message}".strip()
