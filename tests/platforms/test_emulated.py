"""Windows under Wine, and Linux on Arm under QEMU."""

import json
import time
from pathlib import Path

import pytest

from builder.commands.verify.built import read_pages
from lab_core.kit.replies.abridged import digest
from tests.folders import contents

pytestmark = pytest.mark.emulators

REPLAY = Path(__file__).with_name("replay.py")
STUCK = """
import subprocess, sys
waiting = "open(r'{}', 'w').close(); import time; time.sleep(1000)"
subprocess.Popen([sys.executable, "-c", waiting])
while True:
    pass
"""
CTRL_C_ONCE_STUCK = """
import os, signal, tempfile, threading, time
from builder.cli import main

def press():
    while not os.path.exists("stuck"):
        time.sleep(0.05)
    signal.raise_signal(signal.SIGINT)

tempfile.tempdir = os.path.abspath("scratch")
threading.Thread(target=press, daemon=True).start()
main(["build", "project"])
"""


@pytest.mark.parametrize("which", ["sample", "unsampled"])
@pytest.mark.parametrize(("name", "platform"), [("windows", "win-amd64"), ("arm", "linux-aarch64")])
def test_the_chapters_goldens_have_the_same_bytes(
    request, chapter, tmp_path, name, platform, which
):
    [page] = read_pages(chapter)
    goldens = [golden for golden in page.goldens if not golden.untried]
    assert len(goldens) > 300
    if which == "sample":  # a sweep takes QEMU a minute
        goldens = [golden for golden in goldens if golden.request.get("lab") != "sweep"][::12]
    (tmp_path / "requests").write_text(json.dumps([golden.request for golden in goldens]))
    request.getfixturevalue(name)(REPLAY, "requests", "replies", cwd=tmp_path)
    seen, replies = json.loads((tmp_path / "replies").read_bytes())
    assert seen == platform
    pairs = zip(goldens, replies, strict=True)
    assert [g.name for g, reply in pairs if reply != g.reply and digest(reply) != g.digest] == []


def test_windows_builds_the_starter_which_then_verifies(windows, labpress, build_site, tmp_path):
    windows("-m", "builder", "new", "α", cwd=tmp_path)
    assert "α" in windows("-m", "builder", "build", "--strict", cwd=tmp_path / "α").stdout
    verified = labpress("verify", tmp_path / "α/dist")
    assert verified.stdout.count(" identical") == 3, verified.stderr
    assert contents(tmp_path / "α/dist") == contents(build_site(tmp_path / "α"))


def test_windows_ends_a_stuck_job_and_all_that_it_started(windows, tmp_path):
    for folder in ("project/labs", "scratch"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "project/index.md").write_text("```{lab} stuck\n```")
    (tmp_path / "project/labs/stuck.py").write_text(STUCK.format(f"Z:{tmp_path / 'stuck'}"))
    assert "Aborted" in windows("-c", CTRL_C_ONCE_STUCK, cwd=tmp_path, check=False).stderr
    assert time.time() - (tmp_path / "stuck").stat().st_mtime < 60  # not by the job's own limit
    assert list((tmp_path / "scratch").iterdir()) == []  # Windows keeps a folder that is in use
