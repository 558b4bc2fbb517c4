"""Back and Forward move the reader, and leave the labs alone."""

import json

import pytest

FILLER = "A paragraph that only takes up room.\n\n" * 60
PAGE = f"""# History

```{{lab}} capacity
:label: c
A lab.
```

{FILLER}See {{numref}}`c`.

{FILLER}Try {{try}}`the leak <c {{"leaky": true}}>`.

{FILLER}Read on.[^note]

{FILLER}[^note]: A footnote.
"""
# One script, since the system's browsers can be driven in no other way.
SCENE = """(async () => {
    const seen = {}, lab = document.getElementById("c");
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    async function until(done) {
        for (let tries = 0; !done(); tries++) {
            if (tries > 1500) throw new Error(`never: ${done}, after ${JSON.stringify(seen)}`);
            await pause(20);
        }
    }
    const height = (element) => element.getBoundingClientRect().top;
    const part = (selector) => lab.querySelector(selector);
    const setting = (name) => new URLSearchParams(lab.dataset.link).get(name);
    const [figure, leak, note] = document.querySelectorAll('main p > a, main p > sup > a');
    async function set(name, value) {
        const box = part(`[data-field=${name}]`);
        box[box.type === "checkbox" ? "checked" : "value"] = value;
        box.dispatchEvent(new Event("change", {bubbles: true}));
        await until(() => setting(name) === String(value));
    }
    async function follow(link) {
        link.scrollIntoView({block: "center"});
        await pause(100);
        const left = height(link);
        link.click();
        await until(() => Math.abs(height(link) - left) > 500);
        await pause(100);
        return left;
    }
    async function travel(move) {
        await new Promise((resolve) => { addEventListener("popstate", resolve); move() });
        await pause(400);
    }
    const back = () => travel(() => history.back());
    const report = (link, left) => [Math.abs(height(link) - left) < 2, setting("degree")];

    await until(() => lab.dataset.phase === "live");
    const atFigure = await follow(figure);
    await set("degree", 5);
    let left = await follow(note);
    await back();
    seen.afterFigure = report(note, left);

    await set("degree", 2);
    await set("leaky", true); // its warning makes the lab taller
    await set("degree", 6);
    await back();
    seen.toFigure = report(figure, atFigure);

    part("[data-action=link]").click();
    await until(() => location.hash.includes("degree=6"));
    await set("leaky", false);
    await set("degree", 7);
    left = await follow(note);
    await back();
    seen.afterCopy = report(note, left);

    left = await follow(leak);
    await set("degree", 3);
    await back();
    seen.afterTry = [...report(leak, left), document.activeElement === leak];
    await travel(() => history.forward());
    seen.forward = [Math.abs(height(lab)) < 100, setting("degree")];
    await back();

    left = await follow(leak);
    await travel(() => part(".lab-return").click());
    seen.byButton = [...report(leak, left), location.hash.includes("degree=6")];

    await travel(() => (location.hash = "c?v1&degree=4"));
    await until(() => setting("degree") === "4");
    seen.typed = Math.abs(height(lab)) < 100;
    return JSON.stringify(seen);
})()"""
EXPECTED = {
    "afterFigure": [True, "5"],
    "toFigure": [True, "6"],
    "afterCopy": [True, "7"],
    "afterTry": [True, "3", True],
    "forward": [True, "3"],
    "byButton": [True, "2", True],
    "typed": True,
}


@pytest.fixture(scope="module")
def site(build_site):
    return build_site({"index.md": PAGE})


def test_back_returns_to_the_sentence_and_leaves_the_lab(page, site):
    page.goto((site / "index.html").as_uri())
    assert json.loads(page.evaluate(SCENE)) == EXPECTED


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_so_it_does_in_other_browsers(site, host, system_tab, engine):
    with system_tab(engine) as tab:
        tab.navigate(host(site))
        assert json.loads(tab.evaluate(SCENE)) == EXPECTED
