"""Attach controls to a matplotlib function, and keep its picture up to date."""

import inspect
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from IPython.display import DisplayHandle, display

from .canvas import Canvas
from .controls import Choice, Control, Slider
from .frame import Frame, draw_frame
from .kernel import on_main_thread, running_cell
from .lookahead import Lookahead, State
from .snapshot import snapshot
from .widgets import (
    ChoiceRow,
    ControlPanel,
    Preloader,
    SliderRow,
    Sweep,
    button,
    button_row,
    close_tree,
)

_FIRST_ROW_INCHES, _NEXT_ROW_INCHES = 3.4, 2.2


class Live(Protocol):
    """Anything that keeps widgets open under a cell."""

    name: str

    def close(self) -> None: ...


# Live explorers by cell, with the run that made them, so that a re-run can let them go.
_live: dict[str, list[tuple[str | None, Live]]] = {}


class Explorer:
    def __init__(
        self,
        function: Any,
        controls: dict[str, Control],
        canvas: Canvas,
        play: str | None = None,
        on_release: bool = False,
        seed: int = 0,
    ) -> None:
        self.is_random = "rng" in inspect.signature(function).parameters
        _check_arguments(function, controls, self.is_random, play)
        self.name: str = function.__name__
        self.function = snapshot(function) if inspect.isfunction(function) else function
        self.controls, self.canvas, self.on_release = controls, canvas, on_release
        self.seed = self._first_seed = seed
        self.rows = {
            name: ChoiceRow(control)
            if isinstance(control, Choice)
            else SliderRow(control, on_release)
            for name, control in controls.items()
        }
        self.buttons = {"Sweep": Sweep(self.rows[play].slider)} if play else {}
        if controls:
            if self.is_random:
                self.buttons["New sample"] = button("New sample", self.new_sample)
            self.buttons["Reset"] = button("Reset", self.reset)
        self._panel: ControlPanel | None = None
        self._output: DisplayHandle | None = None
        self._resetting = False
        self._preloader: Preloader | None = None
        self._lookahead = Lookahead(controls, self.draw, self._preload)
        self._drawn = State(self.values, self.seed)
        self.frame = self.draw(*self._drawn)
        for row in self.rows.values():
            row.field.observe(self._changed, "value")

    def __repr__(self) -> str:
        return f"<explorer {self.name}>"

    @property
    def values(self) -> dict[str, Any]:
        return {name: row.field.value for name, row in self.rows.items()}

    def plot(self, axes: Any, values: dict[str, Any], seed: int) -> object:
        """Call the function on any axes. Each call starts the same random stream again."""
        random = {"rng": np.random.default_rng(seed)} if self.is_random else {}
        return self.function(axes, **random, **values)

    def draw(self, values: dict[str, Any], seed: int) -> Frame:
        return draw_frame(self.canvas, lambda axes: self.plot(axes, values, seed))

    def show(self) -> None:
        if self.controls:
            starts = "; ".join(f"{c.label} = {c.default}" for c in self.controls.values())
            self._preloader = Preloader()
            self._panel = ControlPanel(
                [*self.rows.values(), button_row([self._preloader, *self.buttons.values()])],
                f"Run this cell to move the controls. They start at: {starts}.",
            )
            display(self._panel)
        # An output of its own, not a widget: only that is saved with the notebook.
        self._output = display(self.frame.bundle(), raw=True, display_id=True)

    def new_sample(self) -> None:
        self.seed += 1
        self._changed()

    def reset(self) -> None:
        self._resetting = True
        if "Sweep" in self.buttons:
            self.buttons["Sweep"].playing = False
        for name, row in self.rows.items():
            row.field.value = self.controls[name].default
        self.seed, self._resetting = self._first_seed, False
        self._changed()

    def close(self) -> None:
        self._lookahead.stop()
        if self._panel is not None:
            close_tree(self._panel)

    def _preload(self, frames: list[Frame]) -> None:
        if self._preloader is not None:
            self._preloader.load(frames)

    def _changed(self, _: Any = None) -> None:
        if not self._resetting:
            on_main_thread(self._catch_up)

    def _catch_up(self) -> None:
        """Draw the latest values; moves that queued up behind a frame cost nothing."""
        wanted = State(self.values, self.seed)
        if wanted != self._drawn:
            self.frame, self._drawn = self._lookahead.frame(self._drawn, wanted), wanted
            if self._output is not None:
                self._output.update(self.frame.bundle(), raw=True)


def explore(
    *,
    panels: int | tuple[int, int] = 1,
    height: float | None = None,
    projection: str | None = None,
    play: str | None = None,
    on_release: bool = False,
    seed: int = 0,
    **controls: Control,
) -> Callable[[Callable[..., object]], Explorer]:
    """Show a function's figure under controls named like its arguments.

    The function takes the axes first (a flat array of them for several `panels`), and `rng` if it
    is random. The sentence that it returns is the caption and the alt text. Labelled artists get a
    legend. `play` names the slider that a play button sweeps; `height` is in inches; `on_release`
    waits for the end of a drag. With no controls, the result is a still picture.
    """
    grid = (1, panels) if isinstance(panels, int) else panels
    inches = height or _FIRST_ROW_INCHES + _NEXT_ROW_INCHES * (grid[0] - 1)

    def attach(function: Callable[..., object]) -> Explorer:
        canvas = Canvas(grid, inches, projection)
        explorer = Explorer(function, controls, canvas, play, on_release, seed)
        replace_earlier_runs(explorer)
        explorer.show()
        return explorer

    return attach


def replace_earlier_runs(explorer: Live) -> None:
    cell, run = running_cell()
    place = cell or explorer.name
    kept = []
    for earlier_run, earlier in _live.pop(place, []):
        if cell and earlier_run == run:
            kept.append((earlier_run, earlier))
        else:
            earlier.close()
    _live[place] = [*kept, (run, explorer)]


def _check_arguments(
    function: Any, controls: dict[str, Control], is_random: bool, play: str | None
) -> None:
    for name, control in controls.items():
        if not isinstance(control, Control):
            raise ValueError(
                f"{name}={control!r} is not a control. Use sample_size, probability, rate, "
                "replications, slider, count or choice."
            )
    if play is not None and not isinstance(controls.get(play), Slider):
        raise ValueError(f"play={play!r} must name one of this explorer's sliders.")
    names = ["rng"] * is_random + list(controls)
    try:
        inspect.signature(function).bind("axes", **dict.fromkeys(names))
    except TypeError as error:
        wanted = f"{function.__name__}({', '.join(['ax', *names])})"
        raise ValueError(f"The controls call for {wanted}, but: {error}.") from None
