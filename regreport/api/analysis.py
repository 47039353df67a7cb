"""What every fit has: findings, and a report alone or beside others."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ParamSpec, TypeVar, Unpack

from msgspec.structs import replace

from regreport.api.collinearity_view import CollinearityView
from regreport.api.data import DataOptions
from regreport.api.groups import Groups
from regreport.api.layout import Layout, ReportOptions
from regreport.api.plans import ModelPlan
from regreport.api.reports import Report, with_findings
from regreport.errors import DataError
from regreport.models.assembly import (
    CollinearityModel,
    FittedModel,
)
from regreport.models.comparison import compare
from regreport.render import html
from regreport.render.pages import Pages
from regreport.render.terminal import render_text
from regreport.results.description import RowDetail
from regreport.results.findings import Finding
from regreport.results.model import Model
from regreport.sections import brief
from regreport.sections.labels import labelled
from regreport.sources.source import Source


class Analysis:
    """What every kind of fit offers."""

    def __init__(self, model: CollinearityModel) -> None:
        self._model = model
        self._refit: Callable[[Source], Any] | None = None
        self._stored: dict[RowDetail, list[Model]] = {}
        tally = model.solution.tally
        self.formula = model.solution.design.formula
        self.n_obs = model.solution.n
        self.n_dropped = tally.n_read - tally.n_used

    @property
    def collinearity(self) -> CollinearityView:
        return CollinearityView(self._model.collinearity)

    @property
    def findings(self) -> list[Finding]:
        """What the checks found, gravest first."""
        return list(self._featured.findings)

    def report(self, **options: Unpack[ReportOptions]) -> Report:
        """A report to `save`. `rows="none"` bins every plot and names no row; "all" lists them."""
        return report_on({None: self}, Layout.of(options))

    def __repr__(self) -> str:
        return render_text(self._brief)

    def _repr_html_(self) -> str:
        return html.inline(self._brief)

    @property
    def _brief(self) -> Pages:
        return Pages(brief.document(labelled(self._featured)))

    @property
    def _featured(self) -> Model:
        return next(model for model in self._records("flagged") if not model.supporting)

    def _records(self, detail: RowDetail) -> list[Model]:
        if detail not in self._stored:
            self._stored[detail] = [*map(with_findings, self._make_records(detail))]
        return self._stored[detail]

    def _make_records(self, detail: RowDetail) -> list[Model]:
        return [self._model.record(detail)]


Given = ParamSpec("Given")
Result = TypeVar("Result", bound=Analysis)


def repeatable(verb: Callable[Given, Result]) -> Callable[Given, Result]:
    """Lets a model be fitted for each group `by` a column, or again by a report on fewer rows."""

    @functools.wraps(verb)
    def remembering(*given: Given.args, **options: Given.kwargs) -> Result:
        formula: Any = given[0] if given else options.get("formula")
        reading = {key: options[key] for key in DataOptions.__annotations__ if key in options}
        # An iterator of hypotheses or penalties would serve only the first fit.
        rest: dict[str, Any] = {
            key: list(value) if isinstance(value, Iterator) else value
            for key, value in options.items()
            if key not in ("formula", "data", *reading)
        }
        options.update(rest)
        if (by := reading.pop("by", None)) is not None:
            data = given[1] if len(given) > 1 else options.get("data")
            return Groups(ModelPlan(remembering, formula, rest), by, data, reading)  # type: ignore[return-value]
        fit = verb(*given, **options)
        if fit._refit is None:
            fit._refit = functools.partial(verb, formula, **rest)
        return fit

    return remembering


def report_on(fits: Mapping[Any, Analysis], layout: Layout, refitted: bool = False) -> Report:
    """A fit under the name None keeps its own."""
    models = []
    for name, fit in fits.items():
        records = fit._records(layout.rows)
        for record in records:
            full_name = f"{name}, {record.name.lower()}" if len(records) > 1 else str(name)
            models.append(record if name is None else replace(record, name=full_name))
    comparison = None
    if len(fits) > 1:
        fitted = [
            f._model.fit if isinstance(f._model, FittedModel) else None for f in fits.values()
        ]
        comparison = compare(fitted, [model for model in models if not model.supporting], refitted)
    paths = [fit._model.solution.design.rows.source.path for fit in fits.values()]
    return Report.of(models, comparison, layout, inputs=[path for path in paths if path])


def on_common_rows(fits: Mapping[Any, Analysis]) -> dict[Any, Analysis]:
    """Each model again, on the rows that are complete in the columns of all."""
    used = [fit._model.solution.design.rows for fit in fits.values()]
    tallies = [fit._model.solution.tally for fit in fits.values()]
    gaps = list(dict.fromkeys(name for tally in tallies for name in tally.missing))
    if len({t.n_read for t in tallies}) > 1 or any(
        name not in rows.source for rows in used for name in gaps
    ):
        raise DataError(
            "common_rows needs models that were fitted to one table. Fit them to the same data."
        )
    return {
        name: fit._refit(rows.source.requiring(gaps)) if fit._refit and gaps else fit
        for (name, fit), rows in zip(fits.items(), used, strict=True)
    }
