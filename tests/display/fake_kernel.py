"""A stand-in for the kernel's event loop, whose time passes only when a test says so."""

from functools import partial
from types import SimpleNamespace

from mle_helpers.display import kernel


class Loop:
    def __init__(self):
        self._now, self._calls = 0.0, []

    def call_later(self, seconds, *call):
        self._calls.append((self._now + seconds, partial(*call)))
        self._calls.sort(key=lambda timed: timed[0])

    def add_callback(self, *call):
        self.call_later(0, *call)

    def idle(self, seconds):
        end = self._now + seconds
        while self._calls and self._calls[0][0] <= end:
            self._now, call = self._calls.pop(0)
            call()
        self._now = end


def fake_kernel(monkeypatch, cell="cell", request="run"):
    loop = Loop()
    parent = {"metadata": {"cellId": cell}, "header": {"msg_id": request}}
    monkeypatch.setattr(
        kernel, "_kernel", lambda: SimpleNamespace(get_parent=lambda: parent, io_loop=loop)
    )
    return loop
