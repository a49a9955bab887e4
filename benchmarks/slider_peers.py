"""The half of the slider benchmark that runs inside the lesson's kernel."""

import io
import json
import os
import time
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import Image, display

from mle_helpers.display import frame
from mle_helpers.display.canvas import WIDTH, Canvas
from mle_helpers.display.explorer import Explorer
from mle_helpers.display.legend import labelled_artists
from mle_helpers.display.lookahead import Lookahead, State
from mle_helpers.display.png import encode_png
from tests.lessons.running import corners

# A browser shows a file that it has seen before sooner, which would flatter every later pass.
frame.encode_png = lambda pixels: encode_png(pixels) + os.urandom(6)


def list_explorers(namespace: dict[str, Any]) -> None:
    found = {e.name: e for e in namespace.values() if isinstance(e, Explorer) and e.controls}
    print(json.dumps([[name, explorer.on_release] for name, explorer in found.items()]))


class NoLookahead(Lookahead):
    def frame(self, before: State, wanted: State) -> frame.Frame:
        return self._draw(*wanted)


def forget_frames(explorer: Explorer, draw_ahead: bool) -> None:
    explorer._lookahead.stop()
    kind = Lookahead if draw_ahead else NoLookahead
    explorer._lookahead = kind(explorer.controls, explorer.draw, explorer._preload)


def plan_moves(explorer: Explorer, count: int, draw_ahead: bool = True) -> None:
    """A run of steps for each control, away from its default and turning only at an end."""
    explorer.reset()
    forget_frames(explorer, draw_ahead)
    # A new canvas, so that no pass gains from the labels that an earlier one drew.
    canvas = explorer.canvas
    explorer.canvas = Canvas(canvas.grid, canvas.height, canvas.projection)
    explorer.draw(explorer.values, explorer.seed)
    stops = [list(control.stops) for control in explorer.controls.values()]
    places = [own.index(value) for own, value in zip(stops, explorer.values.values(), strict=True)]
    steps = [1 if 2 * place < len(own) else -1 for place, own in zip(places, stops, strict=True)]
    moves = []
    for move in range(count):
        control = move * len(stops) // count
        if not 0 <= places[control] + steps[control] < len(stops[control]):
            steps[control] *= -1
        places[control] += steps[control]
        moves.append([control, steps[control]])
    print(json.dumps(moves))


def go_to_costliest_corner(explorer: Explorer) -> None:
    """Set the controls there, and plan moves in and out of it along the longest slider."""

    def cost(values: dict[str, Any]) -> float:
        explorer.draw(values, explorer.seed)
        start = time.perf_counter()
        explorer.draw(values, explorer.seed)
        return time.perf_counter() - start

    forget_frames(explorer, draw_ahead=False)
    corner = max(corners(explorer), key=cost)
    for name, value in corner.items():
        explorer.rows[name].field.value = value
    name = max(corner, key=lambda name: len(explorer.controls[name].stops))
    inward = 1 if corner[name] == explorer.controls[name].stops[0] else -1
    position = list(corner).index(name)
    print(json.dumps([[position, inward], [position, -inward]] * 3))


def with_interact(explorer: Explorer) -> None:
    """The same function and legend on a new pyplot figure, at pyplot's lower resolution."""

    def draw(**values: Any) -> None:
        canvas = explorer.canvas
        figure, axes = plt.subplots(*canvas.grid, figsize=(WIDTH, canvas.height), squeeze=False)
        caption = explorer.plot(axes.item() if axes.size == 1 else axes.ravel(), values, 0)
        if entries := labelled_artists(figure.axes):
            figure.legend(entries.values(), entries, loc="upper center", ncols=len(entries))
        plt.show()
        print(caption)

    sliders = {
        name: widgets.SelectionSlider(options=control.stops, value=control.default)
        for name, control in explorer.controls.items()
    }
    widgets.interact(draw, **sliders)


def empty_trip() -> None:
    pictures = []
    for shade in (0, 1):
        file = io.BytesIO()
        plt.imsave(file, np.full((20, 20), shade), vmin=0, vmax=1)
        pictures.append(Image(file.getvalue()))
    slider = widgets.IntSlider(max=10_000)
    display(slider)
    output = display(pictures[0], display_id=True)
    slider.observe(lambda change: output.update(pictures[change.new % 2]), "value")
