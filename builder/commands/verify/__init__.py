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
    with open_tab(engine) as tab:
        for route, address in addresses.items():
            place, started = f"{tab.name}, {route}", perf_counter()
            try:
                tab.open(address)
                verdict, controls = _compare_goldens(tab, goldens, site), _try_controls(tab)
            except LabpressError as error:
                raise LabpressError(f"{place}: {error}") from None
            seconds = perf_counter() - started
            report(f"{place}: {verdict}; controls tried: {controls} ({seconds:.1f} s)")
            goldens = [golden for golden in goldens if not golden.extra]  # once is enough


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


def _compare_goldens(tab: Tab, goldens: list[Golden], site: BuiltSite) -> str:
    verdicts, hashed = Counter[str](), None
    for batch in batched(goldens, BATCH):
        replies = tab.call("askAll", [golden.request for golden in batch])
        for golden, reply in zip(batch, replies, strict=True):
            same = reply == golden.reply or digest(reply) == golden.digest
            if not same and (found := _difference(golden, reply)):
                steady = tab.call("askAll", [golden.request]) == [reply]
                failure = LabpressError(explain(golden, reply, found, steady, site))
                if found.path != "hash":
                    raise failure
                hashed = hashed or failure  # a later golden may show the values
            elif golden.request["op"] == "cell" and SKETCH.search(str(json.loads(reply))):
                verdicts["agree in the numbers and words of their figures or sounds"] += 1
            elif golden.tolerance is not None:
                verdicts[f"agree to {golden.tolerance:g}"] += 1
            else:
                slack = "rounding or " * (golden.request["op"] == "cell") + "the width of integers"
                verdicts["identical" if same else f"agree but for {slack}"] += 1
    if hashed:
        raise hashed
    return ", ".join(f"{count} goldens {verdict}" for verdict, count in verdicts.most_common())


def _difference(golden: Golden, reply: str) -> Difference | None:
    if golden.request["op"] != "cell":
        return difference_from(golden.reply, reply, golden.tolerance)
    verdict, *outputs = compare(json.loads(golden.reply), json.loads(reply))
    return Difference("output", *outputs) if verdict == "differs" else None


def _try_controls(tab: Tab) -> int:
    """Press a real key on one control of each kind in each lab, and check what is then shown."""
    for lab, kind in (controls := tab.call("controls")):
        if key := tab.call("aim", lab, kind):
            tab.press(key)
        tab.call("checkAndReset", lab)
    return len(controls)
