"""Where formulas begin and end, in random text. The examples are in cases/delimiters.txt."""

from hypothesis import given, settings
from hypothesis import strategies as st

from builder.directives.table import DIRECTIVES
from builder.problems import Location
from builder.read.markdown import read_markdown
from builder.read.markdown.mending import mend_tex
from builder.read.tree import plain_text, walk


def formulas(text):
    return [node.text for node in walk(read(text)) if node.kind == "math"]


def read(text):
    return read_markdown(text, Location("notes.md", 1), DIRECTIVES, smartquotes=False)


seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
price = st.from_regex(r"(US)?\$[0-9]{1,3}([.,][0-9]{2})?[kM]?", fullmatch=True)


@seeded
@given(st.lists(st.tuples(price, st.sampled_from(["-", "/", " to ", ", ", " (or) ", "–"]))))
def test_prices_stay_as_written(pieces):
    text = "Pay " + "".join(map("".join, pieces)) + "now"
    assert formulas(text) == []
    assert plain_text(read(text)).strip() == text


@seeded
@given(
    st.lists(
        st.sampled_from([*"ab_*|<>[]&~#@", "\\{", "\\\\", "{{a}}", " - ", "[^a]"]), max_size=9
    ),
    st.sampled_from(["$x%sx$", "\\(x%sx\\)", "$$x%sx$$"]),
    st.sampled_from(["%s", "- %s", "> %s", "# %s", "|a|\n|-|\n| %s |", "**%s**", "[%s](u)"]),
)
def test_markdown_never_reaches_into_a_formula(pieces, delimiters, context):
    tex = "".join(pieces)
    assert formulas(context % (delimiters % tex)) == [mend_tex(f"x{tex}x")]
