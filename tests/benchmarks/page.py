"""What a reader waits for in the page: bytes, controls, long tasks, shifts and memory."""

import gzip
from itertools import batched
from random import Random
from statistics import median

from builder.commands.loopback import static_host
from tests.benchmarks.harness import chapter_site, chromium, report, row, wait_for_self_checks
from tests.benchmarks.released import released

WATCH = """
window.seen = {task: 0, shift: 0};
new PerformanceObserver((list) => {
  const [paint] = performance.getEntriesByName("first-contentful-paint");
  for (const task of list.getEntries())
    if (paint && task.startTime >= paint.startTime) seen.task = Math.max(seen.task, task.duration);
}).observe({type: "longtask"});
new PerformanceObserver((list) => {
  for (const shift of list.getEntries()) if (!shift.hadRecentInput) seen.shift += shift.value;
}).observe({type: "layout-shift"});
"""
# From a control's event until the new frame is in the document and laid out.
TIME_EDITS = """async ([lab, edits]) => {
  const element = document.querySelector(`[data-lab="${lab}"]`), times = [];
  element.scrollIntoView({behavior: "instant"});
  for (const [field, value] of edits) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const input = element.querySelector(`[data-field="${field}"]`);
    const start = performance.now();
    input.value = value;
    input.dispatchEvent(new Event("change", {bubbles: true}));
    await new Promise((resolve) => new MutationObserver((_, observer) => {
      if (element.dataset.phase !== "busy") resolve(observer.disconnect());
    }).observe(element, {attributeFilter: ["data-phase"]}));
    element.offsetHeight;
    times.push(performance.now() - start);
    const error = element.querySelector(".lab-error").textContent;
    if (error) throw new Error(error);
  }
  return times;
}"""
TIME_CELL = """async (runs) => {
  const cell = document.querySelector(".prose > .cell");
  const stop = cell.querySelector('[data-action="stop"]'), times = [];
  cell.scrollIntoView({behavior: "instant"});
  while (times.length < runs) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const start = performance.now();
    cell.querySelector('[data-action="run"]').click();
    await new Promise((resolve) => new MutationObserver((_, observer) => {
      if (stop.ariaDisabled === "true") resolve(observer.disconnect());
    }).observe(stop, {attributeFilter: ["aria-disabled"]}));
    cell.offsetHeight;
    times.push(performance.now() - start);
  }
  return times;
}"""


def edits(field, values):
    return [(field, str(value)) for value in values]


STEPS = {
    "`capacity`, degree, baked": ("capacity", edits("degree", [0, 8, 3, 5, 1, 7, 4, 6] * 6)),
    "`capacity`, noise, live": ("capacity", edits("noise", (n / 101 for n in range(1, 61)))),
    "`capacity`, degree, live": ("capacity", edits("degree", [0, 8, 3, 5, 1, 7, 4, 6] * 6)),
    "`resample`, noise": ("resample", edits("noise", (n / 37 for n in range(1, 31)))),
    "`bases`, degree": ("bases", edits("degree", [*range(2, 11)] * 3)),
    "`descent`, 50 points, degree 1 to 1,000": (
        "descent",
        edits("degree", sorted({round(1000 ** (step / 60)) for step in range(61)})),
    ),
    "`descent`, 50 points, degree 20 to 1,000 evenly": (
        "descent",
        edits("degree", range(21, 1000, 20)),
    ),
    "`descent`, 50 points, degree 1,000 to 100,000": (
        "descent",
        edits("degree", (round(1001 * 1.5**n) for n in range(12))),
    ),
}
COMPARED = ["`capacity`, noise, live", "`descent`, 50 points, degree 1 to 1,000"]
VISITS, EDITS_IN_A_TURN = 6, 5


def opened(browser, address):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.add_init_script(WATCH)
    page.wait_for_timeout(1500)  # for the new window to settle
    page.goto(address)
    wait_for_self_checks(page)
    return page


