"""Choosing a browser: Playwright's own Firefox and WebKit if it has them, else the system's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Error, sync_playwright

from builder.commands.verify.chromium import INSTALL, first_found, launch_chromium
from builder.commands.verify.tab import Key, Tab
from builder.problems import LabpressError

TITLES = {"chromium": "Chromium", "firefox": "Firefox", "webkit": "WebKit"}
SYSTEM_PROGRAMS = {"firefox": ["firefox-esr", "firefox"], "webkit": ["WebKitWebDriver"]}


class PlaywrightTab(Tab):
    def __init__(self, browser: Browser, engine: str) -> None:
        self.name = f"{TITLES[engine]} {browser.version}"
        self._page = browser.new_page(viewport={"width": 1280, "height": 800})

    def navigate(self, address: str) -> None:
        self._page.goto(address, timeout=120_000)

    def evaluate(self, expression: str) -> str:
        return str(self._page.evaluate(expression))

    def press(self, key: Key) -> None:
        self._page.keyboard.press(key)


@contextmanager
def open_tab(engine: str) -> Iterator[Tab]:
    with sync_playwright() as playwright:
        own = getattr(playwright, engine)
        if engine == "chromium" or Path(own.executable_path).exists():
            try:
                with launch_chromium(playwright) if engine == "chromium" else own.launch() as it:
                    yield PlaywrightTab(it, engine)
            except Error as error:
                raise LabpressError(f"{TITLES[engine]} failed: {error.message}") from None
            return

    program = first_found(*SYSTEM_PROGRAMS[engine])
    if program is None:
        raise LabpressError(
            f"{TITLES[engine]} was not found. Put {SYSTEM_PROGRAMS[engine][-1]} on PATH, "
            f"or run: {INSTALL} {engine}"
        )
    try:
        from builder.commands.verify.system import firefox_tab, webkit_tab
    except ImportError:
        raise LabpressError(
            f"To drive {program}, run: pip install selenium websocket-client\n"
            f"Or get Playwright's own build: {INSTALL} {engine}"
        ) from None
    with (firefox_tab if engine == "firefox" else webkit_tab)(program) as tab:
        yield tab
