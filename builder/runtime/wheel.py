"""What a wheel holds."""

import io
import re
import zipfile
from email.message import Message
from email.parser import BytesHeaderParser
from functools import cached_property
from hashlib import sha256
from pathlib import PureWindowsPath

from builder.listing import Files
from builder.problems import LabpressError
from builder.runtime.pyodide import unzip

LARGEST = 250_000_000  # bytes, unpacked
LICENCE_FILE = re.compile(r"(?i)\.dist-info/(licen[cs]es/|licen[cs]e|copying|notice|authors)")


class Wheel:
    def __init__(self, data: bytes, label: str) -> None:
        self.sha256 = sha256(data).hexdigest()
        try:
            size = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if size > LARGEST:
                raise LabpressError(f"{label} unpacks to more than {LARGEST // 10**6} MB.")
            self._entries = unzip(data)
            self.name, self.version = self.metadata["Name"], self.metadata["Version"]
        except (zipfile.BadZipFile, StopIteration):
            raise LabpressError(f"{label} is not a wheel, or it is damaged.") from None
        for path in map(PureWindowsPath, self._entries):
            if path.anchor or ".." in path.parts:
                raise LabpressError(f"{label} holds a file outside its own folder: {path}")

    @cached_property
    def metadata(self) -> Message:
        path = next(p for p in self._entries if re.fullmatch(r"[^/]+-info/METADATA", p))
        return BytesHeaderParser().parsebytes(self._entries[path])

    @property
    def files(self) -> Files:
        """As installed in site-packages."""
        moved = {
            re.sub(r"^[^/]+\.data/(purelib|platlib)/", "", path): data
            for path, data in self._entries.items()
        }
        return {path: data for path, data in moved.items() if not re.match(r"[^/]+\.data/", path)}

    @property
    def compiled(self) -> bool:
        return any(path.endswith(".so") for path in self._entries)

    @property
    def licence(self) -> str:
        texts = [
            f"[{path.partition('/')[2]}]\n\n{data.decode(errors='replace')}"
            for path, data in sorted(self._entries.items())
            if LICENCE_FILE.search(path)
        ]
        named = self.metadata["License-Expression"] or self.metadata["License"]
        return "\n\n".join(texts) or f"Licence: {named or 'not stated in the wheel'}"
