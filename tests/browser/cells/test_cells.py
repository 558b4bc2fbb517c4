import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from builder.commands.verify.built import read_pages
from lab_core.kit.replies.compare import first_difference

PROJECT = Path(__file__).with_name("project")
LAB_REQUEST = "labpress.run('interest', {years: 2})"


def test_a_reader_runs_edits_and_resets_cells(lesson, cell, cell_site):
    first, second, drawing = cell("#first"), cell("#second"), cell("#drawing")
    baked = second.output.inner_html()
    assert second.run() == "done"  # before the cells that it needs
    assert second.output.inner_html() == baked
    expect(second.status).to_contain_text("array([10., 11., 12., 13.])")

    baked = drawing.output.inner_html()
    assert drawing.run() == "done"
    assert drawing.output.inner_html() == baked  # so the page keeps all that the kit draws

    first.type("import numpy as np\nx = np.ones(2)")
    expect(first.output).to_have_attribute("data-outdated", "Output from before your edit.")
    assert second.run() == "done"
    expect(second.output).to_have_text("array([11., 11.])")

    assert first.run("def f():\n    return 1 / 0\nprint('before')\nx = f()") == "raised"
    assert first.output.locator("pre").all_text_contents() == [
        "before\n",
        "Line 4\n    x = f()\nLine 2, in f\n    return 1 / 0\nZeroDivisionError: division by zero",
    ]
    expect(first.element.locator(".cell-fault")).to_have_text("    return 1 / 0")
    assert second.run() == "raised"
    expect(second.output).to_contain_text("Cell 1, above this one, failed with Zero")

    first.press("reset")
    expect(first.output).to_have_text("total 6.0")
    first.element.get_by_role("button", name="Undo reset").click()
    assert first.code().startswith("def f():")
    first.press("reset")

    goldens = [golden._asdict() for golden in read_pages(cell_site)[0].goldens]
    ours = [golden for golden in goldens if golden["request"]["op"] in ("cell", "task")]
    assert len(ours) == 8 + 2 + 2
    for golden in ours:
        reply = lesson.evaluate("request => labpress.ask(request)", golden["request"])
        assert first_difference(golden["reply"], reply) is None, golden["name"]


@pytest.mark.slow
def test_runaway_code_ends_in_a_message_with_the_code_intact(lesson, cell):
    for code, ending, message, shown in [
        ("print('go')\nwhile True:\n    pass", "timeout", "Stopped after 0.5 s", "while True|pass"),
        ("print('go')\nimport itertools\nsum(itertools.repeat(0))", "timeout", "after 0.5 s", "go"),
        ("while True:\n    print('flood')", "flood", "too much output", "flood\nflood"),
        ("import numpy as np\nnp.ones(10**8)", "memory", "512 MB", "Line 2"),
        ("a = []\nwhile True:\n    a.append(bytes(10**8))", "memory", "512 MB", "Line 3"),
        ("def f():\n    f()\nf()", "raised", "an error", "RecursionError"),
        ("input()", "raised", "an error", "Put the value in the code"),
        ("import os\nos._exit(1)", "broken", "start afresh", ""),
        ("import asyncio\nawait asyncio.Event().wait()", "timeout", "after 0.5 s", ""),
        ("6 * 7", "done", "Done", "42"),
    ]:
        scratch = cell("#hurried" if ending == "timeout" else "#scratch")
        assert scratch.run(code) == ending, code
        expect(scratch.status).to_contain_text(message)
        assert re.search(shown, scratch.output.text_content())
        assert scratch.code() == code
        scratch.press("reset")  # or the cell below it would run this code first


def test_code_that_asks_for_floating_point_errors_is_told_that_none_will_come(lesson, cell):
    scratch = cell("#scratch")
    for asking, told in [
        ("with np.errstate(divide='raise'): np.ones(1) / 0", True),
        ("np.seterr('raise')", True),
        ("with np.errstate(all='ignore'): np.linalg.inv([[2.0]])", False),
    ]:
        assert scratch.run(f"import numpy as np\n{asking}") == "done"
        assert ("Line 2: RuntimeWarning: In this page" in scratch.output.text_content()) == told


