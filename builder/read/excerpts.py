"""The part of a file that an include's options select."""

import ast
import re
import textwrap
from collections.abc import Mapping

from builder.project.files import Missing

RANGE = re.compile(r"\s*(\d{0,9})(-?)(\d{0,9})\s*")


def excerpt(text: str, options: Mapping[str, str], name: str) -> tuple[str, int]:
    """The selected text, and the line on which it starts."""
    lines = list(enumerate(text.split("\n"), 1))
    try:  # as in docutils, these count from 0 and the end is left out
        lines = lines[int(options.get("start-line", 0)) : int(options.get("end-line", len(lines)))]
    except ValueError:
        raise Missing(":start-line: and :end-line: take whole numbers") from None
    if symbols := options.get("pyobject"):
        pieces = (excerpt(text, {"lines": span}, name)[0] for span in _spans(text, symbols, name))
        lines = list(enumerate("\n\n".join(map(textwrap.dedent, pieces)).split("\n"), 1))
    for option in ("start-at", "start-after", "end-at", "end-before"):
        if marker := options.get(option):
            found = next((n for n, (_, line) in enumerate(lines) if marker in line), None)
            if found is None:
                raise Missing(f"{name} has no line with `{marker}`")
            cut = found + (option in ("start-after", "end-at"))
            lines = lines[cut:] if option.startswith("start") else lines[:cut]
    if ranges := options.get("lines"):
        lines = [
            line for part in ranges.split(",", 99) for line in lines[_slice(part, len(lines), name)]
        ]
    selected = "\n".join(line for _, line in lines).rstrip("\n") + "\n"
    first_line = lines[0][0] if lines else 1
    return textwrap.dedent(selected) if "dedent" in options else selected, first_line


def _slice(written: str, count: int, name: str) -> slice:
    if found := RANGE.fullmatch(written):
        first = int(found[1] or 1)
        last = int(found[3] or (count if found[2] else first))
        if 1 <= first <= last <= count:
            return slice(first - 1, last)
    raise Missing(f"{name} has no lines {written.strip()}")


def _spans(source: str, symbols: str, name: str) -> list[str]:
    """The line ranges of functions, classes, methods (`Class.method`) and constants."""
    try:
        module = ast.parse(source)
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise Missing(f"{name} is not valid Python: {error}") from None

    def definitions(body: list[ast.stmt], prefix: str) -> dict[str, str]:
        found = {}
        for node in body:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                found[prefix + node.name] = f"{first}-{node.end_lineno}"
                if isinstance(node, ast.ClassDef):
                    found |= definitions(node.body, f"{prefix}{node.name}.")
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                found[prefix + ast.unparse(target)] = f"{node.lineno}-{node.end_lineno}"
        return found

    spans, wanted = definitions(module.body, ""), symbols.replace(",", " ").split()
    if missing := [symbol for symbol in wanted if symbol not in spans]:
        raise Missing(f"{name} does not define {missing[0]}; it has {', '.join(list(spans)[:20])}")
    return [spans[symbol] for symbol in wanted]