def edit_in_turns(browser, *addresses):
    """The same edits on each page, a few at a time, so that all meet the same machine.

    Of two copies of one page, the first to be opened is slower, so the order changes each visit.
    """
    times = {name: [] for name in COMPARED}
    for visit in range(VISITS):
        order = addresses[::-1] if visit % 2 else addresses
        pages = {address: opened(browser, address) for address in order}
        for name in COMPARED:
            lab, all_edits = STEPS[name]
            for some in batched(all_edits, EDITS_IN_A_TURN):
                turn = {at: page.evaluate(TIME_EDITS, (lab, some)) for at, page in pages.items()}
                steps = zip(*map(turn.get, addresses), strict=True)
                times[name] += ([ms / 1000 for ms in each] for each in steps)
        for page in pages.values():
            page.close()
    for name, pairs in times.items():
        report(f"Control to updated page: {name}, against version 0.1.0", pairs)


def readable_bytes(browser, address, site):
    """With scripts off, the page asks for just what it needs to be read."""
    with browser.new_context(java_script_enabled=False) as context:
        asked = set()
        context.on("request", lambda request: asked.add(request.url.removeprefix(address)))
        context.new_page().goto(address, wait_until="networkidle")
    files = {site / (path or "index.html") for path in asked} | set(site.glob("assets/main.*"))
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file())


def memory(page):
    session = page.context.new_cdp_session(page)
    session.send("HeapProfiler.collectGarbage")
    script = session.send("Runtime.getHeapUsage")["usedSize"]
    nodes = session.send("Memory.getDOMCounters")["nodes"]
    python = page.evaluate("() => labpress.python.heapSize()")
    return {"JavaScript heap": script / 1e6, "Python heap": python / 1e6}, nodes


def run_cells(page):
    times = page.evaluate(TIME_CELL, 12)
    row("A cell's first run, with its Python's start", times[0] / 1000)
    row("Its later runs", median(times[1:]) / 1000)


def edit_a_large_table(page):
    random = Random(0)
    xs = [random.uniform(0, 9) for _ in range(100_000)]
    table = "input,target\n" + "".join(f"{x},{x * x + random.random()}\n" for x in xs)
    page.evaluate(TIME_EDITS, ("fit", [("select", "fixed")]))
    lab = page.locator('[data-lab="fit"]')
    file = {"name": "large.csv", "mimeType": "text/csv", "buffer": table.encode()}
    lab.locator("[type=file]").set_input_files(file)
    lab.locator('[data-field="x"]', has_text="input").wait_for()
    lab.and_(page.locator('[data-phase="live"]')).wait_for()
    times = page.evaluate(TIME_EDITS, ("fit", edits("degree", [2, 4, 3, 5] * 3)))
    row("Control to updated page: `fit`, 100,000 rows, degree", median(times) / 1000)


def measure():
    site = chapter_site()
    with chromium() as browser, static_host(site) as address:
        size = readable_bytes(browser, address, site)
        row("Gzipped bytes to a readable page, with fonts and script", size / 1e3, unit="kB")
        with static_host(released() / "dist") as earlier:
            edit_in_turns(browser, address, earlier)
        page = opened(browser, address)
        while page.evaluate("() => scrollY + innerHeight < document.body.scrollHeight - 9"):
            page.mouse.wheel(0, 700)
            page.wait_for_timeout(60)
        row(
            "Layout shift, from loading to the page's end",
            page.evaluate("() => seen.shift"),
            unit="",
        )
        for name, step in STEPS.items():
            row(f"Control to updated page: {name}", median(page.evaluate(TIME_EDITS, step)) / 1000)
        run_cells(page)
        task = page.evaluate("() => seen.task") / 1000
        row("Longest task after first paint, in all of the above", task or "under 50 ms")
        held = []
        for seeds in (range(1000, 1300), range(2000, 3000)):  # the first fills the undo history
            page.evaluate(TIME_EDITS, ("capacity", edits("noise_seed", seeds)))
            held.append(memory(page))
        (before, nodes_before), (after, nodes_after) = held
        for heap in before:
            row(f"{heap} after 1,000 edits, against before", after[heap], before[heap], "MB")
        row("Document nodes, the same", nodes_after, nodes_before, "")
        edit_a_large_table(page)
