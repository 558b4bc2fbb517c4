"""A Matplotlib figure as a picture that is sharp on a dense screen."""

import sys
from base64 import b64encode
from io import BytesIO
from struct import unpack
from typing import Any

SHARP_WIDTH = 1400  # pixels: twice the width of the page's text


def png(figure: Any, **options: Any) -> tuple[str, int, int]:
    """In base 64, with the width and height to show it at. The options are those of `savefig`."""
    dpi = options.get("dpi", figure.dpi)
    scale = min(2, max(1, SHARP_WIDTH / (dpi * figure.get_figwidth())))
    effort = {"compress_level": 1 if sys.platform == "emscripten" else 6}
    options |= {"dpi": dpi * scale, "metadata": {"Software": None}, "pil_kwargs": effort}
    figure.canvas.print_figure(file := BytesIO(), **options | {"format": "png"})
    width, height = (round(size / scale) for size in unpack(">II", file.getvalue()[16:24]))
    return b64encode(file.getvalue()).decode(), width, height
