"""The last good build, served from memory, and a stream of news about later ones."""

import json
import re
from collections import deque
from dataclasses import dataclass, field, replace
from functools import partial
from http.server import BaseHTTPRequestHandler
from threading import Condition, Event, Lock
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from builder.assets import Asset, content_hash
from builder.cache import StaleCache
from builder.commands.serve.outlines import Cut, cut, outlines
from builder.publish import Site, hosted_page
from builder.publish.media import media_type
from builder.publish.policy import HEAD_MARK
from builder.toolchain import SITE_ASSETS

NEWS = "/.labpress/news"
SCRIPT = "/.labpress/reload.js"
HEARTBEAT_SECONDS = 15  # only a write shows that a page has gone
REMEMBERED = 10  # editions from which a page that was out of sight can still be patched
READING = Lock()  # an asset may be baked as it is read, and an oven takes one request at a time
# A page from elsewhere can point its own name at this machine, and would then read the draft.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
BLANK = Site(
    f'<!doctype html><html lang="en"><head><meta charset="utf-8">{HEAD_MARK}'
    "<title>labpress</title></head><body></body></html>".encode(),
    assets=[],
    files={},
)


@dataclass(frozen=True)
class Edition:
    site: Site = BLANK
    version: str = ""
    error: str = ""
    assets: dict[str, Asset] = field(default_factory=dict)
    pieces: Cut = field(default_factory=list)  # of its page

    def news(self, shown: Self | None, whole: bool) -> str:
        """For a page that shows an earlier edition, or with None, one that is now forgotten."""
        news: dict[str, object] = {"version": self.version, "error": self.error}
        if shown and shown.version != self.version:
            pages = shown.pieces, self.pieces
            before, after = (
                (b"".join(page).decode() for page in pages) if whole else outlines(*pages)
            )
            news["change"] = {
                "from": shown.version,
                "before": before,
                "after": after,
                "whole": whole,
            }
        return json.dumps(news)

    def differs_from(self, other: Self | None) -> bool:
        return other is None or (self.version, self.error) != (other.version, other.error)

    def page(self, host: str) -> bytes:
        script = f'<script defer src="{SCRIPT}" data-version="{self.version}"></script>'
        allowed = dict(self.site.allowed)
        allowed["connect-src"] = [*allowed.get("connect-src", ()), f"http://{host}{NEWS}"]
        html = self.site.html.replace(HEAD_MARK.encode(), (HEAD_MARK + script).encode(), 1)
        return b"".join(hosted_page(self.site._replace(html=html, allowed=allowed)))

    def file(self, path: str) -> bytes | None:
        with READING:
            return self.assets[path].read() if path in self.assets else self.site.files.get(path)


class Preview:
    def __init__(self) -> None:
        self.edition = Edition()
        self.handler = partial(Handler, self)
        self.stale = Event()  # a file of this edition cannot be made again: build anew
        self._changed = Condition()
        self._recent = deque[Edition](maxlen=REMEMBERED)

    def show(self, site: Site) -> bool:
        """Whether this is news."""
        # An open page may still ask for the files of the build before.
        assets = {asset.path: asset for asset in [*self.edition.site.assets, *site.assets]}
        page = b"".join(hosted_page(site))
        return self._publish(Edition(site, content_hash(page), "", assets, cut(page)))

    def fail(self, error: str) -> bool:
        return self._publish(replace(self.edition, error=error))

    def file(self, path: str) -> bytes | None:
        try:
            return self.edition.file(path)
        except StaleCache:
            self.stale.set()
            return None

    def recent(self, version: str) -> Edition | None:
        with self._changed:
            return next((each for each in self._recent if each.version == version), None)

    def next_edition(self, known: Edition | None) -> Edition | None:
        with self._changed:
            new = self._changed.wait_for(
                lambda: self.edition.differs_from(known), HEARTBEAT_SECONDS
            )
            return self.edition if new else None

    def _publish(self, edition: Edition) -> bool:
        with self._changed:
            before, self.edition = self.edition, edition
            if edition.version != before.version:
                self._recent.append(edition)
            self._changed.notify_all()
        return edition.differs_from(before)


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def __init__(self, preview: Preview, *request: Any) -> None:
        self.preview = preview
        super().__init__(*request)

    def do_GET(self) -> None:
        edition, host = self.preview.edition, self.headers.get("Host", "")
        path = unquote(urlsplit(self.path).path)
        if not OWN_HOST.fullmatch(host):
            self.send_error(403, "Open this preview at 127.0.0.1 or localhost")
        elif path == NEWS:
            query = dict(parse_qsl(urlsplit(self.path).query))
            self._stream_news(self.preview.recent(query.get("from", "")), "whole" in query)
        elif path == SCRIPT:
            self._send(path, (SITE_ASSETS / "js/serve/reload.js").read_bytes())
        elif path in ("/", "/index.html"):
            self._send("index.html", edition.page(host))
        elif (data := self.preview.file(path[1:])) is not None:
            self._send(path, data)
        else:
            self.send_error(404)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _send(self, path: str, data: bytes) -> None:
        lasting = path.startswith("/assets/")
        self.send_response(200)
        self.send_header("Content-Type", media_type(path))
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "max-age=86400, immutable" if lasting else "no-cache")
        self.end_headers()
        self.wfile.write(data)

    def _stream_news(self, shown: Edition | None, whole: bool) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        told = None
        while True:
            edition = self.preview.next_edition(told)
            message = (
                f"data: {edition.news(told or shown, whole and not told)}"
                if edition
                else ": no news"
            )
            self.wfile.write(f"retry: 500\n{message}\n\n".encode())
            told = edition or told
