"""Results to compare a run with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from regreport.api.reports import with_findings
from regreport.language import speaking
from regreport.models import changes
from regreport.models.snapshots import snapshot
from regreport.results.changes import Changes, Snapshot
from regreport.results.model import Model, Results
from regreport.sections.labels import labelled
from regreport.sections.names import Names


@dataclass(frozen=True)
class Baseline:
    """`n_groups` share one allowance of false alarms. An `accepted` run is the next baseline."""

    models: Sequence[Snapshot]
    created: str
    accepted: bool = False
    n_groups: int = 1

    def compared(self, results: Results) -> Results:
        """With each model's changes, and any finding of drift. Models are matched by name."""
        now = snapshots(results)
        earlier = {model.name: model for model in self.models}
        if len(now) == len(self.models) == 1:
            earlier = {now[0].name: self.models[0]}
        n_tests = self.n_groups * changes.count_tests(now)
        found = (
            changes.changes(earlier[model.name], model, self.created, n_tests)
            if model.name in earlier
            else Changes(since=self.created, is_new=True)
            for model in now
        )

        def checked(model: Model) -> Model:
            return with_findings(
                replace(model, changes=replace(next(found), accepted=self.accepted))
            )

        with speaking(results.style.lang):
            return replace(
                results, models=[m if m.supporting else checked(m) for m in results.models]
            )


def snapshots(results: Results) -> list[Snapshot]:
    return [snapshot(model, Names(labelled(model)).column) for model in results.featured]
