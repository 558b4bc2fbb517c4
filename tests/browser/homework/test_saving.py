"""Saving a student's work to a file, and loading it elsewhere."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.cells.conftest import Cell
from tests.browser.homework.conftest import BOOK, FIRST, ONE, TWO, address, number, save

CODE = 'print("</script><img src=x onerror=alert(1)>")'
DATA = re.compile(r'(?<=id="labpress-work">).*(?=</script>)')


def status(page):
    return page.locator(".work [role=status]")


def load(page, file):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load my work").click()
    status(page).evaluate("status => status.replaceChildren()")
    chooser.value.set_files(file)
    expect(status(page)).to_have_text(re.compile(r"\w.*[^…]$"))
    return status(page).inner_text().strip()


def altered(file, change):
    data = json.loads(DATA.search(text := file.read_text())[0])
    change(data)
    copy = file.with_name("altered.html")
    copy.write_text(DATA.sub(lambda _: json.dumps(data).replace("<", "\\u003c"), text))
    return copy


@pytest.fixture(scope="module")
def handed_in(browser, host, book, tmp_path_factory):
    """The file of a student who worked on both pages, and saved from the front one."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.goto(host(book) + FIRST)
        number(page).fill("4")
        number(page).press("Enter")
        page.get_by_label("Tea").check()
        Cell(page, ".checkpoint .cell").type("def twice(x): return x + x")
        page.goto(f"{host(book)}two.html")
        number(page).fill("11")
        Cell(page, "#scratch").type(CODE)
        page.goto(host(book))
        file = save(page, tmp_path_factory.mktemp("work") / "work.html")
        expect(status(page)).to_contain_text("written to “My-work-Money.html”: 5.")
    return file


def test_a_teacher_reads_the_file_with_no_tool(new_page, handed_in, axe):
    page = new_page()
    page.goto(handed_in.as_uri())
    expect(page.locator("h1, h2, h3")).to_have_text(
        [
            *("My work: Money", "Savings", re.compile("Growth"), re.compile("Checkpoint")),
            *(re.compile("Doubling"), "Loans", re.compile("Checkpoint"), "Cell 1"),
        ]
    )
    growth, warm, _, months, _ = page.locator("section").all()
    expect(growth).to_contain_text(re.compile("Solved.*What is.*Answer: 4", re.DOTALL))
    expect(growth.locator("mfrac")).to_be_visible()
    expect(warm.locator("li")).to_have_text(["☐ A. Ice", re.compile("☑ B. Tea at")])
    expect(months).to_contain_text("How many months has a year? Answer: 11")
    expect(page.locator("pre.work-answer")).to_have_text(["def twice(x): return x + x", CODE])
    expect(page.locator("img, script:not([type])")).to_have_count(0)
    assert axe(page) == []


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_loading_elsewhere_keeps_newer_work(page, host, book, handed_in, tmp_path, scheme, axe):
    copy = shutil.copytree(book, tmp_path / "copy")
    root = host(copy) if scheme == "http" else address(copy)
    page.goto(f"{root}two.html")
    number(page).fill("12")
    Cell(page, "#scratch").type("newer")
    other = page.context.new_page()
    other.goto(root + FIRST)

    said = load(page, handed_in)
    assert re.fullmatch(r"Answers and edits loaded: 3\. Left as they are.*: 2\.", said)
    expect(number(page)).to_have_value("12")
    expect(page.locator("#scratch .cm-content")).to_have_text("newer")
    expect(page.locator("#scratch .cell-recovery pre")).to_have_text(CODE)
    expect(other.locator("#amount[data-solved] input")).to_have_value("4")
    expect(other.get_by_label("Tea")).to_be_checked()
    expect(other.locator(".checkpoint .cell code")).to_have_text("def twice(x): return x + x")
    expect(other.locator(".cell-output")).to_be_empty()  # nothing has run
    assert load(page, handed_in).startswith("Already here: 3.")
    expect(page.locator(".cell-recovery")).to_have_count(1)
    assert axe(page, ".work") == []

    later = save(page, tmp_path / "later.html")
    assert all(text in later.read_text() for text in ("newer", "Another version", "Answer: 12"))
    if scheme == "file":  # Chromium shares storage among files, but this is another book
        page.goto(f"{address(book)}index.html")
        page.get_by_role("button", name="Save my work").click()
        expect(status(page)).to_contain_text("nothing to save yet")


