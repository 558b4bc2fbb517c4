"""A web server that only this machine can reach."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Any

HOST = "127.0.0.1"
SUB_PATH = "/any/sub-path/"


class Server(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use
    request_queue_size = 64

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own looks up the host's name, at times slowly

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # browsers hang up as they please
            super().handle_error(request, client_address)


@contextmanager
def listening(handler: Callable[..., BaseHTTPRequestHandler], port: int = 0) -> Iterator[str]:
    """Answer requests in the background, at the origin that this yields."""
    with Server((HOST, port), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_address[1]}"
        finally:
            server.shutdown()


@contextmanager
def static_host(folder: Path) -> Iterator[str]:
    """The poorest of hosts: a sub-path, no compression, and text/plain for scripts and fonts."""

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            if not path.startswith(SUB_PATH):
                return ""
            return super().translate_path("/" + path.removeprefix(SUB_PATH))

        def guess_type(self, path: Any) -> str:
            # No browser sniffs these.
            kinds = {".html": "text/html", ".css": "text/css", ".svg": "image/svg+xml"}
            return kinds.get(Path(path).suffix, "text/plain")

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with listening(lambda *request: Handler(*request, directory=folder)) as origin:
        yield origin + SUB_PATH
