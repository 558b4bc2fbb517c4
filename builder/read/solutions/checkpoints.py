"""A checkpoint as a bare question. Only what is named here is kept of its parts."""

from builder.read.tree import Node, Parts, nodes_in, plain_text, rewrite, walk


def bare_parts(checkpoint: Node) -> Parts:
    """Its children. A choice keeps only its label, and a number or a task only its kind."""
    is_number = "check:number" in _kinds(checkpoint)

    def change(part: Node) -> Parts | None:
        kind = part.attrs["kind"] if part.kind == "embed" else ""
        if kind in ("check:right", "check:wrong") and not is_number:
            return (_emptied(part, "check:choice").but(children=part.children[:1]),)
        if kind == "check:number":
            return (_emptied(part, kind),)
        if kind == "check:lab":
            return (_emptied(part, kind, part.attrs["argument"]),)
        is_secret = kind.startswith("check:") and kind not in ("check:starter", "check:hint")
        return () if is_secret else None

    return rewrite(checkpoint.children, change)


def bare_checkpoint(checkpoint: Node, children: Parts) -> Node:
    """Its text is now what it asks. From a hash of its source, one could guess the answer."""

    def asked(part: Node) -> Parts | None:
        kind = part.attrs.get("kind")
        if kind in ("check:hint", "setup"):
            return ()
        return (part.attrs["argument"],) if kind == "check:lab" else None

    text = f"{checkpoint.attrs['argument']}\n{plain_text(rewrite(children, asked))}"
    several = {"several": ""} if _kinds(checkpoint).count("check:right") > 1 else {}
    attrs = {**checkpoint.attrs, "withheld": "", **several}
    return checkpoint.but(text=" ".join(text.split()), attrs=attrs, children=children)


def _kinds(checkpoint: Node) -> list[str]:
    parts = nodes_in(walk(checkpoint.children, skip=("embed",)), "embed")
    return [part.attrs["kind"] for part in parts]


def _emptied(part: Node, kind: str, argument: str = "") -> Node:
    attrs = {"kind": kind, "argument": argument, "text_line": part.attrs["text_line"]}
    return Node("embed", part.location, "", attrs)
