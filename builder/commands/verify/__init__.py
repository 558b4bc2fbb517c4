"""`labpress verify`: the built page, in a real browser, against what CPython computed."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from itertools import batched
from pathlib import Path, PurePath
from time import perf_counter
from urllib.parse import quote

from builder.commands.loopback import static_host
from builder.commands.verify.browsers import open_tab
from builder.commands.verify.built import BuiltPage, read_pages
from builder.commands.verify.explain import explain
from builder.commands.verify.tab import Tab
from builder.goldens import Golden
from builder.problems import LabpressError
from builder.publish.hosted import PAGE
from lab_core.cells.comparing import compare
from lab_core.kit.figures.sketches import SKETCH
from lab_core.kit.lab import ROUNDING
from lab_core.kit.replies.abridged import difference_from, digest
from lab_core.kit.replies.compare import Difference

type Report = Callable[[str], None]

BATCH = 20  # goldens sent to the page at once


def verify(
    path: Path,
    engines: Sequence[str],
    routes: Sequence[str],
    report: Report,
    patterns: Sequence[str] = (),
) -> None:
    """Raise LabpressError with the first difference on each page.

    No routes means all of them, and no patterns means every page.
    """
    every = read_pages(path)
    pages, faults = [page for page in _chosen(every, patterns) if page.goldens], list[str]()
    for engine in engines if pages else ():
        with open_tab(engine) as tab, static_host(pages[0].folder) as host:
            for page in pages:
                name = f"{page.url}, " * (len(every) > 1 or (page.url != PAGE and not page.copy))
                try:
                    _verify_page(tab, name, _addresses(page, routes, host), page, report)
                except LabpressError as error:
                    faults.append(str(error))
        if faults:
            break
    if faults := faults + (every[0].damage if every else []):
        raise LabpressError("\n".join(faults))
    if not pages:
        report(f"{path} has no goldens, so there is nothing to compare.")
    for golden in (golden for page in pages for golden in page.goldens if golden.untried):
        report(f"Not tried: {golden.name} {golden.untried}.")


def _chosen(pages: list[BuiltPage], patterns: Sequence[str]) -> list[BuiltPage]:
    def matches(page: BuiltPage, pattern: str) -> bool:
        plain = PurePath(pattern).as_posix()
        names = (page.url, page.source, page.url.removesuffix(".html"))
        return any(f"{name}/".startswith(f"{plain}/") or fnmatch(name, plain) for name in names)

    for pattern in patterns:
        if not any(matches(page, pattern) for page in pages):
            known = ", ".join(page.url for page in pages[:20]) or "none"
            raise LabpressError(f"No page that runs Python is called {pattern}. There are: {known}")
    return [page for page in pages if not patterns or any(matches(page, p) for p in patterns)]


def _verify_page(
    tab: Tab, name: str, addresses: dict[str, str], page: BuiltPage, report: Report
) -> None:
    goldens = [golden for golden in page.goldens if not golden.untried]
    zeros: dict[str, Difference] = {}
    for route, address in addresses.items():
        place, started = f"{name}{tab.name}, {route}", perf_counter()
        try:
            tab.open(address)
            verdict, unlike = _compare_goldens(tab, goldens, page, zeros)
            controls = _try_controls(tab, unlike)
        except LabpressError as error:
            raise LabpressError(f"{place}: {error}") from None
        seconds = perf_counter() - started
        report(f"{place}: {verdict}; controls tried: {controls} ({seconds:.1f} s)")
        goldens = [golden for golden in goldens if not golden.extra]  # once is enough
    for place, zero in zeros.items():
        both = f"{zero.expected:.3g} in CPython and {zero.actual:.3g} in the browser"
        report(f"Taken for what rounding leaves of zero: {place}, which is {both}.")


def _addresses(page: BuiltPage, routes: Sequence[str], host: str) -> dict[str, str]:
    if "single-file" in routes and not page.copy:
        raise LabpressError(
            f"{page.folder} has no copy of this page as one file. "
            "Build a chapter with --single-file, and verify that."
        )
    addresses = {}
    if not page.is_single_file and (not routes or "file" in routes):
        addresses["file://"] = (page.folder / page.url).as_uri()
    if not routes or "http" in routes:
        addresses["HTTP"] = host + quote(page.url)
    asked = not routes or "single-file" in routes or (page.is_single_file and "file" in routes)
    if asked and page.copy:
        addresses["single file"] = page.copy.as_uri()
    return addresses


def _compare_goldens(
    tab: Tab, goldens: list[Golden], page: BuiltPage, zeros: dict[str, Difference]
) -> tuple[str, list[str]]:
    """The verdict, and the states, as `lab?link`, whose baked frames only agree with live ones."""
    verdicts, hashed, unlike = Counter[str](), None, []
    for batch in batched(goldens, BATCH):
        replies = tab.call("askAll", [golden.request for golden in batch])
        for golden, reply in zip(batch, replies, strict=True):
            same = reply == golden.reply or digest(reply) == golden.digest
            if not same and "link" in golden.request:
                unlike.append("{lab}?{link}".format_map(golden.request))
            if not same and (found := _difference(golden, reply, zeros)):
                steady = tab.call("askAll", [golden.request]) == [reply]
                failure = LabpressError(explain(golden, reply, found, steady, page))
                if found.path != "hash":
                    raise failure
                hashed = hashed or failure  # a later golden may show the values
            elif golden.request["op"] == "cell" and SKETCH.search(str(json.loads(reply))):
                verdicts["agree in the numbers and words of their figures or sounds"] += 1
            elif "figures" in json.loads(reply):
                verdicts["agree in their results and in what their figures draw"] += 1
            elif golden.tolerance == ROUNDING:
                verdicts["identical" if same else "agree but for rounding"] += 1
            elif golden.tolerance is not None:
                verdicts[f"agree to {golden.tolerance:g}"] += 1
            else:
                slack = "rounding or " * (golden.request["op"] == "cell") + "the width of integers"
                verdicts["identical" if same else f"agree but for {slack}"] += 1
    if hashed:
        raise hashed
    counts = (f"{count} goldens {verdict}" for verdict, count in verdicts.most_common())
    return ", ".join(counts), unlike


def _difference(golden: Golden, reply: str, zeros: dict[str, Difference]) -> Difference | None:
    if golden.request["op"] != "cell":
        small: list[Difference] = []
        found = difference_from(golden.reply, reply, golden.tolerance, small)
        for zero in small:
            zeros.setdefault(f"{zero.path.partition('[')[0]} of {golden.request['lab']}", zero)
        return found
    verdict, *outputs, tiny = compare(json.loads(golden.reply), json.loads(reply), golden.clues)
    for pair in tiny[:1]:
        zeros.setdefault(f"a number of {golden.name}", Difference("output", *map(float, pair)))
    return Difference("output", *outputs) if verdict == "differs" else None


def _try_controls(tab: Tab, unlike: list[str]) -> int:
    """Press a real key on one control of each kind in each lab, and check what is then shown."""
    for lab, kind in (controls := tab.call("controls", unlike)):
        if key := tab.call("aim", lab, kind):
            tab.press(key)
        tab.call("checkAndReset", lab)
    return len(controls)
