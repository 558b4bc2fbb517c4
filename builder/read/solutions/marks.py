"""How authors mark a solution, for labpress and for other tools."""

import re
from itertools import islice, takewhile

from builder.read.cell_options import is_solution, tags_in
from builder.read.tree import Node, Part, Parts, nodes_in, plain_text, walk
from lab_core.kit.words import say

# nbgrader's and Otter's. In capitals they may share their line, as nbgrader allows.
REGION = "((?:BEGIN|END)[ _](?:SOLUTION|HIDDEN[ _]TESTS|MARK[ _]SCHEME))"
MARKER = re.compile(rf"\W*(?i:{REGION})\W*$|(?:\W*|.*# *){REGION}\b")
ANSWER_LINE = re.compile(r"^(\s*(?:[\w., ]+ = |return )?)[^#\s].*# *SOLUTION\b.*")  # Otter's
NAME = (
    r"(?:(?:suggested|sample|model|worked) )?(?:solution|answer)s?"
    r"(?: to| for| of)?\W*(?:(?:exercise|problem|question|task)\b.*|\d[\d.]*\W*(?:[a-z]\W*)?)?"
)
TITLE = re.compile(rf"(?i)\W*(?:(?:click|show|see|view|reveal)\b[\w ]*? )?{NAME}")
# As a cell's first line. The longer forms are Colab's and Neuromatch's.
COMMENT = re.compile(rf"(?i)#\W*(?:(?:title|to_remove) (?:[\w ]* )?)?{NAME}")
LOADED = re.compile(r"(?im)^[# ]*%load .*(?:solution|answer)")
MAX_LINE = 500  # characters; a file may be one line of data, and the patterns above are slow on it
SUSPECT = re.compile(
    "(?i)solution|answer|hidden|scheme"
)  # a quick test for the words that they need
# The last word in a file's or a folder's name, or the first if a number follows: hw1_solutions.py,
# answers/a.pdf and solution-ex3.md, but neither resolution.csv nor solution-of-odes.md.
WORD = r"(?:(?<![a-zA-Z])(?i:solution|soln?|answer)|Solution|Answer|SOLUTION)(?i:s?(?:[-_ ]?key)?)"
PATH = re.compile(
    rf"{WORD}(?:[-_ .]*\d[\d._-]*[a-z]?)?\)?(?:/|(?:\.\w+)*$)|(?:^|/){WORD}[-_ ][\w -]*\d"
)


def marker_in(line: str) -> str:
    """Such as "BEGIN SOLUTION", or nothing."""
    found = MARKER.match(line)
    return (found[1] or found[2]).upper().replace("_", " ") if found else ""


def holds_marker(node: Node) -> bool:
    """Whether a region may begin or end in its prose, listings, comments or raw HTML."""
    nodes = walk([node], skip=("code",))
    texts = [p for n in nodes if n.kind != "code" for p in n.children if isinstance(p, str)]
    texts += [listing.text for listing in nodes_in(nodes, "listing")]
    texts += [comment.attrs.get("marker", "") for comment in nodes_in(nodes, "html")]
    lines = (line for text in texts for line in text.splitlines())
    return any(map(marker_in, lines)) or any(closes(n, "details") for n in nodes[1:])


def has_solution_lines(code: str) -> bool:
    lines = code.splitlines()
    return any(marker_in(line) == "BEGIN SOLUTION" or ANSWER_LINE.match(line) for line in lines)


def is_path(name: str) -> bool:
    """Whether a file's name, or that of a folder above it, says that it is all solutions."""
    return bool(PATH.search(name))


def marked_line(data: bytes) -> int:
    """The number of the first line of a file that marks a solution, or 0."""
    lines = data.decode(errors="replace").split("\n")
    for number, line in enumerate(lines, 1):
        if SUSPECT.search(line) and (
            re.search(REGION, line) or _is_marked(line[:MAX_LINE].strip())
        ):
            return number
    return 0


def is_title(words: str) -> bool:
    """Whether they announce a solution, and are not merely about one."""
    words = " ".join(words.split())
    return bool(TITLE.fullmatch(words)) or words.rstrip(".:") == say("prose.solution")


def is_box(node: Node) -> bool:
    """Whether it is a solution from start to end."""
    if node.kind == "unknown":  # it begins with its name in braces, and its argument
        return any(map(is_title, plain_text(node.children[:1]).split(" ", 1)))
    if node.kind == "callout":
        titled = "counter" not in node.attrs and is_title(plain_text(node.caption))
        return titled or "solution" in node.attrs
    if node.kind == "group" and "solution" in node.attrs:  # a cell may mark a part of itself
        return "BEGIN SOLUTION" not in map(marker_in, _lines(node))
    return False


def is_cell(cell: Node) -> bool:
    first = cell.text.strip().partition("\n")[0].strip()
    is_named = bool(COMMENT.fullmatch(first) or LOADED.search(cell.text))
    return is_named or is_solution(tags_in(cell.attrs.get(":tags", "")))


def opens_details(parts: Parts, place: int) -> bool:
    """Whether `<details><summary>Solution</summary>` begins there."""
    if not any(tag.text == "details" for tag in nodes_in([parts[place]], "tag")):
        return False
    head = list(takewhile(lambda part: not closes(part, "summary"), islice(parts, place, None)))
    raw = [node.text for node in nodes_in(head, "html") if not node.text.startswith("<")]
    return is_title("".join(raw) + plain_text(head))


def closes(part: Part, element: str) -> bool:
    return any(node.text.lower().startswith(f"</{element}") for node in nodes_in([part], "html"))


def _is_marked(line: str) -> bool:
    return bool(marker_in(line) or ANSWER_LINE.match(line) or COMMENT.fullmatch(line))


def _lines(node: Node) -> list[str]:
    return [line for block in node.children for line in plain_text([block]).splitlines()]
