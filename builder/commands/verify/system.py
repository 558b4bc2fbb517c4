"""A system's own Firefox and WebKitGTK. Playwright can drive only its patched builds of them."""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory
from typing import Any

import websocket
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains, Keys, Remote, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection

from builder.commands.verify.tab import Key, Tab
from builder.problems import LabpressError

KEYS = {"ArrowLeft": Keys.ARROW_LEFT, "ArrowRight": Keys.ARROW_RIGHT, "Space": Keys.SPACE}
START_SECONDS = 60
CALL_SECONDS = 1800  # page.js gives up sooner, with a better message
FIREFOX_PREFERENCES = {
    "remote.prefs.recommended": False,  # they would loosen the rules for file://
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.update.enabled": False,
    "focusmanager.testmode": True,
    "media.gmp-manager.updateEnabled": False,
    "termsofuse.bypassNotification": True,
}


class BidiTab(Tab):
    """WebDriver BiDi, which Firefox speaks itself, with no driver in between."""

    def __init__(self, socket: websocket.WebSocket) -> None:
        self._socket = socket
        version = self._send("session.new", capabilities={})["capabilities"]["browserVersion"]
        self.name = f"Firefox {version}"
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def navigate(self, address: str) -> None:
        self._send("browsingContext.navigate", context=self._context, url=address, wait="complete")

    def evaluate(self, expression: str) -> str:
        target = {"context": self._context}
        done = self._send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        if done["type"] != "success":
            raise LabpressError(done["exceptionDetails"]["text"])
        return str(done["result"]["value"])

    def press(self, key: Key) -> None:
        strokes = [{"type": stroke, "value": KEYS[key]} for stroke in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self._send("input.performActions", context=self._context, actions=[keyboard])

    def _send(self, method: str, **params: object) -> Any:
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv())  # the only one: nothing is subscribed to
        if answer["type"] == "error":
            raise LabpressError(f"{method} failed: {answer['message']}")
        return answer["result"]


class SeleniumTab(Tab):
    def __init__(self, driver: Remote) -> None:
        self._driver = driver
        self.name = f"WebKitGTK {driver.capabilities['browserVersion']}"
        driver.set_script_timeout(CALL_SECONDS)

    def navigate(self, address: str) -> None:
        self._driver.get(address)

    def evaluate(self, expression: str) -> str:
        return str(self._driver.execute_script(f"return {expression}"))

    def press(self, key: Key) -> None:
        ActionChains(self._driver).send_keys(KEYS[key]).perform()


@contextmanager
def firefox_tab(program: str) -> Iterator[Tab]:
    with ExitStack() as stack:
        profile = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        lines = [f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in FIREFOX_PREFERENCES.items()]
        (profile / "user.js").write_text("".join(lines))
        options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]
        firefox = _start([program, *options, str(profile)], stack)
        port = _announced_port(profile / "WebDriverBiDiServer.json", firefox)
        try:
            socket = websocket.create_connection(
                f"ws://127.0.0.1:{port}/session",
                timeout=CALL_SECONDS,
                suppress_origin=True,
                http_no_proxy=["127.0.0.1"],
                skip_utf8_validation=True,  # done in pure Python, and again by decoding
            )
            stack.callback(socket.close, timeout=0)
            yield BidiTab(socket)
        except (websocket.WebSocketException, ConnectionError) as error:
            raise LabpressError(f"Firefox failed: {error}") from None


@contextmanager
def webkit_tab(program: str) -> Iterator[Tab]:
    with ExitStack() as stack:
        # The driver would reach its own browser, on this machine, through a proxy.
        environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        if not (environment.get("DISPLAY") or environment.get("WAYLAND_DISPLAY")):
            environment["DISPLAY"] = _virtual_display(stack)
        try:
            service = WebKitGTKService(program, env=environment)
            service.start()
            stack.callback(service.stop)
            direct = Proxy({"proxyType": "direct"})
            config = ClientConfig(service.service_url, proxy=direct, timeout=CALL_SECONDS)
            driver = Remote(RemoteConnection(client_config=config), options=WebKitGTKOptions())
            yield SeleniumTab(stack.enter_context(driver))
        except WebDriverException as error:
            raise LabpressError(f"WebKit failed: {error.msg}") from None


def _announced_port(file: Path, firefox: Popen[str]) -> int:
    deadline = time.monotonic() + START_SECONDS
    while firefox.poll() is None and time.monotonic() < deadline:
        with suppress(FileNotFoundError, ValueError):
            return int(json.loads(file.read_bytes())["ws_port"])
        time.sleep(0.05)
    raise LabpressError("Firefox did not start. Try `firefox --headless` to see why.")


def _virtual_display(stack: ExitStack) -> str:
    if not shutil.which("Xvfb"):
        raise LabpressError("WebKitGTK needs a screen. Set DISPLAY, or install Xvfb.")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
    xvfb = _start(command, stack, PIPE)
    return f":{xvfb.stdout and xvfb.stdout.readline().strip()}"


def _start(command: list[str], stack: ExitStack, output: int = DEVNULL) -> Popen[str]:
    process = stack.enter_context(Popen(command, stdout=output, stderr=DEVNULL, text=True))
    stack.callback(process.terminate)
    return process
