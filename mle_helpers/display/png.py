"""PNG from pixels. Pillow's encoder would take longer than all the rest of a frame."""

import struct

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from .palette import index_colours

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_INDEXED, _RGBA, _NO_FILTER = 3, 6, 0


def encode_png(pixels: NDArray[np.uint8]) -> bytes:
    height, width, _ = pixels.shape
    if indexed := index_colours(pixels):
        kind, samples, palette = _INDEXED, indexed.indices, [b"PLTE" + indexed.palette.tobytes()]
    else:
        kind, samples, palette = _RGBA, pixels.reshape(height, -1), []
    # Flat colours compress best unfiltered.
    rows = np.pad(samples, [(0, 0), (1, 0)], constant_values=_NO_FILTER)
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, kind, 0, 0, 0),
        *palette,
        b"IDAT" + isal_zlib.compress(rows.data, 1),
        b"IEND",
    )
    return _SIGNATURE + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk))
        for chunk in chunks
    )
