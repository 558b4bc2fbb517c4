"""A lab's goldens beyond its frames. Making them also shows which files the lab needs."""

import faulthandler
import json
import os
import pickle
import signal
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import process_time

from builder.execute.inputs import CHECKPOINT, HOME, LEFT
from builder.execute.tasks.requests import ask
from builder.execute.watching import PACKAGES
from builder.goldens import Golden, golden_file
from lab_core.kit.catalog import find_lab
from lab_core.kit.replies.abridged import digest, kept_of
from lab_core.kit.replies.causes import UNSEEN
from lab_core.kit.replies.checks import OutOfSteps, at_most, planned_checks, subject
from lab_core.kit.replies.clues import Clues, watch
from lab_core.kit.replies.frames import Message
from lab_core.kit.replies.plotted import OUTLINE

STATE_STEPS, STATE_SECONDS, STATE_BYTES = 20_000, 3, 4 * 10**9  # for a state that the build chose
LAB_SECONDS, LAB_BYTES = 20, 4_000_000  # for all of those, and for their goldens
TOO_SLOW = "needs more work than the build gives one state"
PROJECT = Path.cwd()
SAVED = PROJECT.parent / CHECKPOINT


def lab_golden(request: Message, reply: str, extra: bool = False) -> Golden:
    """A reply whose long arrays would swell the site is left whole in the cache, for `verify`."""
    tolerance = find_lab(request["lab"]).compared_within
    kept = kept_of(reply, tolerance)
    golden = Golden(subject(request), request, kept, tolerance, digest(reply), extra=extra)
    if OUTLINE in kept:
        (PROJECT.parent / f"{LEFT}{golden.digest}").write_bytes(zlib.compress(reply.encode(), 1))
    return golden


@dataclass
class Record:
    goldens: list[Golden] = field(default_factory=list)  # one for each request so far
    crashes: dict[str, Message] = field(default_factory=dict)  # the first at each line
    files: set[str] = field(default_factory=set)  # the downloads that were compared
    clues: Clues = field(default_factory=dict)
    seconds: float = 0


def checks(job: Message) -> Iterator[Message | None]:
    """Of the page's `states` if the job has them, or else of the lab's own and the build's."""
    record: Record = pickle.loads(SAVED.read_bytes()) if SAVED.exists() else Record()
    SAVED.unlink(missing_ok=True)
    goldens = record.goldens
    with watch(lambda file: bool(_own_name(file))) as seen:
        for source, request in planned_checks(job["lab"], job.get("states"))[len(goldens) :]:
            goldens.append(_check(request, source, record))
            # Where the lab itself asked, a crash is an error, unless it is only a download's.
            if source == "lab" and goldens[-1].untried and "crash" in json.loads(ask(request)):
                yield record.crashes.popitem()[1]
                return
            seen.pop("chance", None)  # which readings of the clock are reached depends on the clock
            record.clues |= {clue: [(_own_name(f), n) for f, n in seen[clue]] for clue in seen}
            yield None
    record.clues |= {UNSEEN: []} if PACKAGES else {}
    goldens[0] = goldens[0]._replace(clues=record.clues)  # `verify` pools the clues of a lab
    yield {
        "goldens": golden_file(f"{job['lab']}-{'prose' if 'states' in job else 'checks'}", goldens),
        "crashes": list(record.crashes.values()),
        "untried": sum(bool(each.untried) for each in goldens),
    }


def _check(request: Message, source: str, record: Record) -> Golden:
    def untried(reason: str) -> Golden:
        return Golden(subject(request), request, "{}", untried=reason)

    request = request | {"files_but": sorted(record.files)}
    if source == "private":
        return untried("has private values, which are not published")
    if record.seconds > LAB_SECONDS:
        return untried(f"comes after the {LAB_SECONDS} seconds that the build gives one lab")
    try:
        with _limits(record, untried(TOO_SLOW)) if source == "build" else nullcontext():
            reply = json.loads(text := ask(request))
    except OutOfSteps:
        return untried(TOO_SLOW)
    if "crash" in reply:
        reply["error"] += f" (in {subject(request)})"
        record.crashes.setdefault(str(reply["crash"]), reply)
        return untried("crashes in CPython")
    golden = lab_golden(request, text, extra=source != "lab")
    if sum(len(each.reply) for each in [*record.goldens, golden] if each.extra) > LAB_BYTES:
        return untried("would make the goldens too large")
    record.files |= reply.get("files", {}).keys()
    return golden


def _own_name(file: str) -> str:
    """A lab's file as the site names it. Other files have no name here."""
    for home, folder in ((PROJECT, "."), (HOME, "lab_core/labs")):
        if Path(file).is_relative_to(home / folder):
            return Path(file).relative_to(home).as_posix()
    return ""


@contextmanager
def _limits(record: Record, given_up: Golden) -> Iterator[None]:
    """Python cannot stop a call into compiled code, so the time running out ends this process."""
    seconds, started = record.seconds + STATE_SECONDS, process_time()
    SAVED.write_bytes(
        pickle.dumps(replace(record, goldens=[*record.goldens, given_up], seconds=seconds))
    )
    with ExitStack() as stack, at_most(STATE_STEPS), Path(os.devnull).open("w") as nowhere:
        patience = STATE_SECONDS if sys.platform == "win32" else 10 * STATE_SECONDS  # by the clock
        faulthandler.dump_traceback_later(patience, exit=True, file=nowhere)
        if sys.platform != "win32":
            from resource import RLIMIT_DATA, getrlimit, setrlimit

            signal.setitimer(signal.ITIMER_PROF, STATE_SECONDS)
            stack.callback(signal.setitimer, signal.ITIMER_PROF, 0)
            stack.callback(setrlimit, RLIMIT_DATA, limits := getrlimit(RLIMIT_DATA))
            with suppress(ValueError):  # a lower limit holds already
                setrlimit(RLIMIT_DATA, (STATE_BYTES, limits[1]))
        try:
            yield
        finally:
            SAVED.unlink()
            record.seconds += process_time() - started
