"""From an assembled page to the files that are published."""

import re
from collections.abc import Collection, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from builder.assets import Asset
from builder.goldens import INDEX_FILE
from builder.problems import LabpressError
from builder.publish.checksums import seal
from builder.publish.folder import PAGE, Folder
from builder.publish.marks import at_marks
from builder.publish.pieces import Pieces, size_of, spliced
from builder.publish.policy import policy_tag
from builder.publish.single import one_file
from lab_core.kit.words import say

OFFLINE_FILE = "offline.html"
TITLE = re.compile(rb'<title>([^<"]+)</title>')
LONGEST_TITLE = 100  # characters that may name the offline copy
LARGEST_FILE = 25_000_000  # bytes; the tightest limit among common static hosts


class Site(NamedTuple):
    html: bytes  # with the marks of builder.publish.marks
    assets: list[Asset]  # all that the page may load
    files: dict[str, bytes]  # those with fixed names: the index of goldens, and the notices
    goldens: Sequence[Asset] = ()  # which only `verify` reads
    # What the author has allowed, as sources by directive: {"img-src": ["https://a.example"]}
    allowed: Mapping[str, Collection[str]] = {}


def write_site(site: Site, folder: Path, single_file: bool = False) -> Path:
    """Make `folder` hold this site in place of an earlier one, and return the page."""
    with Folder.locked(folder) as target:
        assets = {asset.path: target.held(asset.path) or asset.read() for asset in site.assets}
        if single_file:
            target.publish({PAGE: [_single_file(site, assets)]})
        else:
            # An asset's name stands for its content, so one that is there needs no comparing.
            kept = {each.path for each in [*site.assets, *site.goldens] if target.holds(each.path)}
            new = {path: data for path, data in assets.items() if path not in kept}
            new |= {each.path: each.read() for each in site.goldens if each.path not in kept}
            target.publish(_hosted(site, assets, new), kept)
    return folder / PAGE


def hosted_page(site: Site, offline_link: str = "") -> Pieces:
    policy = policy_tag(site.allowed, own=["'self'"])
    return spliced(site.html, at_marks(site.html, policy, offline_link))


def _single_file(site: Site, assets: dict[str, bytes]) -> bytes:
    from builder.publish.carried import goldens_block

    index = site.files.get(INDEX_FILE)
    appendix = goldens_block(index, site.goldens) if index else b""
    return seal(b"".join(one_file(site.html, assets, site.files, site.allowed, appendix)))


def _hosted(site: Site, assets: dict[str, bytes], new: dict[str, bytes]) -> dict[str, Pieces]:
    """The two pages, the files with fixed names, and the `new` assets."""
    whole = {**new, **site.files, ".nojekyll": b""}
    files: dict[str, Pieces] = {path: [data] for path, data in whole.items()}
    offline = one_file(site.html, assets, site.files, site.allowed)
    if size_of(offline) <= LARGEST_FILE:
        files[OFFLINE_FILE] = offline
    files[PAGE] = hosted_page(site, _offline_link(site) if OFFLINE_FILE in files else "")
    for path, pieces in files.items():
        if (size := size_of(pieces)) > LARGEST_FILE:
            raise LabpressError(
                f"{path} would be {size / 1e6:.1f} MB, and some hosts refuse a file over "
                f"{LARGEST_FILE // 10**6} MB. Make it smaller, or build with --single-file."
            )
    return files


def _offline_link(site: Site) -> str:
    title = found[1].decode() if (found := TITLE.search(site.html)) else ""
    name = f"{title}.html" if 0 < len(title) <= LONGEST_TITLE else OFFLINE_FILE
    return f'<a href="{OFFLINE_FILE}" download="{name}">{escape(say("page.offline"))}</a>'
