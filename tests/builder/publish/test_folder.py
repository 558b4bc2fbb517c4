import errno
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from builder.assets import Asset
from builder.problems import LabpressError
from builder.publish import folder as publishing
from builder.publish.folder import seal, write_folder
from builder.publish.hosted import hosted_files
from builder.publish.single import one_file
from tests.builder.publish.pages import sample_page

RUNTIME = Asset.of("runtime.js", b'labpressAsset("runtime","shared");')


def site(edition):
    picture = Asset.of("picture.png", edition.encode() * 1000)
    body = f'{edition}<img src="{picture.path}"><i data-late="{RUNTIME.path}"></i>'
    notices = {"page.notices": Asset("notices.txt", edition.encode())}
    return sample_page(body, media=[picture], late=[RUNTIME], downloads=notices)


def write_site(site, folder, single_file=False):
    write_folder(
        folder, {"index.html": seal(one_file(site))} if single_file else hosted_files(site)
    )
    return folder / "index.html"


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def assert_whole(folder):
    page = (folder / "index.html").read_text()
    assert "</body>" in page
    if "data-asset" not in page:
        for name, digest, suffix in re.findall(r"assets/(\w+)\.(\w+)(\.\w+)", page):
            data = (folder / f"assets/{name}.{digest}{suffix}").read_bytes()
            assert digest in Asset.of(name, data).path
        assert (folder / "offline.html").read_text().endswith("</html>\n")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def fresh(tmp_path_factory):
    def fresh(edition, single_file=False):
        return contents(write_site(site(edition), tmp_path_factory.mktemp("a"), single_file).parent)

    return fresh


@pytest.mark.parametrize("was_single", [False, True])
@pytest.mark.parametrize("single", [False, True])
def test_a_rebuild_equals_a_first_build(out, fresh, was_single, single):
    write_site(site("old"), out, was_single)
    assert write_site(site("new"), out, single) == out / "index.html"
    assert contents(out) == fresh("new", single)
    assert (out / ".nojekyll").exists() != single


def test_a_single_file_is_alone_in_its_folder(out):
    write_site(site("old"), out)
    write_site(site("new"), out, single_file=True)
    assert list(out.iterdir()) == [out / "index.html"]


@pytest.mark.parametrize("single", [False, True])
def test_other_files_survive(out, single):
    theirs = {"CNAME": b"a", ".nojekyll": b"b", "assets/logo.0123456789ab.png": b"c", ".git/x": b""}
    for name, data in theirs.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(data)
    write_site(site("old"), out)
    write_site(site("new"), out, single)
    assert theirs.items() <= contents(out).items()


@pytest.mark.parametrize("name", ["index.html", "notices.txt", "offline.html", ".labpress.json"])
def test_a_file_in_the_way_stops_the_build(out, name):
    out.mkdir()
    (out / name).write_text("my only copy")
    with pytest.raises(LabpressError, match=re.escape(name)):
        write_site(site("new"), out)
    assert contents(out) == {name: b"my only copy"}


@pytest.mark.parametrize("single", [False, True])
def test_an_edited_page_is_not_overwritten(out, single):
    page = write_site(site("old"), out, single)
    page.write_bytes(page.read_bytes().replace(b"<body>", b"<body>my own words"))
    before = contents(out)
    with pytest.raises(LabpressError, match="never overwrites"):
        write_site(site("new"), out, single)
    assert contents(out) == before


def test_an_edited_file_that_is_no_longer_needed_stays(out):
    write_site(site("old"), out)
    (out / "notices.txt").write_text("my own words")
    write_site(site("new"), out, single_file=True)
    assert (out / "notices.txt").read_text() == "my own words"


def test_a_link_is_neither_followed_nor_replaced(out, tmp_path):
    page = write_site(site("old"), out)
    page.rename(tmp_path / "kept.html")
    page.symlink_to(tmp_path / "kept.html")
    with pytest.raises(LabpressError, match=r"index\.html"):
        write_site(site("new"), out)
    assert page.is_symlink() and "old" in page.read_text()


