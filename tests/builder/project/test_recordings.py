"""Each file of recordings/written was made by FFmpeg, with a position, a date and the title SECRET.

FFmpeg decodes its twin in recordings/published to the same frames and samples.
"""

import random
import struct
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

import pytest

from builder.build import build
from builder.problems import BuildError
from builder.project.metadata import Damaged, for_readers, tells_a_place
from tests.leaks import texts_in

HERE = Path(__file__).parent
NAMES = sorted(file.name for file in (HERE / "recordings/written").iterdir())
PLACED = (HERE / "pictures/placed.tif").read_bytes()
BOOK = {"index.md": "---\npages: [a.md]\n---\n"}


def pair(name):
    return [(HERE / "recordings" / each / name).read_bytes() for each in ("written", "published")]


@pytest.mark.parametrize("name", NAMES)
def test_a_recording_loses_its_metadata(name):
    written, published = pair(name)
    assert for_readers(name, written) == published == for_readers(name, published)
    for word in (b"SECRET", b"48.85", b"2026-05", struct.pack(">I", 3_860_708_521)):  # from 1904
        assert word not in published
    assert b"SECRET" in written and not tells_a_place(name, published)


@pytest.mark.parametrize("name", NAMES)
def test_a_damaged_one_is_refused_or_gives_nothing_away(name):
    written, chance = pair(name)[0], random.Random(0)
    for end in chance.sample(range(len(written) - 128), 200):
        with suppress(Damaged):
            assert b"SECRET" not in for_readers(name, written[:end])
        with suppress(Damaged):
            changed = written[:end] + chance.randbytes(1) + written[end + 1 :]
            assert len(for_readers(name, changed)) <= len(written) + 4


def test_tags_after_an_mp3_go_in_any_order():
    _, bare = pair("voice.mp3")
    ape = b"SECRET" + b"APETAGEX" + struct.pack("<IIII8x", 2000, 38, 1, 0)
    id3 = b"ID3\4\0\x10\0\0\0\6SECRET3DI\4\0\x10\0\0\0\6"
    tags = [ape, id3, b"LYRICSBEGINSECRET000017LYRICS200", b"TAGSECRET".ljust(128)]
    for first in range(4):
        assert for_readers("a.mp3", id3 + bare + b"".join(tags[first:] + tags[:first])) == bare


def test_a_player_gets_the_bare_one_from_a_file_or_an_address(convert):
    written, published = pair("phone.mov")
    text = '<video src="a.mov"></video>\n\n<a href="data:video/mp4;base64,%s">a</a>'
    page = convert({"index.md": text % b64encode(written).decode(), "a.mov": written})
    assert (page.page.assets[0].data, page.problems) == (published, [])
    assert b64encode(published).decode() in page.html


def test_a_film_that_loses_its_subtitles_draws_a_warning_until_it_has_a_track(convert):
    film = pair("phone.mov")[0].replace(b"soun", b"sbtl")
    files = {"index.md": '<video src="a.mov"></video>', "a.mov": film, "a.vtt": "WEBVTT\n"}
    assert convert(files).problems == [
        "index.md:1: warning: a.mov loses its subtitles or chapters; give them in a <track>"
    ]
    files["index.md"] = '<video src="a.mov"><track src="a.vtt"></video>'
    assert convert(files).problems == []


def test_a_link_gives_a_bare_file_or_says_why_not(write_project, tmp_path):
    files = {
        "film.MKV": pair("film.mkv")[0],
        "photo.jfif": (HERE / "pictures/written/turned.jpg").read_bytes(),
        "scan.tif": b"II*\0kept",
        "subtitled.mkv": (HERE / "recordings/subtitled.mkv").read_bytes(),
        "placed.tif": PLACED,
        "old.avi": b"RIFF\0\0\0\0AVI SECRET",
    }
    links = "\n".join(f"{{download}}`{name}`" for name in files)
    built = build(write_project({**BOOK, "a.md": links, **files}), tmp_path / "site")
    assert built.notes == ["Publishing these files of yours: film.MKV, photo.jfif, scan.tif"]
    assert [warning.message.partition(";")[0] for warning in built.warnings] == [
        "subtitled.mkv is left out: its metadata says where it was made",
        "placed.tif is left out: its metadata says where it was made",
        "old.avi is left out: it is damaged, or its metadata cannot be removed",
    ]
    assert not any(b"SECRET" in text for text in texts_in(tmp_path / "site"))


def test_code_gets_a_file_with_a_position_only_if_it_is_listed_by_name(write_project, tmp_path):
    def built(listed):
        cell = "```{code-cell} python\nlen(open('data/a.tif', 'rb').read())\n```\n"
        files = {"index.md": f"---\nfiles: [{listed}]\n---\n{cell}", "data/a.tif": PLACED}
        return build(write_project(files), tmp_path / "site")

    with pytest.raises(BuildError, match=r"data/a\.tif says where it was made"):
        built("data")
    assert "Publishing these files of yours: data/a.tif" in built("data/a.tif").notes
