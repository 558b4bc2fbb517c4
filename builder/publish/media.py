"""Media types from a fixed table: the system's own differs from one machine to the next."""

from pathlib import PurePosixPath

MEDIA_TYPES = {
    **{f".{name}": f"image/{name}" for name in ("avif", "bmp", "gif", "jpeg", "png", "webp")},
    **{f".{name}": f"video/{name}" for name in ("mp4", "webm")},
    **{".jpg": "image/jpeg", ".svg": "image/svg+xml", ".woff2": "font/woff2", ".vtt": "text/vtt"},
    **{".mp3": "audio/mpeg", ".m4a": "audio/mp4", ".ogg": "audio/ogg", ".wav": "audio/wav"},
    **{".html": "text/html;charset=utf-8", ".js": "text/javascript;charset=utf-8"},
    **{".txt": "text/plain;charset=utf-8", ".zip": "application/zip"},
}


def media_type(path: str) -> str:
    return MEDIA_TYPES.get(PurePosixPath(path).suffix.lower(), "application/octet-stream")
