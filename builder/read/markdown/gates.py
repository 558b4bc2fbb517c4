"""Jupyter Book's `{solution-start}` … `{solution-end}`, which hold the blocks between them."""

from builder.read.tree import Node, Part, Parts, problem


def close_gates(siblings: list[Part]) -> Parts:
    opened: list[tuple[Node, list[Part]]] = []
    parts: list[Part] = []

    def close(*notes: Node) -> list[Part]:
        start, outer = opened.pop()
        return [*outer, start.but(children=(*start.children, *parts)), *notes]

    for part in siblings:
        if isinstance(part, str) or part.kind != "gate":
            parts.append(part)
        elif part.attrs["side"] == "start":
            opened.append((part.but(kind="callout"), parts))
            parts = []
        elif opened and opened[-1][0].attrs["name"] == part.attrs["name"]:
            parts += part.children
            parts = close()
        else:
            parts += [_unpaired(part, "end", "start"), *part.children]
    while opened:
        parts = close(_unpaired(opened[-1][0], "start", "end"))
    return tuple(parts)


def _unpaired(gate: Node, has: str, lacks: str) -> Node:
    name = gate.attrs["name"]
    return problem("fault", gate.location, f"{{{name}-{has}}} has no {{{name}-{lacks}}}")
