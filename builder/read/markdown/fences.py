"""A fenced directive taken apart: name, argument, options and body."""

import json
import re

from markdown_it.token import Token

from builder.problems import Location
from builder.project.safe_yaml import NotYaml, load_yaml
from builder.read.directive import Directive, Written
from builder.read.tree import Node, Parts, problem

HEAD = re.compile(r"(?:\{([a-zA-Z][\w:-]*)\})?(.*)", re.DOTALL)
OPTION = re.compile(  # :hidden: counts even after a blank line, or that slip would publish a secret
    r"(?:\s*(?=:hidden:)|[ \t]*):((label|name)|[\w-]+):"
    r"(?:[ \t]+(.*(?(2)|(?:\n[ \t]{2,}[^\s:].*)*))|[ \t]*)(?:\n|\Z)"  # a label is one line
)
YAML_BLOCK = re.compile(r"\n*---+[ \t]*\n(.*?\n)??---+[ \t]*(?:\n|\Z)", re.DOTALL)


def take_apart(fence: Token, at: Location) -> Written:
    """Without a `{name}`, as in Pandoc's fences, the whole of its head is the argument."""
    name, argument = HEAD.findall(fence.info.strip())[0]
    return Written(name.lower(), argument.strip(), fence.content, at, at.line + 1)


def left_open(fence: Token, at: Location) -> Parts:
    head = f"`{fence.markup}{fence.info.strip()}`"
    if fence.map and fence.map[1] - fence.map[0] - len(fence.content.splitlines()) == 1:
        return (problem("fault", at, f"{head} is never closed"),)
    if fence.markup[0] != ":" and re.search(rf"(?m)^{fence.markup}+[\w{{][^`\n]*$", fence.content):
        return (problem("fault", at, f"{head} ends with the block inside it; lengthen its fence"),)
    return ()


def attributes_of(fence: Token) -> str:
    """Those of Pandoc's div or code block, but not braces within a title. A directive has none."""
    head = fence.info.strip()
    if HEAD.findall(head)[0][0]:
        return ""
    if head.endswith("}") or re.match(r"[^\s{]* *\{", head):
        return head
    return head.partition("{")[0] if fence.markup.startswith(":") else ""


def take_options(written: Written) -> tuple[Written, Parts]:
    """With the options moved from the head of its body, and any problem with them."""
    text, end, options = written.text, 0, dict[str, str]()
    if block := YAML_BLOCK.match(text):
        try:
            loaded = load_yaml(block[1] or "{}")
        except NotYaml as error:
            message = f"the options of {{{written.name}}} are not YAML: {error}"
            return written, (problem("fault", written.location.below(error.line + 2), message),)
        if isinstance(loaded, dict):
            options, end = {str(key): _text(value) for key, value in loaded.items()}, block.end()
    while option := OPTION.match(text, end):
        options[option[1]] = " ".join(map(str.strip, (option[3] or "").split("\n")))
        end = option.end()
    body = text[end:].lstrip("\n")
    line = written.text_line + text.count("\n") - body.count("\n")
    label = options.pop("label", options.pop("name", ""))
    return written._replace(text=body, text_line=line, options=options, label=label), ()


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, default=str, skipkeys=True)


def unknown_options(written: Written, row: Directive) -> Parts:
    """A slip in the options of a lab or a checkpoint would change a result, so that is a fault."""
    known, at = ", ".join(sorted({*row.options, "label"})), written.location
    unknown = [option for option in written.options if option not in row.options]
    messages = (f"{{{row.name}}} has no option :{option}:; it has {known}" for option in unknown)
    return tuple(problem("warning" if row.make else "fault", at, each) for each in messages)


def embed(written: Written, row: Directive) -> Node:
    attrs = {f":{key}": value for key, value in written.options.items() if key in row.options}
    attrs |= {"kind": row.name, "argument": written.argument, "counter": row.counter}
    attrs |= {"text_line": str(written.text_line)}
    attrs |= {"language": "python"} if row.body == "code" else {}
    return Node("embed", written.location, written.text, attrs, written.body, label=written.label)
