"""The page's packages for CPython: each installed once in the cache, with its bytecode."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from builder.cache import remember_folder
from builder.fingerprints import fingerprint
from builder.listing import write_files
from builder.problems import LabpressError
from builder.runtime.distribution import Listed, fetch, progress
from builder.runtime.downloads import NETWORK_TROUBLE, pip_download
from builder.runtime.named import Named
from builder.runtime.target import MAJOR, MINOR
from builder.toolchain import download_failure, run_tool

if TYPE_CHECKING:
    from builder.runtime.wheel import Wheel

LAYOUT = "1"  # of an installed folder; a new number installs everything again
# A list of Matplotlib's own fonts, which are all that the page has. It holds no absolute path.
LIST_FONTS = """
import pathlib, sys
import matplotlib.font_manager as fonts
find = fonts.findSystemFonts
fonts.findSystemFonts = lambda own=(), fontext="ttf": sorted(find(own, fontext))
name = f"fontlist-v{fonts.FontManager.__version__}.json"
fonts.json_dump(fonts.FontManager(), pathlib.Path(sys.argv[1], name))
"""


def install(packages: Sequence[Listed]) -> dict[str, Path]:
    """Their folders, by name."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        folders = list(pool.map(_install, packages))
    return {each.name: folder for each, folder in zip(packages, folders, strict=True)}


def install_named(named: Named, version: str) -> Path:
    def fill(folder: Path) -> None:
        from builder.runtime.resolve import host_twin

        for wheel in named.wheels():
            own = named.own.get(wheel.sha256)
            if wheel.compiled:
                wheel = host_twin(own) if own else _from_index(wheel)
            write_files(folder, wheel.files)
        _compile(folder)

    return remember_folder("packages", _key(version), fill)


def font_list(matplotlib: str, folders: Sequence[Path]) -> Path:
    """A folder for MPLCONFIGDIR. `matplotlib` is the hash of the wheel that `folders` hold."""

    def fill(folder: Path) -> None:
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as first:  # the import makes a list of this computer's fonts
            path = os.pathsep.join(map(str, folders))
            command: list[str | Path] = [sys.executable, "-P", "-c", LIST_FONTS, folder]
            finished = run_tool(command, PYTHONPATH=path, MPLCONFIGDIR=first, MPLBACKEND="agg")
        if finished.returncode:
            raise LabpressError(f"Matplotlib does not run on this computer:\n{finished.stderr}")

    return remember_folder("packages", _key(matplotlib, LIST_FONTS), fill)


def _key(*parts: str) -> str:
    return fingerprint(LAYOUT, sys.version, sysconfig.get_platform(), *parts)


def _install(package: Listed) -> Path:
    def fill(folder: Path) -> None:
        from builder.runtime.wheel import Wheel

        wheel = Wheel(fetch(package), package.file_name)
        progress(f"Installing {package} for this computer")
        is_pure = package.file_name.endswith("-any.whl")
        write_files(folder, (wheel if is_pure else _from_index(wheel)).files)
        _compile(folder)

    return remember_folder("packages", _key(package.sha256), fill)


def _from_index(wheel: "Wheel") -> "Wheel":
    """That version's build for this computer."""
    from builder.runtime.wheel import Wheel

    wanted = f"{wheel.name}=={wheel.version}"
    found, complaint = pip_download([wanted])
    if found:
        return Wheel(found[0], wanted)
    if NETWORK_TROUBLE.search(complaint) or "No matching distribution" not in complaint:
        raise download_failure(f"{wanted} for this computer", "pip", complaint)
    ours, pages = sysconfig.get_python_version(), f"{MAJOR}.{MINOR}"
    remedy = (
        f"Install labpress in Python {pages}, which is the one that the page runs."
        if ours != pages
        else "Build on another kind of computer, or let the GitHub workflow do it."
    )
    raise LabpressError(
        f"The page has {wheel.name} {wheel.version}, and the build must run the same version, but "
        f"pip finds no wheel of it for Python {ours} on {sysconfig.get_platform()}. {remedy}"
    )


def _compile(folder: Path) -> None:
    """Packages' tests go first, as they do for the page."""
    for tests in list(folder.glob("*/**/tests")):
        shutil.rmtree(tests, ignore_errors=True)
    run_tool([sys.executable, "-I", "-m", "compileall", "-qq", folder])
