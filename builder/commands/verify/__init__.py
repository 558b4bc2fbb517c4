"""`labpress verify`: the built page, in a real browser, against what CPython computed."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from pathlib import Path, PurePath
from time import perf_counter
from urllib.parse import quote

from builder.commands.loopback import static_host
from builder.commands.verify.browsers import open_tab
from builder.commands.verify.built import BuiltPage, read_pages
from builder.commands.verify.comparing import Findings, compare_goldens
from builder.commands.verify.tab import Tab
from builder.goldens import Golden
from builder.problems import LabpressError
from builder.publish.hosted import PAGE

type Report = Callable[[str], None]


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
    goldens, findings = [golden for golden in page.goldens if not golden.untried], Findings()
    for route, address in addresses.items():
        place, started = f"{name}{tab.name}, {route}", perf_counter()
        try:
            tab.open(address)
            verdict = compare_goldens(tab, goldens, page, findings)
            controls = _try_controls(tab, sorted(findings.unlike))
        except LabpressError as error:
            raise LabpressError(f"{place}: {error}") from None
        seconds = perf_counter() - started
        report(f"{place}: {verdict}; controls tried: {controls} ({seconds:.1f} s)")
        goldens = _one_of_each(goldens)
    for place, zero in findings.zeros.items():
        both = f"{zero.expected:.3g} in CPython and {zero.actual:.3g} in the browser"
        report(f"Taken for what rounding leaves of zero: {place}, which is {both}.")


def _one_of_each(goldens: list[Golden]) -> list[Golden]:
    """The first of each lab, and the first cell, which show that a further route starts Python.

    It cannot compute anything else differently: `read_pages` has seen that it has the same files.
    """
    first: dict[object, Golden] = {}
    for golden in goldens:
        first.setdefault(golden.request.get("lab"), golden)
    return [*first.values()]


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


def _try_controls(tab: Tab, unlike: list[str]) -> int:
    """Press a real key on one control of each kind in each lab, and check what is then shown."""
    for lab, kind in (controls := tab.call("controls", unlike)):
        if key := tab.call("aim", lab, kind):
            tab.press(key)
        tab.call("checkAndReset", lab)
    return len(controls)
