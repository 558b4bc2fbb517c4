"""The packs that are the same for every project: Pyodide, the standard library, NumPy, IPython."""

from collections.abc import Collection
from functools import cache

from builder.runtime.packs import PackSet
from builder.toolchain import finished

# Packages always come with these, since the build cannot see whether they use them: its own
# Python has loaded most of their modules already.
USUAL_LIBRARIES = ["python-common", "python-science", "unicode-names", "lapack", "numpy-random"]
EVERY_LIBRARY = [*USUAL_LIBRARIES, "python-rest", "numpy-rest", "east-asian"]


@cache
def finished_packs(part: str) -> PackSet:
    return PackSet.from_files(finished(part))


def libraries_for(modules: Collection[str]) -> list[str]:
    """The packs to fetch with a package, on a page whose code imported these modules."""
    packs = finished_packs("interpreter").packs
    seen = [name for name in EVERY_LIBRARY if {*packs[name]["modules"]}.intersection(modules)]
    return list(dict.fromkeys([*USUAL_LIBRARIES, *seen]))


@cache
def page_modules() -> tuple[str, ...]:
    """The public modules that every page can import."""
    return tuple(name for name in finished_packs("interpreter").modules if "._" not in f".{name}")