def test_stop_ends_a_loop_and_the_next_cell_takes_its_turn(lesson, cell):
    looping, waiting = cell("#scratch"), cell("#first")
    looping.type("print('looping')\nwhile True:\n    pass")
    looping.press("run")
    expect(looping.output).to_have_text("looping")
    waiting.press("run")
    expect(waiting.status).to_have_text("Waiting for another cell…")
    assert lesson.evaluate(LAB_REQUEST) == '{"balance":[1.05,1.1025]}'
    looping.press("stop")
    expect(looping.status).to_have_text("Stopped. Your code is unchanged.")
    expect(looping.output).to_have_text("looping")
    expect(waiting.element).to_have_attribute("data-phase", "done")


def test_a_lab_of_ones_own_loads_neither_ipython_nor_our_labs(page, host, cell_site):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url.rpartition("/")[2]))
    page.goto(host(cell_site))
    assert page.evaluate(LAB_REQUEST) == '{"balance":[1.05,1.1025]}'
    assert not [name for name in fetched if name.startswith(("ipython", "library", "cells"))]
    assert "degree" in page.evaluate("labpress.run('capacity', {})")
    assert [name for name in fetched if name.startswith("library")]


def test_a_cell_above_that_never_ends_is_named(lesson, cell):
    cell("#hurried").type("while True: pass")
    below = cell("#raises")
    assert below.run() == "timeout"
    expect(below.status).to_contain_text("after 0.5 s")
    expect(below.output).to_contain_text("Cell 6, above this one, did not finish")


def test_reader_code_reaches_neither_the_labs_nor_the_page(lesson, cell):
    scratch = cell("#scratch")
    assert scratch.run("import numpy as np\nnp.cumprod = np.arange = None") == "done"
    assert lesson.evaluate(LAB_REQUEST) == '{"balance":[1.05,1.1025]}'
    scratch.press("reset")
    assert cell("#first").run() == "done"

    markup = (
        '<img src=x onerror="document.title=1"><script>document.title=1</script><style>*{}</style>'
        '<div class="checkpoint" id="first" style="position:fixed" onclick="x" data-event="[]">kept'
        '<a href="javascript:1">a</a><svg><use href="x"/><path fill="url(x)" d="M0 0"/></svg></div>'
    )
    code = f"from lab_core.kit import Panel\nclass Own(Panel):\n  html = lambda _: {markup!r}\n"
    assert scratch.run(code + f"print({markup!r})\nOwn()") == "done"
    assert scratch.output.locator("pre").text_content() == markup + "\n"
    drawn = scratch.output.locator(".panel").inner_html()
    assert drawn == '<img><div>kept<a>a</a><svg><path d="M0 0"></path></svg></div>'

    garble = "from lab_core.kit import protocol\nprotocol.canonical = lambda _: '[1]'"
    assert scratch.run(garble) == "broken"
    message = json.dumps(["stdout", "a" * 999])
    flood = f"import labpress_page\nwhile True: labpress_page.send({message!r})"
    assert scratch.run(flood) == "flood"
    assert len(scratch.output.text_content()) <= 100_000


def test_the_editor_loads_late_moves_nothing_and_lets_the_keyboard_go(lesson, cell):
    first = cell("#first")
    assert lesson.evaluate("typeof labpressEditor") == "undefined"
    where = """element => {
        const range = new Range();
        const shown = element.querySelector('.cm-content') ?? element.querySelector('code');
        range.selectNode([...shown.querySelectorAll('span')].find(s => s.textContent == '4.0'));
        const {x, y} = range.getBoundingClientRect();
        return [x, y + scrollY, element.offsetHeight].map(Math.round);
    }"""
    before = first.element.evaluate(where)
    first.element.locator(".cell-code pre").focus()
    lesson.keyboard.press("Enter")
    expect(first.editor).to_be_focused()
    assert first.element.evaluate(where) == before
    lesson.keyboard.press("Tab")
    assert first.code().startswith("    import")
    lesson.keyboard.press("Shift+Tab")
    lesson.keyboard.press("Escape")
    lesson.keyboard.press("Tab")
    expect(first.element.get_by_role("button", name="Run")).to_be_focused()
    lesson.keyboard.press("Shift+Tab")
    expect(first.editor).to_be_focused()
    lesson.keyboard.press("Tab")  # passing through changes nothing
    expect(first.element.get_by_role("button", name="Run")).to_be_focused()
    assert first.code().startswith("import")


