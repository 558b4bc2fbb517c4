"""Python for the page: Pyodide, NumPy, the project's own code and the packages it names."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from builder.assets import Asset
from builder.runtime.interpreter import interpreter_packs
from builder.runtime.notices import page_notices, python_notices
from builder.runtime.packs import PackSet
from builder.runtime.sources import source_packs
from builder.runtime.worker import worker_pack

__all__ = ["Runtime", "host_packages", "pack_runtime", "page_notices"]


class Runtime(NamedTuple):
    assets: list[Asset]
    config: dict[str, Any]  # for `new Python(config)` in the page
    notices: str  # for Python and its packages; `page_notices()` has the rest


def pack_runtime(sources: Mapping[str, bytes], packages: Sequence[str], root: Path) -> Runtime:
    """`sources` maps paths in the page's working directory, which is on sys.path, to bytes."""
    # In the order of need, which a single file keeps.
    sets: list[PackSet] = [worker_pack(), *source_packs(sources), interpreter_packs()]
    if packages:
        from builder.runtime.packages import package_pack

        sets.append(package_pack(packages, root))
    return Runtime(
        assets=[asset for each in sets for asset in each.assets],
        config={"packs": {name: pack for each in sets for name, pack in each.packs.items()}},
        notices=python_notices() + "".join(each.notices for each in sets),
    )


def host_packages(packages: Sequence[str], root: Path) -> list[Path]:
    """Folders for CPython's sys.path, with the versions of `packages` that the page gets."""
    if not packages:
        return []
    from builder.runtime.packages import host_folder

    return [host_folder(packages, root)]
