"""The ipywidgets behind an explorer's controls."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
from traitlets import CInt, Int

from .controls import Choice, Slider
from .frame import Frame

_ROW_WIDTH = "416px"
_LABEL = {"description_width": "128px"}
_SWEEP_STEP_MILLISECONDS = 300


# By default each move is echoed to the browser, a message that the picture would wait behind.
class _Track(widgets.IntSlider):
    value = CInt(0).tag(sync=True, echo_update=False)


class _Menu(widgets.Dropdown):
    index = Int(None, allow_none=True).tag(sync=True, echo_update=False)


class SliderRow(widgets.HBox):
    """A slider over the stops, and a box that holds the value and can be typed in."""

    def __init__(self, control: Slider, on_release: bool) -> None:
        self._stops = stops = control.stops
        whole = isinstance(control.default, int)
        self.field = (widgets.BoundedIntText if whole else widgets.BoundedFloatText)(
            value=control.default,
            min=stops[0],
            max=stops[-1],
            step=1 if whole else float(f"{np.median(np.diff(stops)):.3g}"),
            tooltip=f"Type a value for {control.label}, from {stops[0]} to {stops[-1]}",
            layout={"width": "80px", "flex": "none"},
        )
        self.slider = _Track(
            value=self._nearest_stop(),
            max=len(stops) - 1,
            description=control.label,
            readout=False,
            continuous_update=not on_release,
            style=_LABEL,
            layout={"width": "auto", "flex": "1"},
        )
        self._following_field = False
        self.slider.observe(self._slider_moved, "value")
        self.field.observe(self._field_changed, "value")
        super().__init__([self.slider, self.field], layout=_row_layout())

    def _nearest_stop(self) -> int:
        return int(np.abs(np.subtract(self._stops, self.field.value)).argmin())

    def _slider_moved(self, _: Any) -> None:
        if not self._following_field:
            # The picture is sent first, then the number in the box.
            with self.field.hold_sync():
                self.field.value = self._stops[self.slider.value]

    def _field_changed(self, _: Any) -> None:
        self._following_field = True
        try:
            self.slider.value = self._nearest_stop()
        finally:
            self._following_field = False


class ChoiceRow(widgets.HBox):
    def __init__(self, control: Choice) -> None:
        self.field = _Menu(
            options=control.stops,
            value=control.default,
            description=control.label,
            style=_LABEL,
            layout={"width": "auto", "flex": "1"},
        )
        super().__init__([self.field], layout=_row_layout())


class Sweep(widgets.Play):
    """Plays a slider from its first stop. The browser keeps the time, so frames cannot pile up."""

    _AT_REST = -1
    value: int

    def __init__(self, slider: widgets.IntSlider) -> None:
        super().__init__(
            value=self._AT_REST,
            min=self._AT_REST,
            max=slider.max,
            interval=_SWEEP_STEP_MILLISECONDS,
            show_repeat=False,
            tooltip=f"Sweep {slider.description} from small to large",
        )
        self._slider = slider
        self.observe(self._stepped, "value")
        self.observe(self._rest_unless_paused, "playing")
        slider.observe(self._rest_unless_paused, "value")

    def _stepped(self, _: Any) -> None:
        if self.value != self._AT_REST:
            self._slider.value = self.value

    def _rest_unless_paused(self, _: Any) -> None:
        if not self.playing and (self.value == self.max or self.value != self._slider.value):
            self.value = self._AT_REST


class Preloader(widgets.HTML):
    """Gets pictures decoded before they are shown. A browser decodes only what it paints."""

    def __init__(self) -> None:
        super().__init__(layout={"margin": "0", "height": "1px", "overflow": "hidden"})

    def load(self, frames: list[Frame]) -> None:
        speck = "float:left;width:1px;height:1px;opacity:0.01"
        self.value = "".join(
            f'<div style="{speck};background-image:url({frame.url})"></div>'
            for frame in frames
            if frame.png
        )


class ControlPanel(widgets.HBox):
    """All of an explorer's controls. Without a kernel it reads as `summary`."""

    def __init__(self, children: list[widgets.Widget], summary: str) -> None:
        self._summary = summary
        super().__init__(children, layout={"flex_flow": "row wrap", "max_width": "880px"})

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        # ipywidgets would cut a repr short at 110 characters.
        return {**super()._repr_mimebundle_(**options), "text/plain": self._summary}


def button(description: str, action: Callable[[], None]) -> widgets.Button:
    made = widgets.Button(description=description, layout={"width": "104px"})
    made.on_click(lambda _: action())
    return made


def button_row(buttons: list[widgets.Widget]) -> widgets.HBox:
    return widgets.HBox(buttons, layout={**_row_layout(), "justify_content": "flex-end"})


def close_tree(widget: widgets.Widget) -> None:
    """ipywidgets holds every widget, layout and style until it is closed."""
    for child in getattr(widget, "children", ()):
        close_tree(child)
    widget.unobserve_all()
    for part in (getattr(widget, "layout", None), getattr(widget, "style", None), widget):
        if part is not None:
            part.close()


def _row_layout() -> dict[str, str]:
    return {"width": _ROW_WIDTH, "max_width": "100%"}
