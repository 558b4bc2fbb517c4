"""`labpress verify`: the built page, in a real browser, against what CPython computed."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import batched
from pathlib import Path
from time import perf_counter
from urllib.parse import quote

from builder.commands.loopback import static_host
from builder.commands.verify.browsers import open_tab
from builder.commands.verify.built import BuiltSite, read_site
from builder.commands.verify.explain import explain
from builder.commands.verify.tab import Tab
from builder.goldens import Golden
from builder.problems import LabpressError
from builder.publish.hosted import OFFLINE_FILE
from lab_core.cells.comparing import compare
from lab_core.kit.figures.sketches import SKETCH
from lab_core.kit.lab import ROUNDING
from lab_core.kit.replies.abridged import difference_from, digest
from lab_core.kit.replies.compare import Difference

type Report = Callable[[str], None]

BATCH = 20  # goldens sent to the page at once


def verify(path: Path, engines: Sequence[str], routes: Sequence[str], report: Report) -> None:
    """Raise LabpressError at the first thing that differs. No routes means all of them."""
    site = read_site(path)
    faults = site.damage
    try:
        with ExitStack() as stack:
            for engine in engines if site.goldens else ():
                _verify_in(engine, _addresses(site, routes, stack), site, report)
    except LabpressError as error:
        faults = [str(error), *faults]
    if faults:
        raise LabpressError("\n".join(faults))
    if not site.goldens:
        report(f"{site.page} has no goldens, so there is nothing to compare.")
    for golden in site.goldens:
        if golden.untried:
            report(f"Not tried: {golden.name} {golden.untried}.")


def _verify_in(engine: str, addresses: dict[str, str], site: BuiltSite, report: Report) -> None:
    goldens = [golden for golden in site.goldens if not golden.untried]
    zeros: dict[str, Difference] = {}
    with open_tab(engine) as tab:
        for route, address in addresses.items():
            place, started = f"{tab.name}, {route}", perf_counter()
            try:
                tab.open(address)
                verdict, unlike = _compare_goldens(tab, goldens, site, zeros)
                controls = _try_controls(tab, unlike)
            except LabpressError as error:
                raise LabpressError(f"{place}: {error}") from None
            seconds = perf_counter() - started
            report(f"{place}: {verdict}; controls tried: {controls} ({seconds:.1f} s)")
            goldens = [golden for golden in goldens if not golden.extra]  # once is enough
    for place, zero in zeros.items():
        both = f"{zero.expected:.3g} in CPython and {zero.actual:.3g} in the browser"
        report(f"Taken for what rounding leaves of zero: {place}, which is {both}.")


def _addresses(site: BuiltSite, routes: Sequence[str], stack: ExitStack) -> dict[str, str]:
    lone = site.page if site.is_single_file else site.page.with_name(OFFLINE_FILE)
    if "single-file" in routes and not lone.is_file():
        raise LabpressError(f"{lone} does not exist. Build with --single-file and verify that.")
    addresses = {}
    if not site.is_single_file and (not routes or "file" in routes):
        addresses["file://"] = site.page.as_uri()
    if not routes or "http" in routes:
        host = stack.enter_context(static_host(site.page.parent))
        addresses["HTTP"] = host + quote(site.page.name)
    asked = "single-file" in routes or (site.is_single_file and "file" in routes)
    if asked or (not routes and lone.is_file()):
        addresses["single file"] = lone.as_uri()
    return addresses


def _compare_goldens(
    tab: Tab, goldens: list[Golden], site: BuiltSite, zeros: dict[str, Difference]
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
                failure = LabpressError(explain(golden, reply, found, steady, site))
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
        for zero in [z for z in small if z.path.startswith("result")] or small[:1]:
            zeros.setdefault(f"{zero.path.partition('[')[0]} of {golden.request['lab']}", zero)
        return found
    verdict, *outputs = compare(json.loads(golden.reply), json.loads(reply))
    return Difference("output", *outputs) if verdict == "differs" else None


def _try_controls(tab: Tab, unlike: list[str]) -> int:
    """Press a real key on one control of each kind in each lab, and check what is then shown."""
    for lab, kind in (controls := tab.call("controls", unlike)):
        if key := tab.call("aim", lab, kind):
            tab.press(key)
        tab.call("checkAndReset", lab)
    return len(controls)
