"""Nothing that a reader runs gets to another origin: here, a server of ours that keeps a log."""

import json
from http.server import BaseHTTPRequestHandler

import pytest

from builder.commands.loopback import listening

# As JavaScript, so that only the page's policy is in the way.
FROM_A_WORKER = """(async (origin) => {
  const attempts = async (origin) => {
    const ways = [
      () => fetch(`${origin}/fetch`, {mode: "no-cors"}),
      () => importScripts(`${origin}/importScripts`),
      () => import(`${origin}/import`),
      () => eval("1"),
    ];
    const outcomes = await Promise.allSettled(ways.map(async (way) => way()));
    postMessage(outcomes.map((outcome) => outcome.status));
  };
  const code = new Blob([`(${attempts})("${origin}")`], {type: "text/javascript"});
  const worker = new Worker(URL.createObjectURL(code));
  const inWorker = await new Promise((done) => (worker.onmessage = (e) => done(e.data)));
  const [inPage] = await Promise.allSettled([fetch(`${origin}/page`, {mode: "no-cors"})]);
  return JSON.stringify([...inWorker, inPage.status]);
})"""
FROM_A_CELL = """
import js
def request():
    xhr = js.XMLHttpRequest.new()
    xhr.open("GET", ORIGIN + "/xhr", False)
    xhr.send()
ways = [
    request,
    lambda: js.importScripts(ORIGIN + "/importScripts"),
    lambda: js.Object.constructor("address", "return import(address)")(ORIGIN + "/import"),
]
refused = 0
for way in ways:
    try: way()
    except Exception: refused += 1
print("refused", refused)
"""


@pytest.fixture(scope="module")
def addresses(build_site, host):
    site = build_site({"index.md": "# Notes\n\n```{code-cell}\n1 + 1\n```\n"})
    return [host(site), (site / "index.html").as_uri(), (site / "offline.html").as_uri()]


@pytest.fixture
def elsewhere():
    """Its origin and its log. It welcomes everyone, so only our page can refuse."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/javascript")
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()

    with listening(Handler) as origin:
        yield origin, asked


def assert_confined(navigate, evaluate, addresses, origin, asked):
    request = {"op": "cell", "code": FROM_A_CELL.replace("ORIGIN", repr(origin))}
    for address in addresses:
        navigate(address)
        reply = evaluate(f"labpress.ask({json.dumps(request)})")
        assert "refused 3" in reply and asked == [], (address, reply, asked)
        outcomes = json.loads(evaluate(f'{FROM_A_WORKER}("{origin}")'))
        assert (outcomes, asked) == (["rejected"] * 5, []), address


def test_in_chromium(page, guard, addresses, elsewhere):
    guard.allow("Content Security Policy|another origin")
    assert_confined(page.goto, page.evaluate, addresses, *elsewhere)


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_in_other_engines(system_tab, addresses, elsewhere, engine):
    with system_tab(engine) as tab:
        assert_confined(tab.navigate, tab.evaluate, addresses, *elsewhere)
