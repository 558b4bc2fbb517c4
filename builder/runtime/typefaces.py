"""The text's typeface, and cutting a font down."""

import io
import string
from collections.abc import Sequence

SERIF = "@fontsource/source-serif-4"
SERIF_FACES = (("400", "normal"), ("400", "italic"), ("600", "normal"))
# Always shipped, so that an ordinary edit leaves the files, and readers' caches, as they are.
COMMON = string.printable[:95] + "\u00a0‘’“”–—…−×·°±¹²³½§©éèáàíóúçñäöüÉ↑\u2009"


def subset(data: bytes, characters: str, features: Sequence[str] = ()) -> bytes:
    import logging

    from fontTools.subset import Options, Subsetter  # type: ignore[import-untyped]
    from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

    logging.getLogger("fontTools").setLevel(logging.ERROR)  # it frets over old timestamps
    font = TTFont(io.BytesIO(data), recalcTimestamp=False)
    cutter = Subsetter(Options(hinting=False, layout_features=list(features)))
    cutter.populate(text=characters)
    cutter.subset(font)
    font.save(file := io.BytesIO())
    return file.getvalue()
