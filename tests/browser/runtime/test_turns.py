"""Who runs when, and how a request is stopped."""

import pytest

COUNTING = """
log = []
def count(name, steps):
    try:
        for step in range(steps):
            log.append(name)
            yield f"{name}{step}"
    finally:
        log.append(name.upper())
"""
PRELUDE = """
const count = (name, steps, options) => python.ask({steps: `count('${name}', ${steps})`}, options);
"""


def play(console, script):
    console.ask(code=COUNTING)
    outcome = console.page.evaluate(f"async () => {{ {PRELUDE} {script} }}")
    return outcome, console.ask("''.join(log)")


def test_foreground_requests_take_turns(console):
    assert play(console, "await Promise.all([count('a', 3), count('b', 2)])")[1] == "ababaBA"


def test_foreground_goes_ahead_of_half_done_background(console):
    script = """
        let urgent;
        const onPartial = () => (urgent ??= count('f', 3));
        await count('b', 5, {background: true, onPartial});
    """
    log = play(console, script)[1]
    assert "fffF" in log and log.startswith("b") and log.endswith("bbB")


def test_abort_closes_the_generator(console):
    script = """
        const stop = new AbortController();
        const seen = [];
        const onPartial = (text) => (seen.push(text), stop.abort());
        const outcome = await settle(count('a', 1000, {signal: stop.signal, onPartial}));
        const late = await settle(count('z', 1, {signal: stop.signal}));
        return [outcome.split(":")[0], late.split(":")[0], seen];
    """
    outcome, log = play(console, script)
    assert outcome == ["AbortError", "AbortError", ["a0"]]
    assert log in ("aA", "aaA")


def test_a_request_with_nothing_to_show_still_gives_way(console):
    outcome = console.page.evaluate("""async () => {
        const stop = new AbortController();
        const seen = [];
        const options = {signal: stop.signal, onPartial: (text) => seen.push(text)};
        const endless = settle(python.ask({steps: "iter(str, None)"}, options));
        const reply = await python.ask({value: "1"});
        stop.abort();
        return [reply, (await endless).split(":")[0], seen];
    }""")
    assert outcome == ["1", "AbortError", []]


def test_an_exception_leaves_python_running(console):
    assert console.ask(code="kept = 1; raise SystemExit(3)") == "Error: SystemExit: 3"
    assert console.ask("kept") == "1"


@pytest.fixture
def reader(open_console):
    return open_console(stateful=True, memoryLimit=200 * 2**20)


def test_deadline_and_memory_limit_keep_the_variables(reader):
    assert reader.ask(code="while True: pass", deadline=50).startswith("TimeoutError")
    roomy = 1500  # long enough for a busy machine to reach the loop first
    assert reader.ask(code="kept = 1\nwhile True: pass", deadline=roomy).startswith("TimeoutError")
    caught = """
try:
    while True: pass
except KeyboardInterrupt:
    kept += sum(1 for _ in range(9999))
"""
    assert reader.ask("kept", caught, deadline=roomy) == "10000"
    assert "MemoryError" in reader.ask(code="import numpy; numpy.ones(30_000_000)")
    assert "RecursionError" in reader.ask(code="def down(): down()\ndown()")
    assert reader.ask("kept, numpy.ones(10_000_000).sum().item()") == "(10000, 10000000.0)"


def test_output_arrives_while_code_runs_and_terminate_stops_it(reader):
    outcome = reader.page.evaluate("""async () => {
        const code = "from labpress_page import send; kept = 1; send('hello')\\nwhile True: pass";
        let heard;
        const onOutput = (text) => ((heard = text), python.terminate());
        const outcome = await settle(python.ask({code}, {onOutput}));
        return [heard, outcome.split(":")[0], python.status.phase];
    }""")
    assert outcome == ["hello", "AbortError", "idle"]
    assert reader.ask("'kept' in globals()") == "False"


def test_terminate_during_the_start_leaves_a_clean_slate(reader):
    first = reader.page.evaluate("""() => {
        const asked = settle(python.ask({}));
        python.terminate();
        return asked;
    }""")
    assert first.startswith("AbortError")
    assert reader.ask("1") == "1"


@pytest.mark.parametrize("stateful", [False, True])
def test_a_thousand_requests_do_not_grow_the_heap(open_console, stateful):
    console = open_console(stateful=stateful)
    before, after = console.page.evaluate("""async () => {
        const request = {unused: "x".repeat(50000), steps: "['y' * 50000]", value: "'z' * 50000"};
        const repeat = async (times) => {
            for (let i = 0; i < times; i++) await python.ask(request);
            return python.heapSize();
        };
        return [await repeat(20), await repeat(1000)];
    }""")
    assert 0 < before == after


def test_python_has_no_network_even_without_a_policy(open_console, make_site, host):
    address = host(make_site(policy=False))
    console = open_console(address, stateful=True)
    # With no policy, `eval` gives Python the worker's whole scope.
    code = """
import js
run = js.Object.constructor("code", "return eval(code)")
"""
    ways = [
        "XMLHttpRequest",
        "WebSocket",
        "EventSource",
        "Worker",
        "importScripts",
        "caches",
        "indexedDB",
    ]
    assert console.ask(f"[way for way in {ways} if run(f'`{{way}}` in self')]", code) == "[]"
    console.ask(code=f"run('fetch(`{address}`).catch((error) => self.refusal = error.message)')")
    assert "no network" in console.ask("run('self.refusal')")
