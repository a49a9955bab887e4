"""Decide what a search has found: a maximum, of which kind, or the lack of one."""

import math
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy import optimize

from ..models.base import NoMaximumError
from ..models.sample import Array
from .false_summits import escaping, refuse_asymptote, refuse_long_ridge, refuse_overflow, ridge
from .objective import Objective, Point, changed, described
from .profile import outwards
from .profiler import Profiler, held_at
from .search import Peak, climb

_LEVEL = 1e-7  # log-likelihoods this close count as equal
_FALLEN = 1e-3
_CLIFF = 1e3  # a sudden fall of this much stands for -inf, as when a function returns -1e10
_CHECK_TOO = (
    "Check too that the function returns the log-likelihood and not its negative, and that "
    "`bounds` covers every constraint."
)


@dataclass
class Summit:
    """The maximum, and by parameter what keeps it from being regular."""

    peak: Peak
    boundaries: list[int] = field(default_factory=list)
    jumps: list[int] = field(default_factory=list)
    flat: list[int] = field(default_factory=list)
    # A distance over which each parameter's profile visibly falls.
    widths: dict[int, float] = field(default_factory=dict)
    lower_peaks: list[Peak] = field(default_factory=list)


class _Side(NamedTuple):
    """What a profile does on one side of the estimate."""

    ending: Literal["falls", "bound", "endless", "lost"]
    distance: float  # to that ending
    level_for: float


class _HigherGround(Exception):
    def __init__(self, point: Point) -> None:
        self.point = point


def find_summit(objective: Objective, start: Point) -> Summit:
    peak = climb(objective, start)
    passed: list[Peak] = []
    for _ in range(10):
        others = other_peaks(objective, peak)
        highest = max(others, key=lambda other: other.value, default=peak)
        if highest.value > peak.value + _LEVEL * 10:
            passed += [peak] if peak.root is not None else []
            peak = highest
            continue
        if peak.root is not None:
            return Summit(peak, lower_peaks=passed + others)
        try:
            return _examine(objective, start, peak)
        except _HigherGround as higher:
            peak = climb(objective, objective.inside(higher.point))
    raise _runaway(objective, peak.point)


def _along(objective: Objective, peak: Peak, step: Array) -> float:
    return objective(objective.move(peak.point, step.tolist()))


def other_peaks(objective: Objective, peak: Peak) -> list[Peak]:
    """Peaks reached from wherever the likelihood rises again along the axes of a smooth one.

    A likelihood that falls a long way, or at a steady rate, is not scanned.
    """
    found = []
    for axis in () if peak.root is None else (*peak.root.T, *-peak.root.T):
        far = peak.value - _along(objective, peak, 12 * axis)
        if far > 25 or far > 1.85 * (peak.value - _along(objective, peak, 6 * axis)) > 6:
            continue
        points = [peak.point]
        heights = [peak.value]
        for distance in 1.2 ** np.arange(76):
            points.append(objective.move(peak.point, (distance * axis).tolist()))
            heights.append(objective(points[-1]))
            if heights[-1] < peak.value - 150 or abs(heights[-1] - heights[-2]) < 1e-6:
                break
        bumps = [
            i
            for i in range(1, len(points) - 1)
            if heights[i - 1] + _FALLEN < heights[i] >= heights[i + 1]
            and objective.noise(points[i]) < _FALLEN / 100
        ]
        if heights[-1] > peak.value + _FALLEN and objective.noise(points[-1]) < _FALLEN / 100:
            bumps.append(-1)
        found += [climb(objective, points[i]) for i in sorted(bumps, key=heights.__getitem__)[-4:]]
    return found


def _bearable_noise(peak: Peak) -> float:
    return 2e-5 + 1e-13 * abs(peak.value)


def _runaway(objective: Objective, point: Point) -> NoMaximumError:
    return NoMaximumError(
        "No maximum was found: the log-likelihood was still rising, or was lost in rounding error, "
        f"at {objective.describe(point)}. It may be unbounded, as when a density can collapse "
        "onto a data point or a parameter can grow for ever. Rounding error comes from huge terms "
        f"that cancel, as with a predictor far from zero: centre it. {_CHECK_TOO}"
    )


