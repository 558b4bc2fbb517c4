"""The last good build, served from memory, and a stream of news about later ones."""

import json
import re
from functools import partial
from http.server import BaseHTTPRequestHandler
from threading import Condition
from time import time_ns
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from builder.publish.hosted import hosted_page, linked_files
from builder.publish.media import media_type
from builder.publish.site import Site
from builder.toolchain import SITE_ASSETS

NEWS = "/.labpress/news"
SCRIPT = "/.labpress/reload.js"
LISTENER = f'<script defer src="{SCRIPT}" data-version="%s"></script>'
LISTENING = {"connect-src": [f"http://{host}:*{NEWS}" for host in ("127.0.0.1", "localhost")]}
HEARTBEAT_SECONDS = 15  # only a write shows that a page has gone
# A page from elsewhere can point its own name at this machine, and would then read the draft.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")


class News(NamedTuple):
    version: str = ""
    page: str = f'<!doctype html><html lang="en"><title>labpress</title>{LISTENER % ""}'
    error: str = ""


class Preview:
    def __init__(self) -> None:
        self.handler = partial(Handler, self)
        self.news, self.files = News(), dict[str, bytes]()
        self._site: Site | None = None
        self._changed = Condition()

    def show(self, site: Site) -> None:
        if site == self._site:
            return self.fail("")
        # An open page may still ask for the files of the build before.
        self.files = linked_files(self._site or site) | linked_files(site)
        self._site, version = site, str(time_ns())
        # A lengthy page is laid out once, in slices, and a patch would be left out of that.
        values, allowed = {**site.values, "lengthy": False}, {**site.allowed, **LISTENING}
        page = hosted_page(site._replace(values=values, allowed=allowed), head=LISTENER % version)
        self._tell(News(version, page.decode()))

    def fail(self, error: str) -> None:
        self._tell(self.news._replace(error=error))

    def news_after(self, known: News | None) -> News | None:
        with self._changed:
            new = self._changed.wait_for(lambda: self.news != known, HEARTBEAT_SECONDS)
            return self.news if new else None

    def _tell(self, news: News) -> None:
        with self._changed:
            self.news = news
            self._changed.notify_all()


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def __init__(self, preview: Preview, *request: Any) -> None:
        self.preview = preview
        super().__init__(*request)

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path)
        if not OWN_HOST.fullmatch(self.headers.get("Host", "")):
            self.send_error(403, "Open this preview at 127.0.0.1 or localhost")
        elif path == NEWS:
            self._stream_news()
        elif path == SCRIPT:
            self._send(path, (SITE_ASSETS / "js/serve/reload.js").read_bytes())
        elif path in ("/", "/index.html"):
            self._send("index.html", self.preview.news.page.encode())
        elif (data := self.preview.files.get(path[1:])) is not None:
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

    def _stream_news(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        told = None
        while True:
            news = self.preview.news_after(told)
            message = f"data: {json.dumps(news._asdict())}" if news else ": no news"
            self.wfile.write(f"retry: 500\n{message}\n\n".encode())
            told = news or told
