"""The first step: a project's files to a Page."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from builder.problems import BuildError, Location, Problems
from builder.project import Project
from builder.project.contents import Entry
from builder.project.files import OTHER_PAGE, Missing, Refused, find_text, read_text
from builder.read.directive import Directives, unchecked
from builder.read.includes import Includer
from builder.read.page import Page, Report, Work
from builder.read.parsed import parsed
from builder.read.solutions import as_one_solution, as_published, marks
from builder.read.tree import Node, Part, Parts, nodes_in, problem, rewrite, walk

SHARED_WITH_MYST = ("code-cell", "eval")  # embeds that do not show a page to be written for us
FORMULA_OR_ROLE = re.compile(r"\$|\\\(|\}`")


def read_page(project: Project, entry: Entry, directives: Directives, problems: Problems) -> Page:
    tree = _tree(project, directives)
    if project.tool and is_withheld(entry, project.settings):
        tree = as_one_solution(tree, entry.source)
    tree = as_published(tree, project.settings.get("solutions", True))
    if nodes_in(nodes := walk(tree), "hidden_ref"):
        nodes = walk(tree := _without_hidden_notes(tree))
    notes = nodes_in(nodes, "problem")
    foreign = project.for_another_tool or any(n.attrs["severity"] == "foreign" for n in notes)
    is_chapter = (project.file == "index.md" or project.tool == "labpress") and not foreign
    is_chapter |= any(n.attrs["kind"] not in SHARED_WITH_MYST for n in nodes_in(nodes, "embed"))
    is_excerpt = project.for_another_tool or any(_hints_at_a_book(n, project) for n in nodes)
    page = Page(
        entry, project.root, project.settings, {}, tree, bool(project.tool), is_chapter, is_excerpt
    )
    report = partial(page.report, problems)
    for note in notes:
        report(note.attrs["severity"], note.location, note.text)
    cites = nodes_in(nodes, "cite", "mention", "bibliography") or "bibliography" in project.lines
    if page.in_book and not cites:  # so that it is not read again when the bibliography changes
        return page
    return page._replace(works=_works(project, nodes, report))


def is_withheld(entry: Entry, settings: Mapping[str, Any]) -> bool:
    """Whether a page of a book is left out whole."""
    return not settings.get("solutions", True) and marks.is_path(entry.source)


def _tree(project: Project, directives: Directives) -> Parts:
    """The text, with the settings that may hold Markdown."""
    includer, parts = Includer(project, directives), list[Part]()
    if abstract := project.settings.get("abstract"):
        start = project.location_of("abstract")
        attrs = {"name": "topic", "tone": "topic"}
        parts.append(Node("callout", start, "", attrs, includer.read(abstract, start)))
    if project.cells:
        parts += includer.read_cells(project.cells)
    else:
        parts += includer.read(project.text, Location(project.file, 1))
    for key, value in project.settings.items():  # last, so that a title's values follow any setup
        start = project.location_of(key)
        if key in ("title", "subtitle"):
            words = includer.inline(value, start) if FORMULA_OR_ROLE.search(value) else (value,)
            parts.append(Node(key, start, children=words))
        elif key != "abstract":
            parts += unchecked(str(value), start, directives)
    for key, complaint in project.complaints.items():
        at = project.location_of(key)
        parts.append(problem("fault" if project.for_another_tool else "error", at, complaint))
    return tuple(parts)


def _without_hidden_notes(tree: Parts) -> Parts:
    """A footnote is left out with the hidden boxes, if only they refer to it."""
    marks, notes = nodes_in(walk(tree), "hidden_ref"), nodes_in(walk(tree), "footnote")
    shown = {mark.text.lower() for mark in nodes_in(walk(tree), "footnote_ref")}
    names = {mark.text.lower() for mark in marks} - shown
    hidden = {*marks, *(note for note in notes if note.text.lower() in names)}
    return rewrite(tree, lambda node: () if node in hidden else None)


def _hints_at_a_book(node: Node, project: Project) -> bool:
    if node.kind == "problem":
        return node.attrs["severity"] in ("foreign", "unknown")
    if node.kind == "contents" or (node.kind == "reference" and node.attrs["style"] == "doc"):
        return True
    if node.kind == "link":
        return bool(OTHER_PAGE.fullmatch(node.attrs["href"]))
    return node.kind == "cite" and not project.names("bibliography")


def _works(project: Project, nodes: list[Node], report: Report) -> dict[str, Work]:
    files = [(name, project.location_of("bibliography")) for name in project.names("bibliography")]
    files += [(node.text, node.location) for node in nodes_in(nodes, "bibliography") if node.text]
    works: dict[str, Work] = {}
    for name, location in files:
        try:
            file = find_text(project.root, location.file, name)
            name = file.relative_to(project.root).as_posix()
            text = read_text(file, name)
        except Missing as missing:
            report("dangling" if isinstance(missing, Refused) else "fault", location, str(missing))
        except BuildError as error:
            report("error", error.problems[0].location, error.problems[0].message)
        else:
            found, notes = parsed((file, name), text, partial(_read_bibtex, text, name))
            works |= found
            for note in notes:
                report(note.attrs["severity"], note.location, note.text)
    return works


def _read_bibtex(text: str, file: str) -> tuple[dict[str, Work], list[Node]]:
    from builder.read.bibliography import read_bibtex  # its libraries are slow to import

    return read_bibtex(text, file)
