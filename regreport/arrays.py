"""Names for the array types that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.intp]
Mask = NDArray[np.bool_]


def padded_rows(count: int, length: int) -> Floats:
    """A little longer than asked. Each starts a cache line, but not a power of two after the last,
    lest they clash."""
    stride = length // 8 * 8 + 24
    store = np.empty(count * stride + 8)
    start = -store.ctypes.data % 64 // 8
    return store[start : start + count * stride].reshape(count, stride)
