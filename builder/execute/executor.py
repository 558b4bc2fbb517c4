"""Jobs to results. A result is reused only while all that its run used is as it was."""

import json
import os
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from builder.cache import fingerprint, installed_versions, recall, store
from builder.execute.files import Files
from builder.execute.inputs import HOME, Input, Kind, state_of
from builder.runtime.packages import Packages
from builder.toolchain import lab_core_files

STOPPED = "Python ended or got stuck while it ran this code"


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
    def __init__(
        self, files: Files, packages: Packages, stop: Event | None = None, given: Sequence[str] = ()
    ) -> None:
        """Setting `stop` ends the work. Jobs have the `given` modules without importing them."""
        self.files, self._packages, self._stop = files, packages, stop or Event()
        self._given = given
        self._state_of = cache(partial(state_of, files=files, packages=packages))
        self._version = fingerprint(
            installed_versions(),
            *(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))),
            repr(files.outline()),
            *map(files.read, sorted(files.listed)),
        )

    def run(self, jobs: Sequence[Job]) -> list[Result]:
        """Jobs share nothing, so those that must run do so side by side."""
        packages = self._packages.version(self._given) if jobs else ""
        keys = [fingerprint(self._version, packages, json.dumps(job)) for job in jobs]
        results = {key: result for key in keys if (result := self._recall(key))}
        if waiting := {key: job for key, job in zip(keys, jobs, strict=True) if key not in results}:
            from concurrent.futures import ThreadPoolExecutor, wait

            with ThreadPoolExecutor(os.cpu_count()) as pool:
                try:
                    fresh = []
                    for run in [pool.submit(self._run_afresh, *job) for job in waiting.items()]:
                        while wait([run], 0.2).not_done:  # on Windows, Ctrl-C ends no wait
                            pass
                        fresh.append(run.result())
                except BaseException:  # such as Ctrl-C
                    self._stop.set()
                    pool.shutdown(cancel_futures=True)
                    raise
            results |= zip(waiting, fresh, strict=True)
        for result in results.values():
            self.files.refuse_withheld(result.used("read", "looked at"))
            self._packages.record(result.used("imported"))
        return [results[key] for key in keys]

    def _recall(self, key: str) -> Result | None:
        """The job's key leads to what its last run used, and the state of that to a result."""
        inputs = recall("results", key)
        return recall("results", self._key_with(key, inputs)) if inputs else None

    def _key_with(self, key: str, inputs: Sequence[Input]) -> str:
        return fingerprint(key, repr([(*used, self._state_of(used)) for used in inputs]))

    def _run_afresh(self, key: str, job: Job) -> Result:
        from builder.execute.process import run_job
        from builder.execute.supply import Supply

        supply = Supply(self._packages, [*self._given])
        result = Result(*run_job(*job, self.files, supply, self._stop))
        # labpress itself may have been changed since this process read it, as under `serve`.
        changed = any(
            (HOME / name).read_bytes() != lab_core_files()[name]
            for name in result.used("ours") & lab_core_files().keys()
        )
        if result.finished and not (changed or result.used("outside", "unsteady")):
            store("results", self._key_with(key, result.inputs), result)
            store("results", key, result.inputs)
        return result