def _examine(objective: Objective, start: Point, peak: Peak) -> Summit:
    """Accept a point that is not a smooth peak only if every profile falls away from it."""
    if objective.infinite_at:
        where = described(objective.infinite_at[0])
        raise NoMaximumError(
            f"The log-likelihood is +inf at {where}, so it has no maximum. Either it is unbounded, "
            f"as when a density is infinite at a data point, or its formula overflows. {_CHECK_TOO}"
        )
    _refuse_whole_numbers(objective, peak.point)
    refuse_asymptote(objective, peak)
    refuse_overflow(objective, peak)
    if peak.steepness:
        summit = Summit(peak, widths={0: _FALLEN / peak.steepness})
        _check_edges(objective, summit, 0)
        return summit
    noise = objective.noise(peak.point)
    if noise > _bearable_noise(peak) or _is_singular(objective, peak):
        refuse_long_ridge(objective, start, peak.point)
        raise _runaway(objective, peak.point)
    summit = Summit(peak)
    _pin_to_bounds(objective, summit, _LEVEL + 10 * noise)
    peak = summit.peak
    unfixed = {}
    for index in range(len(peak.point)):
        profiler = Profiler(objective, peak, index)
        sides = [_walk(profiler, sign, noise) for sign in (-1, 1)]
        width = max((side.distance for side in sides if side.ending == "falls"), default=0)
        if not width or any(
            side.ending in ("endless", "lost")
            or (side.ending == "bound" and side.level_for > 0.05 * width)
            for side in sides
        ):
            unfixed[index] = [side.ending for side in sides]
            continue
        summit.widths[index] = width
        if max(side.level_for for side in sides) > 0.1 * width:
            summit.flat.append(index)
    if any("lost" in endings for endings in unfixed.values()):
        refuse_long_ridge(objective, start, peak.point)
        raise _runaway(objective, peak.point)
    if unfixed:
        raise _unfixed(objective, peak, unfixed)
    for index in set(summit.widths) - set(summit.boundaries):
        _check_edges(objective, summit, index)
    return summit


def _refuse_whole_numbers(objective: Objective, point: Point) -> None:
    for index, value in enumerate(point):
        half, whole = (objective(changed(point, index, value + step)) for step in (0.5, 1))
        if value % 1 == 0 and half == -math.inf < whole:
            raise ValueError(
                f"The log-likelihood is defined only at whole values of {objective.names[index]}, "
                "and the search needs those between. Evaluate it at each whole number instead, or "
                "write its factorials with scipy.special.gammaln."
            )


def _is_singular(objective: Objective, peak: Peak) -> bool:
    """Whether the search ran on until a parameter that still matters over- or underflowed."""
    return any(
        abs(value) > 1e100
        or 0 < abs(value) < 1e-100
        and abs(objective(changed(peak.point, index, 2 * value)) - peak.value) > _FALLEN
        for index, value in enumerate(peak.point)
    )


def _pin_to_bounds(objective: Objective, summit: Summit, tolerance: float) -> None:
    """Put on its bound each parameter for which that is no worse, and refit the others."""
    peak, free = summit.peak, list(range(len(objective.names)))
    point, value, remaining = list(peak.point), peak.value, objective
    for index in range(len(point)):
        low, high = objective.bounds[index]
        bound = low if point[index] - low < high - point[index] else high
        if math.isinf(bound):
            continue
        others = [point[i] for i in free if i != index]
        held = held_at(remaining, free.index(index), bound, others)
        if held(others) < value - tolerance:
            continue
        refit = climb(held, others)
        point[index], value, remaining = bound, refit.value, held
        free.remove(index)
        for i, estimate in zip(free, refit.point, strict=True):
            point[i] = estimate
        summit.boundaries.append(index)
    summit.peak = Peak(point, value, peak.frame)


