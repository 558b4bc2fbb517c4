import html
import json
import re
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

from builder.assets import Asset, payload_script
from builder.commands.verify.built import payloads_in
from builder.goldens import Golden, golden_file
from builder.publish.hosted import hosted_files, hosted_page
from builder.publish.inline_goldens import goldens_block, goldens_in
from builder.publish.policy import policy, script_hash
from builder.publish.single import one_file
from tests.builder.publish.pages import sample_page

MAIN = Asset.of("main.js", b'start("</script><!--")')
EDITOR = Asset.of("editor.js", b"edit()")
PYTHON = payload_script("python", "P" * 100)
FONT = Asset.of("serif.woff2", b"font")
PICTURE = Asset.of("goldens-retriever.png", b"picture")
GOLDEN = golden_file("a", [Golden("first", {"op": "run"}, "{}"), Golden("second", {}, "{}")])
SITE = sample_page(
    f'<p style="src:url({FONT.path})">The text.</p><img src="{PICTURE.path}">'
    '<code>&lt;a href="notices.txt"&gt;</code>',
    script=MAIN,
    media=[FONT, PICTURE],
    late=[EDITOR, PYTHON],
    downloads={"page.notices": Asset("notices.txt", b"MIT")},
    goldens=[GOLDEN],
    python={},
)


def single(site=SITE):
    return html.unescape(bytes(one_file(site, goldens_block(site.goldens))).decode())


def test_it_refers_to_no_other_file():
    page = single()
    assert "url(data:font/woff2;base64,Zm9udA==)" in page
    assert '<img src="data:image/png;base64,cGljdHVyZQ==">' in page
    assert '<a download="notices.txt" href="data:text/plain;charset=utf-8;base64,TUlU">' in page
    assert "offline.html" not in page
    assert '<code><a href="notices.txt"></code>' in page


def test_long_notices_are_zipped():
    notices = Asset("notices.txt", b"MIT " * 50_000)
    page = single(SITE._replace(downloads={"page.notices": notices}))
    data = re.search('download="notices.zip" href="data:application/zip;base64,(.*?)"', page)[1]
    assert ZipFile(BytesIO(b64decode(data))).read("notices.txt") == notices.data
    assert len(data) < 1000


def test_the_text_comes_before_any_code():
    page = single()
    assert page.index("The text.") < page.index("start(") < page.index("PPP")


def test_its_policy_allows_exactly_its_own_code():
    page = single()
    main = re.search("<script>(.*?)</script>", page)[1]
    assert main == r'start("\x3C/script>\x3C!--")'
    hashes = f"{script_hash(main.encode())} {script_hash(b'edit()')}"
    assert f"script-src {hashes} 'wasm-unsafe-eval';" in page
    assert "'self'" not in page


def test_it_carries_its_goldens():
    page = single().encode()
    index, *goldens = map(json.loads, goldens_in(page).splitlines())
    assert index["version"] == 2 and [golden["name"] for golden in goldens] == ["first", "second"]
    assert payloads_in(page) == {PYTHON.path: PYTHON.data}


def test_the_hosted_page_offers_a_copy_without_goldens():
    files = hosted_files(SITE)
    link = b'<a download="Q &amp; A.html" href="offline.html">Download for offline use</a>'
    assert link in files["index.html"] and files[GOLDEN.path] == GOLDEN.data
    copy = bytes(files["offline.html"])
    assert list(payloads_in(copy)) == [PYTHON.path] and goldens_in(copy) is None


def test_the_hosted_policy_comes_first_and_allows_no_connection():
    page = html.unescape(hosted_page(SITE).decode())
    assert page.index("Content-Security-Policy") < page.index("<script")
    assert "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:;" in page
    assert "connect-src" not in page


def test_what_an_author_allows_is_added():
    text = policy({"img-src": {"https://b.test", "https://a.test"}, "frame-src": set()})
    assert "img-src data: https://a.test https://b.test;" in text
    assert "frame-src" not in text
    assert "sha256" not in policy({"script-src": ["'unsafe-inline'"]}, inline=[b"main()"])


def test_an_authors_script_is_inside_and_may_run():
    allowed = {"script-src": ["'unsafe-inline'"]}
    page = single(
        sample_page(f'<script src="{EDITOR.path}"></script>', media=[EDITOR], allowed=allowed)
    )
    assert '<script src="data:text/javascript;charset=utf-8;base64,ZWRpdCgp">' in page
    assert "script-src data: " in page
