"""The data as it was read and used."""

from typing import Literal

from regreport.results.record import Record, Value

RowDetail = Literal["flagged", "none", "all"]


class NumericSummary(Record, frozen=True):
    """`sd` has divisor n − 1. `unit` is set for dates and durations, which enter as days."""

    name: str
    mean: float
    sd: Value
    low: Value
    high: Value
    unit: Literal["date", "duration"] | None


class LevelSummary(Record, frozen=True):
    level: str
    count: int
    response_mean: Value
    response_sd: Value


class FactorSummary(Record, frozen=True):
    name: str
    levels: list[LevelSummary]


class Listing(Record, frozen=True):
    columns: list[str]
    labels: list[str]
    rows: list[list[float | str]]


class Reading(Record, frozen=True, kw_only=True):
    """How the data was read. `other_sheets` have the model's columns too.

    `skipped` rows were above it, the `subheaders` among them; `totals` and `footer` were below.
    """

    format: str | None = None
    compression: str | None = None
    encoding: str | None = None
    sep: str | None = None
    sheet: str | None = None
    header: int | None = None
    other_sheets: int = 0
    skipped: int = 0
    subheaders: int = 0
    totals: int = 0
    footer: int = 0
    na_values: list[str] = []
    keep_values: list[str] = []
    decimal_commas: list[str] = []
    day_first: list[str] = []
    month_first: list[str] = []
    units: dict[str, str] = {}


class Selection(Record, frozen=True):
    """The conditions that chose the rows read from among `n_rows`."""

    conditions: list[str]
    n_rows: int


class Description(Record, frozen=True):
    """`name` is the file's, without its folder. `missing` counts dropped rows by column."""

    name: str | None
    hash_function: str
    hash: str
    n_read: int
    missing: dict[str, int]
    n_used: int
    # Hashes of which rows were used, of the response's inputs in them, and of their weights.
    rows_key: str
    response_key: str
    weights_key: str
    n_zero_weight: int
    weights: str | None
    frequencies: bool
    row_noun: Literal["row", "line", "id"]
    id_column: str | None
    row_detail: RowDetail
    numeric: list[NumericSummary]
    factors: list[FactorSummary]
    listing: Listing | None
    reading: Reading | None = None
    selection: Selection | None = None
    # By factor: those that only incomplete rows have.
    lost_levels: dict[str, list[str]] = {}

    @property
    def dates(self) -> list[str]:
        return [row.name for row in self.numeric if row.unit == "date"]

    @property
    def has_precision_weights(self) -> bool:
        return bool(self.weights) and not self.frequencies
