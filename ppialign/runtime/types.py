"""The array type that every package names."""

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]