def test_an_answer_that_a_file_replaces_is_kept_beside_it(page, host, book, handed_in):
    page.clock.set_fixed_time("2020-01-01")
    page.goto(f"{host(book)}two.html")
    number(page).fill("12")
    page.clock.set_fixed_time("2100-01-01")
    load(page, handed_in)
    expect(number(page)).to_have_value("11")
    expect(page.locator(".work-earlier .work-answer")).to_have_text("Answer: 12")


def test_work_outlives_changed_questions_and_a_renamed_page(page, build_site, handed_in, axe):
    changed = {
        "index.md": BOOK["index.md"].replace("two.md", "loans.md"),
        "week 1/one.md": ONE.replace("What is", "Work out").replace("is warm", "is hot"),
        "loans.md": TWO,
    }
    root = address(build_site(BOOK | changed))
    page.goto(root + FIRST)
    assert load(page, handed_in) == "Answers and edits loaded: 5."
    expect(page.locator("#amount[data-verdict=right] input")).to_have_value("4")
    expect(
        page.get_by_label("Tea")
    ).not_to_be_checked()  # it has no label, and may ask another thing
    page.get_by_text("Your earlier work on this page (1)").click()
    earlier = page.locator(".work-earlier")
    expect(earlier).to_contain_text(re.compile("no longer.*Which is warm.*☑ B", re.DOTALL))
    assert axe(page, ".work-earlier") == []
    earlier.get_by_role("button", name="Discard").click()
    expect(earlier).to_have_count(0)
    page.goto(f"{root}loans.html")
    expect(number(page)).to_have_value("11")


OTHER = "# %s\n:::{checkpoint}\nHow many days has a week?\n```{check:number} 7\n```\n:::\n"


def test_work_follows_its_questions_when_another_page_takes_their_names(
    page, build_site, handed_in, axe
):
    changed = {
        "index.md": BOOK["index.md"].replace("two.md", "two.md, three.md, new.md"),
        "week 1/one.md": ONE.replace("# Savings", "# Deposits"),
        "new.md": OTHER % "Savings",
        "two.md": OTHER % "Loans",
        "three.md": TWO.replace("# Loans", "# Debts"),
    }
    root = address(build_site(BOOK | changed))
    page.goto(f"{root}two.html")
    said = load(page, handed_in)
    assert said.startswith("Answers and edits loaded: 3. Your work on “Loans” is not loaded yet")
    expect(status(page).get_by_role("button")).to_have_text(
        ["Load it into “Debts” (three.html)", "Load it into “Loans” (two.html)"]
    )
    assert axe(page, ".work") == []
    status(page).get_by_role("button", name="Debts").click()
    expect(status(page)).to_have_text("Answers and edits loaded: 2.")
    expect(page.locator(".work-earlier")).to_have_count(0)
    for url, answer in [("three.html", "11"), (FIRST, "4"), ("new.html", "")]:
        page.goto(root + url)
        expect(number(page)).to_have_value(answer)
        expect(page.locator(".work-earlier")).to_have_count(0)


def test_a_file_name_alone_does_not_claim_work(page, build_site, handed_in):
    page.goto(f"{address(build_site(BOOK | {'two.md': OTHER % 'Weeks'}))}two.html")
    assert load(page, handed_in).endswith("or moved. Load it into “Weeks” (two.html)")
    expect(page.locator(".work-earlier")).to_have_count(0)


def test_a_bad_file_loads_nothing_and_says_why(new_page, host, book, handed_in, tmp_path):
    def edits(data):
        return next(iter(data["pages"][0]["work"]["edits-v1"].values()))

    page = new_page(bypass_csp=True)  # as where the author allows scripts
    page.goto(host(book) + FIRST)
    (cut := tmp_path / "cut.html").write_bytes(handed_in.read_bytes()[:-200])
    assert "damaged" in load(page, cut)
    assert "not a file made by" in load(page, book / "two.html")
    for change, word in [
        (lambda data: data.update(version=2), "newer version"),
        (lambda data: data.update(pages=[None]), "damaged"),
        (lambda data: edits(data).update(code=5), "damaged"),
        (lambda data: data["pages"][0]["work"]["answers-v1"].update(__proto__={}), "damaged"),
        (lambda data: data.update(title="<b>Law</b>"), "from “<b>Law</b>”, and was not loaded"),
    ]:
        assert word in load(page, altered(handed_in, change))
    assert page.evaluate("localStorage.length") == 0
    page.get_by_role("button", name="Load it anyway").click()
    expect(status(page)).to_contain_text("loaded: 5")

    def hostile(data):
        data["pages"][1].update(url="../elsewhere.html", title="Gone")
        html = (
            '<img src=x onerror="window.ran = 1"><a href="javascript:1">Odd</a><style>*{}</style>'
        )
        data["pages"][0]["work"] = data["pages"][1]["work"] = {
            "edits-v1": {},
            "answers-v1": {"0123456789ab": {"answer": ["<i>"], "time": 9e15}},
            "questions-v1": {"0123456789ab": {"html": html}},
        }

    assert load(page, altered(handed_in, hostile)).endswith("no such page here: Gone.")
    assert page.locator(".work-earlier .work-question").inner_html() == "[]Odd"
    assert page.evaluate("new Promise(done => setTimeout(() => done(window.ran), 300))") is None
    assert not re.search("elsewhere|9000000", page.evaluate("JSON.stringify(localStorage)"))


