"""Which cells can run in a page, and which earlier cells each of them needs."""

import ast
import json
import re
import sys
from collections.abc import Collection, Iterator
from typing import NamedTuple

from builder.cache import fingerprint, remember
from builder.oven import Oven
from builder.versions import code_version

PYTHONS = ("python", "python3", "py", "ipython", "ipython3")
MAGIC = re.compile(r"^([ \t]*)(?:[\w, ]+= *)?([%!?]+[\w./]*|[\w.]+\?\??$).*", re.MULTILINE)
SHIPPED = ("numpy", "charset_normalizer", "lab_core", "labs")
NOT_IN_A_PAGE = (
    *("socket", "ssl", "http.client", "http.server", "urllib.request", "ftplib", "smtplib"),
    *("subprocess", "multiprocessing", "tkinter", "turtle", "curses", "webbrowser", "venv"),
)


class Step(NamedTuple):
    obstacle: str | None  # why the cell cannot run; empty if the author skips it
    code: str | None  # what does run: the cell, or else those of its imports that work
    needs: list[int]  # the places of earlier cells


def plan(cells: list[tuple[str, str, bool]], oven: Oven) -> list[Step]:
    """Each cell is its language, its code and whether the author wants it skipped."""
    modules = importable(oven)

    def make() -> bytes:
        from lab_core.cells.names import names_in, needed

        steps: list[tuple[str | None, str | None, list[int]]] = []
        runnable: dict[int, str] = {}
        missing: set[str] = set()  # names whose latest value comes from code that did not run
        for place, (language, code, skipped) in enumerate(cells):
            python = MAGIC.sub(r"\1pass", code) if _magic_in(code) else code
            python = python if language in PYTHONS else ""
            reason = "" if skipped else obstacle(language, code, modules)
            if reason is None and (lacking := sorted(names_in(code).reads & missing)):
                reason = f"it needs `{lacking[0]}` from a cell that is not run"
            runs = code if reason is None else (reason and _sound_imports(python, modules)) or None
            missing = (missing | names_in(python).writes) - names_in(runs or "").writes
            places, found = list(runnable), needed(list(runnable.values()), runs or "")
            steps.append((reason, runs, [places[at] for at in found]))
            if runs is not None:
                runnable[place] = runs
        return json.dumps(steps).encode()

    key = fingerprint(json.dumps(cells), oven.key, code_version(__name__))
    return [Step(*step) for step in json.loads(remember("cells", key, make))]


def importable(oven: Oven) -> set[str]:
    extra = {file.name.partition(".")[0] for folder in oven.packages for file in folder.iterdir()}
    return {*sys.stdlib_module_names, *SHIPPED, *extra}


def obstacle(language: str, code: str, modules: Collection[str]) -> str | None:
    if language not in PYTHONS:
        return f"its language is {language}, and only Python runs"
    if magic := _magic_in(code):
        return f"`{magic}` needs IPython"
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return None  # running it will report that
    for module in _imports(tree):
        if f"{module}.".startswith(tuple(f"{name}." for name in NOT_IN_A_PAGE)):
            return f"`{module}` does not work in a web page"
        if (package := module.partition(".")[0]) not in modules:
            return f"it imports `{package}`, which is not among the front matter's `packages`"
    return None


def _sound_imports(code: str, modules: Collection[str]) -> str:
    """Notebooks import NumPy beside a plotting library, and later cells need only the first."""
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError):
        return ""
    lines = [ast.unparse(s) for s in statements if isinstance(s, ast.Import | ast.ImportFrom)]
    return "\n".join(line for line in lines if not obstacle("python", line, modules))


def _magic_in(code: str) -> str | None:
    if magic := MAGIC.search(code):
        try:
            ast.parse(code)  # a line of real Python may start with % or != too
        except (SyntaxError, ValueError, RecursionError):
            return magic[2]
    return None


def _imports(node: ast.AST) -> Iterator[str]:
    """All but those that the code is ready to do without."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.Try) and node.handlers):
        for child in ast.iter_child_nodes(node):
            yield from () if isinstance(child, ast.expr) else _imports(child)
