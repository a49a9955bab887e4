"""Between moves, draw the frames that are one stop away, and hand them to the browser."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from .controls import Control
from .frame import Frame
from .kernel import when_idle

# Long enough for the last picture to get to the browser, and for a fast drag's next move to
# arrive and call off the guess. Shorter than a held key takes to repeat.
_PAUSE_SECONDS = 0.02
# Longer than the gaps in a sweep or a run of key presses.
_REST_SECONDS = 0.4
# Lets a waiting move in between two guesses.
_GAP_SECONDS = 0.002
# A wrong guess keeps the kernel busy, so there is no guessing around a slow frame.
_QUICK_SECONDS = 0.05


class Step(NamedTuple):
    control: str
    stop: Any


class State(NamedTuple):
    values: dict[str, Any]
    seed: int

    def after(self, step: Step) -> "State":
        return State({**self.values, step.control: step.stop}, self.seed)


class _Drawn(NamedTuple):
    state: State
    frame: Frame
    was_quick: bool


class Lookahead:
    """First the stop that a steady move reaches next; once the hand rests, those all around."""

    def __init__(
        self,
        controls: dict[str, Control],
        draw: Callable[[dict[str, Any], int], Frame],
        preload: Callable[[list[Frame]], None],
    ) -> None:
        self._controls, self._draw, self._preload = controls, draw, preload
        self._shown: State | None = None
        self._kept: list[_Drawn] = []
        # One option of a menu may cost far more than the rest.
        self._slow_steps: list[Step] = []

    def frame(self, before: State, wanted: State) -> Frame:
        drawn = self._find(wanted) or self._timed_draw(wanted)
        self._shown = wanted
        steps = [
            Step(name, stop)
            for name, control in self._controls.items()
            for stop in _stops_beside(control, wanted.values[name])
        ]
        near = [wanted, *map(wanted.after, steps)]
        self._kept = [kept for kept in self._kept if kept.state in near]
        if drawn.was_quick:
            self._slow_steps = [s for s in self._slow_steps if wanted.after(s) != wanted]
            moved = [step.control for step in steps if wanted.after(step) == before]
            onward = [s for s in steps if s.control in moved and wanted.after(s) != before]
            when_idle(_PAUSE_SECONDS, lambda: self._prepare(wanted, onward))
            when_idle(_REST_SECONDS, lambda: self._prepare(wanted, steps))
        return drawn.frame

    def stop(self) -> None:
        self._shown = None

    def _prepare(self, origin: State, steps: list[Step]) -> None:
        if origin is not self._shown:
            return
        found = [self._find(origin.after(step)) for step in steps]
        for step, drawn in zip(steps, found, strict=True):
            if not drawn and step not in self._slow_steps:
                self._slow_steps.append(step)  # and so it stays, if the stop button ends it
                if self._timed_draw(origin.after(step)).was_quick:
                    self._slow_steps.pop()
                when_idle(_GAP_SECONDS, lambda: self._prepare(origin, steps))
                return
        if frames := [drawn.frame for drawn in found if drawn]:
            self._preload(frames)

    def _find(self, state: State) -> _Drawn | None:
        return next((kept for kept in self._kept if kept.state == state), None)

    def _timed_draw(self, state: State) -> _Drawn:
        start = time.perf_counter()
        frame = self._draw(*state)
        self._kept.append(_Drawn(state, frame, time.perf_counter() - start < _QUICK_SECONDS))
        return self._kept[-1]


def _stops_beside(control: Control, value: Any) -> list[Any]:
    if value not in control.stops:
        return []
    place = control.stops.index(value)
    return [*control.stops[:place][-1:], *control.stops[place + 1 :][:1]]
