"""Names for the lab's array types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]  # NumPy's stubs lose track of a float's width in arithmetic
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
