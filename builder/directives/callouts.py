"""Boxes around Markdown: notes, drop-downs, theorems, exercises and their solutions."""

from builder.read.cell_options import is_solution
from builder.read.directive import Written
from builder.read.tree import Parts, element, nodes_in, unread

CALLOUTS = (
    *("note", "tip", "hint", "important", "warning", "caution", "attention", "danger", "error"),
    *("seealso", "admonition", "dropdown", "toggle", "margin", "sidebar", "aside", "topic"),
    *("proof", "solution"),
)
STATEMENTS = (  # these are numbered
    *("theorem", "lemma", "corollary", "proposition", "definition", "example", "remark"),
    *("algorithm", "assumption", "exercise", "axiom", "conjecture", "criterion"),
    *("observation", "property"),
)
GATES = ("exercise-start", "exercise-end", "solution-start", "solution-end")


def callout(written: Written) -> Parts:
    name, side = written.name.removeprefix("prf:"), ""
    if name in GATES:
        name, side = name.split("-")
    classes = written.options.get("class", "").split()
    tone = next((word for word in classes if word in CALLOUTS and word != "dropdown"), name)
    attrs = {"name": name, "tone": tone, "side": side}
    if name in STATEMENTS and written.flag("enumerated", not written.flag("nonumber")):
        attrs["counter"] = name
    if name in ("dropdown", "toggle") or "dropdown" in classes:
        attrs["fold"] = "open" if written.flag("open") else "closed"
    if name == "solution":
        attrs["of"] = written.argument
    if is_solution([name, *classes]):
        attrs["solution"] = ""
    if written.flag("hidden", "hidden" in classes):
        attrs["hidden"] = ""
    title, body = unread(written.argument, written.location), written.body
    for heading in nodes_in(body[:1], "heading"):
        if not title and not heading.label:
            title, body = heading.children, body[1:]
    return (written.node("gate" if side else "callout", body, title, **attrs),)


def quotation(written: Written) -> Parts:
    words = unread(written.argument, written.location)
    first = (element("paragraph", written.location, *words),) if words else ()
    return (written.node("blockquote", first + written.body),)
