"""The manual in docs/ is a book, and builds without a warning or a dead link."""

import shutil
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from builder.build import build
from builder.problems import Problems
from tests.reading import resolve_all

DOCS = Path(__file__).parent.parent / "docs"


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.ids, self.links = {"", "top"}, []
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, _, attrs):
        self.ids |= {value for key, value in attrs if key == "id"}
        self.links += [urlsplit(value) for key, value in attrs if key in ("href", "src")]


def test_every_page_is_listed_and_every_reference_resolves():
    problems = Problems(strict=True)
    sources = {page.source for _, page in resolve_all(DOCS, problems)}
    assert sources == {file.name for file in DOCS.glob("*.md")}
    assert [str(problem) for problem in sorted(problems.found)] == []


@pytest.mark.packages
def test_it_builds_strictly_with_live_examples_and_no_dead_link(tmp_path):
    site = tmp_path / "site"
    built = build(shutil.copytree(DOCS, tmp_path / "docs"), site, strict=True)
    assert sum(page.live for page in built.pages) == sum(page.cells for page in built.pages) > 1
    pages = {site / page.url: Page(site / page.url) for page in built.pages}
    inner = [(file, link) for file, page in pages.items() for link in page.links if not link.scheme]
    assert sum(bool(link.path and link.fragment) for _, link in inner) > 20
    for file, link in inner:
        target = (file.parent / unquote(link.path)).resolve() if link.path else file
        assert target.is_file(), (file.name, link)
        if target in pages:  # a lab's link has its state after the id
            assert unquote(link.fragment).partition("?")[0] in pages[target].ids, (file.name, link)