def _walk(profiler: Profiler, sign: int, noise: float) -> _Side:
    objective, peak, index = profiler.objective, profiler.peak, profiler.index
    estimate, bounds = peak.point[index], objective.bounds[index]
    size = abs(estimate) if abs(estimate) > 1e-30 else 1e-9
    level_for = distance = fell_at = 0.0
    for value in outwards(estimate, sign * 1e-9 * size, bounds):
        distance = abs(value - estimate)
        fallen = peak.value - profiler.at(value).value
        if fallen < 1e-9 + 1e-14 * abs(peak.value):
            level_for = distance
        if fallen > _FALLEN or fallen < -1e-5:
            here = objective.noise(profiler.point_at(value)) if fallen < math.inf else 0
            if here > 10 * _bearable_noise(peak) and distance < 3 * size:
                return _Side("lost", distance, level_for)
            # Far out on a level profile, rounding error or an overflow is not a fall.
            overflow = fallen == math.inf and level_for > max(3 * size, 10)
            if overflow or here > 10 * _bearable_noise(peak):
                break
            if fallen < -20 * max(noise, here):
                raise _HigherGround(_crest(profiler, value, sign))
        if fell_at and fallen > _FALLEN:  # twice running, so it was no accident
            return _Side("falls", fell_at, level_for)
        fell_at = distance if fallen > _FALLEN else 0.0
        if distance > 1e9 * max(size, 1) and not fell_at:
            break
    return _Side("bound" if math.isfinite(bounds[sign > 0]) else "endless", distance, level_for)


def _crest(profiler: Profiler, rising: float, sign: int) -> Point:
    """The top of a profile that rises through `rising`, which a search along an edge can miss."""
    behind, bounds = profiler.peak.point[profiler.index], profiler.objective.bounds[profiler.index]
    for ahead in islice(outwards(rising, sign * abs(rising - behind), bounds), 12):
        if profiler.at(ahead).value < profiler.at(rising).value:
            rising = optimize.golden(
                lambda value: -profiler.at(value).value, brack=(behind, rising, ahead), tol=1e-11
            )
            break
        if profiler.at(ahead).value < profiler.at(rising).value + _LEVEL:
            break
        behind, rising = rising, ahead
    return profiler.point_at(rising)


def _check_edges(objective: Objective, summit: Summit, index: int) -> None:
    """Note whether the function ends at the estimate: in NaN at a boundary, in -inf at a jump."""
    point = summit.peak.point
    nudge = max(1e-4 * summit.widths[index], 4 * math.ulp(point[index]))
    for value in (point[index] - nudge, point[index] + nudge):
        beyond = objective.raw(changed(point, index, value))
        if not beyond > summit.peak.value - _CLIFF:
            (summit.boundaries if math.isnan(beyond) else summit.jumps).append(index)
            if abs(point[index]) < 1e-4 * nudge:  # the search can only come close to zero
                point[index] = 0.0
            return


def _unfixed(objective: Objective, peak: Peak, endings: dict[int, list[Any]]) -> NoMaximumError:
    """Why the data do not fix the parameters whose profiles end in these ways."""
    names = objective.names
    ways = {("endless", "falls"): -1.0, ("falls", "endless"): 1.0}
    if signs := {i: ways[tuple(e)] for i, e in endings.items() if tuple(e) in ways}:
        return escaping(objective, peak.point, signs)
    inside = objective.inside(peak.point)
    for index in endings:
        size = abs(inside[index]) or 1
        steps = np.outer([-10 * size, -size, -1, 1, size, 10 * size], np.eye(len(inside))[index])
        heights = {objective(objective.move(inside, step.tolist())) for step in steps}
        if heights - {-math.inf} == {objective(inside)}:
            return NoMaximumError(
                f"The log-likelihood does not depend on {names[index]}, at least near its highest "
                "value, so the data cannot estimate it. Check that the function uses it, or "
                "remove it from `start`."
            )
    return ridge(objective, list(endings))
