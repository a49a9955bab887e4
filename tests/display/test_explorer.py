import gc
import threading
import warnings
import weakref

import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

from mle_helpers.display import (
    explore,
    probability,
    replications,
    sample_size,
    slider,
)

from ..frames import shown
from .fake_kernel import fake_kernel

NOTEBOOK = """
x = np.array([1.0, 2.0])
offset = 1

def shifted():
    return x + offset

@explore(n=sample_size(5), play="n")
def line(ax, rng, n):
    ax.plot(shifted())
    return f"{shifted().sum()} {1 / (n - 7)} {rng.random()}"
"""


def run(source=NOTEBOOK):
    namespace = {"__name__": "__main__", "np": np, "explore": explore, "sample_size": sample_size}
    exec(source, namespace)
    return namespace


def test_an_error_shows_in_place_and_the_next_move_recovers():
    line = run()["line"]
    first = line.frame
    line.rows["n"].field.value = 7
    assert "In line, line 11" in line.frame.problem
    assert "ZeroDivisionError" in line.frame.bundle()["text/html"]
    line.rows["n"].field.value = 5
    assert shown(line.frame) == shown(first)


def test_later_cells_do_not_change_it():
    notebook = run()
    first = notebook["line"].frame
    exec("x[:] = 0\noffset = 50\ndef shifted(): return None\nnp = None", notebook)
    assert shown(notebook["line"].draw({"n": 5}, 0)) == shown(first)


def test_the_seed_holds_while_a_slider_moves_and_new_sample_changes_it():
    line = run()["line"]
    numbers = [line.frame.caption.split()[-1]]
    line.rows["n"].slider.value += 1
    numbers.append(line.frame.caption.split()[-1])
    line.buttons["New sample"].click()
    assert numbers[0] == numbers[1] != line.frame.caption.split()[-1]


def test_a_typed_value_is_kept_and_the_slider_goes_to_the_nearest_stop():
    line = run()["line"]
    line.rows["n"].field.value = 149
    assert line.values == {"n": 149}
    assert line.controls["n"].stops[line.rows["n"].slider.value] == 150


def test_a_sweep_resumes_after_a_pause_and_starts_over_after_a_move_by_hand():
    line = run()["line"]
    sweep = line.buttons["Sweep"]
    sweep.playing, sweep.value, sweep.playing = True, 2, False
    assert (line.values["n"], sweep.value) == (3, 2)
    line.rows["n"].field.value = 50
    assert (line.values["n"], sweep.value) == (50, sweep.min)


def test_rerunning_a_cell_lets_go_of_its_figure_and_widgets(monkeypatch):
    fake_kernel(monkeypatch, request="first")
    figure = weakref.ref(run()["line"].canvas.figure)
    widgets_of_one_run = len(open_widgets)
    fake_kernel(monkeypatch, request="second")
    run(NOTEBOOK.replace("def line", "def renamed"))
    gc.collect()
    assert figure() is None
    assert len(open_widgets) == widgets_of_one_run


def test_a_copy_in_another_cell_leaves_the_original_alive(monkeypatch):
    fake_kernel(monkeypatch, cell="original")
    line = run()["line"]
    fake_kernel(monkeypatch, cell="copy")
    run()
    first = line.frame
    line.rows["n"].slider.value += 1
    assert shown(line.frame) != shown(first)


def test_moves_from_another_thread_are_drawn_once_on_the_main_thread(monkeypatch):
    loop, drawn = fake_kernel(monkeypatch), []
    explorer = explore(n=sample_size(5))(lambda ax, n: drawn.append(n))

    def drag():
        for n in (6, 7, 8):
            explorer.rows["n"].field.value = n

    thread = threading.Thread(target=drag)
    thread.start()
    thread.join()
    assert drawn == [5]
    loop.idle(0)
    assert drawn == [5, 8]


def test_prints_and_warnings_show_in_place_as_text():
    @explore()
    def noisy(ax):
        print("<b>printed</b>")
        return f'"><script>{np.log(0)}'

    html = noisy.frame.bundle()["text/html"]
    assert "RuntimeWarning: divide by zero" in html and "&lt;b&gt;printed" in html
    assert "<script>" not in html


@pytest.mark.parametrize(("module", "shown"), [("__main__", True), ("a_library", False)])
def test_a_deprecation_shows_only_if_it_is_about_the_students_code(module, shown):
    @explore()
    def dated(ax):
        warnings.warn_explicit("old name", DeprecationWarning, "file.py", 1, module)
        warnings.warn("unclosed file", ResourceWarning, stacklevel=1)

    assert dated.frame.problem == "DeprecationWarning: old name" * shown


def test_log_sliders_stop_at_round_numbers():
    assert sample_size(35, high=40).stops == [*range(1, 11), 12, 15, 20, 25, 30, 35, 40]
    assert replications(1000).stops[-1] == 100_000
    assert probability(0.5).stops == [k / 100 for k in range(1, 100)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: explore(n=30)(lambda ax, n: ""), "not a control"),
        (lambda: explore(n=sample_size(3))(lambda ax, m: ""), r"call for <lambda>\(ax, n\)"),
        (lambda: explore(n=sample_size(3), play="M")(lambda ax, n: ""), "must name one"),
        (lambda: sample_size(5000), "cannot start at 5000"),
        (lambda: probability(1.5), "cannot start at 1.5"),
        (lambda: slider("a", 0, 1, 0, 0.1), "low < high"),
    ],
)
def test_a_bad_explorer_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
