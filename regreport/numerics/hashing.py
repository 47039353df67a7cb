"""A random-looking share for each row, which depends only on its position and a seed."""

import numpy as np

from regreport.arrays import Floats, Integers

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def shares(positions: Integers, seed: int = 0) -> Floats:
    """From 0 to 1."""
    keys = (positions.astype(np.uint64) + np.uint64(1 + (seed << 40) % 2**63)) * _GOLDEN
    for _ in range(2):
        keys = (keys ^ keys >> np.uint64(31)) * _GOLDEN
    return np.asarray(keys / 2.0**64)
