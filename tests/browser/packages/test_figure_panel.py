"""`Figure`, with the real Matplotlib on both sides."""

import json
import re
from base64 import b64decode

import pytest
from playwright.sync_api import expect

from lab_core.kit.replies.abridged import abridged, difference_from
from tests.browser.authoring import project
from tests.browser.packages.test_scientific import watch_packages

pytestmark = pytest.mark.packages

HEAD = """\
from dataclasses import dataclass
import matplotlib.pyplot as plt
import numpy as np
from lab_core.kit import Figure, Lab, Readout, choice, integer
"""
FIELD = f"""{HEAD}
import labs._style
@dataclass(frozen=True)
class State:
    waves: int = integer(1, 1, 3)
def view(state, result):
    x, y = np.meshgrid(*[np.linspace(-1, 1, 12)] * 2)
    z = np.sin(state.waves * x) * np.exp(y)
    figure, axes = plt.subplots(figsize=(5, 3.5))
    axes.clabel(axes.contour(x, y, z))
    axes.quiver(x, y, -y, z)
    figure.colorbar(axes.imshow(z, extent=(-1, 1, -1, 1)))
    axes.set(title=f"Width {{plt.rcParams['lines.linewidth']}}", xlabel="$x$")
    yield Figure(figure)
    solid = plt.figure(figsize=(3, 3)).add_subplot(projection="3d")
    solid.plot_surface(x, y, z)
    yield Figure(solid, description="A rolling surface.", name="solid", half=True)
lab = Lab(title="Field", state=State, compute=lambda state: state.waves, view=view, tolerance=0)
"""
CARELESS = f"""{HEAD}
import labs._style
plt.rcParams["font.size"] = 12
@dataclass(frozen=True)
class State:
    way: str = choice("plain", ["plain", "messy", "near", "far"])
def view(state, result):
    plt.gcf().set_size_inches(3, 2)
    plt.plot([0, 1])
    plt.axis("off")
    yield Readout({{"Width": plt.rcParams["lines.linewidth"], "Open": len(plt.get_fignums())}})
    if state.way in ("near", "far"):
        plt.figtext(1.01 if state.way == "near" else 1.5, 0.5, "x")
    yield Figure(plt.gcf())
    if state.way == "messy":
        plt.rcParams["lines.linewidth"] = 9
        plt.figure().add_subplot().plot([5, 1])
lab = Lab(title="Careless", state=State, compute=lambda state: None, view=view)
"""
GAP = "Words.\n\n" * 80
PAGE = f"""# Figures
```{{lab}} twice
```
{GAP}
```{{lab}} field
:label: field
```
```{{lab}} careless
:label: careless
```
```{{lab-figure}} field
:panel: solid
```
"""


@pytest.fixture(scope="module")
def site(mirror, build_site):
    style = "import matplotlib\nmatplotlib.rcParams['lines.linewidth'] = 3"
    labs = {"labs/field.py": FIELD, "labs/careless.py": CARELESS, "labs/_style.py": style}
    return build_site(project() | labs | {"index.md": PAGE}, strict=True)


def test_it_is_baked_sharp_sized_and_described(site, new_page):
    page = new_page(java_script_enabled=False, viewport={"width": 390, "height": 700})
    page.goto((site / "index.html").as_uri())
    facts = "i => [i.alt, i.getAttribute('width'), i.getAttribute('height'), i.naturalWidth]"
    lead = page.locator("#field img").first
    assert lead.evaluate(facts) == ["A figure with these labels: Width 3.0; x", "500", "350", 1000]
    assert lead.bounding_box()["width"] < 390
    width, height = lead.evaluate("i => [i.width, i.height]")
    assert height == pytest.approx(0.7 * width, abs=1)
    expect(page.locator(".lab-figure img")).to_have_attribute("alt", "A rolling surface.")


def test_it_is_live_and_costs_other_labs_nothing(site, page, axe):
    fetched = watch_packages(page)
    page.goto((site / "index.html").as_uri())
    expect(page.locator('.lab[data-lab="twice"]')).to_have_attribute("data-phase", "live")
    assert json.loads(page.evaluate("labpress.run('twice', {count: 2})")) == {"value": 4}
    page.wait_for_function("() => !labpress.python.occupied")
    assert not fetched

    picture = page.locator("#field img").first
    baked = picture.get_attribute("src")
    picture.scroll_into_view_if_needed()
    expect(page.locator("#field .lab-status")).to_contain_text("agrees", timeout=120_000)
    page.locator("#field [type=range]").press("ArrowRight")
    expect(picture).not_to_have_attribute("src", baked)
    assert axe(page, "#field") == []

    def show(lab, result=False, **state):
        request = {"op": "show", "lab": lab, "state": state, "result": result}
        return page.evaluate("request => labpress.ask(request)", request)

    # Nothing passes from frame to frame, nor from lab to lab.
    field, plain = show("field"), show("careless")
    assert re.search("Width</dt><dd>3<.*Open</dt><dd>1<", plain)
    assert "crash" not in show("careless", way="messy")
    assert (show("field"), show("careless")) == (field, plain)

    def width(frame):
        return int.from_bytes(b64decode(re.search(r"base64,([\w+/=]+)", frame)[1])[16:20])

    near, far = (width(show("careless", way=way)) for way in ("near", "far"))
    assert width(plain) == 600 < near < 700 < 900 < far < 1000

    heap = page.evaluate("labpress.python.heapSize()")
    for _ in range(20):
        show("careless")
    assert page.evaluate("labpress.python.heapSize()") == heap

    # A figure that draws other numbers is told from the reference, though all else is the same.
    one, two = (json.loads(show("field", result=True, waves=waves)) for waves in (1, 2))
    assert "base64" not in json.dumps(one)
    wrong = json.dumps(one | {"figures": [one["figures"][0], two["figures"][1]]})
    for kept in (json.dumps(one), abridged(json.dumps(one))):
        assert difference_from(kept, json.dumps(one), None) is None
        assert difference_from(kept, wrong, None).path == "figures"


def test_verify_says_that_it_agrees(site, labpress):
    finished = labpress("verify", site, "--over", "file")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "in what their figures draw" in finished.stdout
