"""Code to tokens with Pygments' short class names, which code.css colours."""

from builder.read.tree import Node, Parts, Tokens, rewrite, walk

MAX_HIGHLIGHTED = 50_000  # characters; some lexers take quadratic time
PLAIN = ("w", "p", "n", "x", "err")  # classes that are not worth a span


def highlight(tree: Parts, earlier: Parts) -> Parts:
    """Pygments is slow to start, so code that an earlier tree held keeps its tokens."""
    known = known_tokens(walk(earlier))

    def fill(node: Node) -> Parts | None:
        if node.kind not in ("listing", "embed") or "language" not in node.attrs:
            return None
        return (node.but(tokens=known.get(_code(node)) or tokens_of(*_code(node))),)

    return rewrite(tree, fill)


def known_tokens(nodes: list[Node]) -> dict[tuple[str, str], Tokens]:
    """By code and language."""
    return {_code(node): node.tokens for node in nodes if node.tokens}


def _code(node: Node) -> tuple[str, str]:
    return node.text.rstrip() if node.kind == "embed" else node.text, node.attrs["language"]


def tokens_of(code: str, language: str) -> Tokens:
    """An unknown language gives one plain token."""
    plain = (("", code),)
    if not language or len(code) > MAX_HIGHLIGHTED:
        return plain
    from pygments.lexers import get_lexer_by_name
    from pygments.token import STANDARD_TYPES
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language, stripnl=False, ensurenl=False)
    except ClassNotFound:
        return plain
    tokens = [(STANDARD_TYPES.get(kind, ""), text) for kind, text in lexer.get_tokens(code) if text]
    if "".join(text for _, text in tokens) != code:  # console lexers drop an unfinished line
        return plain
    return tuple(("" if name in PLAIN else name, text) for name, text in tokens)


def without_comments(code: str, language: str) -> str:
    """A comment leaves its line breaks, at which a statement may end, or else a space."""
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment

    comments = (Comment, Comment.Single, Comment.Multiline)
    tokens = get_lexer_by_name(language, stripnl=False, ensurenl=False).get_tokens(code)
    return "".join("\n" * t.count("\n") or " " if kind in comments else t for kind, t in tokens)
