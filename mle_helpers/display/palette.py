"""A figure in 256 colours: under half the bytes to send, and less for a browser to decode."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_COLOURS = 256
# Rounding a stretch this long, or more than this share of the pixels, could show as bands.
_FLAT_PIXELS, _MOST_ROUNDED = 16, 0.04
# These keep the top four, or three, bits of each channel.
_SHADE_MASKS = (0xF0F0F0F0, 0xE0E0E0E0)


class Indexed(NamedTuple):
    indices: NDArray[np.uint8]
    palette: NDArray[np.uint8]


def index_colours(pixels: NDArray[np.uint8]) -> Indexed | None:
    """Keep flat and common colours exact, and round the rest, which smooth edges, to near shades.

    Gives None for RGBA pixels that would look any different for it.
    """
    words = pixels.view(np.uint32).ravel()
    # A figure is mostly flat, so it has some thirty times fewer runs of one colour than pixels.
    starts = np.append(0, np.flatnonzero(words[1:] != words[:-1]) + 1)
    lengths = np.diff(starts, append=words.size)
    colours, colour_of_run = np.unique(words[starts], return_inverse=True)
    channels = colours.view(np.uint8).reshape(-1, 4)
    if (channels[:, 3] < 255).any():
        return None
    areas = np.bincount(colour_of_run, lengths)
    is_flat = np.bincount(colour_of_run, lengths >= _FLAT_PIXELS) > 0
    by_need = np.lexsort((-areas, ~is_flat))
    for mask in _SHADE_MASKS:
        shades, entry = np.unique(colours & np.uint32(mask), return_inverse=True)
        spare = _COLOURS - shades.size
        exact, rounded = by_need[:spare], by_need[spare:]
        if spare >= is_flat.sum() and areas[rounded].sum() <= _MOST_ROUNDED * words.size:
            entry[exact] = shades.size + np.arange(exact.size)
            totals = [np.bincount(entry, areas * channel) for channel in channels.T[:3]]
            means = np.transpose(totals / np.maximum(np.bincount(entry, areas), 1))
            indices = np.repeat(entry.astype(np.uint8)[colour_of_run], lengths)
            return Indexed(indices.reshape(pixels.shape[:2]), means.round().astype(np.uint8))
    return None
