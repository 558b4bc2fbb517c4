"""The page that saves a whole site as one zip, which the reader's browser fetches and packs.

A zip made here would be too large for some hosts, and would slow every build.
"""

import re
import zlib
from collections.abc import Mapping
from typing import Any

from builder.assets import Asset, script_json
from builder.cache import remember
from builder.fingerprints import fingerprint
from builder.publish.styles import style_sheets
from builder.render.templates import fill
from builder.toolchain import bundle
from lab_core.kit.words import all_words

OFFLINE_FILE = "offline.html"
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'none'"
)
LONGEST_NAME = 60  # characters


def offline_files(
    files: Mapping[str, bytes], title: str, settings: Mapping[str, Any]
) -> dict[str, bytes]:
    """What to add to a site that has these `files`, so that readers can download them all."""
    css = style_sheets("theme", "offline")
    values = {"title": title, "language": settings.get("language", "en"), "css": css}

    def page(**more: str) -> bytes:
        return fill("offline.html", **values, policy=POLICY, **more).encode()

    # Many hosts do not serve hidden files. In the zip, this page says that there is no more to get.
    packed = {path: data for path, data in files.items() if not path.startswith(".")}
    packed[OFFLINE_FILE] = page(script="")
    added, listed = {}, []
    for path, data in sorted(packed.items()):
        entry = {"path": path, **_facts(data)}
        if path.endswith(".html"):  # hosts put scripts in pages, and rewrite their links
            copy = Asset.of("page.bin", _deflated(data))
            added[copy.path] = copy.data
            entry["deflated"] = {"path": copy.path, **_facts(copy.data)}
        listed.append(entry)
    config = {
        "name": re.sub(r"\W+", "-", title)[:LONGEST_NAME].strip("-") or "book",
        "files": listed,
        "words": {key: word for key, word in all_words().items() if key.startswith("offline.")},
    }
    script = Asset.of("offline.js", bundle("offline/index.js"))
    added[script.path] = script.data
    return added | {OFFLINE_FILE: page(script=script.path, config=script_json(config))}


def _facts(data: bytes) -> dict[str, Any]:
    return {"size": len(data), "crc": zlib.crc32(data)}


def _deflated(data: bytes) -> bytes:
    """Just as a zip holds it."""
    key = fingerprint("raw deflate", data)
    return remember("packs", key, lambda: zlib.compress(data, 3, -zlib.MAX_WBITS))
