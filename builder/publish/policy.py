"""The Content-Security-Policy. Workers inherit it, which is what confines a reader's code."""

import hashlib
from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence


def policy(
    allowed: Mapping[str, Collection[str]], own: Sequence[str] = (), inline: Sequence[bytes] = ()
) -> str:
    """`own` says where the site's files come from, and `inline` holds its inline scripts."""
    scripts = [*map(script_hash, inline)]
    if "'unsafe-inline'" in allowed.get("script-src", ()):
        scripts = ["data:"] if inline else []  # browsers ignore 'unsafe-inline' beside a hash
    directives = {
        "default-src": ["'none'"],
        "script-src": [*own, *scripts, "'wasm-unsafe-eval'"],
        "worker-src": ["blob:"],
        "style-src": [*own, "'unsafe-inline'"],  # KaTeX and the plots use style attributes
        "img-src": [*own, "data:"],
        "font-src": [*own, "data:"],
        "media-src": [*own, "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'none'"],
    }
    for name, sources in sorted(allowed.items()):
        if sources:
            directives[name] = [*directives.get(name, ()), *sorted(sources)]
    return "; ".join(" ".join([name, *sources]) for name, sources in directives.items())


def script_hash(code: bytes) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(code).digest()).decode()}'"
