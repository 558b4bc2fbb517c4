"""The names of the columns: as they are shown, and as they are looked up."""

import re
from collections import Counter
from unicodedata import normalize

from lab_core.labs.fit.tables.records import Record

LONGEST_NAME = 200
GARBLED = re.compile("[\x80-\x9fƒˆ˜¤¦¨¬¯¸]|[\xa1-\xffŠŽŒšžœŸ†‡‰‹›™]{3}")  # Время reads as Âðåìÿ


def search_key(name: str) -> str:
    """The same for names that differ only in case, spacing or the form of a character."""
    return re.sub(r"[\s_]+", " ", normalize("NFKC", name)).strip().casefold()


def distinct_names(cells: list[str]) -> list[str]:
    """A name for every column, each on one line and unlike the others."""
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, cell in enumerate(cells, 1):
        if position == 1:
            cell = re.sub(r"^# +(?=\S)(?!of )", "", cell)  # NumPy writes its header as a comment
        words = "".join(c if c.isprintable() else " " for c in cell[:LONGEST_NAME]).split()
        name = base = normalize("NFC", " ".join(words)) or f"column {position}"
        while name in names:
            seen[base] += 1
            name = f"{base} ({seen[base] + 1})"
        names[name] = None
    return list(names)


def spelling_advice(header: Record | None) -> str:
    """A few names are too little to tell code pages apart, so all are read as Windows-1252."""
    if not (header and any(map(GARBLED.search, header.cells))):
        return ""
    return " If names look garbled, the file is in an older code page: save it as CSV in UTF-8."
