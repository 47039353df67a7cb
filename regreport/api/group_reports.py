"""A report for each group, made on all cores, and their index."""

from __future__ import annotations

import logging
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from regreport.api import outputs
from regreport.api.additions import addition
from regreport.api.baselines import Baseline, snapshots
from regreport.api.file_names import INDEX, file_names
from regreport.api.groups import Grouping, nothing_fitted
from regreport.api.report_plan import ReportPlan
from regreport.api.reports import Index, Report, now
from regreport.checks.drift import vanished_groups
from regreport.errors import DataError, RegreportError, UsageError
from regreport.language import _, speaking
from regreport.models.changes import obstacles
from regreport.options import PLACES
from regreport.progress import progress
from regreport.render.text import plain
from regreport.results.changes import Snapshot
from regreport.results.groups import Group, GroupIndex
from regreport.results.model import SCHEMA_VERSION
from regreport.sections.index import vanished_note
from regreport.sources.extract import detached
from regreport.sources.source import Source

GROUP = "{group}"
# Fewer are done before other processes could start.
_FEWEST_SHARED = 8
_FEWEST_HIDDEN = 5
_IDLE_SECONDS = 10
_WITHHELD = "The cause is withheld here, since it may name a row."

_log = logging.getLogger("regreport")


class GroupReports:
    """Rendered only as they are saved, so that memory does not grow with the groups."""

    def __init__(self, plan: ReportPlan, grouping: Grouping) -> None:
        self._plan, self._grouping = plan, grouping
        self.failures: dict[str, str] = {}

    def add(
        self,
        content: object,
        *,
        after: str = PLACES[-1],
        title: str | None = None,
        caption: str | None = None,
    ) -> Self:
        """As `Report.add`, to each group's report and, if after the title, to the index."""
        added = [*self._plan.layout.additions, addition(content, after, title, caption)]
        self._plan = self._plan.with_layout(additions=added)
        return self

    def save(self, *paths: outputs.AnyPath) -> Index:
        """Each path is that of an index, beside a folder of its name for the groups' reports.

        In a path with {group}, that stands for each group, and for "index".
        """
        if not paths:
            raise UsageError("save() needs a path, such as 'report.html'.")
        with outputs.Batch() as batch:
            return self.stage(paths, batch)

    def index(self) -> Index:
        """The comparison of the groups alone, with no file written."""
        return self.stage([], outputs.Batch())

    def _repr_html_(self) -> str:
        return self.index()._repr_html_()

    def stage(
        self,
        paths: Sequence[outputs.AnyPath],
        batch: outputs.Batch,
        baseline: GroupIndex | None = None,
        accepted: bool = False,
        reserved: Sequence[Path] = (),
    ) -> Index:
        grouping, source = self._grouping, self._grouping.source
        patterns = {index_path(path): _pattern(path) for path in paths}
        inputs = [source.path] if source.path else []
        formats = outputs.check_destinations(list(patterns), inputs)
        taken = {os.path.realpath(path).casefold() for path in (*reserved, *patterns)}
        created, groups = now().isoformat(timespec="seconds"), []
        named = {pattern: formats[path] for path, pattern in patterns.items()}
        for group, files in self._rendered(named, created, baseline, accepted):
            _log.info("Group %r: %s", group.value, group.failure or "done")
            if group.failure:
                self.failures[group.value] = group.failure
                if self._plan.layout.rows == "none":
                    group = replace(group, failure=_WITHHELD)
            groups.append(group)
            for target in files:
                if os.path.realpath(target).casefold() in taken:
                    raise UsageError(
                        f"The report of {group.value!r} would replace {target}. Move one of them."
                    )
            batch.stage_all(files, inputs)
        if len(self.failures) == len(groups):
            raise nothing_fitted(self.failures)
        links = {formats[path]: _link(pattern, path) for path, pattern in patterns.items()}
        earlier = [group.value for group in baseline.groups] if baseline else []
        vanished = [value for value in earlier if value not in grouping.rows]
        layout = self._plan.layout
        with speaking(layout.style.lang):
            each = _("each {by}").format(by=layout.labels.get(grouping.by, grouping.by))
            gone = plain(vanished_note(vanished)) if vanished else ""
        results = GroupIndex(
            schema_version=SCHEMA_VERSION,
            title=layout.title and layout.title.replace(GROUP, each),
            created=created,
            paper=layout.paper,
            style=layout.style,
            additions=[added for added in layout.additions if added.after == "title"],
            data=source.name if source.path else None,
            by=grouping.by,
            n_ungrouped=grouping.n_ungrouped,
            links=links,
            groups=_with_obstacles(groups),
            vanished=vanished,
            conditions=list(source.conditions),
            since=baseline.created if baseline else None,
            findings=[replace(f, message=gone) for f in vanished_groups(vanished, accepted)],
            label=layout.labels.get(grouping.by),
        )
        index = Index(results, inputs, layout.templates)
        index.stage(formats, batch)
        return index

    def _rendered(
        self, formats: Mapping[str, str], created: str, baseline: GroupIndex | None, accepted: bool
    ) -> Iterator[tuple[Group, dict[Path, bytes]]]:
        import joblib

        grouping, names = self._grouping, file_names(self._grouping.rows)
        earlier = {group.value: group.models for group in baseline.groups} if baseline else {}
        tasks = (
            joblib.delayed(_render)(
                self._plan,
                detached(grouping.part(value), grouping.columns),
                Group(value, names[value], len(rows)),
                formats,
                created,
                baseline
                and Baseline(earlier.get(value, []), baseline.created, accepted, len(names)),
            )
            for value, rows in grouping.rows.items()
        )
        workers = min(joblib.cpu_count(), len(names) // (_FEWEST_SHARED // 2)) or 1
        with (
            joblib.Parallel(
                workers,
                return_as="generator",
                batch_size=1,
                max_nbytes=None,
                idle_worker_timeout=_IDLE_SECONDS,
            ) as pool,
            progress("Groups", len(names), "report") as advance,
        ):
            try:
                for result in pool(tasks):
                    yield result
                    advance(1)
            except BrokenExecutor:
                raise RegreportError(
                    "A worker process was killed, perhaps for lack of memory. Nothing was written."
                ) from None


def index_path(path: outputs.AnyPath) -> Path:
    given = Path(path).expanduser()
    if GROUP in str(given.parent) or given.name.count(GROUP) > 1:
        raise UsageError(
            f"{GROUP} can stand once in the name of a file, and not in a folder's: {path}"
        )
    return given.with_name(given.name.replace(GROUP, INDEX))


def _pattern(path: outputs.AnyPath) -> str:
    given = Path(path).expanduser()
    return str(given if GROUP in given.name else given.with_suffix("") / f"{GROUP}{given.suffix}")


def _link(pattern: str, index: Path) -> tuple[str, str]:
    """What stands before and after a group's name in its address, as seen from the index."""
    before, _group, after = Path(os.path.relpath(pattern, index.parent)).as_posix().partition(GROUP)
    return before, after


def _render(
    plan: ReportPlan,
    source: Source,
    group: Group,
    formats: Mapping[str, str],
    created: str,
    baseline: Baseline | None,
) -> tuple[Group, dict[Path, bytes]]:
    title = plan.layout.title
    title = title and (title if GROUP in title else f"{title}: {GROUP}").replace(GROUP, group.value)
    try:
        results = plan.with_layout(title=title and plain(title)).report(source).results
        if (
            plan.layout.rows == "none"
            and min(m.data.n_used for m in results.models) < _FEWEST_HIDDEN
        ):
            raise DataError(f"With under {_FEWEST_HIDDEN} rows, a report would reveal them.")
        results = replace(results, created=created)
        report = Report(
            baseline.compared(results) if baseline else results, templates=plan.layout.templates
        )
        files = report.files({Path(p.replace(GROUP, group.file)): f for p, f in formats.items()})
    except Exception as error:  # Whatever befalls one group, the others are still written.
        cause = str(error) if isinstance(error, RegreportError) else repr(error)
        return replace(group, failure=cause), {}
    is_weak = any(
        model.changes.has_few_rows
        or any(shift.p_value is None for shift in model.changes.coefficients[model.intercept :])
        for model in report.results.featured
        if model.changes
    )
    done = replace(group, models=snapshots(results), findings=report.findings)
    owners = [name for name, _finding in report.placed_findings()]
    return replace(done, is_weakly_tested=is_weak, finding_models=owners), files


def _with_obstacles(groups: list[Group]) -> list[Group]:
    """Each model is held against that of a group with the commonest coding."""

    def coding(model: Snapshot) -> str:
        return repr(
            (model.definition, model.aliased, [(t.references, t.learned) for t in model.terms])
        )

    usual = []
    for models in zip(*(group.models for group in groups if group.models), strict=True):
        counts = Counter(map(coding, models))
        usual.append(max(models, key=lambda model: counts[coding(model)]))
    return [replace(group, obstacles=[*map(obstacles, usual, group.models)]) for group in groups]
