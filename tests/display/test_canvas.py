"""A fast frame must equal a full redraw, whatever the function did on the frame before."""

import matplotlib as mpl
import numpy as np
import pytest

from mle_helpers.display import histogram
from mle_helpers.display.canvas import Canvas
from mle_helpers.display.style import course_style

X = np.arange(1.0, 6.0)
EXTRAS = {
    "title": lambda ax: ax.set_title("a title"),
    "coloured title": lambda ax: ax.set_title("usual", color="red"),
    "padded title": lambda ax: ax.set_title("usual", pad=30),
    "left title": lambda ax: ax.set_title("left", loc="left"),
    "figure title": lambda ax: ax.figure.suptitle("all"),
    "labels": lambda ax: ax.set(xlabel=r"$\hat\lambda$", ylabel="y"),
    "large label": lambda ax: ax.set_xlabel("x", fontsize=20),
    "label at the end": lambda ax: ax.set_xlabel("x", loc="right"),
    "limits": lambda ax: ax.set(xlim=(-5, 50), ylim=(9, 0)),
    "log scales": lambda ax: ax.set(xscale="log", yscale="log"),
    "ticks": lambda ax: ax.set_xticks([1, 2], ["one", "two"]),
    "turned ticks": lambda ax: ax.set_xticks([1, 2], ["one", "two"], rotation=45),
    "no ticks": lambda ax: ax.set_yticks([]),
    "minor ticks": lambda ax: ax.minorticks_on(),
    "formatter": lambda ax: ax.yaxis.set_major_formatter("{x:.0%}"),
    "scientific ticks": lambda ax: ax.ticklabel_format(style="sci", scilimits=(1, 1)),
    "fewer ticks": lambda ax: ax.locator_params(nbins=2),
    "tight": lambda ax: ax.autoscale(tight=True),
    "grid": lambda ax: ax.grid(),
    "spine": lambda ax: ax.spines["top"].set_visible(True),
    "thick spine": lambda ax: ax.spines["left"].set_linewidth(5),
    "background": lambda ax: ax.set_facecolor("yellow"),
    "off": lambda ax: ax.axis("off"),
    "aspect": lambda ax: ax.set_aspect(1),
    "margins": lambda ax: ax.margins(0.4),
    "own legend": lambda ax: ax.legend(),
    "another entry": lambda ax: ax.axvline(2, label="more"),
    "text": lambda ax: ax.annotate("note", (2, 2)),
    "hist": lambda ax: ax.hist(X, label="bars"),
    "histogram": lambda ax: histogram(ax, X, np.arange(8)),
    "errorbar": lambda ax: ax.errorbar(X, X, 1, label="errors"),
    "filled": lambda ax: (ax.fill_between(X, X), ax.fill(X, -X), ax.axvspan(7, 9)),
    "contour": lambda ax: ax.contour(np.outer(X, X)),
    "image": lambda ax: ax.imshow(np.outer(X, X), aspect="auto"),
    "colour bar": lambda ax: ax.figure.colorbar(ax.scatter(X, X, c=X)),
    "twin": lambda ax: ax.twinx().plot(X, -X),
    "inset": lambda ax: ax.inset_axes((0.1, 0.5, 0.3, 0.3)),
}


def picture(canvas, extra=None):
    def function(ax):
        ax.plot(X, X**2, label="squares")
        ax.set_title("usual")
        if extra:
            extra(ax)

    return canvas.draw(function)[0].copy()


def new_canvas():
    return Canvas((1, 1), 3.0)


@pytest.mark.parametrize("extra", EXTRAS.values(), ids=EXTRAS)
def test_nothing_goes_stale(extra):
    canvas = new_canvas()
    plain = picture(canvas)
    with_extra = picture(canvas, extra)
    assert not np.array_equal(with_extra, plain)
    assert np.array_equal(with_extra, picture(new_canvas(), extra))
    assert np.array_equal(picture(canvas), plain)


@pytest.mark.parametrize("name", ["labels", "log scales", "ticks", "histogram", "filled"])
def test_cached_pixels_are_what_matplotlib_would_draw(name):
    canvas = new_canvas()
    picture(canvas, EXTRAS[name])
    fast = picture(canvas, EXTRAS[name])
    assert canvas.reusable
    (panel,) = canvas.panels
    for artist in (panel.xaxis, panel.yaxis, panel.title):
        del artist.draw
    with course_style():
        canvas.figure.canvas.draw()
    full = np.asarray(canvas.figure.canvas.buffer_rgba())
    below_legend = slice(45, None)
    assert np.abs(fast[below_legend].astype(int) - full[below_legend]).max() <= 3


@pytest.mark.parametrize("name", ["hist", "histogram", "filled"])
def test_limits_are_those_of_ordinary_axes(name):
    canvas, ordinary = new_canvas(), mpl.figure.Figure().subplots()
    canvas.draw(EXTRAS[name])
    EXTRAS[name](ordinary)
    assert canvas.panels[0].axis() == pytest.approx(ordinary.axis())


def test_other_cells_matplotlib_settings_neither_reach_it_nor_are_lost():
    plain = picture(new_canvas())
    with mpl.rc_context({"lines.linewidth": 9, "figure.facecolor": "black"}):
        assert np.array_equal(picture(new_canvas()), plain)
        assert mpl.rcParams["lines.linewidth"] == 9


def test_values_beyond_a_histograms_edges_still_count():
    ax = mpl.figure.Figure().subplots()
    histogram(ax, [0.5, 0.5, 1.5, np.inf], [0, 1, 2])
    assert ax.patches[0].get_data().values.tolist() == [0.5, 0.25]


@pytest.mark.parametrize("offset", [0, 299_000, -1_234_567_000])
def test_long_tick_labels_are_not_clipped(offset):
    canvas = new_canvas()
    canvas.draw(lambda ax: (ax.plot(offset + 1000 * X), ax.set_ylabel("speed")))
    assert canvas.panels[0].get_tightbbox().x0 >= 0
