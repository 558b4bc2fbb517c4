"""What cells show, baked and live, and what the reader is told when the two differ."""

import random

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.programs import page_of

PIXEL = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"
ALIKE = {
    "await": 'import asyncio\nawait asyncio.sleep(0)\nprint("ok")',
    "colour": r'print("\033[31mwrong\033[0m right <b>")',
    "file": 'print(open("data/a.csv").read())',
    "latex": 'class Half:\n    def _repr_latex_(self): return r"$\\frac{1}{2}$"\nHalf()',
    "markdown": "from IPython.display import *\nMarkdown('**b** $a_1 * b_2$, $5 or $6 <iframe>')",
    "html": 'HTML(\'<table id=a><tr><td style="color:red;position:fixed" onclick=x>1</table>'
    "<script>document.title = 1</script><img alt=a src=a.png><!-- note -->')",
    "svg": 'SVG(\'<svg xmlns="http://www.w3.org/2000/svg" width="8" height="6"/>\')',
    "picture": f"import base64\nImage(base64.b64decode('{PIXEL}'), width=30, alt='A dot')",
    "save": "import numpy as np\nnp.save('weights', np.array([10, 20, 30]))",
    "load": "print('total', np.load('weights.npy').sum())",
    "source": 'import inspect\ndef twice(n):\n    """\n    >>> twice(2)\n    5\n    """\n'
    "    return 2 * n\nprint(inspect.getsource(twice).splitlines()[-1])",
    "doctest": "import doctest\ndoctest.testmod()",
    "star": "exec('from numpy import *', {})",
    "magic": "%%writefile made.py\nvalue = 7",
    "import": "import made\nmade.value",
}
UNLIKE = {
    "unittest": "import unittest\nclass Case(unittest.TestCase):\n    def test(self): pass\n"
    "unittest.main(argv=[''], exit=False);",
    "width": "np.arange(3).sum(), np.arange(2, dtype=np.int64)",
    "int32": "print(np.arange(1, 100001).sum(dtype=np.int32 if np.int_().nbytes < 8 else int))",
    "errstate": 'with np.errstate(all="raise"):\n    try: print(np.array([1.0]) / 0)\n'
    '    except FloatingPointError: print("raised")',
    "platform": "import sys\nsys.platform",
    "first": "a = np.random.default_rng().integers(10**9); print(a)",
    "second": "b = np.random.default_rng().integers(10**9); print(b)",
    "both": "print(a, b)",
}
CELLS = ALIKE | UNLIKE


@pytest.fixture(scope="module")
def site(build_site):
    return build_site({"index.md": page_of(CELLS.values()), "data/a.csv": "1,2"}, strict=True)


def output(page, name):
    return page.locator(".cell-output").nth(list(CELLS).index(name))


def run(page, name, *code):
    return page.evaluate("values => labpress.cell(...values)", [list(CELLS).index(name), *code])


@pytest.mark.parametrize("file", ["index.html", "offline.html"])
def test_baked_outputs_are_drawn_with_no_script(new_page, site, file):
    page = new_page(java_script_enabled=False)
    page.goto((site / file).as_uri())
    for name, text in {"await": "ok", "file": "1,2", "load": "total 60", "import": "7"}.items():
        expect(output(page, name)).to_have_text(text)
    expect(output(page, "source")).to_have_text("return 2 * n")
    expect(output(page, "doctest")).to_contain_text("failed=1, attempted=1")
    expect(output(page, "unittest")).to_contain_text("Ran 1 test")
    expect(output(page, "colour")).to_have_text("wrong right <b>")
    expect(output(page, "colour").get_by_text("wrong", exact=True)).to_have_css(
        "color", "rgb(179, 38, 58)"
    )
    expect(output(page, "latex").locator(".mfrac")).to_be_visible()
    assert output(page, "markdown").locator(".katex, strong, iframe").count() == 2
    assert output(page, "html").inner_html() == (
        '<div class="rich" tabindex="0"><table><tbody><tr><td style="color:red">1</td></tr></tbody>'
        '</table><img alt="a"></div>'
    )
    assert output(page, "svg").locator("img").bounding_box()["width"] == 8
    assert output(page, "picture").get_by_alt_text("A dot").bounding_box()["width"] == 30


def test_live_outputs_are_the_baked_ones_and_load_only_what_they_need(page, site, host, axe):
    fetched = set()
    page.on("request", lambda request: fetched.add(request.url.split("/")[-1].split(".")[0]))
    page.goto(host(site))
    assert axe(page, ".cell-output") == []
    assert "ipython-1" not in fetched
    assert "NameError" in run(page, "await", "print(1)\nprnt")[1]["text/plain"]
    assert "ipython-1" in fetched
    assert not fetched & {"rich", "typeset", "library-1", "python-rest-1", "lapack-1"}
    run(page, "await", CELLS["await"])
    for name in ALIKE:
        baked = output(page, name).inner_html()
        assert ("typeset" in fetched) == (list(ALIKE).index(name) > list(ALIKE).index("latex"))
        run(page, name)
        assert name in ("await", "doctest") or output(page, name).inner_html() == baked
    assert run(page, "latex")[0]["text/latex"] == r"$\frac{1}{2}$"
    assert "failed=1, attempted=1" in run(page, "doctest")[-1]["text/plain"]
    code = "from lab_core.labs.capacity import lab\ntype(lab).__name__"
    assert run(page, "import", code) == [{"text/plain": "'Lab'"}] and "library-1" in fetched


