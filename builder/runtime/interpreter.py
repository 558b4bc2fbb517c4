"""The packs that are the same for every project: Pyodide, the standard library, NumPy, IPython."""

from functools import cache

from builder.runtime.packs import PackSet
from builder.toolchain import finished

EVERY_LIBRARY = ["python-common", "python-rest", "numpy-rest"]


@cache
def finished_packs(part: str) -> PackSet:
    return PackSet.from_files(finished(part))


def page_modules() -> list[str]:
    """The public modules that every page can import."""
    return [name for name in finished_packs("interpreter").modules if "._" not in f".{name}"]
