"""The site as files that any static host can serve, and that work from a disk too."""

import re
from collections.abc import Mapping, Sequence

from builder.assets import with_addresses
from builder.goldens import PageGoldens, golden_index
from builder.problems import LabpressError
from builder.publish.content import Content
from builder.publish.offline import OFFLINE_FILE, offline_files
from builder.publish.policy import policy
from builder.publish.single import one_file
from builder.publish.web_page import ENDING, WebPage, root_from
from builder.render.templates import fill_in_parts

PAGE = "index.html"
ORIGIN = re.compile(r"^https?://[a-zA-Z0-9.-]+(?::\d+)?(?=/|$)")
LONGEST_TITLE = 100  # characters that may name the offline copy
LARGEST_FILE = 25_000_000  # bytes; the tightest limit among common static hosts

type Link = tuple[str, str, str]  # its word, its address from the root, and a name to save it under


def hosted_files(page: WebPage) -> dict[str, Content]:
    """The files of a site that has one page. `Book.files` gives those of a book."""
    files, title = dict(page.linked), page.values["page"].title
    if len(offline := one_file(page)) <= LARGEST_FILE:
        name = f"{title}.html" if len(title) <= LONGEST_TITLE else OFFLINE_FILE
        files[PAGE] = hosted_page(page, [("page.offline", OFFLINE_FILE, name)])
        copy: Mapping[str, Content] = {OFFLINE_FILE: offline}
    else:
        files[PAGE] = hosted_page(page, [("page.offline", OFFLINE_FILE, "")])
        copy = offline_files(files, title, page.values["settings"])
    return for_a_host({**files, **copy}, [page], "Make it smaller, or build with --single-file.")


def for_a_host(
    files: Mapping[str, Content], pages: Sequence[WebPage], advice: str
) -> dict[str, Content]:
    """The files that readers load, plus those for hosts and `verify`. None may be too large."""
    whole = {**files, ".nojekyll": b""}
    running = [page for page in pages if page.python is not None]
    if running or len(pages) > 1:
        whole |= dict(golden for page in running for golden in page.goldens)
        assets = {asset.path for page in running for asset in [*page.linked, *page.goldens]}
        listed = [
            PageGoldens(p.entry.url, p.entry.source, [g.path for g in p.goldens], p.python or {})
            for p in running
        ]
        whole |= dict([golden_index(listed, assets)])
    for path, data in whole.items():
        if len(data) > LARGEST_FILE:
            raise LabpressError(
                f"{path} would be {len(data) / 1e6:.1f} MB, and some hosts refuse a file over "
                f"{LARGEST_FILE // 10**6} MB. {advice}"
            )
    return whole


def hosted_page(
    page: WebPage, links: Sequence[Link] = (), head: str = "", book: object = None
) -> bytes:
    """`head` is HTML, and `book` is the page's place in its book."""
    root = root_from(page.entry.url)
    links = [(word, root + address, name) for word, address, name in links]
    links += [(word, file.path, "") for word, file in page.downloads.items()]
    # In Firefox, saved work reaches a book's other pages through frames: see js/work/pages.js.
    frames = {"frame-src": {"'self'", *page.allowed.get("frame-src", ())}} if book else {}
    # In a sandboxed frame WebKit takes 'self' to mean no origin at all, so the site's is named too.
    sources = ["'self'", *ORIGIN.findall(page.values["settings"].get("url", ""))]
    form = {"policy": policy({**page.allowed, **frames}, sources), "script": page.script.path}
    place = {"links": links, "head": head, "book": book, "root": root}
    html = fill_in_parts("page.html", **page.values, **form, **place)
    addresses = {asset.path: root + asset.path for asset in page.linked if root}
    return b"".join([*(with_addresses(part, addresses).encode() for part in html), ENDING])
