"""Node.js and the npm packages that the builder runs or ships."""

import atexit
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import PIPE, CompletedProcess, Popen
from threading import Lock

from builder.cache import cache_folder, fingerprint, folder_fingerprint, remember, remember_folder
from builder.listing import files_under
from builder.problems import LabpressError

SITE_ASSETS = Path(__file__).parent.parent / "site_assets"
LAB_CORE = SITE_ASSETS.with_name("lab_core")
BUNDLER = Path(__file__).with_name("bundle.cjs")
OLDEST_NODE = 20
GET_NODE = "Install it from https://nodejs.org or with your package manager, then build again."

_staying: dict[Path, Popen[str]] = {}  # by script
_turn = Lock()


@cache
def npm_fingerprint() -> str:
    """Part of the cache key of anything that is made from the npm packages."""
    return fingerprint((SITE_ASSETS / "package-lock.json").read_bytes())


@cache
def lab_core_files() -> dict[str, bytes]:
    """By their paths in the page. Like the builder's own code, they are read once."""
    names = sorted(files_under(LAB_CORE, LAB_CORE.parent))
    return {name: (LAB_CORE.parent / name).read_bytes() for name in names}


@cache
def scripts_fingerprint() -> str:
    """Changes whenever any bundle might."""
    tools = [file.read_bytes() for file in sorted(BUNDLER.parent.glob("*.cjs"))]
    return fingerprint(folder_fingerprint(SITE_ASSETS / "js"), npm_fingerprint(), *tools)


def node_modules() -> Path:
    """The pinned npm packages. The first call hashes them all: keep it out of warm builds."""
    return _installed(cache_folder()) / "node_modules"


def run_node(script: Path, stdin: str) -> str:
    """Run a script, which finds the npm packages with `require`, and return what it prints."""
    finished = run_tool([_node(), script], stdin, NODE_PATH=str(node_modules()))
    if finished.returncode:
        raise LabpressError(f"Node.js failed to run {script.name}:\n{finished.stderr[-2000:]}")
    return finished.stdout


def ask_node(script: Path, line: str) -> str:
    """The line with which a script answers this one. It stays running for the next."""
    with _turn:
        node = _staying.pop(script, None)
        if not node or node.poll() is not None:
            env = os.environ | {"NODE_PATH": str(node_modules())}
            node = Popen(
                [_node(), script], stdin=PIPE, stdout=PIPE, stderr=PIPE, encoding="utf-8", env=env
            )
            atexit.register(_end, node)
        assert node.stdin and node.stdout
        with suppress(OSError):  # it has ended, and will say why
            print(line, file=node.stdin, flush=True)
        if not (answer := node.stdout.readline()):
            raise LabpressError(f"Node.js failed to run {script.name}:\n{_end(node)[-2000:]}")
        _staying[script] = node  # only now, so that no one gets the answer to another's line
        return answer


def _end(node: Popen[str]) -> str:
    """What it last complained of."""
    node.kill()
    with suppress(OSError, ValueError):  # its pipes are closed
        return node.communicate()[1]
    return ""


def bundle(entry: str) -> bytes:
    """site_assets/js/<entry> and all it imports, as one minified classic script."""

    def make() -> bytes:
        # From a copy, so that a checkout's own node_modules cannot stand in for the pinned ones.
        with tempfile.TemporaryDirectory() as copy:
            shutil.copytree(SITE_ASSETS / "js", copy, dirs_exist_ok=True)
            return run_node(BUNDLER, str(Path(copy, entry))).encode()

    return remember("packs", fingerprint(entry, scripts_fingerprint()), make)


def run_tool(command: list[str | Path], stdin: str = "", **env: str) -> CompletedProcess[str]:
    return subprocess.run(
        command,
        input=stdin,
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
        f"Could not download {what}. The first build needs the network, and later ones do not. "
        f"Check your connection and {tool}'s proxy or mirror settings, then build again.\n"
        f"{tool} said: {telling[0][:200]}"
    )


@cache
def _installed(_cache: Path) -> Path:
    key = fingerprint(npm_fingerprint(), sysconfig.get_platform())  # esbuild is native
    return remember_folder("npm", key, _install)


def _install(folder: Path) -> None:
    _node()
    npm = shutil.which("npm")
    if npm is None:
        raise LabpressError(f"labpress needs npm, which comes with Node.js. {GET_NODE}")
    for name in ("package.json", "package-lock.json"):
        shutil.copyfile(SITE_ASSETS / name, folder / name)
    options = ["--omit=dev", "--include=optional", "--ignore-scripts", "--no-bin-links"]
    options += ["--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline"]
    options += ["--fetch-retries=1", "--fetch-retry-mintimeout=500"]
    finished = run_tool([npm, "ci", "--prefix", folder, *options])
    if finished.returncode:
        raise download_failure("Pyodide, KaTeX and the other npm packages", "npm", finished.stderr)


def _node() -> str:
    node = shutil.which("node")
    if node is None:
        raise LabpressError(f"labpress needs Node.js {OLDEST_NODE} or newer. {GET_NODE}")
    version = run_tool([node, "--version"]).stdout.strip()
    major = re.match(r"v(\d+)", version)
    if major is None or int(major[1]) < OLDEST_NODE:
        raise LabpressError(
            f"labpress needs Node.js {OLDEST_NODE} or newer, and {node} is "
            f"{version or 'broken'}. {GET_NODE}"
        )
    return node
