"""Plot data that needs no rows: the fitted curve and the contours of the loss."""

from __future__ import annotations

from math import sqrt

import numpy as np

from regreport.design.expressions import BadValueError
from regreport.errors import DataError
from regreport.models.least_squares import LeastSquares
from regreport.models.observations import predict
from regreport.numerics.collinear import triangle
from regreport.numerics.moments import Moments
from regreport.results.collinearity import Pair
from regreport.results.plots import Band, Contours, Curve, FittedCurve
from regreport.sources.chunk import Chunk

_CURVE_POINTS = 241
_RING_POINTS = 96
_LOSS_MULTIPLES = (1.1, 1.5, 2.0, 3.0, 5.0)


def fitted_curve(fit: LeastSquares, column: str, extent: Moments) -> FittedCurve | None:
    """Over the range of the only predictor, or None if the model is undefined somewhere in it."""
    x = np.linspace(extent.low, extent.high, _CURVE_POINTS)
    try:
        table = predict(fit, Chunk({column: x}, np.arange(len(x))), "confidence")
    except (BadValueError, DataError):
        return None
    band = Band(x.tolist(), table["lower"].tolist(), table["upper"].tolist())
    return FittedCurve(
        Curve(x.tolist(), table["fitted"].tolist()), None if fit.degeneracy else band
    )


def loss_contours(fit: LeastSquares, pairs: list[Pair]) -> Contours | None:
    """Over the weights of the most correlated pair of columns that both have one.

    Without an intercept their shape would not reflect the correlation, so there are none.
    """
    solution, place = fit.solution, {name: k for k, name in enumerate(fit.design.names)}
    for pair in [] if fit.degeneracy or not fit.design.intercept else pairs:
        columns = [place[pair.first], place[pair.second]]
        if fit.factor.kept[columns].all():
            break
    else:
        return None
    sds, weight = solution.sds[columns], solution.summary.total_weight
    r = triangle(solution.own.columns[1:, columns] / sds / sqrt(weight))
    centre, mse = fit.estimates[columns] * sds, fit.rss / weight
    angles = np.linspace(0, 2 * np.pi, _RING_POINTS + 1)
    unit_ring = np.linalg.solve(r, [np.cos(angles), np.sin(angles)])
    rings = (centre[:, None] + sqrt(mse * (k - 1)) * unit_ring for k in _LOSS_MULTIPLES)
    return Contours(
        columns=(pair.first, pair.second),
        centre=(float(centre[0]), float(centre[1])),
        correlation=pair.correlation,
        levels=[mse * multiple for multiple in _LOSS_MULTIPLES],
        rings=[Curve(*ring.tolist()) for ring in rings],
    )
