"""The works that a page may cite, from the BibTeX files that it names."""

from functools import partial

from builder.problems import BuildError
from builder.project import Project
from builder.project.files import Missing, Refused, find_text, read_text
from builder.read.page import Report, Work
from builder.read.parsed import parsed
from builder.read.tree import Node, nodes_in


def read_works(project: Project, nodes: list[Node], report: Report) -> dict[str, Work]:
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
