"""A Matplotlib figure as a picture that is sharp on a dense screen."""

import sys
import zlib
from base64 import b64encode
from io import BytesIO
from struct import pack
from typing import Any

import numpy as np

SHARP_WIDTH = 1400  # pixels: twice the width of the page's text
EFFORT = 1 if sys.platform == "emscripten" else 6  # of compression: a reader is waiting
RGBA, LESS_THE_ROW_ABOVE = 6, 2  # PNG's numbers for a kind of pixel and for a filter


def png(figure: Any, **options: Any) -> tuple[str, int, int]:
    """In base 64, with the width and height to show it at. The options are those of `savefig`."""
    dpi = options.get("dpi", figure.dpi)
    scale = sharp_dpi(figure, dpi) / dpi
    pixels = rendered(figure, **options | {"dpi": dpi * scale})
    height, width, _ = pixels.shape
    return encoded(pixels), round(width / scale), round(height / scale)


def sharp_dpi(figure: Any, dpi: float) -> float:
    """Twice as many, unless the figure is so wide that the page will shrink it."""
    return float(min(2 * dpi, max(dpi, SHARP_WIDTH / figure.get_figwidth())))


def rendered(figure: Any, **options: Any) -> Any:
    """Its rows of pixels, from the top."""
    figure.canvas.print_figure(file := _Pixels(), **options | {"format": "raw"})
    return file.pixels


class _Pixels(BytesIO):
    """Matplotlib writes its whole canvas at once, and this keeps the shape."""

    def write(self, canvas: Any) -> int:
        self.pixels = np.asarray(canvas)
        return self.pixels.size


def encoded(pixels: Any) -> str:
    """A PNG in base 64. Pillow tries five filters on each row, and takes three times as long."""
    height, width, _ = pixels.shape
    rows = pixels.reshape(height, -1)
    filtered = np.empty((height, 1 + 4 * width), np.uint8)
    filtered[:, 0], filtered[0, 1:] = LESS_THE_ROW_ABOVE, rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    head = b"IHDR" + pack(">IIBBxxx", width, height, 8, RGBA)
    chunks = [head, b"IDAT" + zlib.compress(filtered.data, EFFORT), b"IEND"]
    framed = (pack(">I", len(each) - 4) + each + pack(">I", zlib.crc32(each)) for each in chunks)
    return b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(framed)).decode()
