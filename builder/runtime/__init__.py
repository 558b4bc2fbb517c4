"""Python for the page: Pyodide, NumPy, the project's own code and its packages."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from builder.assets import Asset
from builder.runtime.interpreter import EVERY_LIBRARY, finished_packs
from builder.runtime.packages import Packages
from builder.runtime.sources import source_packs
from builder.runtime.target import TARGET
from builder.toolchain import finished, lab_core_files

__all__ = ["Packages", "Runtime", "Uses", "pack_runtime", "page_notices"]


class Runtime(NamedTuple):
    assets: list[Asset]
    config: dict[str, Any]  # for `new Python(config)` in the page
    notices: str  # for Python and its packages; `page_notices()` has the rest
    sources: Mapping[str, bytes]  # all in the page's working directory, which is on sys.path


class Uses(NamedTuple):
    """What the build saw the page's code do."""

    imported: Collection[str] = ()  # the modules for which it needed one of Pyodide's packages
    by_labs: Collection[str] = ()  # those of them that labs needed
    files: Collection[str] = ()  # that it opened inside packages
    standard: Collection[str] = ()  # modules of Python and NumPy that it or a package imported


def pack_runtime(
    own: Mapping[str, bytes],
    packages: Packages | None = None,
    uses: Uses = Uses(),  # noqa: B008 - it cannot change
    library_first: bool = False,
) -> Runtime:
    """`own` holds the project's files that the page gets, by their paths in the project.

    The labs that come with labpress load on import, or with `library_first` at the start.
    """
    sources = lab_core_files() | dict(own)
    # In the order of need, which a single file keeps.
    sets = [
        finished_packs("worker"),
        *source_packs(own, library_first),
        finished_packs("interpreter"),
    ]
    if packages and (uses.imported or any(packages.named)):
        from builder.runtime.package_packs import package_packs

        sets += package_packs(packages, *uses)
    packs = {name: pack for each in sets for name, pack in each.packs.items()}
    # Such as the whole of Pygments.
    if {*packs["ipython"]["modules"]} & {*packs.get("packages", {}).get("modules", ())}:
        packs["ipython"] = packs["ipython"] | {"needs": [*EVERY_LIBRARY, "packages"]}
    return Runtime(
        assets=[asset for each in sets for asset in each.assets],
        config={"packs": packs, "target": TARGET},
        notices=_notices("python") + "".join(each.notices for each in sets),
        sources=sources,
    )


def page_notices() -> str:
    """For the npm packages of which code, styles or fonts may be in a site."""
    return _notices("page")


def _notices(of: str) -> str:
    return finished(f"{of}-notices")["text.txt"].decode()
