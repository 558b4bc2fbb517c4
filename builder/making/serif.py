"""The faces of the text, with the characters that every site ships."""

from pathlib import Path

from builder.cache import remember
from builder.fingerprints import fingerprint, installed_versions
from builder.listing import Files
from builder.making.npm import node_modules
from builder.runtime import typefaces
from builder.runtime.typefaces import COMMON, SERIF, SERIF_FACES, subset
from builder.toolchain import npm_fingerprint

FEATURES = ("kern", "liga", "ccmp", "locl", "mark", "tnum", "lnum")


def serif() -> Files:
    def cut(name: str) -> bytes:
        whole = node_modules() / SERIF / f"files/source-serif-4-latin-{name}"
        return subset(whole.read_bytes(), COMMON, FEATURES)

    names = [f"{weight}-{style}.woff2" for weight, style in SERIF_FACES]
    code = [Path(file).read_bytes() for file in (__file__, typefaces.__file__)]
    key = fingerprint(npm_fingerprint(), installed_versions(), *code)
    return remember("fonts", key, lambda: {name: cut(name) for name in names})
