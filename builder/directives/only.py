"""Text that Sphinx shows only if a condition on its tags holds."""

import ast

from builder.read.directive import Written
from builder.read.tree import Parts, brief, problem

# Sphinx sets these by the kind of output, also with `format_` or `builder_` before them.
OURS = ("html",)
OTHERS = (
    *("dirhtml", "singlehtml", "htmlhelp", "qthelp", "applehelp", "devhelp", "epub", "latex"),
    *("latexpdf", "pdf", "man", "texinfo", "text", "gettext", "xml", "pseudoxml", "jupyter"),
)
NO, MAYBE, YES = 0, 1, 2  # so that `and` is the least, and `or` the greatest
UNSURE = "`{{only}} {}` has a condition that labpress cannot decide, so its text is left out"


def only(written: Written) -> Parts:
    """The argument is such as `html` or `not (latex or epub)`.

    An author's own tag, as in `not student`, may be what keeps the text from readers.
    """
    try:
        shown = _holds(ast.parse(written.argument.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        shown = MAYBE
    if shown == MAYBE:
        return (problem("warning", written.location, UNSURE.format(brief(written.argument))),)
    return (written.node("group", written.body),) if shown == YES else ()


def _holds(condition: ast.expr) -> int:
    match condition:
        case ast.BoolOp(operator, parts):
            return (min if isinstance(operator, ast.And) else max)(map(_holds, parts))
        case ast.UnaryOp(ast.Not(), part):
            return YES - _holds(part)
        case ast.Name(tag):
            kind = tag.removeprefix("format_").removeprefix("builder_")
            return YES if kind in OURS else NO if kind in OTHERS else MAYBE
    return MAYBE
