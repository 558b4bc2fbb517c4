"""The first step: a project's files to a Page."""

import re
from functools import partial

from builder.problems import Location, Problems
from builder.project import Project
from builder.project.contents import Entry
from builder.project.files import OTHER_PAGE
from builder.read.directive import Directives, misplaced_roles
from builder.read.footnotes import without_hidden_notes
from builder.read.includes import Includer
from builder.read.page import Page
from builder.read.solutions import as_one_solution, as_published
from builder.read.solutions.files import is_withheld
from builder.read.tree import Node, Part, Parts, nodes_in, problem, walk
from builder.read.works import read_works

SHARED_WITH_MYST = (
    "code-cell",
    "eval",
)  # any other embed shows that a page is written for labpress
MARKUP = re.compile(r"\$|\\\(|\}`|\]\{")  # a formula, a role or a span


def read_page(project: Project, entry: Entry, directives: Directives, problems: Problems) -> Page:
    tree = _tree(project, directives)
    if is_withheld(entry.source, project.settings):
        tree = as_one_solution(tree, entry.source)
    tree = as_published(tree, project.settings.get("solutions", True))
    nodes = walk(tree)
    if any(tag.attrs.keys() & {"hidden", "style"} for tag in nodes_in(nodes, "tag")):
        from builder.read.undisplayed import with_undisplayed_apart

        nodes = walk(tree := with_undisplayed_apart(tree))
    notes = nodes_in(nodes, "problem")
    foreign = project.for_another_tool or any(n.attrs["severity"] == "foreign" for n in notes)
    for_labpress = (project.file == "index.md" or project.tool == "labpress") and not foreign
    for_labpress |= any(n.attrs["kind"] not in SHARED_WITH_MYST for n in nodes_in(nodes, "embed"))
    is_excerpt = project.for_another_tool or any(_hints_at_a_book(n, project) for n in nodes)
    page = Page(
        entry,
        project.root,
        project.settings,
        {},
        tree,
        bool(project.tool),
        for_labpress,
        is_excerpt,
    )
    report = partial(page.report, problems)
    for note in notes:
        report(note.attrs["severity"], note.location, note.text)
    cites = nodes_in(nodes, "cite", "mention", "bibliography") or "bibliography" in project.lines
    if page.in_book and not cites:  # so that it is not read again when the bibliography changes
        return page
    return page._replace(works=read_works(project, nodes, report))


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
            words = includer.inline(value, start) if MARKUP.search(value) else (value,)
            parts.append(Node(key, start, children=words))
        elif key != "abstract":
            parts += misplaced_roles(str(value), start, directives)
    for key, complaint in project.complaints.items():
        at = project.location_of(key)
        parts.append(problem("fault" if project.for_another_tool else "error", at, complaint))
    has_notes = any("[^" in text for _, text in includer.texts)
    return without_hidden_notes(tuple(parts), includer.sources()) if has_notes else tuple(parts)


def _hints_at_a_book(node: Node, project: Project) -> bool:
    """Whether it suggests that the page was taken out of a book, whose other pages it may need."""
    if node.kind == "problem":
        return node.attrs["severity"] in ("foreign", "unknown")
    if node.kind == "contents" or (node.kind == "reference" and node.attrs["style"] == "doc"):
        return True
    if node.kind == "link":
        return bool(OTHER_PAGE.fullmatch(node.attrs["href"]))
    return node.kind == "cite" and not project.names("bibliography")
