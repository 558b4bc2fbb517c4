"""Copies of the chapter to edit and build, and a timer for commands."""

import os
import re
import shutil
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

from tests.benchmarks.harness import ROOT

CONTENT = ROOT / "content"
TOOLS = Path(sys.executable).parent
INCLUDE = re.compile(r"^```\{include\} (\S+)\n```$", re.MULTILINE)
LABEL = re.compile(
    r"^:(?:label|name): .*\n|^\(\S+\)=\n|(?<=\$\$) \(\S+\)$|\\label\{.*?\}", re.MULTILINE
)
# A process of its own, since a child's peak memory starts from that of its parent.
TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3)
"""
MARKS = count(time.time_ns())


def timed(*command, cwd=None):
    """Seconds, and the peak memory in MB."""
    compiling = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # or each run might start from source
    printed = subprocess.check_output(
        [sys.executable, "-c", TIMER, *command], cwd=cwd, env=compiling
    )
    return tuple(map(float, printed.split()))


class Chapter:
    """The chapter, `copies` times over, as a labpress project and as an MkDocs one."""

    def __init__(self, folder, copies):
        self.root = shutil.copytree(CONTENT, folder / "content")
        self.site, self.mkdocs = folder / "site", folder / "mkdocs"
        index = (self.root / "index.md").read_text(encoding="utf-8")
        self.sections = INCLUDE.findall(index)
        for copy in range(1, copies):
            for name in self.sections:
                text = LABEL.sub("", self.read(name)).replace("[^", f"[^{copy}-")
                (self.root / f"{copy}-{name}").write_text(
                    f"Copy {copy}.\n\n{text}", encoding="utf-8"
                )
                index += f"\n```{{include}} {copy}-{name}\n```\n"
        (self.root / "index.md").write_text(index, encoding="utf-8")
        (self.mkdocs / "docs").mkdir(parents=True)
        (self.mkdocs / "mkdocs.yml").write_text("site_name: Chapter\n", encoding="utf-8")

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit_prose(self, paragraph=True):
        """Give the longest section a new last paragraph, or the one it has another sentence."""
        name = max(self.sections, key=lambda name: len(self.read(name)))
        text = self.read(name) + "\n" * paragraph + f"Edit {next(MARKS)}.\n"
        (self.root / name).write_text(text, encoding="utf-8")

    def build(self):
        return timed(TOOLS / "labpress", "build", self.root, "-o", self.site)

    def build_mkdocs(self):
        whole = INCLUDE.sub(lambda include: self.read(include[1]), self.read("index.md"))
        (self.mkdocs / "docs/index.md").write_text(whole, encoding="utf-8")
        return timed(TOOLS / "mkdocs", "build", "--quiet", cwd=self.mkdocs)[0]
