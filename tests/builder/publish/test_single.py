import json
import re
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

from builder.assets import Asset, payload_script
from builder.publish import Site, hosted_page, write_site
from builder.publish.carried import abridged, goldens_in
from builder.publish.policy import policy_tag, script_hash
from builder.publish.single import payloads_in

MAIN = Asset.of("main.js", b'start("</script><!--")')
EDITOR = Asset.of("editor.js", b"edit()")
PYTHON = payload_script("python", "P" * 100)
FONT = Asset.of("serif.woff2", b"font")
PICTURE = Asset.of("é (1).png", b"picture")
FRAME = '{"controls":"<input>","panels":[["plot","<svg>"]],"result":0.1}'
GOLDEN = Asset.of("goldens-a.json", json.dumps([{"reply": FRAME}]).encode())
SITE = Site(
    f"<head><!--labpress:head--><title>Q &amp; A</title>"
    f"<style>@font-face{{src:url({FONT.path})}}</style>"
    f'<script defer src="{MAIN.path}"></script></head><body><p>The text.</p>'
    f'<img src="{PICTURE.path.replace("é ", "%C3%A9%20")}"><a href="notices.txt">Notices</a>'
    '<code>&lt;a href="notices.txt"&gt;</code><!--labpress:offline--></body>'.encode(),
    [MAIN, EDITOR, PYTHON, FONT, PICTURE],
    {"notices.txt": b"MIT", "goldens.json": json.dumps({"goldens": [GOLDEN.path]}).encode()},
    [GOLDEN],
)


def single(folder):
    return write_site(SITE, folder, single_file=True).read_text(encoding="utf-8")


def test_it_refers_to_no_other_file(tmp_path):
    page = single(tmp_path)
    assert "url(data:font/woff2;base64,Zm9udA==)" in page
    assert '<img src="data:image/png;base64,cGljdHVyZQ==">' in page
    assert '<a download="notices.txt" href="data:text/plain;charset=utf-8;base64,TUlU">' in page
    assert "offline" not in page
    assert '<code>&lt;a href="notices.txt"&gt;</code>' in page


def test_long_notices_are_zipped(tmp_path):
    site = SITE._replace(files={"notices.txt": b"MIT " * 50_000})
    page = write_site(site, tmp_path, single_file=True).read_text(encoding="utf-8")
    data = re.search('download="notices.zip" href="data:application/zip;base64,(.*?)"', page)[1]
    assert ZipFile(BytesIO(b64decode(data))).read("notices.txt") == site.files["notices.txt"]
    assert len(page) < 5000


def test_the_text_comes_before_any_code(tmp_path):
    page = single(tmp_path)
    assert page.index("The text.") < page.index("start(") < page.index("PPP")


def test_its_policy_allows_exactly_its_own_code(tmp_path):
    page = single(tmp_path)
    main = re.search("<script>(.*?)</script>", page)[1]
    assert main == r'start("\x3C/script>\x3C!--")'
    hashes = f"{script_hash(main.encode())} {script_hash(b'edit()')}"
    assert f"script-src {hashes} 'wasm-unsafe-eval';" in page
    assert "'self'" not in page


def test_it_carries_its_goldens(tmp_path):
    page = single(tmp_path).encode()
    assert json.loads(goldens_in(page)) == {"goldens": [{"reply": abridged(FRAME)}]}
    assert payloads_in(page) == {PYTHON.path: PYTHON.read()}


def test_an_abridged_golden_keeps_its_result_and_still_stands_for_every_byte():
    assert json.loads(abridged(FRAME))["result"] == 0.1 and "svg" not in abridged(FRAME)
    for old, new in [("svg", "svh"), ("input", "inpuu"), ("0.1", "0.10")]:
        assert abridged(FRAME.replace(old, new)) != abridged(FRAME)


def test_the_hosted_page_offers_a_copy_without_goldens(tmp_path):
    page = write_site(SITE, tmp_path).read_text(encoding="utf-8")
    assert '<a href="offline.html" download="Q &amp; A.html">Download for offline use</a>' in page
    copy = (tmp_path / "offline.html").read_bytes()
    assert list(payloads_in(copy)) == [PYTHON.path] and goldens_in(copy) is None


def test_the_hosted_policy_comes_first_and_allows_no_connection():
    page = b"".join(hosted_page(SITE)).decode()
    assert page.startswith('<head><meta http-equiv="Content-Security-Policy"')
    assert "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:;" in page
    assert "connect-src" not in page


def test_what_an_author_allows_is_added():
    tag = policy_tag({"img-src": {"https://b.test", "https://a.test"}, "frame-src": set()})
    assert "img-src data: https://a.test https://b.test;" in tag
    assert "frame-src" not in tag
    assert "sha256" not in policy_tag({"script-src": ["'unsafe-inline'"]}, inline=[b"main()"])


def test_an_authors_script_is_inlined_whatever_stands_in_and_around_its_tag(tmp_path):
    script = f'<script src="{EDITOR.path}">\n</script>see assets/ or notices.txt'
    site = SITE._replace(html=SITE.html.replace(b"<p>The text.</p>", script.encode()))
    page = write_site(site, tmp_path, single_file=True).read_text(encoding="utf-8")
    assert "<body><script>edit()</script>see assets/ or notices.txt<img" in page


def test_marks_that_the_text_quotes_are_left_alone(tmp_path):
    quoted = "<!--labpress:head--><!--labpress:offline--></body>"
    site = SITE._replace(html=SITE.html.replace(b"The text.", quoted.encode()))
    write_site(site, tmp_path)
    for name in ("index.html", "offline.html"):
        assert f"<p>{quoted}</p>" in (tmp_path / name).read_text(encoding="utf-8")
