"""Which of the author's files the page's Python gets, and what it would miss."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from builder.execute.executor import Result
from builder.execute.files import Files
from builder.execute.inputs import Input, Kind
from builder.runtime import Packages, Uses

CELLS = "lab_core/cells/running.py"  # a run that used this ran cells
NUMBER = re.compile(r"\d+")


def used_by(runs: Sequence[Result]) -> set[str]:
    return _all(runs, "read")


def uses_of(runs: Sequence[Result]) -> Uses:
    labs = [run for run in runs if CELLS not in run.used("ours")]
    imports = _all(runs, "imported"), _all(labs, "imported")
    return Uses(*imports, _all(runs, "packaged"), _all(runs, "standard"))


def done_without(runs: Sequence[Result], packages: Packages) -> list[str]:
    """Modules that a library missed in one run, though the page has them for another's sake."""
    if not (missing := _all(runs, "missed")):
        return []
    there = {name for each in packages.providing(_all(runs, "imported")) for name in each.imports}
    return sorted(missing & there - set.intersection(*(run.used("imported") for run in runs)))


def _all(runs: Sequence[Result], kind: Kind) -> set[str]:
    return {name for run in runs for name in run.used(kind)}


def only_asked_for(runs: Sequence[Result], files: Files) -> list[str]:
    """Files and folders that cells looked for by name, and did not open.

    The page must find them too, or `if not exists(name): download(name)` would fail there. Those
    that a listing gave are not among them, since even their names may be private.
    """
    paths = _all([run for run in runs if CELLS in run.used("ours")], "looked at")
    named = {path for path in paths if f"{posixpath.dirname(path) or '.'}/" not in paths}
    folders = {f"{path}/" for path in named}.intersection(files.folders)
    return sorted(folders | (named & files.sizes.keys() - used_by(runs)))


def unseen(inputs: Iterable[Input], files: Files) -> Iterator[str]:
    """A warning wherever code looked and was not shown all that is there."""
    for path in sorted(name for kind, name in inputs if kind == "looked at"):
        for name, why in [*files.unseen_at(path).items()][:1]:
            yield f"code does not find {name}, so its results may be wrong: that file {why}"


def missed(runs: Sequence[Result], files: Files) -> Iterator[str]:
    """A warning for each sign that the page's code needs a file that it will not have."""
    used = used_by(runs) & files.sizes.keys()
    left_out = files.sizes.keys() - used - files.listed - files.made
    looked_at = {name for run in runs for path in run.used("looked at") for name in files.at(path)}
    for name in sorted(looked_at & left_out - _all(runs, "replaced"))[:5]:
        yield f"code finds {name} and never opens it, so it is not published; list it under `files`"
    # A number field has more values than the build can try.
    series = Counter(NUMBER.sub("*", name) for name in used)
    for pattern in sorted({NUMBER.sub("*", name) for name in left_out}):
        if series[pattern] > 2 and not files.listed:
            yield f"only some of {pattern} are published; list what readers need under `files`"
    for path in sorted({path for run in runs for path in run.used("outside")}):
        if Path(path).is_file():
            yield f"code reads {path}, which no reader has; copy it to data/ and open it there"
