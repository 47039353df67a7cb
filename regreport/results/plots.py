"""What the figures show, in bounded space however many rows there are."""

from regreport.results.record import Record


class Density(Record, frozen=True):
    """Counts in the occupied cells of a grid, at the cells' centres."""

    x: list[float]
    y: list[float]
    counts: list[int]
    width: float
    height: float


class NamedPoint(Record, frozen=True):
    x: float
    y: float
    label: str


class Curve(Record, frozen=True):
    x: list[float]
    y: list[float]


class Band(Record, frozen=True):
    x: list[float]
    low: list[float]
    high: list[float]


class Cloud(Record, frozen=True):
    """Every point, or the outermost points and a density of the rest."""

    points: Curve
    density: Density | None
    named: list[NamedPoint]


class Marginal(Record, frozen=True):
    """The response against one numeric column of the data."""

    column: str
    cloud: Cloud
    # For a response of two levels, whose points alone show little.
    smooth: Curve | None = None


class Scatter(Record, frozen=True):
    """One model column against another."""

    x: str
    y: str
    cloud: Cloud


class FittedCurve(Record, frozen=True):
    curve: Curve
    band: Band | None


class Effect(Record, frozen=True):
    """The fit along one column of the data, with the others typical.

    `by_level` has it at each level of a `factor` that the column interacts with.
    """

    column: str
    fitted: FittedCurve
    factor: str | None = None
    by_level: dict[str, FittedCurve] = {}


class AddedVariable(Record, frozen=True):
    """The response against a model column, each less its fit on the other columns."""

    term: str
    slope: float
    cloud: Cloud


class NormalPlot(Record, frozen=True):
    """Standardised residuals against normal scores. `approximate` quantiles come from bins."""

    cloud: Cloud
    band: Band
    approximate: bool


class Contours(Record, frozen=True):
    """Rings of equal MSE over two standardised weights, the others held at their estimates."""

    columns: tuple[str, str]
    centre: tuple[float, float]
    correlation: float
    least: float
    levels: list[float]
    rings: list[Curve]


class Plots(Record, frozen=True):
    """`shown` names the columns of the data to plot, those closest to the response first."""

    shown: list[str] = []
    marginals: list[Marginal] = []
    fitted_curve: FittedCurve | None = None
    observed: Cloud | None = None
    residuals: Cloud | None = None
    residual_smooth: Curve | None = None
    normal: NormalPlot | None = None
    scale_location: Cloud | None = None
    scale_smooth: Curve | None = None
    leverage: Cloud | None = None
    added: list[AddedVariable] = []
    effects: list[Effect] = []
    contours: Contours | None = None
    pairs: list[Scatter] = []