def test_a_record_cannot_claim_files_outside_the_folder(out, tmp_path):
    write_site(site("old"), out)
    shutil.copy(out / "notices.txt", tmp_path / "mine.txt")
    record = json.loads((out / ".labpress.json").read_text())
    for path in ("../mine.txt", str(tmp_path / "mine.txt")):
        record["files"][path] = record["files"]["notices.txt"]
    (out / ".labpress.json").write_text(json.dumps(record))
    write_site(site("new"), out)
    assert (tmp_path / "mine.txt").exists()


@pytest.mark.parametrize("harm", [Path.unlink, lambda file: file.write_text("labpressAs")])
def test_a_damaged_asset_is_written_again(out, fresh, harm):
    write_site(site("same"), out)
    harm(out / RUNTIME.path)
    write_site(site("same"), out)
    assert contents(out) == fresh("same")


def test_assets_that_are_there_are_not_touched(out):
    write_site(site("old"), out)
    before = (out / RUNTIME.path).stat()
    write_site(site("new"), out)
    after = (out / RUNTIME.path).stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("was_single", [None, False, True])
@pytest.mark.parametrize("single", [False, True])
def test_a_kill_at_any_point_leaves_a_whole_site(
    out, tmp_path, fresh, monkeypatch, was_single, single
):
    """The folder is copied in the midst of each change to it: that is what a kill would leave."""
    remains = []

    def spy_on(owner, name):
        change = getattr(owner, name)

        def spy(path, *args, **options):
            if name == "_write":
                change(path, bytes(args[0])[:10])
            remains.append(shutil.copytree(out, tmp_path / str(len(remains))))
            return change(path, *args, **options)

        monkeypatch.setattr(owner, name, spy)

    if was_single is not None:
        write_site(site("old"), out, was_single)
    spy_on(publishing, "_write")
    for name in ("replace", "unlink", "rmdir"):
        spy_on(Path, name)
    write_site(site("new"), out, single)
    monkeypatch.undo()

    assert len(remains) >= 3
    expected = fresh("next")
    for folder in remains:
        if was_single is not None or (folder / "index.html").exists():
            assert_whole(folder)
        write_site(site("next"), folder)
        assert contents(folder) == expected


def test_builds_at_once_take_turns(out, fresh):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: write_site(site(f"edition{number}"), out), range(32)))
    last = re.search(r"edition\d+", (out / "index.html").read_text())[0]
    assert contents(out) == fresh(last)


@pytest.mark.parametrize("room", range(5))
def test_a_full_disk_leaves_the_old_site(out, monkeypatch, room):
    write_site(site("old"), out)
    before, writes, write = contents(out), [], publishing._write

    def cramped(path, data):
        writes.append(write(path, data if len(writes) < room else bytes(data)[:5]))
        if len(writes) > room:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(publishing, "_write", cramped)
    with pytest.raises(LabpressError, match=r"disk that holds .*out is full\. Free some space"):
        write_site(site("new"), out)
    assert contents(out) == before


def test_a_file_too_large_for_hosts_is_refused(out):
    large = site("new")
    large.media.append(Asset.of("film.gif", bytes(25_000_001)))
    with pytest.raises(LabpressError, match=r"film\..*\.gif would be 25\.0 MB"):
        write_site(large, out)
    assert contents(out) == {}


def test_an_offline_copy_too_large_for_hosts_is_left_to_the_browser_to_pack(out):
    large = site("new")
    large.late.extend(Asset.of(f"{n}.js", b"labpressAsset(" + bytes(13_000_000)) for n in "ab")
    assert '<a href="offline.html">' in write_site(large, out).read_text()
    assert all(path in (out / "offline.html").read_text() for path, _ in large.late)
    assert max(map(len, contents(out).values())) < 25_000_000
