"""The weighted displacement difference, for an analyst who names a control area.

It is (change in the targets + in their buffer) − (change in the control + in its buffer), and its variance is the sum
of all eight counts.
Source: Wheeler and Ratcliffe's weighted displacement difference.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Displacement:
    difference: int
    low: float
    high: float

    @classmethod
    def of(cls, before: ArrayLike, during: ArrayLike) -> Self:
        """Each has the counts of the targets, their buffer, the control and its buffer."""
        difference = int(np.subtract(during, before) @ np.array([1, 1, -1, -1]))
        reach = 1.96 * float(np.add(before, during).sum()) ** 0.5
        return cls(difference, difference - reach, difference + reach)