def test_edits_outlive_a_reload_and_the_authors_changes(page, cell, host, write_project, tmp_path):
    from builder.build import build

    def publish(*codes):
        text = "".join(f"```{{code-cell}}\n{code}\n```\n" for code in codes)
        build(write_project({"index.md": f"# Notes\n{text}"}), tmp_path / "site")

    def numbered(number):
        return cell(f'.cell[aria-label="Cell {number}"]')

    publish("apples = 1\napples + 1", "pears = 5\npears * 2")
    page.goto(host(tmp_path / "site"))
    numbered(1).type("print('my apples')")
    numbered(2).type("print('my pears')")
    page.goto(page.url + "#cell?v1&code=print(1)&run=1")
    page.reload()
    expect(numbered(1).editor).to_have_text("print('my apples')")
    assert page.workers == []  # nothing runs unasked
    expect(numbered(1).output).to_have_text("2")

    publish("plums = 0", "pears = 5\npears * 2", "apples = 2\napples + 1")
    page.reload()
    expect(numbered(2).editor).to_have_text("print('my pears')")
    expect(page.locator(".cell-recovery")).to_have_count(1)
    changed = numbered(3)
    expect(changed.element.locator(".cell-code")).to_contain_text("apples = 2")
    changed.element.get_by_text("The author has changed this code").click()
    changed.element.get_by_role("button", name="Use my version").click()
    page.reload()
    expect(changed.editor).to_have_text("print('my apples')")
    expect(page.locator(".cell-recovery")).to_have_count(0)


def test_blocked_full_or_damaged_storage_breaks_nothing(new_page, cell, host, cell_site):
    block = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('no') }})"
    fill = """for (let size = 2 ** 22, n = 0; size >= 1; ) {
        try { localStorage.setItem(n++, 'x'.repeat(size)) } catch { size /= 2 }
    }"""
    damage = """for (const shelf of ['edits-v1', 'answers-v1'])
        localStorage[`labpress:${location.pathname}:${shelf}`] = '{"a":null,"b":{"code":1}}'
    """
    for script, saved in ((block, False), (fill, False), (damage, True)):
        page = new_page()
        page.add_init_script(script)
        page.goto(host(cell_site))
        page.locator("#one").get_by_label("It falls").check()
        page.locator("#one").get_by_role("button", name="Check").click()
        expect(page.locator("#one")).to_have_attribute("data-verdict", "right")
        scratch = cell("#scratch", page)
        scratch.type("6 * 7")
        assert scratch.code() == "6 * 7"
        assert ("not saving your edits" in scratch.status.text_content()) != saved
        if script == block:
            assert scratch.run() == "done"
        page.close()


def test_missing_files_are_named_and_a_retry_works(lesson, cell, guard):
    guard.allow("Failed to load resource")
    scratch = cell("#scratch")
    lesson.route("**/assets/*.js*", lambda route: route.abort())
    scratch.press("edit")
    expect(scratch.status).to_contain_text("The editor did not load")
    assert scratch.run() == "unstarted"
    lesson.unroute("**/assets/*.js*")
    assert scratch.run("6 * 7") == "done"


def test_the_single_file_edits_and_runs_from_disk(page, cell, build_site):
    [file] = build_site(PROJECT, single_file=True).glob("*.html")
    page.goto(file.as_uri())
    assert cell("#scratch").run("import numpy as np\nint(np.linalg.det(np.eye(2)))") == "done"
    expect(cell("#scratch").output).to_have_text("1")
