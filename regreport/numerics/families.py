"""The links and distributions of generalised linear models, with R's names and guards."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct
from scipy import special

_EPS = float(np.finfo(float).eps)
Function = Callable[..., Any]


class Link(Struct, frozen=True):
    """`mean` takes the linear predictor, and `slope` both it and the mean."""

    link: Function
    mean: Function
    slope: Function
    # Whether a mean of 0, and of 1, is only approached as the predictor goes to infinity.
    open_ends: tuple[bool, bool] = (False, False)


def _unit(probability: Any) -> Any:
    return np.clip(probability, _EPS, 1 - _EPS)


def _positive(eta: Any) -> Any:
    return np.where(eta > 0, eta, np.nan)


LINKS = {
    "identity": Link(np.positive, np.positive, lambda eta, mu: np.ones_like(eta)),
    "log": Link(
        np.log, lambda eta: np.maximum(np.exp(eta), 1e-150), lambda eta, mu: mu, (True, False)
    ),
    "inverse": Link(np.reciprocal, np.reciprocal, lambda eta, mu: -(mu**2)),
    "sqrt": Link(np.sqrt, lambda eta: _positive(eta) ** 2, lambda eta, mu: 2 * eta),
    "1/mu^2": Link(
        lambda mu: mu**-2.0, lambda eta: _positive(eta) ** -0.5, lambda eta, mu: -(mu**3) / 2
    ),
    "logit": Link(
        special.logit,
        lambda eta: _unit(1 / (1 + np.exp(-eta))),
        lambda eta, mu: mu * (1 - mu),
        (True, True),
    ),
    "probit": Link(
        special.ndtri,
        lambda eta: _unit(special.ndtr(eta)),
        lambda eta, mu: np.maximum(np.exp(-(eta**2) / 2) / np.sqrt(2 * np.pi), _EPS),
        (True, True),
    ),
    "cloglog": Link(
        lambda mu: np.log(-np.log1p(-mu)),
        lambda eta: _unit(-np.expm1(-np.exp(eta))),
        lambda eta, mu: np.maximum(np.exp(eta - np.exp(np.minimum(eta, 700))), _EPS),
        (True, True),
    ),
    "cauchit": Link(
        lambda mu: np.tan(np.pi * (mu - 0.5)),
        lambda eta: _unit(np.arctan2(1, -eta) / np.pi),
        lambda eta, mu: 1 / (np.pi * (1 + eta**2)),
        (True, True),
    ),
}


class Distribution(Struct, frozen=True):
    """`variance` and `deviance` take θ last. `log_density` and `cdf` take y, μ, trials, θ or φ.

    A variance that is not positive marks a mean outside the range.
    """

    links: tuple[str, ...]
    variance: Function
    deviance: Function
    log_density: Function
    cdf: Function
    is_discrete: bool


def _log_choose(n: Any, k: Any) -> Any:
    return special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)


def _binomial_deviance(y: Any, mu: Any, theta: float) -> Any:
    if not (y * (1 - y)).any():  # Single trials need one logarithm, not two.
        return -2 * np.log(np.abs(1 - y - mu))
    return 2 * (special.rel_entr(y, mu) + special.rel_entr(1 - y, 1 - mu))


def _inverse_gaussian_cdf(y: Any, mu: Any, trials: Any, phi: Any) -> Any:
    root = 1 / np.sqrt(phi * y)
    far = np.exp(2 / (phi * mu) + special.log_ndtr(-root * (y / mu + 1)))
    return special.ndtr(root * (y / mu - 1)) + far


DISTRIBUTIONS = {
    "gaussian": Distribution(
        ("identity", "log", "inverse"),
        lambda mu, theta: np.ones_like(mu),
        lambda y, mu, theta: (y - mu) ** 2,
        lambda y, mu, m, phi: -((y - mu) ** 2 / phi + np.log(2 * np.pi * phi)) / 2,
        lambda y, mu, m, phi: special.ndtr((y - mu) / np.sqrt(phi)),
        is_discrete=False,
    ),
    "binomial": Distribution(
        ("logit", "probit", "cloglog", "cauchit", "log"),
        lambda mu, theta: mu * (1 - mu),
        _binomial_deviance,
        lambda y, mu, m, _: (
            _log_choose(m, np.rint(m * y)) + m * (y * np.log(mu) + (1 - y) * np.log1p(-mu))
        ),
        lambda y, mu, m, _: np.where(
            y < 1, special.betainc(m - np.rint(m * y), np.rint(m * y) + 1, 1 - mu), 1
        ),
        is_discrete=True,
    ),
    "poisson": Distribution(
        ("log", "identity", "sqrt"),
        lambda mu, theta: mu,
        lambda y, mu, theta: 2 * special.kl_div(y, mu),
        lambda y, mu, m, _: special.xlogy(y, mu) - mu - special.gammaln(y + 1),
        lambda y, mu, m, _: special.gammaincc(y + 1, mu),
        is_discrete=True,
    ),
    "negative.binomial": Distribution(
        ("log", "identity", "sqrt"),
        lambda mu, theta: mu * (1 + np.abs(mu) / theta),
        lambda y, mu, theta: (
            2 * (special.rel_entr(y, mu) - (y + theta) * np.log1p((y - mu) / (mu + theta)))
        ),
        lambda y, mu, m, theta: (
            -np.log(y + theta)
            - special.betaln(theta, y + 1)
            - theta * np.log1p(mu / theta)
            + special.xlogy(y, mu / (mu + theta))
        ),
        lambda y, mu, m, theta: special.betainc(theta, y + 1, theta / (theta + mu)),
        is_discrete=True,
    ),
    "Gamma": Distribution(
        ("inverse", "identity", "log"),
        lambda mu, theta: mu * np.abs(mu),
        lambda y, mu, theta: 2 * ((y - mu) / mu - np.log(y / mu)),
        lambda y, mu, m, phi: (
            (np.log(y / (mu * phi)) - y / mu) / phi - np.log(y) - special.gammaln(1 / phi)
        ),
        lambda y, mu, m, phi: special.gammainc(1 / phi, y / (mu * phi)),
        is_discrete=False,
    ),
    "inverse.gaussian": Distribution(
        ("1/mu^2", "inverse", "identity", "log"),
        lambda mu, theta: mu**3,
        lambda y, mu, theta: (y - mu) ** 2 / (y * mu**2),
        lambda y, mu, m, phi: (
            -((y - mu) ** 2 / (y * mu**2 * phi) + np.log(2 * np.pi * phi * y**3)) / 2
        ),
        _inverse_gaussian_cdf,
        is_discrete=False,
    ),
}


class Family(Struct, frozen=True):
    """A quasi family has its distribution's variance, but a free dispersion and no likelihood."""

    name: str
    base: str
    link_name: str

    @property
    def distribution(self) -> Distribution:
        return DISTRIBUTIONS[self.base]

    @property
    def link(self) -> Link:
        return LINKS[self.link_name]

    @property
    def is_quasi(self) -> bool:
        return self.name.startswith("quasi")

    @property
    def has_unit_dispersion(self) -> bool:
        return self.distribution.is_discrete and not self.is_quasi


def theta_derivatives(y: Any, mu: Any, theta: float) -> Any:
    """The first two derivatives of each row's negative binomial log-likelihood in log θ."""
    counts, places = np.unique(y, return_inverse=True)  # They are few, and these functions slow.
    first = (
        special.digamma(theta + counts)[places]
        - special.digamma(theta)
        - np.log1p(mu / theta)
        + (mu - y) / (mu + theta)
    )
    second = (
        special.zeta(2, theta + counts)[places]
        - special.zeta(2, theta)
        + (mu**2 + theta * y) / (theta * (mu + theta) ** 2)
    )
    return np.array([theta * first, theta * first + theta**2 * second])
