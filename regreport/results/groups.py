"""The stored form of an index of groups."""

import msgspec

from regreport.results.changes import Obstacle, Snapshot
from regreport.results.findings import Finding
from regreport.results.record import Record
from regreport.results.style import Addition, Style


class Group(Record, frozen=True):
    """`file` is its name as a file. A group with a `failure` has no models and no report.

    `obstacles` are, for each model, the coefficients that do not compare with most other groups'.
    """

    value: str
    file: str
    n_rows: int
    failure: str | None = None
    models: list[Snapshot] = []
    findings: list[Finding] = []
    obstacles: list[dict[str, Obstacle]] = []
    # Some slope could not be held against the baseline, or the rows are very few.
    is_weakly_tested: bool = False
    # For each finding, the name of its model if there are several.
    finding_models: list[str] = []


class GroupIndex(Record, frozen=True):
    """`links` has, for each format, the text before and after a group's file in its address.

    `n_ungrouped` rows have no value of `by`. `vanished` groups are only in the baseline, made
    `since`; `findings` are those of no one group.
    """

    schema_version: int
    title: str | None
    created: str
    paper: str
    data: str | None
    by: str
    n_ungrouped: int
    links: dict[str, tuple[str, str]]
    groups: list[Group]
    vanished: list[str] = []
    conditions: list[str] = []
    since: str | None = None
    findings: list[Finding] = []
    style: Style = Style()
    additions: list[Addition] = []
    # What to call `by`.
    label: str | None = None

    def to_json(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"