def test_with_storage_blocked_work_is_saved_but_not_called_loaded(page, book, handed_in, tmp_path):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page.goto(address(book) + FIRST)
    number(page).fill("77")
    expect(page.locator("#amount")).to_contain_text("could not keep your answer")
    assert re.search("What is.*Answer: 77", save(page, tmp_path / "w.html").read_text(), re.DOTALL)
    said = load(page, handed_in)
    assert "loaded:" not in said
    assert said.endswith("blocked or full: Savings; Loans.")


def test_a_lone_chapter_carries_work_from_the_first_release(new_page, build_site, tmp_path):
    site = build_site({"index.md": TWO.partition("```{code-cell}")[0]})

    def reader(file, answer):
        page = new_page()
        page.goto((site / file).as_uri())
        record = {page.locator(".checkpoint").get_attribute("data-key"): {"answer": [answer]}}
        path = (site / file).as_posix().removesuffix("index.html")
        page.evaluate(f"localStorage['labpress:{path}:answers-v1'] = {json.dumps(record)!r}")
        page.reload()
        return page

    file = save(reader("index.html", "12"), tmp_path / "work.html")
    assert "How many months" in file.read_text()
    page = reader("offline.html", "13")  # with no times, neither is known to be the newer
    assert load(page, file).startswith("Left as they are")
    expect(number(page)).to_have_value("13")
    expect(page.locator(".work-earlier .work-answer")).to_have_text("Answer: 12")


# These drivers cannot save or choose a file, so the page's two ends are met in script.
STEPS = """(async () => {
    const part = selector => document.querySelector(selector);
    const until = async find => {
        for (const deadline = Date.now() + 60_000; Date.now() < deadline; ) {
            if (find()) return find();
            await new Promise(resume => setTimeout(resume, 50));
        }
        throw new Error(`never: ${find}`);
    };
    const said = () => until(() => /^.*[^…]$/.exec(part(".work p").textContent)?.[0]);
    await until(() => part(".work:not([hidden])"));
    const save = async () => {
        // Python's worker has such an address too, so the link says which one is the file.
        const blobs = new Map(), address = URL.createObjectURL;
        let file;
        URL.createObjectURL = blob => {
            const made = address(blob);
            blobs.set(made, blob);
            return made;
        };
        HTMLAnchorElement.prototype.click = function () { file = blobs.get(this.href); };
        part("[data-action=save-work]").click();
        return [await said(), await file?.text()];
    };
    const load = text => {
        const chosen = new DataTransfer();
        chosen.items.add(new File([text], "work.html"));
        part(".work input").files = chosen.files;
        part(".work input").dispatchEvent(new Event("change"));
        return said();
    };
    const answer = text => {
        const input = part("[name=number]"), before = input.value;
        input.value = text;
        input.dispatchEvent(new Event("input", {bubbles: true}));
        return before;
    };
    return JSON.stringify(await %s);
})()"""


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_other_engines_carry_work_between_a_disk_and_a_host(
    system_tab, host, book, handed_in, engine
):
    with system_tab(engine) as tab:

        def at(url, step):
            tab.navigate(url)
            return json.loads(tab.evaluate(STEPS % step))

        text = handed_in.read_text()
        for root, before, after in [(address(book), "11", "21"), (host(book), "21", "31")]:
            assert "loaded: 5." in at(f"{root}index.html", f"load({json.dumps(text)})")
            assert at(f"{root}two.html", f"answer('{after}')") == before
            said, text = at(root + FIRST, "save()")
            assert ": 5." in said
            assert re.search(f"How many months[^=]*=.work-answer.>Answer: {after}", text)
