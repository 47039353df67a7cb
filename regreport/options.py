"""The verbs and their options, declared once for Python, the command line and the docs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

SECTION_NAMES = ("summary", "data", "coefficients", "fit", "collinearity", "residuals", "method")


class Option(NamedTuple):
    """A keyword of the Python API. A `list` is given as comma-separated names."""

    name: str
    type: type[Any]
    help: str
    choices: Sequence[str] = ()


class Verb(NamedTuple):
    help: str
    example: str
    options: Sequence[Option]


_LEVEL = Option("level", float, "Confidence level of the intervals. Default: 0.95.")
_ID = Option("id", str, "A column that names the rows. Default: their line numbers.")

VERBS = {
    "ols": Verb("Fit a model by least squares.", '"mpg ~ wt + hp" cars.csv', [_LEVEL, _ID]),
    "collinearity": Verb(
        "Measure how much predictors overlap. Needs no response.", '"~ wt + hp" cars.csv', [_ID]
    ),
}

ROWS = Option(
    "rows",
    str,
    "flagged (the default) names only unusual rows; none bins every plot and names no row; "
    "all adds a listing.",
    ("flagged", "none", "all"),
)
PAPER = Option("paper", str, "Page size. Default: a4.", ("a4", "letter"))

REPORT_OPTIONS = [
    Option("title", str, "The report's title."),
    Option("sections", list, f"Keep only these sections: {', '.join(SECTION_NAMES)}."),
    Option("omit", list, "Leave these sections out."),
    ROWS,
    PAPER,
]
