"""Knowing a picture by what it shows, since no two machines write the same bytes for it."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from io import BytesIO
from pathlib import Path
from typing import Any
from zlib import crc32

_contents: dict[int, str] = {}  # of the figures that were saved, by the key of each file


def note_saved(module: Any) -> None:
    """`module` is matplotlib.figure."""
    plain: Callable[..., None] = module.Figure.savefig

    @wraps(plain)
    def savefig(figure: Any, fname: Any, **options: Any) -> None:
        from lab_core.kit.figures.content import content

        plain(figure, fname, **options)
        with suppress(OSError, AttributeError):  # a file that cannot be read back is not shown
            _contents[_key(_written(fname))] = content(figure)

    module.Figure.savefig = savefig


def content_of(picture: str | bytes) -> str | None:
    """What its figure drew, or else a sketch of its pixels if Pillow may have made it."""
    data = picture.encode() if isinstance(picture, str) else picture
    if (drawn := _contents.get(_key(data))) is not None:
        return drawn
    if data.startswith(b"\x89PNG") and (pillow := sys.modules.get("PIL.Image")):
        from lab_core.kit.figures.sketches import sketch

        with suppress(OSError, ValueError), pillow.open(BytesIO(data)) as image:
            return f"{image.size} pixels {sketch(image.convert('RGBA'), precision=1e-4)}"
    return None


def _written(target: Any) -> bytes:
    if isinstance(target, str | os.PathLike):
        file = Path(target)
        return (file if file.suffix else file.with_suffix(".png")).read_bytes()
    data = target.getvalue()
    return data.encode() if isinstance(data, str) else bytes(data)


def _key(data: bytes) -> int:
    """IPython writes an SVG anew, but keeps the numbers of its paths."""
    paths = re.findall(rb'\sd="([^"]*)"', data) if b"<svg" in data[:1000] else [b""]
    return crc32(b"".join(b"".join(paths).split()) or data)
