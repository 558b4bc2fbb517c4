"""A reader's edits and answers outlive other tabs, the author's changes and a new release."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

# The storage of a reader who played every checkpoint of the 0.1.0 chapter, and edited its cells.
RELEASED = json.loads(Path(__file__).with_name("saved-by-0.1.0.json").read_bytes())
RELEASED_ANSWERS = {
    "two-errors": (["A"], "plain"),
    "shapes": (["36"], "right"),
    "average-fit": (["B"], "plain"),
    "twice-the-noise": (["0.6892"], "right"),
    "change-of-basis": (["B"], "right"),
    "ten-thousand": (["A"], "plain"),
    "forecast": (["A"], "plain"),
    "colleague": (["B", "C"], "right"),
}
GIVEN = """point => [
    [...point.querySelectorAll("input:checked, [name=number]")].map(input => input.value),
    point.dataset.verdict,
]"""
ASLEEP = """for (const event of ["storage", "focus"])
    addEventListener(event, event => event.stopImmediatePropagation())"""


def answer(point, text):
    point.get_by_label("Your answer").fill(text)
    point.get_by_role("button", name="Check").click()


def another_tab(page, script=""):
    tab = page.context.new_page()
    tab.add_init_script(script)
    tab.goto(page.url)
    return tab


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_tabs_follow_each_other(page, cell, host, cell_site, scheme):
    page.goto(host(cell_site) if scheme == "http" else (cell_site / "index.html").as_uri())
    other = another_tab(page)
    here, there = cell("#scratch"), cell("#scratch", other)
    here.type("mine")
    expect(there.editor).to_have_text("mine")
    there.press("edit")
    other.keyboard.press("End")
    other.keyboard.type("!")
    expect(here.editor).to_have_text("mine!")
    there.press("reset")
    expect(here.editor).to_have_text('print("scratch")')
    page.reload()
    here.element.get_by_role("button", name="Undo reset").click()
    expect(there.editor).to_have_text("mine!")
    expect(page.locator(".cell-recovery")).to_have_count(0)

    answer(page.locator("#amount"), "4322")
    expect(other.locator("#amount")).to_have_attribute("data-verdict", "right")
    other.get_by_label("Your answer").fill("12")
    expect(page.get_by_label("Your answer")).to_have_value("12")
    expect(page.locator("#amount")).to_have_attribute("data-verdict", "")
    answer(other.locator("#amount"), "12")
    page.reload()
    expect(page.locator("#amount").get_by_text("Solved")).to_be_visible()


@pytest.mark.parametrize("act", [lambda it: it.press("reset"), lambda it: it.type("theirs")])
def test_a_tab_that_missed_a_save_does_not_destroy_it(lesson, cell, act):
    asleep = another_tab(lesson, ASLEEP)
    here, there = cell("#scratch"), cell("#scratch", asleep)
    here.type("mine")
    asleep.wait_for_function("() => Object.values(localStorage).join().includes('mine')")
    act(there)
    here.element.get_by_text("You have another version").click()
    here.element.get_by_role("button", name="Use my version").click()
    expect(here.editor).to_have_text("mine")
    offers = ["theirs"] if there.editor.count() else []  # the two have changed places
    expect(lesson.locator(".cell-recovery pre")).to_have_text(offers)

    answer(lesson.locator("#amount"), "4322")
    asleep.wait_for_function("() => Object.values(localStorage).join().includes('4322')")
    asleep.evaluate("document.querySelector('#amount .checkpoint-bar button').click()")
    asleep.reload()
    expect(asleep.locator("#amount").get_by_text("Solved")).to_be_visible()


OPEN_ON_A_KEY = """(onkeyup = () => { window.other = open(location.href) }, "")"""
TWO_TABS = """(async () => {
    const until = async find => {
        for (const deadline = Date.now() + 30_000; Date.now() < deadline; ) {
            if (find()) return;
            await new Promise(resume => setTimeout(resume, 50));
        }
        throw new Error(`never: ${find}`);
    };
    const part = (tab, selector) => tab.document.querySelector(selector);
    const button = (tab, action) => part(tab, `#scratch [data-action=${action}]`);
    const code = tab => part(tab, "#scratch code").textContent;
    const answer = (tab, text) => {
        part(tab, "#amount input").value = text;
        part(tab, "#amount button").click();
    };
    await until(() => window.other?.labpress && part(other, "#scratch [data-action=edit]"));
    await until(() => part(other, "#scratch .cm-content:focus") ?? button(other, "edit").click());
    other.document.execCommand("selectAll");
    other.document.execCommand("insertText", false, "mine");
    await until(() => code(other) == "mine");
    await until(() => code(window) == "mine");
    answer(other, "4322");
    await until(() => part(window, "#amount[data-solved][data-verdict=right]"));

    button(window, "reset").click();
    answer(window, "12");
    await until(() => code(other) != "mine" && part(other, "#amount[data-verdict=wrong]"));
    other.stale = true;
    other.location.reload();
    await until(() => !other.stale && button(other, "reset")?.textContent == "Undo reset");
    button(other, "reset").click();
    await until(() => code(window) == "mine" && code(other) == "mine");
    return String(part(other, "#amount").hasAttribute("data-solved"));
})()"""


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_tabs_follow_each_other_in_other_engines(system_tab, host, cell_site, engine):
    with system_tab(engine) as tab:
        tab.navigate(host(cell_site))
        tab.evaluate(OPEN_ON_A_KEY)
        tab.press("Space")  # or the second tab would be blocked as a pop-up
        assert tab.evaluate(TWO_TABS) == "true"


def test_answers_outlive_the_authors_changes(page, write_project, tmp_path):
    from builder.build import build

    def publish(question, number, choices, names=":label: sum"):
        parts = "".join(f"```{{check:{kind}}}\n{words}\n\nWhy.\n```\n" for kind, words in choices)
        text = f"# Quiz\n:::{{checkpoint}}\n:label: pick\n{question}\n{parts}:::\n"
        text += f":::{{checkpoint}}\n{names}\n{question}\n```{{check:number}} {number}\n```\n:::\n"
        build(write_project({"index.md": text}), tmp_path / "site")
        page.goto((tmp_path / "site/index.html").as_uri())

    def seen():
        points = page.locator(".checkpoint").all()
        return [[*p.evaluate(GIVEN), p.get_by_text("Solved").is_visible()] for p in points]

    publish("Which?", 4, [("right", "Red"), ("wrong", "Blue")])
    page.get_by_label("Red").check()
    page.locator("#pick button").click()
    answer(page.locator("#sum"), "4")
    publish("Which one?", 4, [("right", "Dark red"), ("wrong", "Blue")])
    assert seen() == [[["A"], "right", True], [["4"], "right", True]]
    publish("Which?", 5, [("right", "Blue"), ("wrong", "Red")], ":label: total\n:formerly: sum")
    assert seen() == [[["B"], "wrong", False], [["4"], "wrong", False]]
    publish("Which?", 4, [("right", "Blue"), ("wrong", "Green"), ("wrong", "Grey")], "")
    assert seen()[0] == [[], "", False]
    expect(page.locator(".work-earlier li.work-answer")).to_have_text("☑ A. Red")


def test_work_saved_by_the_first_release_opens_whole(page, chapter_url):
    page.add_init_script(f"""for (const [shelf, records] of Object.entries({json.dumps(RELEASED)}))
        localStorage[`labpress:${{location.pathname}}:${{shelf}}`] = JSON.stringify(records)""")
    page.goto(chapter_url)
    for edit in RELEASED["edits-v1"].values():
        holder = page.locator(f"#{edit['label']}")
        code = holder.locator(".cell-code code, .cell-recovery pre").first
        expect(code).to_have_text(edit["code"])
        if "checkpoint" in holder.get_attribute("class"):
            expect(holder.locator(".cell-recovery")).to_have_count(0)

    given = {name: tuple(page.locator(f"#{name}").evaluate(GIVEN)) for name in RELEASED_ANSWERS}
    assert given == RELEASED_ANSWERS, "give a reworded checkpoint its old key as :formerly:"
    solved = page.locator("[data-solved]").evaluate_all("all => all.map(point => point.id)")
    assert {"shapes", "colleague", "wrong-is-better"} <= set(solved)
    assert not [name for name in solved if name.startswith("write-")]  # their tests are stricter
