"""The first two steps of a build, which run no Python."""

from builder.directives.table import DIRECTIVES
from builder.project.contents import open_contents, open_page
from builder.read import read_page
from builder.resolve import BookIndex, resolve_page, summarise


def read_all(path, problems, packages=()):
    """Each page's project, and the page as it was read."""
    contents = open_contents(path, problems, packages)
    opened = [(open_page(contents, entry), entry) for entry in contents.entries]
    return [(each, read_page(each, entry, DIRECTIVES, problems)) for each, entry in opened]


def resolve_all(path, problems, packages=()):
    """Each page's project, and the page with its references resolved."""
    pages = read_all(path, problems, packages)
    index = BookIndex([summarise(page) for _, page in pages], problems)
    return [(project, resolve_page(page, index.ask, problems)) for project, page in pages]
