"""Arrays, and fits made with statsmodels, as a formula and a frame."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from regreport.api.fits import Fit
from regreport.design.syntax import column_text
from regreport.errors import RegreportError, UsageError, listing

_COVARIANCES = {"nonrobust": "classical", "HAC": "NW", "cluster": "cluster"}
_COVARIANCES |= {name: name for name in ("HC0", "HC1", "HC2", "HC3")}
_LINEAR = ("OLS", "WLS")
_KINDS = (*_LINEAR, "GLM", "Logit", "Poisson")
_FAMILIES = {name: name.lower() for name in ("Gaussian", "Binomial", "Poisson", "Gamma")}
_FAMILIES["InverseGaussian"] = "inverse.gaussian"
_LINKS = {name: name for name in ("identity", "log", "logit", "probit", "cloglog", "sqrt")}
_LINKS |= {"cauchy": "cauchit", "inversepower": "inverse", "inversesquared": "1/mu^2"}
_AGREEMENT = 1e-6
# statsmodels stops its iterations sooner than we do.
_ITERATED_AGREEMENT = 1e-3


def from_arrays(
    y: Any, x: Any, intercept: bool, roles: Mapping[str, Any]
) -> tuple[str, pd.DataFrame, dict[str, Any]]:
    """A column of ones is the intercept. `roles`, such as weights, may be arrays."""
    if y is None or x is None:
        raise UsageError("Give a formula and data, or both y= and X=.")
    given = [v for v in (x, y, *roles.values()) if isinstance(v, pd.Series | pd.DataFrame)]
    if any(not other.index.equals(given[0].index) for other in given):
        raise UsageError("y, X and any weights have different indexes. Align them first.")
    if np.ndim(x) not in (1, 2):
        raise UsageError(
            f"X must be a table with a row for each observation, not {type(x).__name__}."
        )
    frame = pd.DataFrame(x)
    if isinstance(frame.columns, pd.RangeIndex):
        frame.columns = [f"x{k}" for k in range(1, frame.shape[1] + 1)]
    frame = frame.rename(columns=str).set_axis(
        given[0].index if given and len(given[0]) == len(frame) else frame.index
    )
    ones = [
        name for name, column in frame.items() if column.dtype.kind in "iuf" and (column == 1).all()
    ][:1]
    predictors = frame.columns.drop(ones)
    response = _attach(frame, str(getattr(y, "name", None) or "y"), y)
    names = {
        key: v if v is None or isinstance(v, str) else _attach(frame, key, v)
        for key, v in roles.items()
    }
    terms = [column_text(name) for name in predictors if name not in names.values()]
    right = " + ".join(terms if intercept or ones else ["0", *terms]) or "1"
    return f"{column_text(response)} ~ {right}", frame, names


def from_statsmodels(result: Any, ols: Callable[..., Fit], glm: Callable[..., Fit]) -> Fit:
    """Refit from the result's own formula where that gives its numbers, else from its arrays."""
    model = result.model
    kind = type(model).__name__
    if kind not in _KINDS or not hasattr(result, "cov_type") or hasattr(result, "trimmed"):
        what = kind if kind not in _KINDS else f"regularised {kind}"
        raise UsageError(
            f"A statsmodels {what} result is not supported. These are: {listing(_KINDS)}."
        )
    options, roles = _covariance(result)
    verb = ols if kind in _LINEAR else functools.partial(glm, **_family(model))
    roles |= _weights(model)
    offsets = [
        value for key in ("offset", "exposure") if (value := getattr(model, key, None)) is not None
    ]
    roles |= {"offset": sum(offsets)} if offsets else {}

    def refit(formula: str, frame: pd.DataFrame, names: dict[str, Any]) -> Fit:
        if offset := names.pop("offset", None):
            formula += f" + offset({offset})"
        return verb(formula, frame, **names, **options)

    with contextlib.suppress(RegreportError):
        if (given := _from_formula(model, roles)) and _agrees(fit := refit(*given), result):
            return fit
    x = pd.DataFrame(model.exog, columns=[_readable(name) for name in model.exog_names])
    response = model.endog_names if isinstance(model.endog_names, str) else "share"
    fit = refit(*from_arrays(pd.Series(model.endog, name=response), x, False, roles))
    # Plain least squares has no variants, so a difference there is digits that statsmodels lost.
    has_variants = result.cov_type in ("HAC", "cluster") or kind not in _LINEAR
    if has_variants and not _agrees(fit, result):
        raise UsageError(
            f"This statsmodels {kind} result uses a variant of {result.cov_type!r} errors, or of "
            "the fit, that is not supported. Use its default settings, or fit it with regreport."
        )
    return fit


