"""The user's cache folder: slow results, stored under a hash of all they depend on."""

import os
import pickle
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

from platformdirs import user_cache_dir
from zlib_ng.zlib_ng import crc32

from builder.fingerprints import fingerprint, folder_fingerprint

FORMAT = "3"  # of an entry: its pickle, then the checksum of that
WHOLE = 0x2144DF1C  # the CRC-32 of any bytes that are followed by their own
MOST_BYTES = 1_000_000_000  # past this, the entries that were used longest ago are dropped
TRIM_EVERY = 50_000_000  # bytes stored, on average
BLOCK = 4096  # what the disk spends on even the smallest file
NEVER_DROPPED = ("npm", "wheels", "packages")  # downloads, so that later builds work offline


def cache_folder() -> Path:
    return _resolved(os.environ.get("LABPRESS_CACHE"))


@cache
def _resolved(named: str | None) -> Path:
    return Path(named or user_cache_dir("labpress")).expanduser().resolve()


def recall(kind: str, key: str) -> Any:
    """The stored value, or None if it is missing or damaged."""
    file = _entry(kind, key)
    with suppress(OSError):  # the cache may be read-only
        os.utime(file)  # so that `trim` drops it last
    with suppress(FileNotFoundError), mapped(file) as data:
        return pickle.loads(data) if _is_whole(data) else None


def holds(kind: str, key: str) -> bool:
    with suppress(OSError):
        os.utime(_entry(kind, key))
    return _entry(kind, key).is_file()


def _entry(kind: str, key: str) -> Path:
    return cache_folder().joinpath(kind, fingerprint(FORMAT, key))


@contextmanager
def mapped(file: Path) -> Iterator[bytes | mmap]:
    """A file's bytes. For megabytes this is several times as fast as reading them."""
    with file.open("rb", buffering=0) as opened:
        large = file.stat().st_size > 100_000
        with mmap(opened.fileno(), 0, access=ACCESS_READ) if large else nullcontext() as data:
            yield data or opened.read()


def _is_whole(entry: bytes | mmap) -> bool:
    return crc32(entry) == WHOLE


def store(kind: str, key: str, value: object) -> None:
    file, data = _entry(kind, key), pickle.dumps(value)
    file.parent.mkdir(parents=True, exist_ok=True)
    replace_file(file, data + crc32(data).to_bytes(4, "little"))
    # Trim now and then, by chance, so that processes need not share a count of what they store.
    if crc32(data) % TRIM_EVERY < len(data) + BLOCK:
        trim()


def trim() -> None:
    """Keep the entries that were used last, up to MOST_BYTES."""
    entries = []
    for file in cache_folder().glob("*/" + "[0-9a-f]" * 64):
        with suppress(OSError):  # another build is trimming too
            if file.parent.name not in NEVER_DROPPED:
                status = file.stat()
                entries.append((status.st_mtime, status.st_size + BLOCK, file))
    total = 0
    for _, size, file in sorted(entries, reverse=True):
        total += size
        with suppress(OSError):
            # LABPRESS_CACHE may name a folder with other files, and only ours pass this test.
            if total > MOST_BYTES and _is_whole(file.read_bytes()):
                file.unlink()


def replace_file(file: Path, data: bytes) -> None:
    """Write so that a reader, or a build that is killed, finds the old bytes or the new."""
    with tempfile.TemporaryDirectory(prefix=".draft", dir=file.parent) as scratch:
        draft = Path(scratch, file.name)
        draft.write_bytes(data)
        draft.replace(file)


def remember[Value](kind: str, key: str, make: Callable[[], Value]) -> Value:
    value: Value | None = recall(kind, key)
    if value is None:
        value = make()
        store(kind, key, value)
    return value


def locked(kind: str, key: str) -> AbstractContextManager[object]:
    """A lock between processes. The system frees it when its holder is killed."""
    from filelock import FileLock

    (cache_folder() / kind).mkdir(parents=True, exist_ok=True)
    return FileLock(cache_folder() / kind / f"{key}.lock")


def remember_folder(kind: str, key: str, fill: Callable[[Path], object]) -> Path:
    """A folder that `fill` made. It is checked by hash, and made again if anything differs.

    The hash is stored last, so the work of a killed build counts as damage.
    """
    folder = cache_folder() / kind / _entry(kind, key).name[:16]  # short, for Windows

    def sound() -> bool:
        return folder.is_dir() and recall(kind, key) == folder_fingerprint(folder)

    if not sound():
        with locked(kind, key):
            if not sound():
                # Installers outlive a killed build, so each attempt has a place of its own.
                for abandoned in folder.parent.glob(f"{folder.name}.draft*"):
                    shutil.rmtree(abandoned, ignore_errors=True)
                with tempfile.TemporaryDirectory("", f"{folder.name}.draft", folder.parent) as work:
                    draft = Path(work, "new")
                    draft.mkdir()
                    fill(draft)
                    if folder.exists():
                        folder.rename(Path(work, "old"))
                    draft.rename(folder)
                store(kind, key, folder_fingerprint(folder))
    return folder
