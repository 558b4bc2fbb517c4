"""Code to HTML with Pygments' short class names, which code.css colours."""

from threading import Lock

from builder.cache import remember
from builder.fingerprints import code_version, fingerprint
from builder.render.markup import escape

MAX_HIGHLIGHTED = 50_000  # characters; some lexers take quadratic time
PLAIN = ("", "w", "p", "n", "x", "err")  # classes that are not worth a span
_turn = Lock()  # Pygments compiles a lexer at its first use, in state that threads share


def highlight(code: str, language: str) -> str:
    """The inside of a <code> element. It is cached, since Pygments is slow to start."""
    if not language or len(code) > MAX_HIGHLIGHTED:
        return escape(code)
    key = fingerprint(code_version(), code, language)
    return remember("highlighted", key, lambda: _coloured(code, language))


def _coloured(code: str, language: str) -> str:
    from pygments.lexers import get_lexer_by_name
    from pygments.token import STANDARD_TYPES
    from pygments.util import ClassNotFound

    try:
        with _turn:
            lexer = get_lexer_by_name(language, stripnl=False, ensurenl=False)
    except ClassNotFound:
        return escape(code)
    tokens = [(STANDARD_TYPES.get(kind, ""), text) for kind, text in lexer.get_tokens(code) if text]
    if "".join(text for _, text in tokens) != code:  # console lexers drop an unfinished line
        return escape(code)
    return "".join(
        escape(text) if name in PLAIN else f'<span class="{name}">{escape(text)}</span>'
        for name, text in tokens
    )
