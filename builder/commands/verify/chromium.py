"""Finding and starting Chromium."""

import os
import shutil
import sys

from playwright.sync_api import Browser, Error, Playwright

from builder.problems import LabpressError

SETTING = "LABPRESS_BROWSER"
SHELL = "chromium-headless-shell"  # the same engine with no window around it, so it starts sooner
NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    *(  # Windows puts neither on PATH
        f"{os.environ[folder]}/{program}"
        for program in (
            "Google/Chrome/Application/chrome.exe",
            "Microsoft/Edge/Application/msedge.exe",
        )
        for folder in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
        if folder in os.environ
    ),
)
NO_BACKGROUND_TRAFFIC = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
INSTALL = f"{sys.executable} -m playwright install"


def first_found(*programs: str) -> str | None:
    return next(filter(None, map(shutil.which, programs)), None)


def find_chromium(playwright: Playwright) -> str:
    named = os.environ.get(SETTING)
    places = [named] if named else [SHELL, *NAMES, playwright.chromium.executable_path]
    program = first_found(*places)
    if named and program is None:
        raise LabpressError(f"{SETTING} is {named}, which is not a program. Correct or unset it.")
    if program is None:
        raise LabpressError(
            f"No browser was found. Install Chrome, Edge or Chromium, name it in {SETTING}, "
            f"or run: {INSTALL} chromium"
        )
    return program


def launch_chromium(playwright: Playwright, *switches: str) -> Browser:
    program, args = find_chromium(playwright), [*NO_BACKGROUND_TRAFFIC, *switches]
    try:
        return playwright.chromium.launch(executable_path=program, args=args)
    except Error as error:
        raise LabpressError(
            f"{program} did not start: {error.message.splitlines()[0]}\n"
            f"Name another Chromium or Chrome in {SETTING}."
        ) from None
