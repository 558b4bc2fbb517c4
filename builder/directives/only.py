"""Text that Sphinx shows in only some kinds of output."""

from builder.read.directive import Written
from builder.read.tree import Parts


def only(written: Written) -> Parts:
    """The argument is such as `html` or `not latex and not epub`."""

    def holds(term: str) -> bool:
        return ("not" in term.split()) != ("html" in term)

    choices = (choice.split(" and ") for choice in written.argument.split(" or "))
    is_for_us = any(all(map(holds, terms)) for terms in choices)
    return (written.node("group", written.body),) if is_for_us else ()
