"""Jobs to results. A result is reused only while all that its run used is as it was."""

import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Semaphore
from typing import Any, NamedTuple

from builder.cache import recall, store
from builder.execute.files import Files
from builder.execute.inputs import HOME, MOST_SECONDS, Input, Kind, state_of
from builder.execute.stopping import Stop
from builder.fingerprints import fingerprint, installed_versions
from builder.runtime.packages import Packages
from builder.toolchain import lab_core_files

STOPPED = f"Python ended while it ran this code, or was stopped after {MOST_SECONDS} seconds"
PROCESSORS = Semaphore(os.cpu_count() or 1)  # shared by all the pages of a book
SESSION = os.urandom(16).hex()


class Job(NamedTuple):
    task: str  # "module:function" in builder.execute.tasks
    request: Any  # what JSON can hold


class Result(NamedTuple):
    answers: list[Any]
    finished: bool  # if not, Python ended or got stuck on the answer after these
    inputs: list[Input]

    def used(self, *kinds: Kind) -> set[str]:
        return {name for kind, name in self.inputs if kind in kinds}


class Executor:
    def __init__(self, files: Files, packages: Packages, stop: Stop | None = None) -> None:
        self.files, self._packages, self._stop = files, packages, stop
        self.given: list[str] = []  # modules that jobs have without importing them
        self.used: set[Input] = set()  # by all its jobs so far
        self._described = cache(lambda used: repr((used, state_of(used, files, packages))))
        self._version = fingerprint(
            installed_versions(),
            _own_code(),
            repr(files.outline()),
            *map(files.read, sorted(files.listed)),
        )

    def run(self, jobs: Sequence[Job]) -> list[Result]:
        """Jobs share nothing, so those that must run do so side by side."""
        packages = self._packages.version(self.given) if jobs else ""
        keys = [fingerprint(self._version, packages, json.dumps(job)) for job in jobs]
        results = {key: result for key in keys if (result := self._recall(key))}
        if waiting := {key: job for key, job in zip(keys, jobs, strict=True) if key not in results}:
            stop = Stop(self._stop)
            fresh = stop.side_by_side(
                lambda key: self._run_afresh(key, waiting[key], stop), waiting
            )
            results |= zip(waiting, fresh, strict=True)
        for result in results.values():
            self.files.refuse_withheld(result.used("read", "looked at"))
            self._packages.record(result.used("imported"))
            self.used.update(result.inputs)
        return [results[key] for key in keys]

    def state_of(self, inputs: Sequence[Input], preview: bool) -> str:
        """The same for as long as jobs that used these would give the same results.

        A preview does not run a page again only because that page reads the clock.
        """
        kinds = {kind for kind, _ in inputs}
        if "outside" in kinds or ("unsteady" in kinds and not preview):
            return os.urandom(16).hex()
        self._packages.record(name for kind, name in inputs if kind == "imported")
        session = SESSION if "unsteady" in kinds else ""
        outline = self._version, self._packages.version(), session, *self.files.sizes
        outline += tuple(sorted([*self.files.left_out, *self.files.kept_out.values()]))
        return self._key_with(fingerprint(*outline), inputs)

    def _recall(self, key: str) -> Result | None:
        """The job's key leads to what its last run used, and the state of that to a result."""
        inputs = recall("results", key)
        return recall("results", self._key_with(key, inputs)) if inputs else None

    def _key_with(self, key: str, inputs: Sequence[Input]) -> str:
        return fingerprint(key, "".join(map(self._described, inputs)))

    def _run_afresh(self, key: str, job: Job, stop: Stop) -> Result:
        from builder.execute.process import run_job
        from builder.execute.supply import Supply

        supply = Supply(self._packages, [*self.given])
        with PROCESSORS:
            result = Result(*run_job(*job, self.files, supply, stop))
        # labpress itself may have been changed since this process read it, as under `serve`.
        changed = any(
            (HOME / name).read_bytes() != lab_core_files()[name]
            for name in result.used("ours") & lab_core_files().keys()
        )
        # A crash, a wait or a busy machine may pass, but the same code has the same work to do.
        if changed or not (result.finished or result.used("all time")):
            self.used.add(("outside", ""))
        elif not result.used("outside", "unsteady"):
            store("results", self._key_with(key, result.inputs), result)
            store("results", key, result.inputs)
        return result


@cache
def _own_code() -> str:
    return fingerprint(*(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))))
