from hypothesis import given, settings
from hypothesis import strategies as st

from builder.commands.serve.outlines import SAME, cut, outlines

LAB = '<figure><div class="lab-frame"><p>plot</p></div></figure>'
FRAGMENTS = ["<p>", "</p>", "a", "é", LAB, '<div class="equation">', "</div>", "<style>"]
PAGES = st.lists(st.sampled_from(FRAGMENTS)).map("".join)


def outlined(before, after):
    pages = outlines(cut(before.encode()), cut(after.encode()))
    return [page.replace(SAME.decode(), "=") for page in pages]


def test_only_what_lies_between_the_changes_is_kept():
    page = LAB + "<p>a</p><p>{}</p><p>c</p><p>{}</p><p>e</p>"
    outline = '<figure><div class="lab-frame">=</figure><p>=</p><p>{}</p><p>c</p><p>{}</p><p>=</p>'
    assert outlined(page.format(1, 2), page.format(3, 4)) == [
        outline.format(1, 2),
        outline.format(3, 4),
    ]


def test_a_paragraph_left_open_hides_no_block():
    assert outlined("<p>a<div>b</div><p>c</p>x", "<p>a<div>b</div><p>c</p>y")[1] == (
        "<p>a<div>b</div><p>=</p>y"
    )


@given(PAGES, PAGES, PAGES, PAGES)
@settings(derandomize=True)
def test_outlines_differ_just_when_their_pages_do(start, old, new, end):
    assert b"".join(cut((start + old + end).encode())).decode() == start + old + end
    before, after = outlined(start + old + end, start + new + end)
    assert (before == after) == (old == new)
