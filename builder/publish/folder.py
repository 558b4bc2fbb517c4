"""Replacing the site in a folder that may also hold other people's files.

A record in the folder has a checksum of each file that labpress wrote, and no other file is ever
replaced or deleted. New files are drafted in full before any is moved into place, the page goes in
after all that it needs, and what the old page needed is deleted last. So a reader finds a whole
site at every moment, whenever the build stops.
"""

import json
import os
import shutil
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from mmap import mmap
from pathlib import Path, PurePosixPath

from zlib_ng.zlib_ng import crc32

from builder.assets import ASSET_PATH, HASH_LENGTH, content_hash
from builder.cache import locked, mapped
from builder.fingerprints import fingerprint
from builder.problems import LabpressError, disk_failure
from builder.publish.content import Content, pieces_of
from builder.publish.hosted import PAGE
from builder.publish.offline import OFFLINE_FILE

RECORD = ".labpress.json"
RECORD_VERSION = 1
DRAFTS = ".labpress-drafts"
WITHHELD = '<meta name="labpress-solutions" content="withheld">'  # as page.html writes it
SEAL = b"<!--labpress %s-->\n"
SEAL_LENGTH = len(SEAL % b"") + HASH_LENGTH

type Record = dict[str, list[str]]  # a path has several checksums while it is being replaced


def write_folder(
    root: Path,
    files: Mapping[str, Content],
    spare_open_pages: bool = False,
    own: Collection[str] = (),
) -> bool:
    """Make the folder hold these files in place of an earlier site.

    With `spare_open_pages`, the assets of each page that is replaced stay until the next time,
    unless one of the author's `own` files has been withdrawn. Returns whether any stay.
    """
    try:
        root.mkdir(parents=True, exist_ok=True)
        with _lock(root):
            return Folder(root).publish(files, spare_open_pages, own)
    except OSError as error:
        raise disk_failure(error, root) from None


