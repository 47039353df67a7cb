"""From data and a formula to a finished regression report."""

import importlib
from typing import TYPE_CHECKING, Any

from regreport.errors import (
    DataChangedError,
    DataError,
    FormulaError,
    OutputError,
    RegreportError,
    RunError,
    UsageError,
)

if TYPE_CHECKING:
    from regreport.api.data import read
    from regreport.api.fits import CollinearityFit, DegreesFit, Fit, PenalisedFit
    from regreport.api.generalised import GlmFit, glm, logit
    from regreport.api.groups import Groups
    from regreport.api.outcome import Run
    from regreport.api.reports import Index, Report
    from regreport.api.stored import load
    from regreport.api.verbs import collinearity, degrees, lasso, ols, report, ridge
    from regreport.jobs.runner import run

__version__ = "0.1.0"

__all__ = [
    "CollinearityFit",
    "DataChangedError",
    "DataError",
    "DegreesFit",
    "Fit",
    "FormulaError",
    "GlmFit",
    "Groups",
    "Index",
    "OutputError",
    "PenalisedFit",
    "RegreportError",
    "Report",
    "Run",
    "RunError",
    "UsageError",
    "collinearity",
    "degrees",
    "glm",
    "lasso",
    "load",
    "logit",
    "ols",
    "read",
    "report",
    "ridge",
    "run",
]

_HOMES = {
    **dict.fromkeys(["Report", "Index"], "api.reports"),
    **dict.fromkeys(["GlmFit", "glm", "logit"], "api.generalised"),
    "Groups": "api.groups",
    "Run": "api.outcome",
    "load": "api.stored",
    "read": "api.data",
    "run": "jobs.runner",
}


def __getattr__(name: str) -> Any:
    """Import numpy and the rest on first use, so that `regreport --help` does not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module 'regreport' has no attribute {name!r}")
    module = _HOMES.get(name, "api.verbs" if name.islower() else "api.fits")
    return getattr(importlib.import_module(f"regreport.{module}"), name)


def __dir__() -> list[str]:
    return __all__
