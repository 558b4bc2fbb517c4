"""For `make test`: install Chromium unless there is one."""

import os
import platform
import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

from builder.commands.verify.chromium import NAMES, SETTING, SHELL, first_found, launch_chromium
from builder.problems import LabpressError


def installation_commands() -> list[list[str]]:
    """Debian's own packages where we may install it, and Playwright's build elsewhere."""
    playwright = [sys.executable, "-m", "playwright", "install", "chromium"]
    if not (shutil.which("apt-get") and os.geteuid() == 0):
        return [playwright]
    if platform.freedesktop_os_release()["ID"] != "debian":  # Ubuntu's only points to a snap
        return [[*playwright, "--with-deps"]]
    install = ["apt-get", "install", "-qy", "chromium", SHELL]
    return [["apt-get", "update", "-q"], install]


def install_if_missing() -> None:
    with sync_playwright() as playwright:
        places = [SHELL, *NAMES, playwright.chromium.executable_path]
        if not (os.environ.get(SETTING) or first_found(*places)):
            for command in installation_commands():
                subprocess.run(command, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
        launch_chromium(playwright).close()


if __name__ == "__main__":
    try:
        install_if_missing()
    except LabpressError as error:
        sys.exit(str(error))
