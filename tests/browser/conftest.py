"""Fixtures for tests in a real browser. A missing browser fails them.

browser               One Chromium for the run.
page                  A blank 1280 x 800 page in a context of its own, under `guard`.
new_page(**options)   More of them; the options are those of Playwright's `new_context`
                      (viewport, color_scheme, java_script_enabled, has_touch, offline...).
guard                 Fails the test on an uncaught error, a console error (which includes a
                      violation of the page's policy) or a request to another origin; such a request
                      never leaves the machine. `guard.allow(regex)` excuses those that a test
                      causes on purpose, and `guard.faults` lists them all.
host(folder)          Serves a folder on loopback, under a sub-path and with wrong media types,
                      for the rest of the run. Returns its address, which ends with "/".
chapter_url           The chapter on that server. For file://, use
                      `(chapter / "index.html").as_uri()`.
live                  The chapter with Python running, shared by the whole run: only ask it things.
                      `live.run(lab, state)` and `live.ask(request)` return the reply's text,
                      `live.ask_all(requests)` a list of them; `live.page` is the page.
system_tab(engine)    A context with a `Tab` of the system's Firefox or WebKit; mark it `engines`.
axe(page, within=)    axe-core's WCAG 2.2 AA and best-practice violations, as lines: assert == [].

The page's policy forbids eval, so give `wait_for_function` a function ("() => ..."), or use
`expect`. Playwright is running in this process: call `verify` through the `labpress` fixture.
"""

import re
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from builder.commands.loopback import static_host
from builder.commands.verify.browsers import SYSTEM_PROGRAMS
from builder.commands.verify.chromium import first_found, launch_chromium

AXE = Path(__file__).parents[2] / "site_assets/node_modules/axe-core/axe.min.js"
AXE_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
PATIENCE = 30_000  # milliseconds; Python starts slowly on a busy machine
# The address bar's pop-ups cost each new context half a second. This switch replaces Playwright's
# own, so it repeats those of its features that matter here.
LEAN = (
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,MediaRouter,"
    "OptimizationHints,NetworkTimeServiceQuerying,PreconnectToSearch,PaintHolding,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,"
    "ThirdPartyStoragePartitioning"
)
UNHINTED = "--font-render-hinting=none"  # or the headless shell rounds each letter to whole pixels

expect.set_options(timeout=PATIENCE)


class Guard:
    def __init__(self):
        self.faults = []
        self._excused = []

    def allow(self, pattern):
        self._excused.append(pattern)

    def watch(self, context):
        context.on("weberror", lambda event: self.faults.append(f"uncaught: {event.error}"))
        context.on("console", self._on_console)
        context.on("request", self._on_request)

    def check(self):
        faults, self.faults = self.faults, []
        assert [f for f in faults if not any(re.search(p, f) for p in self._excused)] == []

    def _on_console(self, message):
        source = message.location["url"]
        if message.type == "error" and not source.endswith("/favicon.ico"):
            self.faults.append(f"console: {message.text} ({source[:200]})")

    def _on_request(self, request):
        address = urlsplit(request.url)
        if address.scheme in ("file", "blob", "data", "about"):
            return
        opens_a_page = request.is_navigation_request() and address.hostname == "127.0.0.1"
        if not opens_a_page and address[:2] != urlsplit(request.frame.page.url)[:2]:
            self.faults.append(f"request to another origin: {request.url}")


class Live:
    def __init__(self, page):
        self.page = page

    def run(self, lab, state):
        return self.page.evaluate("([lab, state]) => labpress.run(lab, state)", [lab, state])

    def ask(self, request):
        return self.ask_all([request])[0]

    def ask_all(self, requests):
        return self.page.evaluate("all => Promise.all(all.map(r => labpress.ask(r)))", requests)


def open_context(browser, guard, **options):
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
    context.set_default_timeout(PATIENCE)
    guard.watch(context)
    return context


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright, launch_chromium(playwright, LEAN, UNHINTED) as browser:
        yield browser


@pytest.fixture
def guard():
    guard = Guard()
    yield guard
    guard.check()


@pytest.fixture
def new_page(browser, guard):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(
            open_context(browser, guard, **options)
        ).new_page()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def host():
    with ExitStack() as stack:
        yield cache(lambda folder: stack.enter_context(static_host(folder)))


@pytest.fixture(scope="session")
def chapter_url(host, chapter):
    return host(chapter)


@pytest.fixture(scope="session")
def live(browser, chapter_url):
    guard = Guard()
    with open_context(browser, guard) as context:
        page = context.new_page()
        page.goto(chapter_url)
        live = Live(page)
        live.ask({"op": "run", "lab": "capacity", "state": {}})
        yield live
    guard.check()


@pytest.fixture(scope="session")
def system_tab():
    def open_tab(engine):
        from builder.commands.verify import system

        return getattr(system, f"{engine}_tab")(first_found(*SYSTEM_PROGRAMS[engine]))

    return open_tab


@pytest.fixture(scope="session")
def axe():
    source = AXE.read_text(encoding="utf-8")

    def violations(page, within="html"):
        page.evaluate(f"() => {{ {source} }}")
        # Blocks that wait for their layout have a guessed height, but only while out of sight.
        page.evaluate("() => document.documentElement.classList.remove('gradual')")
        found = page.evaluate(
            "([within, runOnly]) => axe.run(within, {runOnly, preload: false})"
            ".then(results => results.violations)",
            [within, AXE_TAGS],
        )
        return [
            f"{rule['id']}: {node['target']}: {node['failureSummary']}"
            for rule in found
            for node in rule["nodes"]
        ]

    return violations
