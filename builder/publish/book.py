"""A book's pages, joined by their navigation, search and download."""

from collections.abc import Mapping, Sequence
from typing import Any

from builder.publish.content import Content
from builder.publish.hosted import Link, for_a_host, hosted_page
from builder.publish.lookup import lookup_files
from builder.publish.navigation import Navigation
from builder.publish.offline import OFFLINE_FILE, offline_files
from builder.publish.web_page import WebPage


class Book:
    """The preview also shows a lone chapter as a book, which then has no navigation or search."""

    def __init__(self, settings: Mapping[str, Any], pages: Sequence[WebPage]) -> None:
        self.pages = {page.entry.url: page for page in pages}
        self._rendered = [(page.entry, page.values["page"]) for page in pages]
        self._settings, self._navigation = settings, None
        if len(pages) > 1:
            titles = {entry.url: (each.title, each.title_as_link) for entry, each in self._rendered}
            self._navigation = Navigation(settings, [page.entry for page in pages], titles)

    def html(self, page: WebPage, head: str = "", links: Sequence[Link] = ()) -> bytes:
        place = self._navigation.of(page.entry.url) if self._navigation else None
        return hosted_page(page, links, head, place)

    def shared_files(self) -> dict[str, bytes]:
        """All that the pages load."""
        files = {path: data for page in self.pages.values() for path, data in page.linked}
        if self._navigation:
            files |= lookup_files(self._rendered)
        return files

    def files(self) -> dict[str, Content]:
        links = [("page.offline", OFFLINE_FILE, "")]
        files = self.shared_files()
        files |= {url: self.html(page, links=links) for url, page in self.pages.items()}
        title = self._settings.get("title") or self._rendered[0][1].title
        files |= offline_files(files, title, self._settings)
        return for_a_host(files, [*self.pages.values()], "Make it smaller.")
