"""Running a job."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from regreport.api import outputs
from regreport.api.baselines import Baseline, snapshots
from regreport.api.data import open_data
from regreport.api.group_reports import GroupReports
from regreport.api.groups import Grouping
from regreport.api.outcome import Run, described
from regreport.api.report_plan import ReportPlan
from regreport.api.reports import Index, Report
from regreport.api.stored import load
from regreport.api.thresholds import Threshold
from regreport.errors import DataError, UsageError, suggestion
from regreport.jobs.job_file import Job
from regreport.results.groups import GroupIndex
from regreport.results.model import Results
from regreport.sources.source import Source

_log = logging.getLogger("regreport")


def run(
    job: outputs.AnyPath,
    *,
    set: Mapping[str, Any] | None = None,
    check: bool = False,
    accept: bool = False,
    fail_on: str | Sequence[str] | None = None,
) -> Run | None:
    """Run a job file. `check` only validates it, its columns and hypotheses, and returns None.

    `accept` makes this run the baseline. If a finding reaches `fail_on`, or a group cannot be
    fitted, the reports are written and then `RunError` is raised.
    """
    checked = Job(job, set or {})
    threshold = checked.threshold if fail_on is None else Threshold(fail_on)
    if accept and (check or not checked.baseline):
        raise UsageError(
            "accept moves a job's baseline, so it needs one, and cannot go with check."
        )
    _log.info("Started %s", checked.path)
    baseline = _baseline(checked, accept)
    if not check:
        for path in (*checked.destinations, *_new_baseline(checked, accept)):
            outputs.make_folder_for(path)
            outputs.check_destinations([path], checked.inputs)
    reading = {**checked.reading, "where": None} if check else checked.reading
    source = open_data(checked.data, reading, checked.wanted)
    columns = _columns(checked, source)
    plan = _with_own_labels(checked.plan, source, columns)
    if check:
        _try_hypotheses(checked, source)
        return None
    checked.expectations.check_data(source, columns)
    _log.info("Read %d rows of %s", source.count_rows(columns), source.name)
    with outputs.Batch() as batch:
        done = (_by_group if checked.by else _whole)(checked, plan, source, batch, baseline, accept)
    for place, finding in done.report.placed_findings():
        _log.info("Found %s", described(place, finding))
    _log.info("Wrote %s", ", ".join(map(str, done.outputs)))
    done.require_sound(threshold)
    return done


def _whole(
    job: Job, plan: ReportPlan, source: Source, batch: outputs.Batch, baseline: Any, accept: bool
) -> Run:
    results = plan.report(source).results
    for model in results.featured:
        job.expectations.check_dropped(model.name, model.n_dropped, model.data.n_read)
    report = Report(
        Baseline(snapshots(baseline), baseline.created, accept).compared(results)
        if baseline
        else results,
        templates=plan.layout.templates,
    )
    report.stage({path: outputs.format_of(path) for path in job.outputs}, batch)
    for path in (moved := _new_baseline(job, accept)):
        batch.stage(path, results.to_json())
    return Run(report, [*job.outputs, *moved], {})


def _by_group(
    job: Job, plan: ReportPlan, source: Source, batch: outputs.Batch, baseline: Any, accept: bool
) -> Run:
    assert job.by is not None
    grouping = Grouping(source, job.by, list(plan.models.values()))
    reports = GroupReports(plan, grouping)
    index = reports.stage(
        job.outputs, batch, baseline, accept, [job.baseline] if job.baseline else []
    )
    n_unfitted = grouping.n_ungrouped + sum(g.n_rows for g in index.results.groups if g.failure)
    for models in zip(
        *(group.models for group in index.results.groups if group.models), strict=True
    ):
        n_read = sum(model.n_read for model in models) + n_unfitted
        job.expectations.check_dropped(
            models[0].name, n_read - sum(m.n_used for m in models), n_read
        )
    for path in (moved := _new_baseline(job, accept)):
        # A group that failed today keeps the baseline that it had.
        earlier = {group.value: group for group in baseline.groups} if baseline else {}
        groups = [earlier.get(g.value, g) if g.failure else g for g in index.results.groups]
        batch.stage(path, msgspec.structs.replace(index.results, groups=groups).to_json())
    return Run(index, [*job.destinations, *moved], reports.failures)


def _baseline(job: Job, accept: bool) -> Results | GroupIndex | None:
    """One that cannot be used stops the run, unless the run is to replace it."""
    if job.baseline is None or not job.baseline.exists():
        return None
    try:
        stored = load(job.baseline)
        if (stored.results.by if isinstance(stored, Index) else None) != job.by:
            raise DataError(f"{job.baseline} was not made with the job's present `by`.")
    except DataError as error:
        if accept:
            return None
        raise DataError(f"{error} To replace this baseline, run with --accept.") from None
    return stored.results


def _new_baseline(job: Job, accept: bool) -> list[Any]:
    return [job.baseline] if job.baseline and (accept or not job.baseline.exists()) else []


def _columns(job: Job, source: Source) -> list[str]:
    for name in job.named_columns:
        source.require(name)
    used = [name for model in job.plan.models.values() for name in model.columns(source, job.by)]
    return list(dict.fromkeys(used + job.named_columns))


def _try_hypotheses(job: Job, source: Source) -> None:
    """Only a fit knows the coefficients' names. A fault of today's rows is not one of the job."""
    for name, model in job.plan.models.items():
        if model.options.get("hypotheses"):
            with contextlib.suppress(DataError):
                job.plan.fit(name, open_data(source, {"where": job.reading.get("where")}))


def _with_own_labels(plan: ReportPlan, source: Source, columns: list[str]) -> ReportPlan:
    """A job may label columns that no model uses, but not ones that do not exist."""
    named = dict.fromkeys(plan.layout.units, "units") | dict.fromkeys(plan.layout.labels, "labels")
    formulas = "".join("".join(model.formula.split()) for model in plan.models.values())
    for name, key in named.items():
        if name not in source and not (
            not name.isidentifier() and "".join(name.split()) in formulas
        ):
            hint = suggestion(name, source.column_names, "columns")
            raise UsageError(f"{key} names {name!r}, which {source.name} lacks. {hint}")
    return plan.with_layout(spare_names=True)
