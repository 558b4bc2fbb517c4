"""Cache keys for code, which a warm build may not even import."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from builder.cache import fingerprint


@cache
def code_version(*modules: str) -> str:
    """A hash of the modules' source. A library's __init__.py serves, as it states the version."""
    return fingerprint(*(source_file(module).read_bytes() for module in modules))


def source_file(module: str) -> Path:
    spec = find_spec(module)
    assert spec and spec.origin
    return Path(spec.origin)
