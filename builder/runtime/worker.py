"""The worker's script, with Pyodide's JavaScript. It is gzipped, which the page itself can undo."""

from functools import cache

from builder.cache import fingerprint
from builder.runtime.packs import PackSet, remember_packs
from builder.runtime.pyodide import in_pyodide, recipe
from builder.toolchain import bundle, scripts_fingerprint


@cache
def worker_pack() -> PackSet:
    def make() -> PackSet:
        code = bundle("runtime/worker/main.js")
        gzipped = in_pyodide("compress", {"code.gzip": code})["code"]
        return PackSet().add_compressed("worker", gzipped, len(code))

    return remember_packs(fingerprint(recipe(), scripts_fingerprint()), make)