def test_the_reader_is_told_of_a_difference_and_its_cause(page, site):
    page.goto((site / "index.html").as_uri())
    texts = {name: "".join(b["text/plain"] for b in run(page, name)) for name in UNLIKE}
    notices = {name: output(page, name).locator(".cell-differs") for name in UNLIKE}
    assert [name for name in UNLIKE if notices[name].count()] == ["int32", "errstate", "platform"]
    assert texts["int32"].endswith(f"{np.int64(5000050000).astype(np.int32)}\n")
    expect(notices["int32"]).to_contain_text("32-bit integers")
    expect(notices["errstate"]).to_contain_text("np.errstate never raises")
    expect(notices["platform"]).to_contain_text("unknown")
    assert texts["both"].split() == [*texts["first"].split(), *texts["second"].split()]
    run(page, "width", "pass")
    run(page, "int32")
    assert notices["int32"].count() == 0  # after an edit above, there is nothing to compare with


def test_a_readers_whole_numbers_are_right_or_else_they_are_told(page, site):
    def shown(code):
        outputs = run(page, "await", f"import numpy as np\n{code}")
        return "".join(output["text/plain"] for output in outputs)

    page.goto((site / "index.html").as_uri())
    assert shown("print(np.arange(100_000).sum(), np.array([50_000]) ** 2)  # no int32") == (
        "4999950000 [2500000000]\n"
    )
    for meant in ("np.int32", "'int32'", "'<i4'"):
        start = (
            f"import warnings; warnings.simplefilter('ignore'); x = np.full(1, 2**31 - 1, {meant})"
        )
        text = shown(f"{start}\nfor _ in 'ab': y = x + 1\nprint(y, np.tile(x, 2).sum())")
        assert text.startswith("Line 3: IntegerWarning: A whole number overflowed 32 bits.")
        assert text.count("Warning") == 1 and text.endswith("[-2147483648] 4294967294\n")
    for change in ("x *= x", "x[0] = 2**40"):
        text = shown(f"x = np.array([50_000])\n{change}")
        assert "OverflowError" in text and "dtype=np.int64" in text


NAMING_INT32 = """\
print("Unlike int32, this fits:", np.array([50_000]) ** 2)
print("#", np.array([50_000], np.int32) ** 2)
print((np.zeros(1, "i4,f8")["f0"] + 50_000) ** 2)
print(np.power(100, 8), np.power(100, 8, dtype=np.int32))
print(np.int32(1), np.array([1e10]).astype("int"), np.multiply([50_000], 50_000, dtype=int))
print(np.ones(1).view(np.dtype("int32")), np.ones(1).view(int))
"""


def test_the_page_tells_the_type_int32_from_the_word_and_from_int(page, site, capsys):
    def printed(code):
        outputs = run(page, "await", f"import numpy as np\n{code}")
        return "".join(each["text/plain"] for each in outputs if "Warning" not in str(each))

    page.goto((site / "index.html").as_uri())
    for code in NAMING_INT32.splitlines():
        exec(code, {"np": np})
        assert printed(code) == capsys.readouterr().out
    in_magic = "%time x = np.array([50_000], np.int32)\nprint(x * x)"
    assert printed(in_magic).endswith("[-1794967296]\n")


@pytest.mark.slow
def test_no_nesting_of_tags_changes_the_page_around_it(page, site):
    chance = random.Random(0)
    tags = ["div", "li", "ul", "dd", "dl", "table", "tr", "td", "caption", "svg", "details", "a"]
    tags += ["p", "h1", "b", "form", "blockquote", "style", "br"]
    marks = [f"<{tag}>" for tag in tags] * 3 + [f"</{tag}>" for tag in tags]
    samples = ["".join(chance.choices(marks, k=12)) for _ in range(30000)]
    page.goto((site / "index.html").as_uri())
    run(page, "html")
    escapes = """async (samples) => {
        const around = "<details><blockquote><dl><dd><ul><li><div id=box>", found = [];
        for (const sample of samples) {
            const html = await labpressDraw({kind: "value", data: {"text/html": sample}});
            const whole = new DOMParser().parseFromString(`${around}${html}<hr>`, "text/html");
            if (!whole.querySelector("#box > hr")) found.push(sample);
        }
        return found.slice(0, 3);
    }"""
    assert page.evaluate(escapes, ["<li><div><li>", *samples]) == []
