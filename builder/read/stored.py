"""What a notebook stores beside its text: cells' outputs and attached pictures.

Only what a page could show is kept. HTML is still the author's, and whoever shows it sanitises it.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from builder.project.metadata import Damaged, clean_address, without_metadata
from builder.project.notebook import Cell
from builder.project.untyped import joined, mapping
from builder.read.cell_options import NO_OUTPUT, is_left_out, tags_in
from builder.read.tree import Node, Output, Parts, as_written, problem, rewrite

PLAIN, SVG = "text/plain", "image/svg+xml"
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", SVG)
TEXTS = ("text/html", "text/markdown", "text/latex", PLAIN)
WIDGET = "application/vnd.jupyter.widget-view+json"
HOME = re.compile(
    r"(?<![\w.])(?:/home/|/Users/|[A-Za-z]:[/\\]+Users[/\\]+)[^/\\\n'\"<>:]+(?=[/\\])"
)
FOLDERS = re.compile(  # of a file that is named from the root, perhaps just after a colour's code
    r"(?:(?<![\w.:/\\])|(?<=\dm))(?:(?:~|[A-Za-z]:)[/\\]|/)[/\\]?(?:[^\s/\\'\":][^/\\\n'\":]*[/\\]+)+"
)

# The author's environment variables may hold secrets: code that shows some, and a list of them all.
IN_A_SHELL = r"(printenv\b|(env|set|export) *($|\|)|echo .*(\$|%\w+%))"
SHOWS_VARIABLES = re.compile(
    rf"(?m)^[ \t]*(!+ *{IN_A_SHELL}|%(set_)?env\b(?! +\w+=[^$\n{{]*$))"
    rf"|^%%(\w*sh|script|system|sx|cmd)\b(.*\n)+?[ \t]*{IN_A_SHELL}"
    r"|^[ \t]*(os\.)?(environb?|getenv)\b(?!.*\] *=|\.(update|setdefault))"
    r"|(print|display)\(.*\b(environb?|getenv)\b"
)
VARIABLES = re.compile(r"""\bPATH['"]? ?[=:] ?b?['"]?(/|~|[A-Za-z]:).*(?i:\bs?bin\b|\\windows)""")


def with_stored(tree: Parts, cells: Sequence[Cell]) -> Parts:
    """The tree with outputs on its code cells, and attachments in its pictures."""

    def change(node: Node) -> Parts | None:
        if not node.location.cell:
            return None
        cell = cells[node.location.cell - 1]
        if node.kind == "embed" and cell.kind == "code":
            return (node.but(outputs=_outputs(cell, tags_in(node.attrs.get(":tags", "")))),)
        if node.kind == "image" and node.attrs.get("src", "").startswith("attachment:"):
            return _attached(node, cell)
        return None

    return rewrite(tree, change)


def _attached(image: Node, cell: Cell) -> Parts:
    name, at = image.attrs["src"].removeprefix("attachment:"), image.location
    bundle = mapping(cell.attachments.get(name) or cell.attachments.get(unquote(name)))
    for kind in PICTURES:
        if data := _picture(kind, bundle.get(kind)):
            address = f"data:{kind};base64,{b64encode(data).decode()}"
            return (image.but(attrs={**image.attrs, "src": address}),)
    fault = "is damaged or is no picture" if bundle else "is not in this cell"
    note = problem("warning", at, f"the attachment {unquote(name)} {fault}; paste it in again")
    return note, as_written(at, image.attrs.get("alt") or unquote(name))


def _picture(kind: str, content: object) -> bytes:
    """Without its metadata, or empty if it is damaged. An SVG may be text or base 64."""
    text = joined(content) or ""
    with suppress(Damaged, ValueError):
        data = text.encode() if kind == SVG and "<" in text else b64decode(text + "==")
        return without_metadata(data) if data else b""
    return b""


def _outputs(cell: Cell, tags: frozenset[str]) -> tuple[Output, ...]:
    if tags & NO_OUTPUT or SHOWS_VARIABLES.search(cell.source):
        return ()
    outputs: list[Output] = []
    for output in (_output(mapping(each)) for each in cell.outputs):
        kind = output["kind"]
        if is_left_out(output, tags) or not output["data"]:
            continue
        if VARIABLES.search(output["data"].get(PLAIN, "")):
            continue
        if kind in ("stdout", "stderr") and outputs and outputs[-1]["kind"] == kind:
            outputs[-1]["data"][PLAIN] += output["data"][PLAIN]
        else:
            outputs.append(output)
    return tuple(outputs)


def _output(written: dict[str, Any]) -> Output:
    match written.get("output_type"):
        case "stream" if written.get("name") == "stderr":
            return _text("stderr", FOLDERS.sub("", joined(written.get("text")) or ""))
        case "stream":
            return _text("stdout", HOME.sub("~", joined(written.get("text")) or ""))
        case "error":  # its traceback would quote removed cells, and files that are not published
            words = (joined(written.get(key)) for key in ("ename", "evalue"))
            return _text("error", FOLDERS.sub("", ": ".join(filter(None, words))))
    return _value(mapping(written.get("data")), mapping(written.get("metadata")))


def _text(kind: str, text: str) -> Output:
    return {"kind": kind, "data": {PLAIN: text} if text else {}}


def _value(bundle: dict[str, Any], metadata: dict[str, Any]) -> Output:
    output: Output = {"kind": "value", "data": {}}
    for kind in TEXTS:
        # The text of a widget or a script, "interactive(children=…)", is not what Jupyter shows.
        unseen = kind == PLAIN and bundle.keys() & {WIDGET, "application/javascript"}
        if not unseen and (text := joined(bundle.get(kind))):
            output["data"][kind] = clean_address(HOME.sub("~", text))
    for kind in PICTURES:
        if data := _picture(kind, bundle.get(kind)):
            output["data"][kind] = (data if kind == SVG else b64encode(data)).decode(
                errors="replace"
            )
            facts = mapping(metadata.get(kind))
            if kept := {
                key: joined(str(facts[key])) for key in ("width", "height", "alt") if key in facts
            }:
                output.setdefault("metadata", {})[kind] = kept
    return output
