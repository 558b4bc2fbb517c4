"""What depends most on the browser, in the system's Firefox and WebKit."""

import json
import shutil

import pytest

from builder.commands.verify.browsers import SYSTEM_PROGRAMS

SCENE = """(async () => {
    const reader = newPython({stateful: true, memoryLimit: 200 * 2 ** 20});
    const ask = (python, code, value, options) => settle(python.ask({code, value}, options));
    const later = "runs = globals().get('runs', 0) + 1; import numpy as np, tomllib";
    const seen = [await ask(python, later, "np.linalg.det(2 * np.eye(2)).round()")];
    seen.push(await ask(python, "", "np.arange(100_000).sum(), np.int_(50_000) ** 2"));
    await reader.start();
    await reader.states("save", 0, 0);
    const drawn = () => ask(reader, later + "; np.random.rand()", "runs");
    while ((await drawn()).startsWith("CutShort")) await reader.states("restore", 0);
    await reader.states("restore", 0);
    seen.push(await drawn());
    seen.push(await ask(reader, "while True: pass", "0", {deadline: 50}));
    seen.push(await ask(reader, "np.ones(30_000_000)", "0"));
    const endless = "import labpress_page; labpress_page.send('')\\nwhile True: pass";
    seen.push(await ask(reader, endless, "0", {onOutput: () => reader.terminate()}));
    seen.push(await ask(reader, "", "'runs' in globals()"));
    return JSON.stringify(seen);
})()"""
EXPECTED = [
    "4.0",
    "(np.int64(4999950000), np.int64(2500000000))",
    "1",
    "TimeoutError",
    "Error: MemoryError",
    "AbortError",
    "False",
]


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_later_packs_limits_and_restart(site, host, engine):
    from builder.commands.verify import system

    program = next(filter(None, map(shutil.which, SYSTEM_PROGRAMS[engine])))
    with getattr(system, f"{engine}_tab")(program) as tab:
        for address in [
            host(site),
            (site / "index.html").as_uri(),
            (site / "single.html").as_uri(),
        ]:
            tab.navigate(address)
            seen = json.loads(tab.evaluate(SCENE))
            assert [text[: len(start)] for text, start in zip(seen, EXPECTED, strict=True)] == (
                EXPECTED
            ), seen
