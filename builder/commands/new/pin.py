"""The labpress that is running, in a form that the project's workflow can install.

labpress is in no package index. So that what is published is made by the version that the author
previewed with, the project holds a release's address and hash, or else a copy.
"""

import json
import re
import sys
from importlib.metadata import Distribution, distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from builder.listing import Files, read_files, write_files
from builder.problems import LabpressError
from builder.toolchain import FINISHED, SITE_ASSETS, run_tool

FOLDER = ".github/labpress"
HOME = SITE_ASSETS.parent
RELEASE = re.compile(r"https://github\.com/[\w./-]+\.whl")  # which GitHub's machines can reach
OF_THE_INSTALLER = re.compile(r"^\.\./|__pycache__/|-info/(INSTALLER|REQUESTED|RECORD|\w+\.json)$")


def pinned_labpress() -> Files:
    """A requirements.txt, and any file that it names."""
    installed = next(iter(distributions(name="labpress", path=[str(HOME)])), None)
    if installed and (address := release_address(installed)):
        return {f"{FOLDER}/requirements.txt": f"labpress @ {address}\n".encode()}
    [(name, data)] = (_repacked(installed) if installed and FINISHED.is_dir() else _sdist()).items()
    return {f"{FOLDER}/{name}": data, f"{FOLDER}/requirements.txt": f"./{FOLDER}/{name}\n".encode()}


def release_address(installed: Distribution) -> str | None:
    """From the installer's own record of where the wheel came from."""
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    digest = origin.get("archive_info", {}).get("hashes", {}).get("sha256")
    is_release = digest and RELEASE.fullmatch(origin["url"])
    return f"{origin['url']}#sha256={digest}" if is_release else None


def _repacked(installed: Distribution) -> Files:
    ours = [file for file in installed.files or () if not OF_THE_INSTALLER.search(file.as_posix())]
    with TemporaryDirectory() as folder:
        write_files(Path(folder), {file.as_posix(): file.read_binary() for file in ours})
        return _made_by("wheel", "pack", folder)


def _sdist() -> Files:
    """A checkout has no finished runtime, so the workflow makes it as the author's builds did."""
    return _made_by("hatchling", "build", "--target", "sdist")


def _made_by(tool: str, *arguments: str) -> Files:
    with TemporaryDirectory() as folder:
        done = run_tool([sys.executable, "-P", "-m", tool, *arguments, "-d", folder], cwd=HOME)
        if done.returncode:
            raise LabpressError(f"Could not copy labpress for the workflow:\n{done.stderr[-500:]}")
        return read_files(Path(folder))
