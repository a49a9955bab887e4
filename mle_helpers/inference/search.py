"""Climb to a peak of a log-likelihood, whatever the units of its parameters.

Optimisers fail on raw parameters because no fixed step suits both 1e-9 and 1e9, or a narrow ridge.
Here every step is measured in a frame: a matrix whose columns are moves that each bend the
log-likelihood by about the same small amount. Newton's method keeps the frame up to date, and its
last Hessian is the observed information. SciPy's simplex search takes over where there are no
derivatives.
"""

import math
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import optimize
from scipy.linalg import lapack

from ..models.sample import Array
from .cliff import Brink, find_brink, is_over_cliff
from .objective import Objective, Point

_BEND = 0.04  # the second difference over a step of a fifth of a standard error
_LONGEST_BOUNDED_STEP = 0.5  # on the log or logit scale
_EPS = np.finfo(float).eps


@dataclass
class Peak:
    point: Point
    value: float
    frame: Array
    # A root of the inverse Hessian in the objective's coordinates, if the peak is smooth.
    root: Array | None = None
    # The points passed on the way up, with their values.
    trail: list[tuple[Point, float]] = field(default_factory=list)
    # The size of the slope, if a single parameter rises straight to a cliff here.
    steepness: float | None = None


class _Derivatives(NamedTuple):
    gradient: Array
    hessian: Array  # negated
    step: float
    doubt: float  # how much the Hessian changed, relatively, when the step was last halved


class _Arrived(Exception):
    def __init__(self, brink: Brink) -> None:
        self.brink = brink


def first_frame(objective: Objective, point: Point) -> Array:
    sizes = [
        0.05 if math.isfinite(low) or math.isfinite(high) else 0.05 * (abs(value) or 1)
        for value, (low, high) in zip(point, objective.bounds, strict=True)
    ]
    return np.diag(sizes)


def _eigh(matrix: Array) -> tuple[Array, Array]:
    """As np.linalg.eigh, whose checks cost more than a small log-likelihood."""
    return lapack.dsyev(matrix)[:2]


def _is_ridge(root: Array) -> bool:
    """Whether the only curvature in some direction is what rounding the parameters produces."""
    if len(root) == 1:
        return False
    spreads = np.linalg.svd(root / abs(root).max(axis=1)[:, None], compute_uv=False)
    return bool(spreads[-1] < 1e-12 * spreads[0])


