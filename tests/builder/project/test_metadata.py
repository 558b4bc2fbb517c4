"""Each picture of pictures/written says SECRET wherever its format allows, as Pillow writes it.

Pillow reads its twin in pictures/published as the same pixels, orientation and colour profile.
"""

import random
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

import pytest

from builder.project.metadata import Damaged, without_metadata
from builder.render.media import CANNOT_CLEAN

PICTURES = Path(__file__).with_name("pictures")
NAMES = sorted(file.name for file in (PICTURES / "written").iterdir())


def pair(name):
    return [(PICTURES / folder / name).read_bytes() for folder in ("written", "published")]


@pytest.mark.parametrize("name", NAMES)
def test_a_picture_is_published_without_its_metadata(convert, name):
    written, published = pair(name)
    page = convert({"index.md": f"![a]({name})", name: written})
    assert (page.page.assets[0].data, page.problems) == (published, [])
    assert b"SECRET" in written and b"SECRET" not in published
    assert without_metadata(published) == published


def test_so_is_one_inside_an_address(convert):
    written, published = (b64encode(data).decode() for data in pair("turned.png"))
    page = convert(
        f'![a](data:image/png;base64,{written}) <img src="data:image/png;base64,{written}">'
    )
    assert page.html.count(f'src="data:image/png;base64,{published}"') == 2


@pytest.mark.parametrize("data", [b"<svg><!-- SECRET", b"\xff\xd8\xff\xe1", b"II*\0SECRET"])
def test_one_that_cannot_be_taken_apart_is_left_out(convert, data):
    page = convert({"index.md": "![a](a.jpg)", "a.jpg": data})
    assert page.problems == [f"index.md:1: warning: a.jpg is left out: {CANNOT_CLEAN}"]
    assert page.page.files == []


def test_an_avif_is_published_only_if_it_has_no_metadata(convert):
    marked, bare = ((PICTURES / name).read_bytes() for name in ("marked.avif", "bare.avif"))
    page = convert({"index.md": "![a](a.avif)\n![b](b.avif)", "a.avif": marked, "b.avif": bare})
    assert page.problems == [f"index.md:1: warning: a.avif is left out: {CANNOT_CLEAN}"]
    assert (page.page.files, page.page.assets[0].data) == (["b.avif"], bare)


@pytest.mark.parametrize("name", NAMES)
def test_a_file_cut_short_is_refused_or_gives_nothing_away(name):
    written, _ = pair(name)
    for end in random.Random(0).sample(range(len(written)), 200):
        with suppress(Damaged):
            assert b"SECRET" not in without_metadata(written[:end])
