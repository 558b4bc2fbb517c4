"""`labpress run`: one lab's canonical result for one state."""

import json
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path

from builder.problems import LabpressError
from lab_core.kit.catalog import find_lab
from lab_core.kit.lab import finish
from lab_core.kit.protocol import crash_report, respond
from lab_core.kit.replies.canonical import canonical
from lab_core.kit.state.fields import File, Refused


class BadState(LabpressError):
    """The lab does not accept this state."""


def run_lab(name: str, state_text: str, files: dict[str, Path], project: Path | None) -> str:
    try:
        state = json.loads(state_text)
    except (ValueError, RecursionError) as error:
        raise BadState(f'The state is not JSON such as {{"degree": 2}}: {error}') from None
    files = {field: path.absolute() for field, path in files.items()}
    root = _enter(project)
    with chdir(root), redirect_stdout(sys.stderr):
        try:
            if isinstance(state, dict):
                state |= {field: _read(name, field, path) for field, path in files.items()}
            reply = json.loads(
                finish(respond(json.dumps({"op": "run", "lab": name, "state": state})))
            )
        except Refused as refusal:
            reply = {"error": str(refusal)}
        except LabpressError:
            raise
        except Exception as error:
            reply = crash_report(error)
    if "crash" in reply:
        place = "{}:{}: ".format(*reply["crash"]) if reply["crash"] else ""
        raise LabpressError(place + reply["error"])
    if "error" in reply:
        raise BadState(reply["error"])
    return canonical(reply["result"])


def _enter(path: Path | None) -> Path:
    """Make the project's labs, packages and words the ones that Python finds."""
    if path is None:
        sys.path.insert(0, str(Path.cwd()))
        return Path.cwd()
    from builder.execute.finding import Finder
    from builder.project.contents import NoPage, open_project
    from builder.project.words import project_words
    from builder.runtime import Packages
    from builder.runtime.distribution import findable
    from lab_core.kit.words import use_words

    try:
        project = open_project(path)
    except NoPage:
        if path != Path():
            raise
        return _enter(None)  # a lab can be run before there is a page for it
    use_words(project_words(project.root))
    packages = Packages(project.names("packages"), project.root)
    folders = [*map(str, packages.folders(packages.recorded()))]
    sys.path[:0] = [str(project.root), *folders]
    Finder(findable(), folders, lambda module: [*map(str, packages.folders([module]))]).start()
    return project.root


def _read(lab: str, name: str, path: Path) -> str:
    field = find_lab(lab).schema.field(name)
    if not isinstance(field, File):
        raise BadState(f"{name} does not take a file.")
    try:
        with path.open("rb") as file:
            return field.load(file.read(field.limit + 1))
    except OSError as error:
        raise BadState(f"Cannot read {path}: {error.strerror}.") from None
