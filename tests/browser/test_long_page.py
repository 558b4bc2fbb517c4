"""A long page puts off laying out its later text. It ends up whole, and nothing jumps meanwhile."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.reading import hold_python

LAB = "```{lab} capacity\n:label: %s\nA lab.\n```\n\n"
BLOCKS = f"{'Many words. ' * 150}\n\n- A list\n- of two\n\n> A quotation.\n\n$$x^2$$\n\n"
SECTIONS = [f"## Part {number}\n\n{BLOCKS * 3}" for number in range(40)]
SECTIONS[25] += "A needle.\n\n"
PAGE = "".join(["# Long\n\n", LAB % "early", *SECTIONS[:30], LAB % "late", *SECTIONS[30:]])
SKIPPED = """[...document.querySelectorAll(".prose > *")]
    .filter(block => getComputedStyle(block).contentVisibility === "auto").length"""
# Scripts, since the system's browsers can be driven in no other way.
SCENE = f"""(async () => {{
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const top = (id) => document.getElementById(id).getBoundingClientRect().top;
    const moved = (move) => new Promise((resolve) => {{ onhashchange = resolve; move() }});
    const follow = (id) => moved(() => document.querySelector(`nav [href="#${{id}}"]`).click());
    async function heightsUntilWhole(id) {{
        const heights = [top(id)];
        for (let rest = 5; rest; rest -= !{SKIPPED}) heights.push(await frame() ?? top(id));
        return JSON.stringify([Math.min(...heights), Math.max(...heights)]);
    }}
    while (!document.querySelector(".lab-alone")) await frame(); // the page's script has started
    %s
}})()"""
LEAVE_AND_RETURN = """
    await follow("part-20");
    await follow("part-33");
    await heightsUntilWhole("part-33");
    await moved(() => history.back());
    await frame();
    return heightsUntilWhole("part-20");"""
VISITS = {  # the address's end, what the reader does, and how far down the window the place stays
    "a heading's link": ("#part-30", "return heightsUntilWhole('part-30')", 16),
    "the last heading's link": ("#part-39", "return heightsUntilWhole('part-39')", 16),
    "a lab's link": ("#late?v1&degree=4", "return heightsUntilWhole('late')", 24),
    "the contents": ("", "await follow('part-30'); return heightsUntilWhole('part-30')", 16),
    "Back": ("", LEAVE_AND_RETURN, 16),
}


def steadily(height):
    return pytest.approx([height, height], abs=1.5)


@pytest.fixture(scope="module")
def site(build_site):
    return build_site({"index.md": PAGE})


@pytest.fixture
def start_python(page, site, host):
    """Opens the page, and keeps it waiting for Python however slow the machine is."""
    page.add_init_script("performance.now = () => 0")
    release = hold_python(page)
    page.goto(host(site), wait_until="domcontentloaded")
    page.locator("#early .lab-status", has_text="%").wait_for()
    assert page.evaluate(SKIPPED) > 400
    return release


def test_it_is_laid_out_once_python_has_started(page, start_python):
    start_python()
    page.wait_for_function(f"() => !{SKIPPED}")


def test_a_jump_lays_out_only_the_text_down_to_the_reader(page, start_python):
    page.locator(".contents").get_by_text("Part 20").click()
    page.wait_for_function(f"() => {SKIPPED} < 300")
    assert page.evaluate(SKIPPED) > 100
    start_python()


def test_the_end_key_reaches_the_end(page, start_python):
    page.keyboard.press("End")
    start_python()
    page.wait_for_function(f"() => !{SKIPPED}")
    page.wait_for_function("() => scrollY + innerHeight >= document.body.scrollHeight - 1")


def test_words_that_are_found_stay_in_view(page, start_python):
    assert page.evaluate("find('needle')")
    start_python()
    page.wait_for_function(f"() => !{SKIPPED}")
    expect(page.get_by_text("A needle.")).to_be_in_viewport()


def test_paper_gets_all_of_it(page, start_python):
    page.emulate_media(media="print")
    assert page.evaluate(SKIPPED) == 0
    start_python()


@pytest.mark.parametrize(("link", "steps", "height"), VISITS.values(), ids=VISITS)
def test_a_place_is_reached_and_holds_still(page, site, host, link, steps, height):
    page.goto(host(site) + link)
    assert json.loads(page.evaluate(SCENE % steps)) == steadily(height)


def test_the_script_moves_nothing(page, new_page, site, host):
    height = "() => document.fonts.ready.then(() => document.querySelector('main').offsetHeight)"
    scriptless = new_page()
    scriptless.route("**/main.*.js", lambda route: route.fulfill(body=""))
    scriptless.goto(host(site))
    page.goto(host(site))
    page.evaluate(SCENE % "await heightsUntilWhole('late')")
    assert page.evaluate(height) == scriptless.evaluate(height)


def test_labs_are_checked_though_python_was_ready_before_the_text(page, site, host):
    page.add_init_script("""addEventListener("DOMContentLoaded", (event) => {
        if (!event.isTrusted) return;
        event.stopImmediatePropagation();
        labpress.python.start().then(() => dispatchEvent(new Event(event.type)));
    })""")
    page.goto(host(site))
    expect(page.locator("#late")).to_have_attribute("data-check", "identical")


def test_a_reload_keeps_the_place(page, site, host):
    page.goto(host(site))
    page.evaluate(SCENE % "await heightsUntilWhole('part-30'); scrollBy(0, top('part-30') - 200)")
    page.reload()
    heights = page.evaluate(SCENE % "await frame(); return heightsUntilWhole('part-30')")
    assert json.loads(heights) == steadily(200)


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_so_it_does_in_other_browsers(site, host, system_tab, engine):
    with system_tab(engine) as tab:
        seen = {}
        for name, (link, steps, _) in VISITS.items():
            tab.navigate("about:blank")
            tab.navigate(host(site) + link)
            seen[name] = json.loads(tab.evaluate(SCENE % steps))
    assert seen == {name: steadily(height) for name, (*_, height) in VISITS.items()}
