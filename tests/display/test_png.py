"""A frame's file, read back by Pillow, against the pixels that were drawn."""

import io

import numpy as np
import pytest
from PIL import Image

from mle_helpers.display import histogram, style
from mle_helpers.display.canvas import Canvas
from mle_helpers.display.png import encode_png

RNG = np.random.default_rng(0)
X = RNG.normal(size=(2, 400))
LOOKS = [style.EXACT, style.APPROXIMATE, style.RIVAL, style.LIKELIHOOD, style.ESTIMATE]


def drawn(function):
    return Canvas((1, 1), 3.4).draw(function)[0].copy()


def read_back(pixels):
    file = Image.open(io.BytesIO(encode_png(pixels)))
    return file.mode, np.asarray(file.convert("RGBA"))


def curves(ax):
    histogram(ax, X[0], np.linspace(-3, 3, 31))
    ax.axhspan(0.5, 0.52, color="#fcfcfc")
    ax.plot(2.9, 0.55, ".", color="red", markersize=3)
    for shift, look in enumerate(LOOKS):
        ax.plot(np.sort(X[0]), 0.2 + 0.2 * np.sin(np.sort(X[0]) + shift), **look, label=shift)


def test_flat_colours_are_exact_and_edges_are_close():
    pixels = drawn(curves)
    mode, read = read_back(pixels)
    assert mode == "P" and len(np.unique(pixels.view(np.uint32))) > 1000
    errors = np.abs(read.astype(int) - pixels).max(axis=2)
    assert errors.max() < 32 and (errors > 0).mean() <= 0.04
    for colour in [(255, 255, 255), (252, 252, 252), (0, 0, 0), (0, 0x3F, 0x7F), (0xE6, 0x9F, 0)]:
        assert errors[(pixels[..., :3] == colour).all(axis=2)].max() == 0


@pytest.mark.parametrize(
    "function",
    [
        lambda ax: ax.axis("off"),
        lambda ax: ax.imshow(RNG.random((3, 3, 3)), aspect="auto", interpolation="bicubic"),
        lambda ax: ax.figure.colorbar(ax.scatter(*X, c=X[0]), aspect=15),
        lambda ax: ax.figure.set_facecolor("none"),
    ],
    ids=["blank", "smooth shading", "colour bar", "transparent"],
)
def test_pictures_that_must_not_be_rounded(function):
    pixels = drawn(function)
    assert np.array_equal(read_back(pixels)[1], pixels)


@pytest.mark.parametrize("colours", [1, 2, 255, 256, 257, 5000])
def test_any_number_of_colours_in_equal_shares_is_kept(colours):
    table = np.random.default_rng(colours).integers(0, 256, (colours, 4), dtype=np.uint8)
    table[:, 3] = 255
    pixels = np.tile(table, (3, 1, 1))
    assert np.array_equal(read_back(pixels)[1], pixels)
