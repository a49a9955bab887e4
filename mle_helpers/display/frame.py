"""One call of an explorer's function: its picture, its caption, and whatever went wrong."""

import io
import traceback
import warnings
from base64 import b64encode
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from html import escape
from typing import Any

from .canvas import WIDTH, Canvas
from .png import encode_png

CSS_PIXELS_AN_INCH = 96


@dataclass(frozen=True)
class Frame:
    png: bytes
    height: float
    caption: str
    printed: str = ""
    problem: str = ""

    @property
    def url(self) -> str:
        return f"data:image/png;base64,{b64encode(self.png).decode()}"

    def bundle(self) -> dict[str, str]:
        """HTML, because JupyterLab gives a bare PNG neither alt text nor a caption."""
        width, height = (round(inches * CSS_PIXELS_AN_INCH) for inches in (WIDTH, self.height))
        notes = "\n".join(filter(None, [self.problem, self.printed]))
        parts = []
        if self.png:
            parts.append(
                f'<img alt="{escape(self.caption)}" width="{width}" height="{height}" '
                'style="display:block;max-width:100%;height:auto;margin:0" '
                f'src="{self.url}">'
            )
        # Two lines are reserved, so that a longer caption does not push the page down.
        caption = escape(self.caption).replace("$", "<span>$</span>")
        parts.append(f'<div style="min-height:3em;line-height:1.5;margin-top:4px">{caption}</div>')
        if notes:
            colour = "#d55e00" if self.problem else "#888888"
            style = f"border-left:4px solid {colour};padding:4px 10px;margin:0"
            style += ";white-space:pre-wrap;word-break:normal"
            note = f'<pre style="{style}">{escape(notes)}</pre>'
            parts.insert(0 if self.problem and not self.png else len(parts), note)
        box = f"max-width:{width}px;width:100%;min-height:{0 if self.png else height}px"
        return {
            "text/html": f'<div class="mle-frame" style="{box}">{"".join(parts)}</div>',
            "text/plain": "\n".join(filter(None, [self.caption, notes])),
        }


def draw_frame(canvas: Canvas, function: Callable[[Any], object]) -> Frame:
    """Errors, warnings and prints are kept for the frame: from a callback they would be lost."""
    printed = io.StringIO()
    with warnings.catch_warnings(record=True) as caught, redirect_stdout(printed):
        warnings.simplefilter("always")
        # As in a cell, what one library has to say to another is not the student's concern.
        for category in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
            warnings.simplefilter("ignore", category)
        warnings.filterwarnings("always", category=DeprecationWarning, module="__main__")
        try:
            pixels, caption = canvas.draw(function)
        except Exception as error:
            advice = "Move a control to try other values, or fix the cell and run it again."
            return Frame(b"", canvas.height, advice, printed.getvalue(), _describe(error))
    warned = dict.fromkeys(f"{found.category.__name__}: {found.message}" for found in caught)
    text = "" if caption is None else str(caption)
    return Frame(encode_png(pixels), canvas.height, text, printed.getvalue(), "\n".join(warned))


def _describe(error: Exception) -> str:
    """The error, under the lines of the student's own code that led to it."""
    lines = [
        f"In {frame.f_code.co_name}, line {number}: {summary.line}"
        for (frame, number), summary in zip(
            traceback.walk_tb(error.__traceback__),
            traceback.extract_tb(error.__traceback__),
            strict=False,
        )
        if frame.f_globals.get("__name__") == "__main__"
    ]
    return "\n".join([*lines[-5:], f"{type(error).__name__}: {error}"])
