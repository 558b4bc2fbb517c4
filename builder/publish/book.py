"""A book's pages, joined by their navigation, search and download."""

from collections.abc import Mapping, Sequence
from typing import Any

from builder.publish.hosted import Link, for_a_host, hosted_page
from builder.publish.lookup import lookup_files
from builder.publish.navigation import Navigation
from builder.publish.offline import OFFLINE_FILE, offline_files
from builder.publish.site import Site


class Book:
    """A lone chapter is a book of one page, with none of those."""

    def __init__(self, settings: Mapping[str, Any], sites: Sequence[Site]) -> None:
        self.sites = {site.entry.url: site for site in sites}
        self._pages = [(site.entry, site.values["page"]) for site in sites]
        self._settings, self._navigation = settings, None
        if len(sites) > 1:
            titles = {entry.url: (page.title, page.title_as_link) for entry, page in self._pages}
            self._navigation = Navigation(settings, [site.entry for site in sites], titles)

    def page(self, site: Site, head: str = "", links: Sequence[Link] = ()) -> bytes:
        place = self._navigation.of(site.entry.url) if self._navigation else None
        return hosted_page(site, links, head, place)

    def shared_files(self) -> dict[str, bytes]:
        """All that the pages load."""
        files = {path: data for site in self.sites.values() for path, data in site.linked}
        if self._navigation:
            files |= lookup_files((entry, page.title, page.lookup) for entry, page in self._pages)
        return files

    def files(self) -> dict[str, bytes]:
        links = [("page.offline", OFFLINE_FILE, "")]
        files = self.shared_files()
        files |= {url: self.page(site, links=links) for url, site in self.sites.items()}
        title = self._settings.get("title") or self._pages[0][1].title
        files |= offline_files(files, title, self._settings)
        return for_a_host(files, [*self.sites.values()], "Make it smaller.")
