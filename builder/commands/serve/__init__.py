"""`labpress serve`: build in this process on every save, and tell the open pages."""

import errno
import gc
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from time import perf_counter

from builder.build import make_pages
from builder.commands.loopback import listening
from builder.commands.serve.preview import Preview
from builder.commands.serve.saves import Saves
from builder.execute.stopping import Interrupted
from builder.plan import make_plan
from builder.problems import LabpressError, Problems
from builder.project.contents import open_project
from builder.publish.book import Book

PAUSE_SECONDS = 0.5  # after a build, by when the author is typing and waits for nothing


def serve(
    path: Path, port: int, report: Callable[[str], None], packages: Sequence[str] = ()
) -> None:
    if not (path / "index.md").is_file() and not path.is_file():
        open_project(path)  # says what is wrong
    preview = Preview()
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        try:
            origin = stack.enter_context(listening(preview.handler, port))
        except OSError as error:
            reason = "is in use" if error.errno == errno.EADDRINUSE else "cannot be opened"
            raise LabpressError(
                f"Port {port} {reason}. Name another with --port, or take any with --port 0."
            ) from None
        saves = stack.enter_context(Saves(path if path.is_dir() else path.parent))
        rebuild(path, preview, saves, report, packages)
        report(f"Serving {path} at {origin}/ (Ctrl-C stops)")
        while True:
            if not saves.made.wait(PAUSE_SECONDS):
                gc.collect()  # it stops every thread, so it waits until the pages have their news
            saves.wait()
            rebuild(path, preview, saves, report, packages)


def rebuild(
    path: Path,
    preview: Preview,
    saves: Saves,
    report: Callable[[str], None],
    packages: Sequence[str],
) -> None:
    started, problems = perf_counter(), Problems()
    try:
        plan = make_plan(path, problems, preview=True, stop=saves.made, with_packages=packages)
        book = Book(plan.contents.settings, make_pages(plan, problems))
    except Interrupted:
        pass  # the author's code may never end, and something has been saved since
    except Exception as error:
        message = str(error) if isinstance(error, LabpressError) else traceback.format_exc()
        preview.fail(message)
        report(message)
    else:
        preview.show(book)
        for warning in sorted(problems.found):
            report(str(warning))
        report(f"Built in {perf_counter() - started:.2f} s")
