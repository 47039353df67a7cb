"""A scatterplot smoother for points or for the cells of a grid."""

import numpy as np

from regreport.arrays import Floats

_SPAN = 2 / 3
_STEPS = 40
_TRIM = 0.002


def local_linear(x: Floats, y: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Tricube-weighted lines through the nearest two thirds of the points, as loess of degree 1.

    The curve stops short of the outermost 0.2% of x, where a stray point would steer it.
    """
    places, place = np.unique(x, return_inverse=True)
    weight = np.bincount(place, counts)
    mean = np.bincount(place, counts * y) / weight
    share = weight.cumsum() / weight.sum()
    low, high = places[np.searchsorted(share, [_TRIM, 1 - _TRIM])]
    at = np.linspace(low, high, _STEPS)

    offsets = places - at[:, None]
    distances = np.abs(offsets)
    order = distances.argsort(axis=1)
    reach = (weight[order].cumsum(axis=1) < _SPAN * weight.sum()).sum(axis=1)
    steps = np.arange(_STEPS)
    radius = distances[steps, order[steps, reach]][:, None] * 1.01 + np.finfo(float).tiny
    kernel = weight * (1 - (np.minimum(distances, radius) / radius) ** 3) ** 3
    kernel /= kernel.sum(axis=1, keepdims=True)

    centre = (kernel * offsets).sum(axis=1)
    centred = offsets - centre[:, None]
    variance = (kernel * centred**2).sum(axis=1)
    spread_out = variance > (1e-3 * radius[:, 0]) ** 2
    slope = np.divide((kernel * centred) @ mean, variance, out=np.zeros(_STEPS), where=spread_out)
    return at, kernel @ mean - slope * centre
