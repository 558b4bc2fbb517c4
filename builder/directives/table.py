"""Every directive, and every role that needs Python. A row without `make` is an embed."""

from collections.abc import Iterable
from typing import Any

from builder.directives import callouts, figures, sources
from builder.directives.only import only
from builder.read.directive import Directive


def rows(names: str | Iterable[str], body: Any, options: str = "", **rest: Any) -> list[Directive]:
    each = names.split() if isinstance(names, str) else names
    return [Directive(name, body, frozenset(options.split()), **rest) for name in each]


BOX, PICTURE = "class open hidden", " ".join(figures.PICTURE_OPTIONS)
NUMBERED = [*callouts.STATEMENTS, *(f"prf:{name}" for name in callouts.STATEMENTS)]
INCLUDE = f"{sources.EXCERPT_OPTIONS} literal code language caption filename"
# Notebook tools write these. They change nothing that a reader could miss.
NOTEBOOK = "class linenos lineno-start number-lines emphasize-lines mystnb jupyter id slideshow"
NOTEBOOK += " colab collapsed scrolled editable deletable execution nbgrader render ExecuteTime"

ROWS = [
    *rows([*callouts.CALLOUTS, "prf:proof"], "markdown", BOX, make=callouts.callout),
    *rows(NUMBERED, "markdown", f"{BOX} nonumber enumerated", make=callouts.callout),
    *rows(callouts.GATES, "markdown", f"{BOX} nonumber enumerated", make=callouts.callout),
    *rows("epigraph pull-quote blockquote", "markdown", make=callouts.quotation),
    *rows("image", "markdown", PICTURE, make=figures.image),
    *rows("figure", "markdown", f"{PICTURE} class enumerated", make=figures.figure),
    *rows("table", "markdown", "class enumerated", make=figures.table),
    *rows("list-table", "markdown", "class enumerated header-rows", make=figures.list_table),
    *rows("math", "code", "enumerated", make=sources.math),
    *rows("code code-block sourcecode", "code", "caption filename", make=sources.code),
    *rows("include literalinclude", "markdown", INCLUDE, make=sources.include),
    *rows("bibliography", "markdown", "filter style", make=sources.bibliography),
    *rows("only", "markdown", make=only),
    *rows("tableofcontents toc", "markdown", make=sources.contents),
    *rows("lab", "markdown", "state bare", counter="figure"),
    *rows("lab-figure", "markdown", "state panel", counter="figure"),
    *rows("setup", "code"),
    *rows("eval", "role"),
    *rows("claim try", "role", titled=True),
    *rows("code-cell", "code", f"tags timeout caption alt load {NOTEBOOK}"),
    *rows("checkpoint", "markdown", "predict timeout formerly", counter="checkpoint"),
    *rows("check:right check:wrong check:hint check:why", "markdown"),
    *rows("check:number", "markdown", "tolerance"),
    *rows("check:lab", "code", "solution"),
    *rows("check:starter check:tests check:solution", "code"),
]
DIRECTIVES = {row.name: row for row in ROWS}
