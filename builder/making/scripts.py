"""The page's scripts, and the worker's."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from builder.cache import remember
from builder.fingerprints import fingerprint
from builder.listing import Files, read_files, write_files
from builder.making.npm import every_package
from builder.runtime.packs import PackSet, remember_once
from builder.runtime.pyodide import compress, recipe
from builder.toolchain import SITE_ASSETS, bundle, run_node, scripts_fingerprint

HERE = Path(__file__).parent


def scripts() -> Files:
    tools = [file.read_bytes() for file in [Path(__file__), *sorted(HERE.glob("*.cjs"))]]
    key = fingerprint(scripts_fingerprint(), *tools)
    return remember("packs", key, lambda: bundled(read_files(SITE_ASSETS / "js")))


def bundled(sources: Files) -> Files:
    """Each module that no other imports, with all that it imports, as a minified classic script."""
    # From a copy, so that a checkout's own node_modules cannot stand in for the pinned ones.
    with TemporaryDirectory() as copy:
        write_files(Path(copy), sources)
        names = [name for name in sources if name.endswith(".js")]
        job = json.dumps({"folder": str(Path(copy).resolve()), "files": names})
        made = json.loads(run_node(HERE / "bundle.cjs", job, every_package()))
    return {name: script.encode() for name, script in made.items()}


def worker() -> Files:
    """Its script, with Pyodide's JavaScript. It is gzipped, which the page itself can undo."""
    code = bundle("runtime/worker/main.js")

    def make() -> Files:
        gzipped = compress({"code": code}, "gzip")["code"]
        return PackSet().add_compressed("worker", gzipped, len(code)).as_files()

    return remember_once(fingerprint(recipe(Path(__file__)), code), make)
