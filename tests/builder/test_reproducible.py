"""The same sources give the same bytes, wherever and whenever they are built."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from builder.cache import cache_folder
from tests.folders import contents

ROOT = Path(__file__).parents[2]
ELSEWHERE = {
    "LC_ALL": "C",
    "PYTHONCOERCECLOCALE": "0",
    "PYTHONUTF8": "0",
    "TZ": "Pacific/Kiritimati",
    "PYTHONHASHSEED": "12345",
}


def differing(one, other):
    ours, theirs = contents(one), contents(other)
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


def test_another_folder_locale_zone_and_hash_seed(chapter, labpress, tmp_path):
    copy = shutil.copytree(ROOT / "content", tmp_path / "a b", copy_function=shutil.copyfile)
    finished = labpress("build", cwd=copy, env=ELSEWHERE)
    assert finished.returncode == 0, finished.stderr
    assert differing(chapter, copy / "dist") == []


@pytest.mark.installs
def test_and_with_nothing_in_the_cache(chapter, labpress, tmp_path):
    cold = ELSEWHERE | {"LABPRESS_CACHE": str(tmp_path / "cache")}
    finished = labpress("build", "-o", tmp_path / "site", env=cold, timeout=1800)
    assert finished.returncode == 0, finished.stderr
    assert differing(chapter, tmp_path / "site") == []


def test_no_local_path_is_published(chapter):
    paths = [ROOT / "builder", ROOT / "lab_core", ROOT / "content", cache_folder(), sys.prefix]
    for name, data in contents(chapter).items():
        assert [path for path in [*paths, chapter] if str(path).encode() in data] == [], name


def test_an_edit_to_the_prose_touches_only_the_pages_and_their_notebook(
    chapter, labpress, tmp_path
):
    content = shutil.copytree(ROOT / "content", tmp_path / "content")
    site = shutil.copytree(chapter, tmp_path / "dist")
    with (content / "index.md").open("a") as file:
        file.write("\n\nOne more sentence.\n")
    assert labpress("build", cwd=tmp_path).returncode == 0
    changed = [name for name in differing(chapter, site) if "assets/notebook." not in name]
    assert changed == [".labpress.json", "goldens.json", "index.html", "offline.html"]


KILLED_MIDWAY = """
import os, signal, sys
from builder.cli import main

moved = []
def watch(event, arguments):
    if event == "os.rename" and ".labpress-drafts" in str(arguments[0]):
        moved.append(arguments)
        if len(moved) == 10:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
main()
"""


def test_after_a_killed_build_two_at_once_leave_a_whole_site(chapter, tmp_path):
    arguments = ["build", "-o", site := tmp_path / "site"]
    killed = subprocess.run([sys.executable, "-c", KILLED_MIDWAY, *arguments], cwd=ROOT)
    assert killed.returncode == -signal.SIGKILL
    assert any(site.glob("assets/*")) and not (site / "index.html").exists()
    command = [sys.executable, "-m", "builder", *arguments]
    builds = [subprocess.Popen(command, cwd=ROOT) for _ in range(2)]
    assert [build.wait() for build in builds] == [0, 0]
    assert differing(chapter, site) == []