class _Climber:
    def __init__(self, objective: Objective, point: Point, value: float, frame: Array) -> None:
        self.objective, self.point, self.value = objective, point, value
        self.frame = frame.copy()
        self.trail: list[tuple[Point, float]] = []
        self.seeks_brink = len(point) == 1
        self.bounded = [
            i for i, ends in enumerate(objective.bounds) if min(map(abs, ends)) < math.inf
        ]

    def gain(self, step: Array) -> float:
        point = self.objective.move(self.point, step.tolist())
        height = self.objective(point)
        if self.seeks_brink and is_over_cliff(height, self.value):
            self.seeks_brink = False
            if brink := find_brink(self.objective, self.point[0], self.value, point[0]):
                raise _Arrived(brink)
        return height - self.value

    def bounded_length(self, step: Array) -> float:
        return max([1e-300, *(abs(step.item(i)) for i in self.bounded)])

    def calibrate(self, column: Array, bend: float) -> tuple[float, float]:
        """Rescale `column` in place towards `bend`, and return the gains at either end of it."""
        longest = min(_LONGEST_BOUNDED_STEP / self.bounded_length(column), 1e3)
        scale, short, long = min(1.0, longest), 0.0, math.inf
        usable = (scale * 1e-6, -math.inf, -math.inf)
        for _ in range(30):
            ahead, behind = self.gain(scale * column), self.gain(-scale * column)
            found = abs(ahead + behind)
            if found < math.inf:
                usable = (scale, ahead, behind)
            if found > 8 * bend:
                long = scale
            elif found < bend / 8 and scale < longest and abs(ahead) < 1e6 * bend:
                short = scale
            else:
                break
            if short and long < 2 * short:
                break
            factor = min(max(math.sqrt(bend / (found or 1e-300)), 1e-3), 1e3)
            scale = min(scale * factor, longest)
            if (
                short
                and long < math.inf
                and not 1.2 * short < scale < long / 1.2
                or (short and found > 1e3 * bend)
            ):
                scale = math.sqrt(short * long)
        column *= usable[0]
        return usable[1:]

    def differences(self, frame: Array, ends: list[tuple[float, float]]) -> tuple[Array, Array]:
        """The gradient and the negative Hessian, in units of `frame`."""
        gradient = np.array([(ahead - behind) / 2 for ahead, behind in ends])
        bends = [-(ahead + behind) for ahead, behind in ends]
        hessian = np.zeros((len(ends), len(ends)))
        hessian.flat[:: len(ends) + 1] = bends
        for i, j in combinations(range(len(ends)), 2):
            diagonal = frame[:, i] + frame[:, j]
            both = -(self.gain(diagonal) + self.gain(-diagonal))
            cross = (both - bends[i] - bends[j]) / 2
            hessian[i, j] = hessian[j, i] = cross if math.isfinite(cross) else 0
        return gradient, hessian

    def accept(self, step: Array, gain: float, wary: bool = True) -> bool:
        """Take `step` unless its gain is rounding error, which would lure the search far away."""
        if not gain > 4 * _EPS * (abs(self.value) + 100):
            return False
        point = self.objective.move(self.point, step.tolist())
        growth = max(abs(new) / (abs(old) or 1) for new, old in zip(point, self.point, strict=True))
        wary = wary or growth > (10 if gain < 1 else 1e4)
        if wary and gain < 10 * self.objective.noise(point):
            return False
        self.trail.append((self.point, self.value))
        # After a large gain, the sum would have lost the new value's digits.
        exact = gain < 1e3
        self.point, self.value = point, self.value + gain if exact else self.objective(point)
        return True

    def advance(self, step: Array, predicted: float) -> float:
        """Move along `step` as far as is worthwhile, and return the gain."""
        cut = min(1.0, 3 / self.bounded_length(step))
        step = step * cut
        gain = self.gain(step)
        if gain > 0 and (cut < 1 or gain > 1.15 * predicted):
            for _ in range(40):
                if self.bounded_length(step) > 20 or (further := self.gain(2 * step)) <= gain:
                    break
                step, gain = 2 * step, further
        for _ in range(25):
            # A gain close to what the derivatives predicted is no accident.
            if self.accept(step, gain, wary=not 0.1 * predicted < gain < 10 * predicted):
                return gain
            step, predicted = step / 4, predicted / 4
            if predicted < 1e-10:
                break
            gain = self.gain(step)
        return 0.0

    def newton(self, iterations: int) -> Array | None:
        """Climb while it helps. Returns the covariance root if that ends on a smooth peak."""
        target, stalls = _BEND, 0
        for _ in range(iterations):
            bend = max(target, 1e-9 * abs(self.value))
            ends = [self.calibrate(column, bend) for column in self.frame.T]
            gradient, hessian = self.differences(self.frame, ends)
            if not np.isfinite(hessian).all():
                return None
            curvatures, axes = _eigh(hessian)
            steepest = max(-curvatures[0], curvatures[-1])
            sizes = np.maximum(abs(curvatures), 1e-8 * (steepest or bend))
            step = axes @ (gradient @ axes / sizes)
            predicted = float(step @ gradient) / 2
            near = curvatures[0] > 0 and abs(step).max() < 0.5 and predicted < bend
            move = self.frame @ step
            self.frame = self.frame @ (axes * np.minimum(np.sqrt(bend / sizes), 100))
            gain = self.advance(move, predicted)
            if near or gain < 1e-9:
                if curvatures[0] > 0 and (root := self.settle()) is not None:
                    return root
                if gain < 1e-6:
                    stalls += 1
                    if stalls > 5:
                        return None
                    target = _BEND * 0.03 ** (stalls // 2)  # a curved ridge needs shorter steps
            if max(map(abs, self.point)) > 1e150:
                return None
        return None

    def derivatives(self, longest: float) -> _Derivatives | None:
        """Derivatives in the frame, from ever shorter steps, by Richardson's method.

        None unless halving the step stops changing them, which it never does at a corner or jump.
        """
        floor = 1e4 * _EPS * abs(self.value) + 1e-11
        best, least_doubt = None, 2e-3
        coarse = extrapolated = None
        for level in range(9):
            h = longest * 0.5**level
            steps = h * self.frame
            ends = [(self.gain(column), self.gain(-column)) for column in steps.T]
            bends = [-(ahead + behind) for ahead, behind in ends]
            if min(bends) < floor:
                break
            if not max(bends) < math.inf:
                continue
            gradient, hessian = self.differences(steps, ends)
            units = np.sqrt(bends) / h
            fine = np.concatenate([gradient[None] / h, hessian / h**2])
            if coarse is not None:
                improved = (4 * fine - coarse) / 3
                reference = coarse if extrapolated is None else extrapolated
                doubt = (abs(improved - reference)[1:] / units / units[:, None]).max()
                if (improved[1:].diagonal() < 0.5 * units**2).any():
                    doubt = (
                        math.inf
                    )  # mostly quartic at this step, perhaps with no curvature at all
                if doubt < (2e-4 if extrapolated is None else least_doubt):
                    best, least_doubt = _Derivatives(improved[0], improved[1:], h, doubt), doubt
                    if extrapolated is None or doubt < 2e-5:
                        break
                elif best is not None:
                    break
                extrapolated = improved
            coarse = fine
        return best

    def settle(self) -> Array | None:
        """Finish with accurate derivatives, and return the covariance root if there is one."""
        for column in self.frame.T:
            column *= min(1, _LONGEST_BOUNDED_STEP / self.bounded_length(column))
        longest = 1
        for attempt in range(5):
            found = self.derivatives(longest)
            unsure = longest == 1 and (found is None or found.doubt > 2e-5)
            if unsure and self.objective.noise(self.point) > 1e-8:
                longest = 16  # rounding error swamps the differences over short steps
                found = self.derivatives(longest) or found
            if found is None:
                return None
            gradient, hessian, h, _ = found
            units = np.sqrt(hessian.diagonal())
            curvatures, axes = _eigh(hessian / units / units[:, None])
            if not curvatures[0] > 0.05:
                return None
            whitening = axes / np.sqrt(curvatures) / units[:, None]
            errors = gradient @ whitening  # the distance to the peak, in standard errors
            step = whitening @ errors
            distance = abs(step).max() / h
            if not distance < 1:
                return None
            point = self.objective.move(self.point, (self.frame @ step).tolist())
            value = self.objective(point)
            if value < self.value - 1e-3:
                return None
            self.point, self.value = point, value
            if distance < 1e-4 or (distance < 1e-2 and (attempt >= 2 or h == longest / 2)):
                root = self.frame @ whitening
                return None if _is_ridge(root) else root
        return None

    def leave_bounds(self) -> float:
        """Try stepping back from each bound, near which the log scale makes every slope vanish."""
        before = self.value
        for index in self.bounded:
            low, high = self.objective.bounds[index]
            inwards = np.zeros(len(self.point))
            inwards[index] = 1 if self.point[index] - low < high - self.point[index] else -1
            best_gain, best_step = 0.0, inwards
            for z in range(2, 100, 2):
                gain = self.gain(z * inwards)
                if gain < best_gain - 1e-6:
                    break
                if gain > best_gain:
                    best_gain, best_step = gain, z * inwards
            self.accept(best_step, best_gain)
        return self.value - before

    def simplex(self) -> float:
        """One run of Nelder and Mead's method in the frame. Returns the gain."""
        size = len(self.point)
        result = optimize.minimize(
            lambda u: -self.gain(self.frame @ u) if abs(u).max() < 30 else math.inf,
            np.zeros(size),
            method="Nelder-Mead",
            options={
                "initial_simplex": np.vstack([np.zeros(size), np.eye(size)]),
                "xatol": 1e-10,
                "fatol": 1e-11,
                "maxfev": 300 * size,
                "adaptive": size > 2,
            },
        )
        gain = -float(result.fun)
        return gain if self.accept(self.frame @ result.x, gain) else 0.0

    def reach(self, column: Array) -> None:
        """Rescale `column` in place so that on its gentler side it changes the value by about 1."""
        shrinking = (0.1, 20, lambda change: change > 3)
        growing = (10, 3, lambda change: change < 0.03)
        for factor, tries, goes_on in (shrinking, growing):
            for _ in range(tries):
                change = min(abs(self.gain(column)), abs(self.gain(-column)))
                too_long = factor > 1 and (change == math.inf or self.bounded_length(column) > 0.3)
                if too_long or not goes_on(change):
                    break
                column *= factor


def climb(objective: Objective, start: Point, frame: Array | None = None) -> Peak:
    """The peak uphill from `start`, or the highest point reached if there is no smooth one."""
    if not start:
        return Peak([], objective(start), np.empty((0, 0)))
    frame = first_frame(objective, start) if frame is None else frame
    try:
        return _ascend(objective, start, frame)
    except _Arrived as arrived:
        place, height, steepness = arrived.brink
        return Peak([place], height, frame, steepness=steepness)


def _ascend(objective: Objective, start: Point, frame: Array) -> Peak:
    climber = _Climber(objective, start, objective(start), frame)
    root = climber.newton(200)
    rng = None
    idle = 0
    for attempt in range(12):
        if root is not None or idle >= min(len(start), 3) or max(map(abs, climber.point)) > 1e150:
            break
        # A simplex can collapse against a corner, so each run gets a freshly turned one.
        rng = rng or np.random.default_rng(0)
        if attempt % 3 != 2 or not np.isfinite(climber.frame).all():
            climber.frame = first_frame(objective, climber.point)
        for column in climber.frame.T:
            climber.reach(column)
        if attempt:
            climber.frame = climber.frame @ np.linalg.qr(rng.normal(size=frame.shape))[0]
        gain = climber.leave_bounds() + climber.simplex()
        idle = idle + 1 if gain < 1e-9 else 0
        if gain > 1e-6:
            root = climber.newton(100)
    return Peak(climber.point, climber.value, climber.frame, root, climber.trail)
