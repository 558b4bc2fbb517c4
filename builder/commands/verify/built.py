"""Reading a built site back: its goldens, and any file that is not as the build left it."""

import json
import lzma
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

from builder.assets import ASSET_PATH, content_hash
from builder.goldens import INDEX_FILE, INDEX_VERSION, Golden, PageGoldens
from builder.problems import LabpressError
from builder.publish.hosted import PAGE
from builder.publish.inline_goldens import goldens_in, sources_in
from builder.publish.offline import OFFLINE_FILE
from builder.runtime.sources import READABLE

CONFIG = b'id="labpress-config">'
BLOCK = re.compile(rb'<script type="text/plain" data-asset="([^"]+)">(labpressAsset\([^<]*)')
UNREADABLE = (
    *(ValueError, LookupError, TypeError, AttributeError),
    *(lzma.LZMAError, zlib.error, BadZipFile),
)


class BuiltPage(NamedTuple):
    folder: Path  # the site's
    url: str
    source: str
    is_single_file: bool
    copy: Path | None  # the page as one file, which may be the page itself
    goldens: list[Golden]
    sources: Mapping[str, str]  # the Python that made the goldens
    damage: list[str]  # of the whole site

    def clues_to(self, golden: Golden) -> dict[str, Sequence[tuple[str, int]]]:
        """A cell has its own, and the goldens of a lab share theirs."""
        lab = golden.request.get("lab")
        kin = [each for each in self.goldens if lab and each.request.get("lab") == lab] or [golden]
        return {name: places for each in kin for name, places in each.clues.items()}


def read_pages(path: Path) -> list[BuiltPage]:
    """Those that run Python. `path` is a site's folder, or one of its pages."""
    page = (path / PAGE if path.is_dir() else path).absolute()
    if not page.is_file():
        raise LabpressError(f"There is no site at {path}. Run `labpress build` first.")
    try:
        pages = _read(page)
    except UNREADABLE as error:
        raise LabpressError(f"The goldens of {path} are damaged ({error}). Build again.") from None
    named = [each for each in pages if each.folder / each.url == page or each.copy]
    return pages if path.is_dir() else named


def _read(page: Path) -> list[BuiltPage]:
    html = page.read_bytes()
    config = json.loads(_config_in(html) or "null")
    if config and not config.keys() & {"runtime", "root"}:
        return []  # a lone page with no Python
    folder = page.parents[config.get("root", "").count("/") if config else 0]
    inline = goldens_in(html)
    if not inline and not (folder / INDEX_FILE).is_file():
        raise LabpressError(
            f"{page} has no {INDEX_FILE} in it or beside it. Verify the folder that "
            "`labpress build` wrote, or the file that `labpress build --single-file` wrote."
        )
    first, *lines = inline.splitlines() if inline else [(folder / INDEX_FILE).read_bytes()]
    index = json.loads(first)
    if index["version"] not in (1, INDEX_VERSION):
        raise LabpressError(f"{page} was built by another version of labpress. Build it again.")
    if not inline:
        return _read_folder(folder, index)
    goldens = [*map(_golden_of_version_1, index["goldens"]), *map(_golden, lines)]
    sources = sources_in(html)
    damage = [*_lacked_by(html, html), *_changes(payloads_in(html), sources)]
    return [BuiltPage(folder, page.name, "", True, page, goldens, sources, damage)]


def _read_folder(folder: Path, index: dict[str, Any]) -> list[BuiltPage]:
    if index["version"] == 1:
        index["pages"] = [{"url": PAGE, "source": "", "goldens": index["goldens"], "sources": {}}]
    listed = [PageGoldens(**page) for page in index["pages"]]
    sources = index["sources"] | {path: text for p in listed for path, text in p.sources.items()}
    names = [*index["assets"], *(page.url for page in listed)]
    files = {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
    damage = [f"{name} is missing." for name in names if name not in files]
    damage += _changes(files, sources)
    offline = folder / OFFLINE_FILE
    whole = offline.read_bytes() if offline.is_file() else b""
    if copies := payloads_in(whole):
        faults = [*_lacked_by(whole, files.get(PAGE, b"")), *_changes(copies, sources)]
        damage += [f"{OFFLINE_FILE}: {line}" for line in faults]

    def goldens_in_file(name: str) -> list[Golden]:
        try:
            if index["version"] == 1:
                return list(map(_golden_of_version_1, json.loads(files[name])))
            return list(map(_golden, lzma.decompress(files[name]).splitlines()))
        except UNREADABLE:
            damage.extend([f"{name} is no longer a list of goldens."] * (name in files))
            return []

    copy = offline if copies else None
    return [
        BuiltPage(folder, url, source, False, copy, goldens, sources, damage)
        for url, source, paths, _ in listed
        for goldens in [[golden for name in paths for golden in goldens_in_file(name)]]
    ]


def _config_in(page: bytes) -> bytes:
    return page.partition(CONFIG)[2].partition(b"<")[0]


def _lacked_by(single_file: bytes, page: bytes) -> list[str]:
    """A single file must hold all that the page may load. A name stands for the file's bytes."""
    held = {path.decode() for path in re.findall(rb'data-asset="([^"]+)">', single_file)}
    wanted = {path for each in (single_file, page) for path in _scripts_of(each)}
    return [f"{path} is missing." for path in sorted(wanted - held)]


def _scripts_of(page: bytes) -> list[str]:
    return [path for path in ASSET_PATH.findall(_config_in(page).decode()) if path.endswith(".js")]


def payloads_in(page: bytes) -> dict[str, bytes]:
    return {path.decode(): data for path, data in BLOCK.findall(page)}


def _golden(line: bytes) -> Golden:
    return Golden(**json.loads(line))


def _golden_of_version_1(fields: dict[str, Any]) -> Golden:
    """In a single file it had only a hash of the whole frame in place of its views."""
    reply = json.loads(fields["reply"])
    if not isinstance(panels := reply.get("panels"), str):
        return Golden(**fields)
    kept = {"link": reply["link"], "result": reply.get("result")}
    digest = panels.removeprefix("hash ")
    kept |= {"hash": digest} if fields["tolerance"] is None else {}
    return Golden(**fields)._replace(reply=json.dumps(kept), digest=digest)


def _changes(files: Mapping[str, bytes], sources: Mapping[str, str]) -> Iterator[str]:
    """An asset's name holds the hash of what the build wrote."""
    for name, data in files.items():
        written = re.search(r"\.([0-9a-f]{12})(\.\w+)?$", name)
        if written and written[1] != content_hash(data):
            yield f"{name} has changed since it was built."
        if name.startswith(tuple(f"assets/{pack}-1." for pack in READABLE)):
            yield from _changed_lines(data, sources)


def _changed_lines(script: bytes, sources: Mapping[str, str]) -> Iterator[str]:
    try:
        shipped = json.loads(script[script.index(b",") + 1 : script.rindex(b")")])["data"]
    except UNREADABLE:
        return  # its hash has told of it
    for path, text in sources.items():
        if not isinstance(shipped.get(path), str):
            continue
        pairs = zip_longest(text.splitlines(), shipped[path].splitlines(), fillvalue="")
        for number, (built, found) in enumerate(pairs, 1):
            if built != found:
                both = f"  built:   {built.strip()}\n  shipped: {found.strip()}"
                yield f"{path}:{number} is not the line that made the goldens.\n{both}"
                break
