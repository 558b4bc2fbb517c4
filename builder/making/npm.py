"""The pinned npm packages, and those of their files that a build of a site may read or run."""

import shutil
import sysconfig
from functools import cache
from pathlib import Path

from builder.cache import cache_folder, remember_folder
from builder.fingerprints import fingerprint
from builder.listing import write_files
from builder.problems import LabpressError
from builder.toolchain import SITE_ASSETS, download_failure, npm_fingerprint, run_tool

# A checkout's builds see only these too, so they fail on anything that the wheel would lack.
KEPT = {
    "@fontsource/source-serif-4": ["unicode.json", "files/*-[467]00-*.woff2"],
    "katex": ["dist/katex.js", "dist/contrib/mhchem.js", "dist/katex.min.css", "dist/*/*.woff2"],
    "pyodide": ["pyodide.*js", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"],
    "ws": ["*.js", "*.mjs", "lib/*"],  # Pyodide imports it under Node
}
NO_NPM = (
    "This labpress is a clone, so it makes its runtime, and that needs npm. Install Node.js from "
    "https://nodejs.org and try again, or install a release's wheel, which needs neither."
)


def node_modules() -> Path:
    return _kept(cache_folder()) / "node_modules"


def every_package() -> Path:
    """The first call hashes them all: keep it out of warm builds."""
    return _installed(cache_folder()) / "node_modules"


@cache
def _kept(_cache: Path) -> Path:
    def fill(folder: Path) -> None:
        files = {
            file.relative_to(every_package()).as_posix(): file.read_bytes()
            for name, patterns in KEPT.items()
            for pattern in ["package.json", "LICENSE", *patterns]
            for file in (every_package() / name).glob(pattern)
        }
        write_files(folder / "node_modules", files)

    return remember_folder("npm", fingerprint(npm_fingerprint(), repr(KEPT)), fill)


@cache
def _installed(_cache: Path) -> Path:
    key = fingerprint(npm_fingerprint(), sysconfig.get_platform())  # esbuild is native
    return remember_folder("npm", key, _install)


def _install(folder: Path) -> None:
    if (npm := shutil.which("npm")) is None:
        raise LabpressError(NO_NPM)
    for name in ("package.json", "package-lock.json"):
        shutil.copyfile(SITE_ASSETS / name, folder / name)
    options = ["--omit=dev", "--include=optional", "--ignore-scripts", "--no-bin-links"]
    options += ["--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline"]
    options += ["--fetch-retries=1", "--fetch-retry-mintimeout=500"]
    finished = run_tool([npm, "ci", "--prefix", folder, *options])
    if finished.returncode:
        raise download_failure("Pyodide, KaTeX and the other npm packages", "npm", finished.stderr)
