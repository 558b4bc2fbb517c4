"""A page's macros written out, so that its titles can be typeset on any other page."""

import re
from collections.abc import Mapping

from builder.read.tree import Node, nodes_in

GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
DEFINITION = re.compile(
    r"\\(?P<how>(?:re)?newcommand|providecommand|DeclareMathOperator|def)\*?\s*"
    rf"\{{?(?P<name>\\[a-zA-Z]+)\}}?\s*(?:\[\d\]|(?:#\d)*)\s*(?P<body>{GROUP})"
)
COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)")
ARGUMENT = re.compile(rf"\s*({GROUP}|\\[a-zA-Z]+|[^\s{{}}])")
MAX_STEPS, MAX_LENGTH = 100, 5000  # a macro may never end, and its own page says so


def macros_of(given: Mapping[str, str], nodes: list[Node]) -> dict[str, str]:
    macros = dict(given)
    for found in DEFINITION.finditer("\n".join(node.text for node in nodes_in(nodes, "math"))):
        is_operator, body = found["how"] == "DeclareMathOperator", found["body"]
        macros[found["name"]] = rf"\operatorname{body}" if is_operator else body[1:-1]
    return macros


def expanded(written: str, macros: Mapping[str, str]) -> str:
    tex = written
    for _ in range(MAX_STEPS):
        use = next((each for each in COMMAND.finditer(tex) if each[0] in macros), None)
        if use is None:
            return tex
        body, end = macros[use[0]], use.end()
        for number in range(1, 1 + max(map(int, re.findall(r"#(\d)", body)), default=0)):
            if argument := ARGUMENT.match(tex, end):
                body, end = body.replace(f"#{number}", f" {argument[1]} "), argument.end()
        if len(tex := f"{tex[: use.start()]} {body} {tex[end:]}") > MAX_LENGTH:
            break
    return written
