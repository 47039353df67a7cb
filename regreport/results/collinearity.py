"""How a model's columns depend on each other."""

from regreport.results.record import Record, Value

MOST_MATRIX_COLUMNS = 200

Matrix = list[list[Value]]


class TermVif(Record, frozen=True):
    """The generalised VIF, and its df-th root, which compares with the VIF of one column."""

    term: str
    df: int
    vif: Value
    vif_per_df: Value
    tolerance: Value


class ColumnVif(Record, frozen=True):
    """`centred_vif` is what the VIF would be with variables centred before they are multiplied."""

    term: str
    vif: Value
    tolerance: Value
    centred_vif: Value


class Conditioning(Record, frozen=True):
    determinant: Value
    log_determinant: Value
    condition_number: Value


class Dimension(Record, frozen=True):
    eigenvalue: float
    condition_index: float
    proportions: list[float]


class Belsley(Record, frozen=True):
    """Every dimension of the scaled columns, or the weakest few of a very wide model."""

    columns: list[str]
    dimensions: list[Dimension]


class Dependency(Record, frozen=True):
    """column = constant + Σ weight × other column, leaving `unexplained` of its variance."""

    column: str
    constant: float
    weights: dict[str, float]
    exact: bool
    unexplained: float


class Pair(Record, frozen=True):
    first: str
    second: str
    correlation: float


class Collinearity(Record, frozen=True):
    """Matrices are in the order of `columns`, and covariances have divisor n − 1.

    When some columns are exact combinations of others the determinant is 0. They are then
    `set_aside`, and `remaining`, the VIFs and the condition indices describe the rest.
    """

    columns: list[str]
    determinant: Value
    log_determinant: Value
    condition_number: Value
    correlation: Matrix | None
    covariance: Matrix | None
    vif: list[TermVif]
    column_vif: list[ColumnVif]
    variance: list[Value]
    response_correlation: list[Value] | None
    response_covariance: list[Value] | None
    response_variance: Value
    set_aside: list[str]
    # False for a penalised fit of too many columns to factor, which has only correlations.
    factored: bool
    remaining: Conditioning
    belsley: Belsley
    belsley_centred: Belsley
    dependencies: list[Dependency]
    strongest_pairs: list[Pair]
    # Above MOST_MATRIX_COLUMNS: the strongest correlation in each block of the matrix.
    correlation_overview: Matrix | None
    # With two columns: the correlations between them that theirs with the response allow.
    feasible_correlation: tuple[float, float] | None
    # The largest VIF per df left when centred columns of the same inputs are taken together.
    between_inputs_vif: Value
