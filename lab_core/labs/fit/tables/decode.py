"""Bytes to text."""

import re

from lab_core.labs.fit.tables.errors import TableError, excerpt

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]  # the last accepts any byte
OTHER_FORMATS = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or a zip archive",
    (b"%PDF-",): "a PDF document",
    (b"\x89PNG", b"\xff\xd8\xff"): "a picture",
    (b"\x1f\x8b",): "a compressed file",
}
# Read as Western text, Время is Âðåìÿ and Długość is D³ugoœæ.
GARBLED = re.compile("[\x80-\x9fˆ˜¤¦¨¬¯¸]|[\xa1-\xffƒŠŽŒšžœŸ†‡‰‹›™]{3}|[a-zA-Z][³¹¿][a-z]")


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes  # large, and pasted text does without it

    for signatures, kind in OTHER_FORMATS.items():
        if data.startswith(signatures):
            raise TableError(
                f"This is {kind}, not a table in plain text. "
                "Save the sheet as CSV, or copy its cells and paste them."
            )
    if not data:
        raise TableError("The file is empty.")
    # The library scores encodings by how much the text looks like prose. A table does not, and
    # by default "°C" turns Chinese, so that score is given one character and no say.
    matches = from_bytes(
        data, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=100, language_threshold=100
    )
    return str(matches.best())


def western_bytes(text: str) -> bytes | None:
    """The bytes behind a text that `decode` may have taken for Western European."""
    for encoding in ENCODINGS[-2:]:
        if (data := text.encode(encoding, "ignore")).decode(encoding) == text:
            return data
    return None


def recode(text: str, code_page: str) -> str:
    data = western_bytes(text)
    return text if data is None else data.decode(code_page, "replace")


def check_spelling(names: list[str]) -> None:
    """A few names are too little to tell code pages apart, so the reader must."""
    for name in filter(GARBLED.search, names):
        if western_bytes("".join(names)):
            raise TableError(
                f"The name {excerpt(name)} looks garbled, so the file may be in an older code "
                "page. Choose its “Alphabet” (code_page), or save it as CSV in UTF-8."
            )
