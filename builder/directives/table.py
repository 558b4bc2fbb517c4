"""Every kind of embed."""

from builder.document.embed import EmbedKind

LABS = [
    EmbedKind("lab", "markdown", frozenset({"state"}), "figure"),
    EmbedKind("lab-figure", "markdown", frozenset({"state", "panel"}), "figure"),
    EmbedKind("try", "role", titled=True),
]
VALUES = [
    EmbedKind("setup", "code"),
    EmbedKind("eval", "role"),
    EmbedKind("claim", "role", titled=True),
]
# Notebook tools write these. They change nothing that a reader could miss.
IGNORED = "class linenos lineno-start number-lines emphasize-lines mystnb jupyter id slideshow"
IGNORED += " colab collapsed scrolled editable deletable execution nbgrader render ExecuteTime"
CELLS = [
    EmbedKind("code-cell", "code", frozenset({"tags", "timeout", "caption", *IGNORED.split()}))
]
CHECKPOINTS = [
    EmbedKind("checkpoint", "markdown", frozenset({"predict", "timeout"}), "checkpoint"),
    EmbedKind("check:right", "markdown"),
    EmbedKind("check:wrong", "markdown"),
    EmbedKind("check:number", "markdown", frozenset({"tolerance"})),
    EmbedKind("check:lab", "code", frozenset({"solution"})),
    EmbedKind("check:starter", "code"),
    EmbedKind("check:tests", "code"),
    EmbedKind("check:solution", "code"),
    EmbedKind("check:hint", "markdown"),
    EmbedKind("check:why", "markdown"),
]
KINDS = [*LABS, *VALUES, *CELLS, *CHECKPOINTS]
