"""Large tables that only one built-in module reads. They leave the snapshot for packs of their own.

The engine has no names for its data, so the addresses hold for one version of Pyodide. With any
other the tables stay in the snapshot, which costs 0.7 MB and nothing else.
"""

from typing import NamedTuple

from builder.listing import Files
from builder.runtime.target import PYODIDE_VERSION

MEASURED_IN = "314.0.8"


class Tables(NamedTuple):
    module: str  # no code can reach them before it has imported this
    stretches: list[tuple[int, int]]


TABLES = {
    # All that the `__map_*` capsules of `_codecs_cn`, `_hk`, `_jp`, `_kr` and `_tw` point to.
    "east-asian": Tables(
        "_multibytecodec",
        [
            (800_416, 902_850),
            (905_360, 1_029_236),
            (1_030_064, 1_186_598),
            (1_186_976, 1_310_612),
            (1_311_184, 1_389_744),
        ],
    ),
    # The arrays of CPython's unicodename_db.h, which end with the code points sorted by name.
    "unicode-names": Tables("unicodedata", [(1_579_376, 2_020_316)]),
}


def set_apart(snapshot: Files) -> dict[str, Files]:
    """By pack: the snapshot with zeros for the tables, and their stretches of memory."""
    data = bytearray(snapshot["0"])
    packs: dict[str, Files] = {name: {} for name in TABLES}
    for name, tables in TABLES.items():
        for start, end in tables.stretches if PYODIDE_VERSION == MEASURED_IN else ():
            packs[name][str(start)], data[start:end] = bytes(data[start:end]), bytes(end - start)
    return {"snapshot": snapshot | {"0": bytes(data)}} | packs
