"""The site as files that any static host can serve, and that work from a disk too."""

from collections.abc import Sequence

from builder.problems import LabpressError
from builder.publish.policy import policy
from builder.publish.single import one_file
from builder.publish.site import ENDING, Site
from builder.render.templates import fill

PAGE, OFFLINE_FILE = "index.html", "offline.html"
LONGEST_TITLE = 100  # characters that may name the offline copy
LARGEST_FILE = 25_000_000  # bytes; the tightest limit among common static hosts


def hosted_files(site: Site) -> dict[str, bytes]:
    files = linked_files(site) | dict(site.goldens) | {".nojekyll": b""}
    links = []
    if len(offline := one_file(site)) <= LARGEST_FILE:
        title = site.values["page"].title
        name = f"{title}.html" if len(title) <= LONGEST_TITLE else OFFLINE_FILE
        files[OFFLINE_FILE], links = offline, [("page.offline", OFFLINE_FILE, name)]
    files[PAGE] = hosted_page(site, links)
    for path, data in files.items():
        if len(data) > LARGEST_FILE:
            raise LabpressError(
                f"{path} would be {len(data) / 1e6:.1f} MB, and some hosts refuse a file over "
                f"{LARGEST_FILE // 10**6} MB. Make it smaller, or build with --single-file."
            )
    return files


def linked_files(site: Site) -> dict[str, bytes]:
    return dict([site.script, *site.media, *site.late, *site.downloads.values()])


def hosted_page(site: Site, links: Sequence[tuple[str, str, str]] = (), head: str = "") -> bytes:
    """Each link has its word, its address, and the name to save it under. `head` is HTML."""
    links = [*links, *((word, file.path, "") for word, file in site.downloads.items())]
    form = {"policy": policy(site.allowed, own=["'self'"]), "script": site.script.path}
    return fill("page.html", **site.values, **form, links=links, head=head).encode() + ENDING
