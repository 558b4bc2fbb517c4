import os
import shutil
import subprocess
import sys

import pytest

from builder import cache
from builder.cache import cache_folder, recall, remember, remember_folder
from builder.fingerprints import fingerprint

FILL = """
import os, sys, time
from builder import cache
from builder.cache import remember_folder

def fill(folder):
    (folder / "a").write_text("first")
    print("filled", flush=True)
    if sys.argv[1] == "die":
        os._exit(9)
    time.sleep(0.3)
    (folder / "b").write_text("second")

print(sorted(file.name for file in remember_folder("things", "a" * 64, fill).iterdir()))
"""


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("LABPRESS_CACHE", str(tmp_path))


def start_filling(how):
    return subprocess.Popen([sys.executable, "-c", FILL, how], stdout=subprocess.PIPE, text=True)


def test_a_fingerprint_depends_on_where_its_parts_end():
    assert fingerprint("ab", "c") != fingerprint("a", "bc")


@pytest.mark.parametrize("harm", [lambda data: data[:-1], lambda data: b"", bytes.swapcase])
def test_a_damaged_entry_is_made_again(harm):
    assert remember("things", "key", lambda: b"first") == b"first"
    assert remember("things", "key", lambda: b"unused") == b"first"
    [entry] = (cache_folder() / "things").iterdir()
    entry.write_bytes(harm(entry.read_bytes()))
    assert recall("things", "key") is None
    assert remember("things", "key", lambda: b"second") == b"second"


@pytest.mark.parametrize(
    "harm",
    [
        lambda folder: (folder / "deep/file").write_text("goon"),
        lambda folder: (folder / "deep/file").unlink(),
        lambda folder: (folder / "deep/file").rename(folder / "file"),
        lambda folder: (folder / "stray").touch(),
        shutil.rmtree,
    ],
)
def test_a_damaged_folder_is_made_again(harm):
    fills = []

    def fill(folder):
        fills.append(folder)
        (folder / "deep").mkdir()
        (folder / "deep/file").write_text("good")

    remember_folder("things", "a" * 64, fill)
    harm(remember_folder("things", "a" * 64, fill))
    assert len(fills) == 1
    folder = remember_folder("things", "a" * 64, fill)
    assert len(fills) == 2
    assert [file.name for file in folder.rglob("*")] == ["deep", "file"]
    assert (folder / "deep/file").read_text() == "good"


def test_after_a_killed_build_two_at_once_fill_a_folder_once():
    assert start_filling("die").communicate()[0] == "filled\n"
    builds = [start_filling("finish"), start_filling("finish")]
    outputs = sorted(build.communicate()[0] for build in builds)
    assert outputs == ["['a', 'b']\n", "filled\n['a', 'b']\n"]
    assert not list(cache_folder().rglob("*draft*"))


def test_a_full_cache_drops_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 350_000)
    monkeypatch.setattr(cache, "TRIM_EVERY", 2**256)
    keys = [fingerprint(str(age)) for age in range(6)]
    for age, key in enumerate(keys):
        remember("things", key, lambda: bytes(100_000))
        os.utime(cache._entry("things", key), (1000 - age, 1000 - age))
    remember("wheels", keys[0], lambda: b"a download")
    stranger = cache_folder() / "things" / fingerprint("another program's")
    stranger.write_text("mine")
    for file in (stranger, cache._entry("wheels", keys[0])):
        os.utime(file, (0, 0))

    recall("things", keys[5])
    cache.trim()
    assert [age for age, key in enumerate(keys) if recall("things", key)] == [0, 1, 5]
    assert recall("wheels", keys[0]) and stranger.exists()


def test_the_cache_stops_growing(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 200_000)
    monkeypatch.setattr(cache, "TRIM_EVERY", 50_000)
    for edit in range(300):
        cache.store("things", fingerprint(str(edit)), b"%10000d" % edit)
    assert 10 <= len(list((cache_folder() / "things").iterdir())) <= 40