def _family(model: Any) -> dict[str, str]:
    if (kind := type(model).__name__) != "GLM":
        return {"family": "binomial" if kind == "Logit" else "poisson"}
    family, link = type(model.family).__name__, type(model.family.link).__name__
    if family not in _FAMILIES or link.lower() not in _LINKS:
        raise UsageError(
            f"A statsmodels GLM of the {family} family with the {link} link is not supported."
        )
    return {"family": _FAMILIES[family], "link": _LINKS[link.lower()]}


def _weights(model: Any) -> dict[str, Any]:
    ones = np.ones(len(model.endog))
    precisions = (
        getattr(model, "weights", 1)
        if type(model).__name__ == "WLS"
        else getattr(model, "var_weights", 1) * getattr(model, "n_trials", 1)
    )
    found = {"weights": precisions * ones, "frequencies": getattr(model, "freq_weights", 1) * ones}
    return {key: values for key, values in found.items() if (values != 1).any()}


def _covariance(result: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    if result.cov_type not in _COVARIANCES:
        raise UsageError(f"The statsmodels covariance type {result.cov_type!r} is not supported.")
    vcov: dict[str, Any] = {"vcov": _COVARIANCES[result.cov_type]}
    if result.cov_type == "HAC":
        return vcov | {"lags": result.cov_kwds["maxlags"]}, {
            "time": np.arange(len(result.model.endog))
        }
    if result.cov_type == "cluster":
        groups = np.asarray(result.cov_kwds["groups"])
        if groups.size != len(result.model.endog):
            raise UsageError("Errors clustered in two ways are not supported.")
        return vcov, {"cluster": groups.ravel()}
    return vcov, {}


def _from_formula(
    model: Any, roles: dict[str, Any]
) -> tuple[str, pd.DataFrame, dict[str, Any]] | None:
    frame = getattr(model.data, "frame", None)
    if not isinstance(frame, pd.DataFrame) or not frame.index.is_unique:
        return None
    frame, used = frame.copy(deep=False), model.data.row_labels
    names = {}
    for key, values in roles.items():
        if values is not None:
            # A row that statsmodels dropped is dropped here too, so any value will do for it.
            names[key] = _attach(
                frame, key, pd.Series(values, used).reindex(frame.index, fill_value=values[0])
            )
    return model.formula, frame, names


def _agrees(fit: Fit, result: Any) -> bool:
    """Our columns may be in another order. Where they are dependent, only the fit must agree."""
    table, fitted = fit.coefficients, fit.observations()["fitted"]
    theirs = np.asarray(result.predict())[
        _weights(result.model).get("weights", np.ones(len(result.model.endog))) > 0
    ]
    slack = _AGREEMENT if type(result.model).__name__ in _LINEAR else _ITERATED_AGREEMENT
    if len(table) != len(result.params) or len(fitted) != len(theirs):
        return False
    if (
        table["estimate"].isna().any()
        or table["std_error"].isna().any()
        or len(theirs) < result.nobs
    ):
        return bool(np.allclose(fitted, theirs, slack, slack * theirs.std()))
    return all(
        np.allclose(
            np.sort(table[key]),
            np.sort(np.asarray(values)),
            slack,
            slack * table["std_error"].min(),
        )
        for key, values in (("estimate", result.params), ("std_error", result.bse))
    )


def _attach(frame: pd.DataFrame, name: str, values: Any) -> str:
    """Add a column under a name that is free, and return the name."""
    if np.shape(values) not in ((len(frame),), (len(frame), 1)):
        raise UsageError(f"{name} has the shape {np.shape(values)}, but X has {len(frame):,} rows.")
    while name in frame.columns:
        name += "_"
    frame[name] = values.array if isinstance(values, pd.Series) else np.ravel(values)
    return name


def _readable(name: str) -> str:
    """`C(g)[T.b]` as `g = b`."""
    return re.sub(r"(?:C\(([^,()]+)[^\[]*|([^:\[]+))\[(?:T\.)?([^\]]*)\]", r"\1\2 = \3", name)
