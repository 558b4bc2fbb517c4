"""The site as files that any static host can serve, and that work from a disk too."""

import re
from collections.abc import Mapping, Sequence

from builder.assets import ASSET_PATH
from builder.goldens import PageGoldens, golden_index
from builder.problems import LabpressError
from builder.publish.offline import OFFLINE_FILE, offline_files
from builder.publish.policy import policy
from builder.publish.single import one_file
from builder.publish.site import ENDING, Site, root_from
from builder.render.templates import fill

PAGE = "index.html"
ORIGIN = re.compile(r"^https?://[a-zA-Z0-9.-]+(?::\d+)?(?=/|$)")
LONGEST_TITLE = 100  # characters that may name the offline copy
LARGEST_FILE = 25_000_000  # bytes; the tightest limit among common static hosts

type Link = tuple[str, str, str]  # its word, its address from the root, and a name to save it under


def hosted_files(site: Site) -> dict[str, bytes]:
    """Those of a lone chapter."""
    files, title = dict(site.linked), site.values["page"].title
    if len(offline := one_file(site)) <= LARGEST_FILE:
        name = f"{title}.html" if len(title) <= LONGEST_TITLE else OFFLINE_FILE
        files[OFFLINE_FILE] = offline
        files[PAGE] = hosted_page(site, [("page.offline", OFFLINE_FILE, name)])
    else:
        files[PAGE] = hosted_page(site, [("page.offline", OFFLINE_FILE, "")])
        files |= offline_files(files, title, site.values["settings"])
    return for_a_host(files, [site], "Make it smaller, or build with --single-file.")


def for_a_host(files: Mapping[str, bytes], sites: Sequence[Site], advice: str) -> dict[str, bytes]:
    """What readers load, with what hosts and `verify` need."""
    whole = {**files, ".nojekyll": b""}
    running = [site for site in sites if site.python is not None]
    if running or len(sites) > 1:
        whole |= dict(golden for site in running for golden in site.goldens)
        assets = {asset.path for site in running for asset in [*site.linked, *site.goldens]}
        pages = [
            PageGoldens(s.entry.url, s.entry.source, [g.path for g in s.goldens], s.python or {})
            for s in running
        ]
        whole |= dict([golden_index(pages, assets)])
    for path, data in whole.items():
        if len(data) > LARGEST_FILE:
            raise LabpressError(
                f"{path} would be {len(data) / 1e6:.1f} MB, and some hosts refuse a file over "
                f"{LARGEST_FILE // 10**6} MB. {advice}"
            )
    return whole


def hosted_page(
    site: Site, links: Sequence[Link] = (), head: str = "", book: object = None
) -> bytes:
    """`head` is HTML, and `book` is the page's place in its book."""
    root = root_from(site.entry.url)
    links = [(word, root + address, name) for word, address, name in links]
    links += [(word, file.path, "") for word, file in site.downloads.items()]
    # In Firefox, saved work reaches a book's other pages through frames: see js/work/pages.js.
    frames = {"frame-src": {"'self'", *site.allowed.get("frame-src", ())}} if book else {}
    # In a sandboxed frame WebKit takes 'self' to mean no origin at all, so the site's is named too.
    sources = ["'self'", *ORIGIN.findall(site.values["settings"].get("url", ""))]
    form = {"policy": policy({**site.allowed, **frames}, sources), "script": site.script.path}
    page = fill("page.html", **site.values, **form, links=links, head=head, book=book, root=root)
    if root:
        own = {asset.path for asset in site.linked}
        page = ASSET_PATH.sub(lambda path: root * (path[0] in own) + path[0], page)
    return page.encode() + ENDING
