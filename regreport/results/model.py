"""Everything known about one model, and the stored form of a report's results."""

from typing import Literal

import msgspec

from regreport.results.changes import Changes
from regreport.results.collinearity import Collinearity
from regreport.results.degrees import DegreeChoice
from regreport.results.descent import Descent
from regreport.results.description import Description
from regreport.results.diagnostics import Diagnostics
from regreport.results.estimates import AnovaRow, Coefficient, ModelColumn, Statistics, Term
from regreport.results.findings import Finding
from regreport.results.generalised import Generalised, Ratio, RatioKind
from regreport.results.inference import (
    CellMeans,
    Comparison,
    Errors,
    FactorMeans,
    Hypothesis,
    LevelSlopes,
)
from regreport.results.penalties import Penalisation
from regreport.results.plots import Plots
from regreport.results.record import Record, Value
from regreport.results.style import Addition, Style

SCHEMA_VERSION = 1


class RowSet(Record, frozen=True):
    """How many rows have some property, and the labels of the first few."""

    count: int = 0
    labels: list[str] = []


class Model(Record, frozen=True, kw_only=True):
    """`passed` names the checks that applied and found nothing.

    A `supporting` model, such as a degree that was not recommended, has no sections of its own.
    """

    name: str
    kind: Literal["ols", "ridge", "lasso", "glm", "logit", "collinearity"]
    formula: str
    n_obs: int
    n_dropped: int
    response: str | None
    offset: str | None
    offset_inputs: list[str] = []
    intercept: bool
    level: float | None = None
    coefficients: list[Coefficient] = []
    statistics: Statistics = Statistics()
    anova: list[AnovaRow] = []
    term_tests: list[AnovaRow] = []
    errors: Errors | None = None
    effective_clusters: list[Value] = []
    partial_correlations: list[Value] = []
    hypotheses: list[Hypothesis] = []
    means: list[FactorMeans] = []
    cell_means: list[CellMeans] = []
    level_slopes: list[LevelSlopes] = []
    diagnostics: Diagnostics | None = None
    collinearity: Collinearity
    findings: list[Finding] = []
    passed: list[str] = []
    terms: list[Term]
    columns: list[ModelColumn]
    leverage_one: RowSet = msgspec.field(default_factory=RowSet)
    extended_precision: bool
    data: Description
    plots: Plots
    ratio_kind: RatioKind | None = None
    ratios: list[Ratio] = []
    generalised: Generalised | None = None
    supporting: bool = False
    labels: dict[str, str] = {}
    units: dict[str, str] = {}
    degrees: DegreeChoice | None = None
    penalisation: Penalisation | None = None
    descent: Descent | None = None
    changes: Changes | None = None
    # Weighted, with divisor n, and in a linear model less any offset.
    response_mean: Value = None
    response_sd: Value = None

    @property
    def inputs(self) -> list[str]:
        """The columns of the data that its terms use."""
        return list(dict.fromkeys(name for term in self.terms for name in term.inputs))

    @property
    def slopes(self) -> list[Coefficient]:
        return self.coefficients[1:] if self.intercept else self.coefficients

    @property
    def has_robust_errors(self) -> bool:
        return self.errors is not None and self.errors.vcov != "classical"

    @property
    def is_binomial(self) -> bool:
        return self.generalised is not None and self.generalised.distribution == "binomial"


class Results(Record, frozen=True):
    """All that a report is made from."""

    schema_version: int
    title: str | None
    created: str
    versions: dict[str, str]
    sections: list[str]
    paper: str
    models: list[Model]
    comparison: Comparison | None
    style: Style = Style()
    additions: list[Addition] = []

    @property
    def featured(self) -> list[Model]:
        return [model for model in self.models if not model.supporting]

    def to_json(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"

    @classmethod
    def from_json(cls, content: bytes) -> "Results":
        return msgspec.json.decode(content, type=cls)
