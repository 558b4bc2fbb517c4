"""A project to a Document: read, include, number, and find the embeds."""

import re
from collections.abc import Sequence

from builder.document.bibliography import Work, read_bibtex
from builder.document.embed import Embed, EmbedKind
from builder.document.files import Missing, Outside, find_text
from builder.document.includes import Includer
from builder.document.labels import assign_labels
from builder.document.model import Document, Judge
from builder.document.tree import MAX_NESTING, TOO_DEEP, Node, Part, problem, walk
from builder.problems import BuildError, Location, Problems
from builder.project import Project, read_text

SHARED_WITH_MYST = ("code-cell", "eval")  # embeds that do not show a page to be written for us
OTHER_PAGE = re.compile(r"(?![a-zA-Z][\w+.-]*:|//)[^#?]+\.(?:md|qmd|[rR]md|rst|ipynb)(?:#.*)?")


def parse(project: Project, kinds: Sequence[EmbedKind], problems: Problems) -> Document:
    includer = Includer(project, kinds)
    parts = _front(project, includer) + includer.read(project.file, project.text)
    _cut_deep_nesting(parts, 0)
    nodes = walk(parts)
    foreign = project.for_another_tool or any(n.attrs.get("gravity") == "foreign" for n in nodes)
    native = project.file == "index.md" and not foreign
    native |= any(n.kind == "embed" and n.attrs["kind"] not in SHARED_WITH_MYST for n in nodes)
    excerpt = project.for_another_tool or any(_hints_at_a_book(node, project) for node in nodes)
    judge = Judge(problems, native, excerpt)

    for key, complaint in project.complaints.items():
        report = judge.fault if project.for_another_tool else problems.error
        report(project.location_of(key), complaint)
    reports = {"error": problems.error, "fault": judge.fault}
    for node in nodes:
        if node.kind == "problem":
            reports.get(node.attrs["gravity"], problems.warning)(node.location, node.text)
    labels = assign_labels(parts, nodes)
    for location, message in labels.repeats:
        judge.fault(location, message)

    works, embed_of = _works(project, nodes, judge), dict[Node, Embed]()
    _gather_embeds(parts, None, embed_of)
    return Document(project, parts, nodes, native, excerpt, labels, works, embed_of)


def _front(project: Project, includer: Includer) -> list[Part]:
    """The settings that hold Markdown: a title with formulas, and the abstract."""
    parts: list[Part] = []
    if re.search(r"\$|\\\(", title := project.settings.get("title", "")):
        location = project.location_of("title")
        parts += includer.read(project.file, f"# {' '.join(title.split())}", location.line)
        for node in walk(parts):
            node.kind = "title" if node.kind == "heading" else node.kind
    if abstract := project.settings.get("abstract"):
        location = project.location_of("abstract")
        text = includer.read(project.file, abstract, location.line)
        parts.append(Node("callout", location, "topic", {"tone": "topic"}, text))
    return parts


def _cut_deep_nesting(parts: list[Part], depth: int) -> None:
    """Each file is within the limit, but files that include each other may pass it together."""
    for node in parts:
        if isinstance(node, Node) and node.children:
            if depth > 2 * MAX_NESTING:
                node.children = [problem("error", node.location, TOO_DEEP)]
            _cut_deep_nesting(node.children, depth + 1)


def _hints_at_a_book(node: Node, project: Project) -> bool:
    match node.kind:
        case "problem":
            return node.attrs["gravity"] in ("foreign", "unknown")
        case "link":
            return bool(OTHER_PAGE.fullmatch(node.attrs["href"]))
        case "cite":
            return not project.names("bibliography")
    return False


def _works(project: Project, nodes: list[Node], judge: Judge) -> dict[str, Work]:
    files = [(name, project.location_of("bibliography")) for name in project.names("bibliography")]
    files += [(n.text, n.location) for n in nodes if n.kind == "bibliography" and n.text]
    works: dict[str, Work] = {}
    for name, location in files:
        try:
            file = find_text(project.root, location.file, name)
            shown = file.relative_to(project.root).as_posix()
            found, faults = read_bibtex(read_text(file, shown))
        except Missing as missing:
            strict = isinstance(missing, Outside) and not judge.excerpt
            (judge.problems.error if strict else judge.fault)(location, str(missing))
        except BuildError as error:
            judge.problems.found.update(error.problems)
        else:
            works |= found
            for line, message in faults:
                judge.fault(Location(shown, line), f"BibTeX: {message}")
    return works


def _gather_embeds(parts: list[Part], parent: Embed | None, found: dict[Node, Embed]) -> None:
    for node in parts:
        if isinstance(node, str):
            continue
        if node.kind == "embed":
            attrs = node.attrs
            found[node] = Embed(
                kind=attrs["kind"],
                argument=attrs.get("argument", ""),
                options={key[1:]: value for key, value in attrs.items() if key[0] == ":"},
                text=node.text,
                location=node.location,
                text_line=int(attrs["text_line"]),
                label=node.label or None,
                number=node.number or None,
                parent=parent,
                body=node.children,
            )
            if parent:
                parent.children.append(found[node])
        if node.caption or node.children:
            _gather_embeds(node.caption + node.children, found.get(node, parent), found)
