"""The maximum of one parameter's likelihood that rises to an edge and drops, as a uniform's does.

Newton's method and the simplex only creep up to such an edge. Bisection lands on it.
"""

import math
from typing import NamedTuple

from .objective import Objective

_HALVINGS = 60


class Brink(NamedTuple):
    place: float
    height: float
    steepness: float


def is_over_cliff(height: float, top: float) -> bool:
    """True of -inf, and of a stand-in for it such as -1e10."""
    return height < top - 1e3 * (1 + abs(top))


def find_brink(objective: Objective, inside: float, top: float, beyond: float) -> Brink | None:
    """The last float before the cliff, if the function rises to it all the way from `inside`."""
    for _ in range(_HALVINGS):
        middle = (inside + beyond) / 2
        if middle in (inside, beyond):
            break
        height = objective([middle])
        if is_over_cliff(height, top):
            beyond = middle
        elif height >= top - 8 * math.ulp(top):
            inside, top = middle, height
        else:
            return None
    else:
        return None
    # Only a straight slope will do: a plateau, an asymptote or a spike needs the full search.
    back = math.copysign(1e-8 * inside, inside - beyond)
    near, far = (top - objective([inside + times * back]) for times in (1, 100))
    return Brink(inside, top, near / abs(back)) if 0 < 90 * near < far < 110 * near else None