def seal(content: Content) -> bytes:
    """A lone file ends with its own hash, in place of a record."""
    page = bytes(content)
    return page + SEAL % content_hash(page).encode()


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.record, self.own = self._read_record()

    def publish(
        self, files: Mapping[str, Content], spare_open_pages: bool, own: Collection[str]
    ) -> bool:
        marks = {content_hash(os.fsencode(name)) for name in own}
        spare_open_pages &= self.own <= marks
        changed = [path for path, data in files.items() if self._needs_writing(path, data)]
        # Assets go in first and pages last, so that no page lacks what it needs.
        changed.sort(key=lambda path: (not path.startswith("assets/"), _is_page(path)))
        spared = self._needed_by(changed, files) - files.keys() if spare_open_pages else set()
        ours = {path: self.record[path] for path in files if path in self.record}
        unsure = [path for path in ours if len(ours[path]) > 1 or not path.startswith("assets/")]
        ours |= {path: self.record[path] for path in spared}
        ours |= {path: [_checksum(*pieces_of(files[path]))] for path in [*changed, *unsure]}
        if list(files) == [PAGE]:
            ours = {}  # a lone file needs no record: see `seal`

        drafts = self.root / DRAFTS
        shutil.rmtree(drafts, ignore_errors=True)  # those of a build that was killed
        drafts.mkdir()
        try:
            for number, path in enumerate(changed):
                _write(drafts / str(number), files[path])
            # While files are moved, the record must know both the old and the new as ours.
            both = {
                path: sorted({*self.record.get(path, ()), *ours.get(path, ())})
                for path in self.record | ours
            }
            self._write_record(both, self.own | marks)
            for number, path in enumerate(changed):
                (self.root / path).parent.mkdir(parents=True, exist_ok=True)
                (drafts / str(number)).replace(self.root / path)
            for path in self.record.keys() - files.keys() - spared:
                self._remove(path)
            self._write_record(ours, marks)
        finally:
            shutil.rmtree(drafts, ignore_errors=True)
        return bool(spared)

    def _needed_by(self, changed: list[str], files: Mapping[str, Content]) -> set[str]:
        """The assets that the old versions of the changed pages need."""
        pages = [self.root / path for path in changed if _is_page(path)]
        texts = [page.read_text(encoding="utf-8") for page in pages if page.is_file()]
        if WITHHELD.encode() in bytes(files.get(PAGE, b"")):  # downloads may hold the solutions
            texts = [text for text in texts if WITHHELD in text]
        return {path for text in texts for path in ASSET_PATH.findall(text)} & self.record.keys()

    def _needs_writing(self, path: str, wanted: Content) -> bool:
        file = self.root / path
        if not os.path.lexists(file):
            return True
        if path == ".nojekyll":  # only its presence counts
            return False
        if _holds(file, wanted):
            return False
        if self._is_ours(path):
            return True
        if path.startswith("assets/") and path in self.record and not file.is_symlink():
            return True  # its name is the hash of what it should hold, so this is damage
        state = "has changed since labpress wrote it" if path in self.record else "already exists"
        raise LabpressError(
            f"{file} {state}, and labpress never overwrites a file that is not its own. "
            "Move or delete it, or name another folder with -o."
        )

    def _is_ours(self, path: str) -> bool:
        file = self.root / path
        if file.is_symlink() or not file.is_file():
            return False
        with mapped(file) as data:
            recorded = _checksum(data) in self.record.get(path, ())
            return recorded or (path == PAGE and seal(data[:-SEAL_LENGTH]) == data[:])

    def _remove(self, path: str) -> None:
        if self._is_ours(path):
            (self.root / path).unlink()
            with suppress(OSError):  # it holds other files
                for folder in PurePosixPath(path).parents[:-1]:
                    (self.root / folder).rmdir()

    def _read_record(self) -> tuple[Record, set[str]]:
        """With a hash of the name of each file of the author's that the site holds."""
        file = self.root / RECORD
        if not os.path.lexists(file):
            return {}, set()
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            stored = json.loads(file.read_bytes())
            if stored["version"] == RECORD_VERSION:
                files = {path: [*known] for path, known in stored["files"].items() if _inside(path)}
                return files, {*stored.get("own", ())}
        raise LabpressError(
            f"{file} is damaged or comes from a newer labpress, so it is unclear which files may "
            "be replaced. Delete the old site, or name another folder with -o."
        )

    def _write_record(self, record: Record, own: set[str]) -> None:
        if not record:
            (self.root / RECORD).unlink(missing_ok=True)
            return
        draft = self.root / DRAFTS / RECORD
        stored = {"version": RECORD_VERSION, "files": record} | (
            {"own": sorted(own)} if own else {}
        )
        _write(draft, json.dumps(stored, sort_keys=True).encode() + b"\n")
        draft.replace(self.root / RECORD)


def _is_page(path: str) -> bool:
    return path.endswith(".html") and path != OFFLINE_FILE


def _holds(file: Path, data: Content) -> bool:
    if not (file.is_file() and file.stat().st_size == len(data)):
        return False
    with file.open("rb") as opened:
        return all(opened.read(len(piece)) == piece for piece in pieces_of(data))


def _write(file: Path, data: Content) -> None:
    with file.open("wb") as opened:
        with suppress(AttributeError, OSError):  # reserving the space first is far faster on Linux
            os.posix_fallocate(opened.fileno(), 0, len(data))
        opened.writelines(pieces_of(data))


def _checksum(*pieces: bytes | mmap) -> str:
    crc = 0
    for piece in pieces:
        crc = crc32(piece, crc)
    return f"{sum(map(len, pieces))}:{crc:08x}"


def _inside(path: str) -> bool:
    parts = PurePosixPath(path).parts
    return not Path(path).anchor and ".." not in parts and "\\" not in path


@contextmanager
def _lock(folder: Path) -> Iterator[None]:
    """Builds take turns. The system frees the lock of one that is killed."""
    if sys.platform == "win32":
        with locked("locks", fingerprint(str(folder.resolve()))):
            yield
    else:  # locking the folder itself leaves no file in it, and spares a slow import
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
