"""From data and a formula to a finished regression report."""

import importlib
from typing import TYPE_CHECKING, Any

from regreport.errors import (
    DataChangedError,
    DataError,
    FormulaError,
    OutputError,
    RegreportError,
    UsageError,
)

if TYPE_CHECKING:
    from regreport.api.data import read
    from regreport.api.fits import CollinearityFit, DegreesFit, Fit, PenalisedFit
    from regreport.api.generalised import GlmFit, glm, logit
    from regreport.api.reports import Report
    from regreport.api.verbs import collinearity, degrees, lasso, ols, report, ridge

__version__ = "0.1.0"

__all__ = [
    "CollinearityFit",
    "DataChangedError",
    "DataError",
    "DegreesFit",
    "Fit",
    "FormulaError",
    "GlmFit",
    "OutputError",
    "PenalisedFit",
    "RegreportError",
    "Report",
    "UsageError",
    "collinearity",
    "degrees",
    "glm",
    "lasso",
    "logit",
    "ols",
    "read",
    "report",
    "ridge",
]

_HOMES = {"Report": "reports", "read": "data"} | dict.fromkeys(
    ["GlmFit", "glm", "logit"], "generalised"
)


def __getattr__(name: str) -> Any:
    """Import numpy and the rest on first use, so that `regreport --help` does not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module 'regreport' has no attribute {name!r}")
    module = _HOMES.get(name, "verbs" if name.islower() else "fits")
    return getattr(importlib.import_module(f"regreport.api.{module}"), name)


def __dir__() -> list[str]:
    return __all__
