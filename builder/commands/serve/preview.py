"""The last good build, served from memory, and a stream of news about later ones."""

import json
import re
from functools import partial
from http.server import BaseHTTPRequestHandler
from threading import Condition
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from builder.assets import content_hash
from builder.publish.book import Book
from builder.publish.hosted import PAGE
from builder.publish.media import media_type
from builder.toolchain import SITE_ASSETS

NEWS = "/.labpress/news"
SCRIPT = "/.labpress/reload.js"
LISTENER = f'<script defer src="{SCRIPT}" data-version="%s"></script>'
LISTENING = {"connect-src": [f"http://{host}:*{NEWS}" for host in ("127.0.0.1", "localhost")]}
GONE = "This page is no longer in the book."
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
        self.files: dict[str, bytes] = {}
        self._last_files: dict[str, bytes] = {}
        self._book: Book | None = None
        self._error = ""
        self._changed = Condition()

    def show(self, book: Book) -> None:
        files = book.shared_files()
        with self._changed:
            # An open page may still ask for the files of the build before.
            if files.keys() != self._last_files.keys():
                self.files, self._last_files = self._last_files, files
            self.files = self.files | files
            self._book, self._error = book, ""
            self._changed.notify_all()

    def fail(self, error: str) -> None:
        with self._changed:
            self._error = error
            self._changed.notify_all()

    def has(self, url: str) -> bool:
        return url in self._book.pages if self._book else url.endswith(".html")

    def news(self, url: str) -> News:
        """A page is filled in only when someone looks at it."""
        if not (self._book and (page := self._book.pages.get(url))):
            return News(error=self._error or (GONE if self._book else ""))
        # A lengthy page is laid out once, in slices, and a patch would be left out of that.
        values, allowed = {**page.values, "lengthy": False}, {**page.allowed, **LISTENING}
        html = self._book.html(page._replace(values=values, allowed=allowed), head=LISTENER)
        version = content_hash(html)
        return News(version, html.decode().replace(LISTENER, LISTENER % version, 1), self._error)

    def news_after(self, known: News | None, url: str) -> News | None:
        with self._changed:
            return self._changed.wait_for(
                lambda: news if (news := self.news(url)) != known else None, HEARTBEAT_SECONDS
            )


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def __init__(self, preview: Preview, *request: Any) -> None:
        self.preview = preview
        super().__init__(*request)

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        path = unquote(address.path)
        if not OWN_HOST.fullmatch(self.headers.get("Host", "")):
            self.send_error(403, "Open this preview at 127.0.0.1 or localhost")
        elif path == NEWS:
            self._stream_news(_page_at(unquote(address.query)))
        elif path == SCRIPT:
            self._send(path, (SITE_ASSETS / "js/serve/reload.js").read_bytes())
        elif self.preview.has(url := _page_at(path)):
            self._send(url, self.preview.news(url).page.encode())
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

    def _stream_news(self, url: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        told = None
        while True:
            news = self.preview.news_after(told, url)
            message = f"data: {json.dumps(news._asdict())}" if news else ": no news"
            self.wfile.write(f"retry: 500\n{message}\n\n".encode())
            told = news or told


def _page_at(path: str) -> str:
    return path[1:] if path.endswith(".html") else path[1:] + PAGE
