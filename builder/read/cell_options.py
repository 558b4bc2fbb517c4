"""The many ways of hiding a cell or describing its figure, as the options of a {code-cell}."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from itertools import groupby
from typing import Any

from builder.problems import Location
from builder.project.hiding import always_hide
from builder.project.myst import removals
from builder.project.safe_yaml import NotYaml, load_yaml
from builder.project.untyped import joined, value_at
from builder.read.tree import Node, Output, Part, Parts, nodes_in, problem

# Where Jupyter, its extensions and other tools note in a cell's metadata that it is hidden.
HIDING = [
    ("jupyter.source_hidden", True, "hide-input"),
    ("inputHidden", True, "hide-input"),
    ("cellView", "form", "hide-input"),
    ("hide_input", True, "hide-input"),
    ("hideCode", True, "remove-input"),
    ("hideOutput", True, "remove-output"),
    ("nbsphinx", "hidden", "remove-cell"),
    ("visibility", "remove", "remove-cell"),
    ("visibility", "hide", "hide-cell"),
    ("nbgrader.solution", True, "solution"),
]
REMOVING, FOLDING = ("remove-cell", "remove-input"), ("hide-cell", "hide-input")
NO_OUTPUT = frozenset({"remove-cell", "remove-output"})  # tags that leave no figure to show
REMOVED_BY = {  # for each kind of output, the tags that leave some of it out
    "stdout": {"remove-stdout", "remove-results"},
    "stderr": {"remove-stderr"},
    "warning": {"remove-stderr"},
    "value": {"remove-results", "remove-figures"},
}
FOLDED_OUTPUT = ("jupyter.outputs_hidden", "outputHidden", "collapsed")


def tags_in(option: str) -> frozenset[str]:
    """The tags in a YAML list, in JSON or in bare words. Older books write underscores in them."""
    return frozenset(re.findall(r"[\w-]+", option.replace("_", "-")))


def is_left_out(output: Output, tags: frozenset[str]) -> bool:
    """As in knitr, results are what a cell prints and every value that is not a picture."""
    is_picture = any(form.startswith("image/") for form in output["data"])
    other = "remove-results" if is_picture else "remove-figures"
    return not (tags - {other}).isdisjoint(REMOVED_BY.get(output["kind"], ()))


def is_solution(names: Iterable[str]) -> bool:
    """Whether any of these tags or classes marks a solution."""
    return any(name.lower().removesuffix("s") in ("solution", "answer") for name in names)


def removes(classes: object) -> bool:
    """Whether the classes of a cell or a directive keep it from readers."""
    written = re.findall(r"[\w:-]+", str(classes or ""))
    names = [name.removeprefix("sd-") for name in written]  # as sphinx-design has Bootstrap's
    return always_hide(names) or not {"remove-cell", "content-hidden"}.isdisjoint(names)


def marked_solution(parts: Parts, at: Location) -> Parts:
    """The parts, in invisible groups that mark a solution. Gates span cells, so they stay out."""
    marked: list[Part] = []
    for is_gate, group in groupby(parts, lambda part: bool(nodes_in([part], "gate"))):
        run = tuple(group)
        marked += run if is_gate else [Node("group", at, "", {"solution": ""}, run)]
    return tuple(marked)


def tags_of(metadata: dict[str, Any], has_outputs: bool = False) -> frozenset[str]:
    """A cell's own tags, and those that mean the same as the rest of its metadata."""
    tags = {tag for path, value, tag in HIDING if value_at(metadata, path) == value}
    tags |= {tag for tag, on in removals(metadata).items() if on}
    tags |= {"remove-cell"} if removes(metadata.get("class")) else set()
    # Old versions of Jupyter marked every cell without outputs as folded.
    if has_outputs and any(value_at(metadata, path) is True for path in FOLDED_OUTPUT):
        tags.add("hide-output")
    for key in ("solution", "solution2"):  # of Jupyter's Exercise extensions; the first cell asks
        if metadata.get(key) in ("hidden", "shown") and not metadata.get(f"{key}_first"):
            tags.add("solution")
    written = metadata.get("tags")
    for tag in written if isinstance(written, list) else [written]:
        tags |= tags_in(tag) if isinstance(tag, str) else set()
    return frozenset(tags)


def figure_options(metadata: dict[str, Any]) -> dict[str, str]:
    """What Jupyter Book's `mystnb`, once called `render`, says of a cell's figure."""
    own = {"mystnb": metadata.get("mystnb") or metadata.get("render")}
    paths = {"alt": "image.alt", "caption": "figure.caption", "label": "figure.name"}
    found = {option: joined(value_at(own, f"mystnb.{path}")) for option, path in paths.items()}
    return {option: text.strip() for option, text in found.items() if text}


def prose_cell(parts: Parts, tags: frozenset[str], at: Location) -> Parts:
    """A Markdown cell's text, unless its tags remove it or fold it away."""
    if tags.intersection(REMOVING):
        return ()
    parts = marked_solution(parts, at) if is_solution(tags) else parts
    if tags.intersection(FOLDING) and not nodes_in(parts, "gate"):  # which spans cells
        attrs = {"name": "dropdown", "tone": "dropdown", "fold": "closed"}
        parts = (Node("callout", at, "", attrs, parts),)
    for tag in sorted(tags.difference(FOLDING, ["remove-output", "hide-output"])):
        if is_solution([tag]):
            continue
        for meant in get_close_matches(tag.lower(), [*REMOVING, *FOLDING, "solution"], 1, 0.85):
            message = f"the tag `{tag}` has no effect; did you mean `{meant}`?"
            parts += (problem("warning", at, message),)
    return parts


def decoded(options: Mapping[str, str]) -> dict[str, Any]:
    """A directive's options as metadata: those that were not text in YAML have become JSON."""
    metadata: dict[str, Any] = dict(options)
    for key, text in options.items():
        with suppress(NotYaml):
            if text.startswith("{") or text in ("true", "false"):
                metadata[key] = load_yaml(text)
    return metadata
