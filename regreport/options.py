"""The verbs and their options, declared once for Python, the command line and the docs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

SECTION_NAMES = (
    "summary", "data", "coefficients", "effects", "fit", "collinearity", "degrees", "penalty",
    "descent", "classification", "residuals", "method",
)  # fmt: skip

# What a user's own text, table or figure can follow.
PLACES = ("title", "changes", *SECTION_NAMES)


class Option(NamedTuple):
    """A keyword of the Python API.

    On the command line a `list` is names and a `tuple` numbers, with commas. A `set` is repeated
    whole texts, and a `dict` repeated NAME=TEXT.
    """

    name: str
    type: type[Any]
    help: str
    choices: Sequence[str] = ()


class Header:
    """The type of an option that is true, false or a number."""


class Verb(NamedTuple):
    help: str
    example: str
    options: Sequence[Option]


_LEVEL = Option("level", float, "Confidence level of the intervals. Default: 0.95.")
_ID = Option("id", str, "A column that names the rows. Default: their line numbers.")

_WEIGHTS = Option("weights", str, "A column of precision weights.")
_ROW_OPTIONS = [_WEIGHTS, Option("frequencies", str, "A column that counts each row's cases."), _ID]
VCOV = Option(
    "vcov",
    str,
    "Standard errors. Default: classical, or cluster with --cluster. NW needs --time.",
    ("classical", "HC0", "HC1", "HC2", "HC3", "cluster", "NW"),
)
_ERROR_OPTIONS = [
    _LEVEL,
    VCOV,
    Option("cluster", str, "A column by which to cluster the errors."),
    Option("time", str, "A column that orders the rows, for serial correlation."),
    Option("lags", int, "Of Newey-West errors. Default: 4(n/100)^(2/9)."),
]
_HYPOTHESES = Option("hypotheses", set, "A linear hypothesis to test, as 'a = b'. May be repeated.")
_PENALTY_OPTIONS = [
    Option("penalty", tuple, "The penalty, or a grid to choose from. Default: cross-validated."),
    Option("standardize", bool, "Penalise the weights of standardised columns. Default: yes."),
]
_DESCENT_OPTIONS = [
    Option("solver", str, "Default: direct.", ("direct", "gradient")),
    Option("start", tuple, "Gradient descent: the first standardised weights. Default: 0."),
    Option("step", float, "Gradient descent: the step size. Default: one that is safe."),
    Option("tolerance", float, "Gradient descent: stop at this norm of the gradient."),
    Option("max_iterations", int, "Gradient descent: the most steps. Default: 100,000."),
]

FAMILY = Option(
    "family",
    str,
    "Default: gaussian.",
    (
        "gaussian", "binomial", "poisson", "negative.binomial", "Gamma", "inverse.gaussian",
        "quasibinomial", "quasipoisson", "quasi",
    ),
)  # fmt: skip
VARIANCE = Option(
    "variance", str, "Of the quasi family.", ("constant", "mu(1-mu)", "mu", "mu^2", "mu^3")
)
_BINOMIAL_OPTIONS = [
    Option("event", str, "The level of the response that is the event."),
    Option("trials", str, "A column of trials, of which the response counts the successes."),
    Option(
        "threshold",
        float,
        "The probability from which a row is classed as the event. Default: 0.5.",
    ),
    Option(
        "method", str, "firth gives finite logistic estimates under separation.", ("ml", "firth")
    ),
    *_ERROR_OPTIONS,
    _HYPOTHESES,
    *_ROW_OPTIONS,
]

VERBS = {
    "ols": Verb(
        "Fit a model by least squares.",
        '"mpg ~ wt + hp" cars.csv',
        [*_ERROR_OPTIONS, _HYPOTHESES, *_ROW_OPTIONS, *_DESCENT_OPTIONS],
    ),
    "degrees": Verb(
        "Compare the degrees of one predictor, and recommend one.",
        '"yield ~ rain" potatoes.csv --max-degree 8',
        [
            Option("max_degree", int, "The highest degree. Default: 6, or what the data supports."),
            Option("basis", str, "Powers (the default) or harmonics.", ("poly", "trig")),
            Option("predictor", str, "The term whose degree varies. Default: the first number."),
            Option("period", float, "The period of the harmonics. Default: 2π."),
            *_ERROR_OPTIONS,
            *_ROW_OPTIONS,
        ],
    ),
    "ridge": Verb(
        "Fit a ridge regression.",
        '"mpg ~ ." cars.csv',
        [*_PENALTY_OPTIONS, *_ROW_OPTIONS, *_DESCENT_OPTIONS],
    ),
    "lasso": Verb(
        "Fit a lasso or an elastic net.",
        '"mpg ~ ." cars.csv --rule 1se',
        [
            *_PENALTY_OPTIONS,
            Option("l1_ratio", float, "The lasso's share of the penalty. Default: 1."),
            Option("rule", str, "Least CV error (the default), or within one SE.", ("min", "1se")),
            Option("folds", int, "Folds of cross-validation. Default: 10."),
            Option("seed", int, "Seed of the folds. Default: 0."),
            _WEIGHTS,
            _ID,
        ],
    ),
    "glm": Verb(
        "Fit a generalised linear model.",
        '"claims ~ age + offset(log(years))" policies.csv --family poisson',
        [
            FAMILY,
            Option("link", str, "As in R. Default: the family's."),
            VARIANCE,
            *_BINOMIAL_OPTIONS,
        ],
    ),
    "logit": Verb("Fit a logistic regression.", '"died ~ dose" trial.csv', _BINOMIAL_OPTIONS),
    "collinearity": Verb(
        "Measure how much predictors overlap. Needs no response.",
        '"~ wt + hp" cars.csv',
        _ROW_OPTIONS,
    ),
}

DATA_OPTIONS = [
    Option("where", str, "Use only the rows that meet a condition, as 'age >= 18'."),
    Option("by", str, "A column. Makes a report for each of its values, and an index."),
    Option("na_values", list, "Values that mean missing, as -999 or age=99."),
    Option("keep_values", list, "Values that look like codes for missing but are real, as NA."),
    Option("sep", str, "The separator: a character, tab or space. Default: found."),
    Option("decimal", str, "The decimal mark. Default: found.", (".", ",")),
    Option("encoding", str, "Of a text file, such as cp1250. Default: found."),
    Option("header", Header, "The number of the header's line, or false for none. Default: found."),
    Option("footer", int, "How many rows to leave out at the end. Default: notes and totals."),
    Option("rename", dict, "A new name for a column, by its name or number, as 3=weight."),
    Option("dayfirst", bool, "Whether 01/02/2024 is in February. Default: found."),
    Option("sheet", str, "Of a workbook, by name or number. Default: the first with the columns."),
    Option("query", str, "SQL to run, when the data is a database's URL."),
    Option("params", dict, "A value for :name in the query, as name=value. May be repeated."),
    Option("scheduler", str, "The address of a Dask scheduler, whose workers read the files."),
]

ROWS = Option(
    "rows",
    str,
    "flagged (the default) names only unusual rows; none bins every plot and names no row; "
    "all adds a listing.",
    ("flagged", "none", "all"),
)
PAPER = Option("paper", str, "Page size. Default: a4.", ("a4", "letter"))

LANG = Option("lang", str, "The report's language. Default: en.", ("en", "es", "zh"))

# These can also be changed when a report is made again from its JSON.
STYLE_OPTIONS = [
    Option("title", str, "The report's title."),
    Option("author", str, "Who the report is by."),
    Option("logo", str, "A PNG, JPEG or SVG file to show above the title."),
    Option("accent", str, "The colour of headings, as #1f4e79 or navy."),
    PAPER,
    Option("digits", int, "Significant digits in tables, from 2 to 12. Default: 4."),
    LANG,
    Option("templates", str, "A folder of Jinja2 templates that override ours."),
]

REPORT_OPTIONS = [
    *STYLE_OPTIONS,
    Option("labels", dict, "What to call a variable, as wt=Weight. May be repeated."),
    Option("units", dict, "A variable's unit, as wt=kg. May be repeated."),
    Option("sections", list, f"Keep only these sections: {', '.join(SECTION_NAMES)}."),
    Option("omit", list, "Leave these sections out."),
    ROWS,
]
