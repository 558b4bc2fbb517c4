"""A code cell with Quarto's `#|` options, which a notebook's cells may have too."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from builder.project.quarto import SWITCHES
from builder.project.safe_yaml import NotYaml, load_yaml
from builder.project.untyped import mapping
from builder.read.cell_options import NO_OUTPUT, removes, tags_in, tags_of
from builder.read.directive import Directives, Written
from builder.read.markdown import fences, knitr
from builder.read.tree import Node, Parts, problem, unread

PREFIX = r"(?:#|//|--|%%?) ?\| ?"  # a comment in the chunk's language, and a bar
# Other comments start with a bar too, as Haskell's do, so one line must look like an option.
OPTION = rf"#\||{PREFIX}[a-z][\w.-]*[:=]|# \| ?\w+(?: \S+)? *(?:\n|\Z)"
OPTION_LINES = re.compile(
    r"(?P<magic>%%(?!writefile|file)\w.*\n)?"
    rf"(?:(?:[ \t]*\n)*+(?=(?:{PREFIX}.*+\n)*?(?:{OPTION}))(?:{PREFIX}.*+(?:\n|\Z))++)+\n*"
)
ANSWERS = dict.fromkeys(["true", "yes", "t", "fenced", "asis", "all"], True)
ANSWERS |= dict.fromkeys(["false", "no", "f", "show", "none"], False)
TAGS = {
    ("echo", False): "remove-input",
    ("eval", False): "skip-execution",
    ("output", False): "remove-output",
    ("include", False): "remove-cell",
    ("warning", False): "remove-stderr",
    ("error", True): "raises-exception",
    ("code-fold", True): "hide-input",
}
NBDEV = {"hide": "include", "hide_input": "echo", "hide_output": "output"}  # each means false


def has_options(code: str) -> bool:
    """Outside Quarto a comment may start with a bar by chance, so it must look like an option."""
    head, names = OPTION_LINES.match(code), "|".join([*SWITCHES, *knitr.SHOWING])
    return bool(head and re.search(rf"(?m)^{PREFIX}(?:tags|{names}):", head[0]))


def is_removed(diagram: str) -> bool:
    """Whether its options leave neither the picture nor the code."""
    off = re.findall(rf"(?m)^ *{PREFIX} *(include|eval|output): *false", diagram)
    shows_code = re.search(rf"(?m)^ *{PREFIX} *echo: *(?:true|fenced)", diagram)
    return "include" in off or bool(off and not shows_code)


def tags_for_later_chunks(code: str) -> dict[str, str]:
    """For each option that R code sets with `opts_chunk$set`, the tag that it means, or ""."""
    options = knitr.set_for_later_chunks(code)
    return knitr.tags_by_option(options) | {
        key: TAGS.get((key, bool(ANSWERS.get(value.lower()))), "")
        for key, value in options.items()
        if key in SWITCHES
    }


def read_chunk(
    cell: Written, defaults: Mapping[str, str], directives: Directives, head: Mapping[str, str] = {}
) -> Parts:
    """`head` has the options that stand outside the code.

    Options that cannot be understood are an error, since they may be meant to hide the cell.
    """
    at, found = cell.location, OPTION_LINES.match(cell.text)
    lines, magic = (found[0], found["magic"] or "") if found else ("", "")
    try:
        own = _options(lines.removeprefix(magic))
    except NotYaml as error:
        line = at._replace(line=cell.text_line + min(error.line, lines.rstrip().count("\n")))
        return (problem("error", line, f"the options after #| are not YAML: {error}"),)
    options, notes = {**defaults, **head, **own}, list[Node]()
    tags = set(tags_in(cell.options.get("tags", "")) | tags_of({"tags": own.get("tags")}))
    for key, value in options.items():
        if key in SWITCHES and (answer := ANSWERS.get(str(value).lower())) is None:
            notes.append(problem("error", at, f"the option `{key}` is true or false, not {value}"))
        elif key in SWITCHES and (key, answer) in TAGS:
            tags.add(TAGS[key, bool(answer)])
        elif key not in SWITCHES and (meant := get_close_matches(key, SWITCHES, 1, 0.75)):
            message = f"the option `{key}` has no effect; did you mean `{meant[0]}`?"
            notes.append(problem("warning", at, message))
    tags.update(filter(None, knitr.tags_by_option(options).values()))
    tags |= {"solution"} if ANSWERS.get(str(own.get("solution")).lower()) else set()
    tags |= {"remove-cell"} if removes(own.get("classes")) else set()
    alt, label = _words(options.get("fig-alt")), _words(options.get("label"))
    cell = cell._replace(
        text=magic + cell.text[len(lines) :],
        text_line=cell.text_line + lines.count("\n") - bool(magic),
        options={**cell.options, "tags": " ".join(sorted(tags)), **({"alt": alt} if alt else {})},
    )
    embed = fences.embed(cell, directives["code-cell"])
    embed = embed.but(attrs={**embed.attrs, "sets": " ".join([*head, *own]).replace(".", "-")})
    caption = unread(_words(options.get("fig-cap") or options.get("tbl-cap")), at)
    counter = {"fig-": "figure", "tbl-": "table"}.get(label[:4], "")
    is_table = counter == "table" or "tbl-cap" in options
    is_gone = tags & {*NO_OUTPUT, "remove-results" if is_table else "remove-figures"}
    if is_gone or not (caption or counter):
        return *notes, embed.but(label=label or cell.label)
    attrs = {"counter": counter, "of": "table" if "tbl-cap" in options else "figure"}
    return *notes, Node("figure", at, "", attrs, (embed,), caption, label)


def _options(lines: str) -> dict[str, Any]:
    if not lines:
        return {}
    text = re.sub(f"(?m)^{PREFIX}", "", lines)
    text = re.sub(r"(?m)^([\w-]+):(?=\S)", r"\1: ", text)  # `echo:false` is a common slip
    words = re.compile(r"(?m)^(\w+)(?: [^:=\n]*)?$")  # nbdev's, such as `hide` and `export`
    text = words.sub(lambda word: f"{NBDEV[word[1]]}: false" if word[1] in NBDEV else "", text)
    loaded = load_yaml(text, typed=False)
    if loaded and not isinstance(loaded, dict):
        raise NotYaml("write each as `name: value`")
    return {key.replace(".", "-"): value for key, value in mapping(loaded).items()}


def _words(value: object) -> str:
    """A cell with several figures has a list."""
    items = value if isinstance(value, list) else [value]
    return " ".join(item.strip() for item in items if isinstance(item, str))
