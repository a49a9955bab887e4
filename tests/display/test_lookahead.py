"""Frames drawn before they are asked for: which, when, and never in place of the right one."""

import signal
from types import SimpleNamespace

import numpy as np
import pytest

from mle_helpers.display import choice, explore, lookahead, sample_size

from ..frames import shown
from .fake_kernel import fake_kernel

KEY_REPEAT, REST = 0.03, 1.0


class Student:
    """Moves an explorer whose function takes no time, except in the modes named `slow`."""

    def __init__(self, monkeypatch, slow=()):
        self.loop, self.drawn, self._clock = fake_kernel(monkeypatch), [], 0.0
        monkeypatch.setattr(lookahead, "time", SimpleNamespace(perf_counter=lambda: self._clock))

        @explore(n=sample_size(5, high=10), mode=choice("mode", ["a", "b", "c"]))
        def counter(ax, rng, n, mode):
            self.drawn.append(f"{n}{mode}")
            self._clock += mode in slow
            if n == 1:
                signal.raise_signal(signal.SIGINT)
            ax.plot([0, n])
            return f"{n} {mode} {rng.random()}"

        self.explorer = counter
        self.drawn.clear()

    def move(self, *values, wait=KEY_REPEAT):
        """Gives what was drawn for these moves and in the wait after each."""
        self.drawn.clear()
        for value in values:
            self.explorer.rows["mode" if isinstance(value, str) else "n"].field.value = value
            self.loop.idle(wait)
        return list(self.drawn)

    def preloaded(self):
        return self.explorer._preloader.value


@pytest.fixture
def student(monkeypatch):
    return Student(monkeypatch)


def test_a_steady_move_draws_each_stop_once_and_a_step_early(student):
    assert student.move(6) == ["6a", "7a"]
    assert student.move(7, 8, 9, 10) == ["8a", "9a", "10a"]


def test_a_step_back_needs_no_drawing(student):
    student.move(6, 7)
    assert student.move(6, wait=0) == []


def test_after_a_rest_a_step_of_any_control_is_ready(student):
    assert student.move(8, wait=REST) == ["8a", "7a", "9a", "8b"]
    assert student.move("b", wait=0) == []


def test_the_browser_gets_the_next_picture_before_it_is_shown(student):
    student.move(6)
    preloaded = student.preloaded()
    assert student.explorer.frame.url not in preloaded
    student.move(7)
    assert student.explorer.frame.url in preloaded


def test_jumps_and_fast_drags_are_not_drawn_ahead(student):
    assert student.move(8) == ["8a"]
    assert student.move(7, 6, 5, 4, wait=0.01) == ["7a", "6a", "5a", "4a"]


def test_nothing_is_guessed_around_a_slow_frame(monkeypatch):
    assert Student(monkeypatch, slow="abc").move(6, 7, wait=REST) == ["6a", "7a"]


def test_a_slow_option_of_a_menu_is_guessed_only_once(monkeypatch):
    student = Student(monkeypatch, slow="b")
    assert "6b" in student.move(6, wait=REST)
    assert student.move(7, 8, wait=REST) == ["8a", "9a"]


def test_any_run_of_moves_shows_the_right_frames_and_keeps_few(student):
    rng, explorer = np.random.default_rng(0), student.explorer
    for _ in range(60):
        if rng.random() < 0.2:
            explorer.new_sample()
        n = int(np.clip(explorer.values["n"] + rng.choice([-1, 1, 3]), 3, 10))
        student.move(n if rng.random() < 0.7 else "abc"[n % 3], wait=rng.choice([0, 0.03, REST]))
        assert shown(explorer.frame) == shown(explorer.draw(explorer.values, explorer.seed))
        assert len(explorer._lookahead._kept) <= 1 + 2 * len(explorer.controls)


def test_an_explorer_that_has_been_replaced_draws_no_more(student):
    student.move(6, wait=0)
    student.explorer.close()
    assert student.move(6, wait=REST) == []


def test_the_stop_button_ends_a_guess_and_it_is_not_tried_again(student):
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as in an idle kernel
    try:
        drawn = student.move(3, 2, wait=REST)
    finally:
        restored = signal.signal(signal.SIGINT, usual)
    assert drawn.count("1a") == 1 and restored is signal.SIG_IGN
    assert student.move(3, wait=0) == [] and student.explorer.frame.caption.startswith("3 a")
