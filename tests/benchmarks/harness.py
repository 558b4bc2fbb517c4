"""What the benchmarks share: the one table, and pages to measure."""

import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from builder.build import build
from builder.commands.loopback import static_host
from builder.commands.verify.chromium import launch_chromium

ROOT = Path(__file__).parents[2]
HEAD = "| Measure | labpress | Baseline | Ratio |\n|---|---|---|---|"


def row(measure, ours, baseline=None, unit="s"):
    """A line of the table. Its ratio is ours to the baseline's, so lower is better."""
    cells = [measure, amount(ours, unit), "", ""]
    if baseline:
        cells[2:] = amount(baseline, unit), f"{ours / baseline:.2g} ×"
    print(f"| {' | '.join(cells)} |", flush=True)


def report(measure, pairs):
    """A row from turns of (ours, baseline)."""
    row(measure, *map(median, zip(*pairs, strict=True)))


def amount(value, unit):
    if isinstance(value, str):
        return value
    value, unit = (1000 * value, "ms") if unit == "s" and value < 0.9995 else (value, unit)
    return f"{float(f'{value:.3g}'):,g} {unit}".strip()


@cache
def environment(name, *requirements):
    """The programs of a peer, kept apart since it needs other libraries than labpress does."""
    home = ROOT / "build" / name
    subprocess.run([sys.executable, "-m", "venv", home], check=True)
    subprocess.run([home / "bin/pip", "install", "--quiet", *requirements], check=True)
    return home / "bin"


@cache
def chapter_site():
    return build(ROOT / "content", ROOT / "build/bench").page.parent


@contextmanager
def chromium():
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser


@contextmanager
def page_beside(plain_lab, *labs):
    """A page with these labs and a baseline lab called `plain`, once its self-checks are done."""
    with TemporaryDirectory() as folder:
        project = Path(folder, "project")
        (project / "labs").mkdir(parents=True)
        placed = "".join(f"```{{lab}} {lab}\n```\n\n" for lab in (*labs, "plain"))
        (project / "index.md").write_text(placed, encoding="utf-8")
        (project / "labs/plain.py").write_text(plain_lab, encoding="utf-8")
        site = build(project, Path(folder, "site")).page.parent
        with static_host(site) as address, chromium() as browser:
            page = browser.new_page()
            page.goto(address)
            wait_for_self_checks(page)
            yield page


def wait_for_self_checks(page):
    page.evaluate("() => labpress.python.start()")
    unchecked = "document.querySelector('.lab[data-lab]:not([data-check])')"
    page.wait_for_function(f"() => !{unchecked}", timeout=120_000)
