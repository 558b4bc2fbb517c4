"""The finished runtime, which a wheel carries, and the Node.js that runs some of it."""

import atexit
import os
import re
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from subprocess import PIPE, CompletedProcess, Popen
from threading import Lock

from builder.cache import cache_folder
from builder.fingerprints import fingerprint, folder_fingerprint
from builder.listing import Files, read_files
from builder.problems import LabpressError

SITE_ASSETS = Path(__file__).parent.parent / "site_assets"
LAB_CORE = SITE_ASSETS.with_name("lab_core")
FINISHED = SITE_ASSETS / "finished"  # only in a wheel
MAKING = "builder.making"  # only in a checkout, where it makes the same on demand

_running: dict[Path, Popen[str]] = {}  # by script
_turn = Lock()


@cache
def npm_fingerprint() -> str:
    """Part of the cache key of anything that is made from the npm packages."""
    return fingerprint((SITE_ASSETS / "package-lock.json").read_bytes())


@cache
def lab_core_files() -> dict[str, bytes]:
    """The files of lab_core, by their paths in the page. They are read once for each process."""
    return {f"lab_core/{name}": data for name, data in read_files(LAB_CORE).items()}


@cache
def scripts_fingerprint() -> str:
    """Changes whenever any bundle might."""
    return fingerprint(folder_fingerprint(SITE_ASSETS / "js"), npm_fingerprint())


@cache
def finished(part: str) -> Files:
    """One part of the runtime. `builder.making.PARTS` lists them."""
    return read_files(FINISHED / part) if FINISHED.is_dir() else import_module(MAKING).PARTS[part]()


def bundle(entry: str) -> bytes:
    """site_assets/js/<entry> and all it imports, as one minified classic script.

    The entries are the files that no other file imports.
    """
    return finished("scripts")[entry]


def node_modules() -> Path:
    """The npm files that `builder.making.npm.KEPT` lists. Keep it out of warm builds."""
    return FINISHED / "node_modules" if FINISHED.is_dir() else import_module(MAKING).node_modules()


@cache
def node_program() -> Path:
    """The Node.js in Playwright's wheel, or the one that Playwright has been told to use."""
    package = find_spec("playwright")
    name = "driver/node.exe" if sys.platform == "win32" else "driver/node"
    own = Path(package.origin).parent / name if package and package.origin else Path(name)
    if not (node := Path(os.environ.get("PLAYWRIGHT_NODEJS_PATH") or own)).is_file():
        raise LabpressError(
            f"labpress runs the Node.js that comes with Playwright, and {node} is missing. Run: "
            f"{sys.executable} -m pip install --force-reinstall playwright\n"
            "Or set PLAYWRIGHT_NODEJS_PATH to the path of Node.js 20 or newer."
        )
    return node


def run_node(script: Path, stdin: str, modules: Path | None = None) -> str:
    """Run a script, which finds the npm packages with `require`, and return what it prints."""
    done = run_tool([node_program(), script], stdin, NODE_PATH=str(modules or node_modules()))
    if done.returncode:
        raise LabpressError(f"Node.js failed to run {script.name}:\n{done.stderr[-2000:]}")
    return done.stdout


def ask_node(script: Path, line: str) -> str:
    """The line with which a script answers this one. It stays running for the next."""
    with _turn:
        node = _running.pop(script, None)
        if not node or node.poll() is not None:
            env = os.environ | {"NODE_PATH": str(node_modules())}
            node = Popen(
                [node_program(), script],
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                encoding="utf-8",
                env=env,
            )
            atexit.register(_end, node)
        assert node.stdin and node.stdout
        with suppress(OSError):  # it has ended, and will say why
            print(line, file=node.stdin, flush=True)
        if not (answer := node.stdout.readline()):
            raise LabpressError(f"Node.js failed to run {script.name}:\n{_end(node)[-2000:]}")
        _running[script] = node  # only now, so that no one gets the answer to another's line
        return answer


def _end(node: Popen[str]) -> str:
    """End it, and return what it wrote to stderr."""
    node.kill()
    with suppress(OSError, ValueError):  # its pipes are closed
        return node.communicate()[1]
    return ""


def run_tool(
    command: list[str | Path], stdin: str = "", cwd: Path | None = None, **env: str
) -> CompletedProcess[str]:
    return subprocess.run(
        command,
        input=stdin,
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | env,
    )


def download_failure(what: str, tool: str, output: str) -> LabpressError:
    if re.search("ENOSPC|No space left", output):
        return LabpressError(f"The disk that holds {cache_folder()} is full. Free some space.")
    lines = [line.strip() for line in output.splitlines() if line.strip()] or ["nothing"]
    telling = [line for line in lines if re.search("(?i)error", line)] or lines
    return LabpressError(
        f"Could not download {what}. That needs the network once, and later builds do not. "
        f"Check your connection and {tool}'s proxy or mirror settings, then build again.\n"
        f"{tool} said: {telling[0][:200]}"
    )
