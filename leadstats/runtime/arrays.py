"""Names for the array types that recur, and the passage between NumPy and Arrow.

pyarrow's own conversions import pandas where it is installed, which takes longer than most jobs.
"""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]


def to_numpy(numbers: pa.Array) -> NDArray[Any]:
    """A read-only view of numbers that have no nulls."""
    return np.from_dlpack(numbers)


def to_arrow(numbers: NDArray[Any]) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, buffer])
