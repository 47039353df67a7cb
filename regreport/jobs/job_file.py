"""A job file, checked whole before any work is done."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import regreport
from regreport.api import outputs
from regreport.api.additions import addition, as_typed
from regreport.api.data import checked_options, wanted_names
from regreport.api.group_reports import GROUP, index_path
from regreport.api.layout import Layout
from regreport.api.plans import ModelPlan
from regreport.api.report_plan import ReportPlan
from regreport.api.reports import now
from regreport.api.thresholds import Threshold
from regreport.design.expression_compiler import require_listed_functions
from regreport.design.syntax import parse_condition
from regreport.errors import UsageError, suggestion
from regreport.jobs import keys
from regreport.jobs.expectations import Expectations
from regreport.jobs.parameters import Parameters
from regreport.options import DATA_OPTIONS, PLACES, REPORT_OPTIONS
from regreport.results.style import Addition
from regreport.sources import is_url
from regreport.sources.reading import one_or_several

VERSION = 1
_MOST_BYTES = 10_000_000
_SQLITE = "sqlite:///"


class Job:
    """Paths are relative to the file."""

    def __init__(self, path: outputs.AnyPath, given: Mapping[str, Any]) -> None:
        self.path = Path(path).expanduser()
        with self._within():
            table = keys.checked(self._parsed(), keys.JOB, "data", "output", "model")
            if table.get("version", VERSION) != VERSION:
                raise UsageError(
                    f"version is {table['version']}, and this release reads {VERSION}."
                )
            self._parameters = Parameters(table.pop("params", {}), given, now().date())
            self.by: str | None = table.pop("by", None)
            self._own_names = dict.fromkeys(["group", self.by], GROUP) if self.by else {}
            self.threshold = Threshold(table.get("fail_on", "problem"))
            self._locate(table)
            self.reading = self._reading(table)
            layout = {o.name: table[o.name] for o in REPORT_OPTIONS if o.name in table}
            if "title" in layout:
                layout["title"] = self._parameters.in_text(layout["title"], **self._own_names)
            for key in layout.keys() & {"logo", "templates"}:
                layout[key] = self._place(self._parameters.in_text(layout[key]))
            self.plan = ReportPlan({}, Layout.of(layout), table.get("common_rows", False))
            if not table["model"]:
                raise UsageError("there is no model. Add a [[model]] with a formula.")
        with self._within("[expect]"):
            expected = keys.checked(table.get("expect", {}), keys.EXPECT)
            self.expectations = Expectations(
                expected, has_file=self.data != "-" and not is_url(self.data)
            )
        additions = []
        for number, added in enumerate(table.get("add", ()), 1):
            with self._within(f"add {number}"):
                additions.append(self._addition(keys.checked(added, keys.ADD)))
        self.plan = self.plan.with_layout(additions=additions)
        models: dict[str | None, ModelPlan] = {}
        for number, model in enumerate(table["model"], 1):
            with self._within(f"model {number}"):
                plan = self._model(model)
                name = model.get("name", plan.formula if len(table["model"]) > 1 else None)
                if name in models:
                    raise UsageError(
                        f"an earlier model is called {name!r} too. Give each a name of its own."
                    )
                models[name] = plan
        self.plan = dataclasses.replace(self.plan, models=models)
        with self._within():
            self._parameters.require_all_used()
            if self.threshold.names == ["drift"] and not self.baseline:
                raise UsageError("fail_on is drift, which needs a baseline. Add one.")
            if self.plan.common_rows and len({m.options.get("where") for m in models.values()}) > 1:
                raise UsageError("common_rows cannot go with a different where for each model.")

    @property
    def named_columns(self) -> list[str]:
        """Those that the job names outside its models."""
        where = (
            wanted_names(parse_condition(self.reading["where"])) if "where" in self.reading else []
        )
        named = [name for name in (self.by, self.expectations.date_column) if name]
        return named + [name for name in where if not name[:1].isdigit()]

    @property
    def wanted(self) -> list[str]:
        return [
            name for model in self.plan.models.values() for name in model.wanted
        ] + self.named_columns

    @property
    def inputs(self) -> list[outputs.AnyPath]:
        return [self.path, self.data.removeprefix(_SQLITE)]

    @property
    def destinations(self) -> list[Path]:
        """The reports or, with groups, their indexes."""
        return [*map(index_path, self.outputs)]

    @contextlib.contextmanager
    def _within(self, part: str = "") -> Iterator[None]:
        try:
            yield
        except UsageError as error:
            raise UsageError(f"{self.path.name}{', ' * bool(part)}{part}: {error}") from None

    def _parsed(self) -> dict[str, Any]:
        try:
            if self.path.stat().st_size > _MOST_BYTES:
                raise UsageError(
                    f"it has over {_MOST_BYTES:,} bytes. Is it the job, and not the data?"
                )
            return tomllib.loads(self.path.read_text("utf-8-sig"))
        except OSError as error:
            raise UsageError(
                f"cannot read {self.path}: {error.strerror}. Check the path."
            ) from None
        except UnicodeError:
            raise UsageError("it is not UTF-8 text, as TOML must be. Save it as UTF-8.") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise UsageError(
                f"it is not valid TOML: {error}. Text goes in straight quotes, and a path with "
                "backslashes in single ones."
            ) from None

    def _place(self, text: str) -> Path:
        if "\0" in text or not Path(text).name:
            raise UsageError(f"{text!r} is not the path of a file.")
        return self.path.parent / Path(text).expanduser()

    def _addition(self, table: Mapping[str, Any]) -> Addition:
        if len(kinds := [key for key in ("text", "table", "image") if key in table]) != 1:
            raise UsageError("give one of text, table and image. Another takes its own [[add]].")
        content = table[kinds[0]]
        if kinds != ["text"]:
            content = self._place(self._parameters.in_text(content))
            for path in self.destinations:
                outputs.refuse_input(path, [content])
        content = as_typed(content) if kinds == ["table"] else content
        return addition(
            content, table.get("after", PLACES[-1]), table.get("title"), table.get("caption")
        )

    def _locate(self, table: Mapping[str, Any]) -> None:
        data = self._parameters.in_text(table["data"])
        if data.startswith(_SQLITE) and "$" not in data:
            data = _SQLITE + str(self._place(data.removeprefix(_SQLITE)))
        self.data = (
            data
            if data == "-" or is_url(data) or "query" in table
            else str(self._place(data).absolute())
        )
        self.outputs = [
            self._place(self._parameters.in_text(text, **self._own_names))
            for text in one_or_several(table["output"])
        ]
        if not self.outputs:
            raise UsageError('output is empty. Name a file, such as "report.html".')
        for path in self.destinations:
            outputs.format_of(path)
            outputs.refuse_input(path, self.inputs)
        self.baseline = None
        if (text := table.get("baseline")) is not None:
            self.baseline = self._place(self._parameters.in_text(text))
            if (
                "{date" in text
                or "{yesterday" in text
                or os.path.realpath(self.baseline) in map(os.path.realpath, self.destinations)
            ):
                raise UsageError(
                    "baseline would move with each run. Give it a fixed name that no output has."
                )
            if self.baseline.suffix.lower() != ".json":
                raise UsageError("baseline is a file of results, whose name ends in .json.")
            outputs.refuse_input(self.baseline, self.inputs)

    def _reading(self, table: Mapping[str, Any]) -> dict[str, Any]:
        reading = {o.name: table[o.name] for o in DATA_OPTIONS if o.name in table}
        if "where" in reading:
            reading["where"] = self._parameters.in_condition(reading["where"])
        if isinstance(reading.get("sheet"), str):
            reading["sheet"] = self._parameters.in_text(reading["sheet"])
        if "query" in reading:
            reading["query"], reading["params"] = self._parameters.in_query(reading["query"])
        if where := checked_options(reading)[1]:
            require_listed_functions(where)
        return reading

    def _model(self, table: Mapping[str, Any]) -> ModelPlan:
        kind = table.get("kind", "ols")
        if not isinstance(kind, str) or kind not in keys.MODELS:
            raise UsageError(
                f"kind cannot be {kind!r}. {suggestion(str(kind), keys.MODELS, 'kinds')}"
            )
        options = keys.checked(table, keys.MODELS[kind], "formula")
        formula = options["formula"]
        options = {
            key: value for key, value in options.items() if key not in ("name", "kind", "formula")
        }
        if "where" in options:
            options["where"] = self._parameters.in_condition(options["where"])
        plan = ModelPlan(getattr(regreport, kind), formula, options)
        plan.check_options()
        for parsed in plan.formulas:
            require_listed_functions(parsed)
        return plan
