"""A report that is yet to be made, so that it can be made for any rows."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from regreport.api.analysis import on_common_rows, report_on
from regreport.api.layout import Layout
from regreport.api.plans import ModelPlan
from regreport.api.reports import Report
from regreport.errors import RegreportError
from regreport.sources.source import Source


@dataclass(frozen=True)
class ReportPlan:
    """A model under the name None keeps its own."""

    models: Mapping[Any, ModelPlan]
    layout: Layout
    common_rows: bool = False

    def with_layout(self, **changes: Any) -> ReportPlan:
        return dataclasses.replace(self, layout=dataclasses.replace(self.layout, **changes))

    def fit(self, name: Any, source: Source) -> Any:
        try:
            return self.models[name].fit(source)
        except RegreportError as error:
            if len(self.models) > 1:
                error.args = (f"In the model {name!r}: {error}",)
            raise

    def report(self, source: Source) -> Report:
        fits = {name: self.fit(name, source) for name in self.models}
        return report_on(
            on_common_rows(fits) if self.common_rows else fits, self.layout, self.common_rows
        )
