"""Where formulas begin and end."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from builder.directives.table import DIRECTIVES
from builder.problems import Location
from builder.read.markdown import read_markdown
from builder.read.markdown.mending import mend_tex
from builder.read.tree import plain_text, walk


def read(text):
    return read_markdown(text, Location("notes.md", 1), DIRECTIVES, smartquotes=False)


def formulas(text):
    """The TeX of each formula, marked with ! if it is displayed."""
    nodes = [node for node in walk(read(text)) if node.kind == "math"]
    return ["!" * ("display" in node.attrs) + " ".join(node.text.split()) for node in nodes]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a_1 * b_1 * c$", ["a_1 * b_1 * c"]),
        ("the $n$th of $2$ or $-1$, 3$\\times$4, H$_2$0", ["n", "2", "-1", "\\times", "_2"]),
        ("$ x + y $ and $ \\alpha$", ["x + y", "\\alpha"]),
        ("$x = 1 $, $ x_i$, $n $ or $ [0, 1] $.", ["x = 1", "x_i", "n", "[0, 1]"]),
        ("$ log(x) $ and $ 0.5 $", ["log(x)", "0.5"]),
        ("\\newcommand{\\E}{E}\n\\def\\a{b}", ["!\\newcommand{\\E}{E}", "!\\def\\a{b}"]),
        ('<script type="math/tex; mode=display">a<b</script>', ["!a<b"]),
        ("$a\nb$", ["a b"]),
        ("$x \\text{ if $y$} \\$$", ["x \\text{ if $y$} \\$"]),
        ("$`a`$ {math}`b` \\(c\\) \\\\(d\\_1\\\\)", ["a", "b", "c", "d_1"]),
        ("costs $5, and $x$ more", ["x"]),
        ("so $$p$$ is", ["p"]),
        ("$$p$$ is", ["p"]),
        ("$$p$$", ["!p"]),
        ("so\n$$p$$\nis", ["!p"]),
        ("so $$p \\tag{1}$$ is", ["!p \\tag{1}"]),
        ("$$\na\n- b\n=\n\n1. c\n$$", ["!a - b = 1. c"]),
        ("so $$\na\n- b\n=\n$$\nand $$\nc\n+ d\n$$ too", ["!a - b =", "!c + d"]),
        ("$$\na\n$$ and $b$\n\n$$\nc\n$$", ["!a", "b", "!c"]),
        ("$$\na\n$$ and $b$\n$$\nc\n$$", ["!a", "b", "!c"]),
        ("$$a$$.", ["!a."]),
        ("- $$\n  a\n  + b\n  $$\n- c", ["!a + b"]),
        ("1. so\n$$\na\n$$\n2. $b$", ["!a", "b"]),
        ("> $$\n> a\n> > b\n> $$", ["!a > b"]),
        ("> so $$\n> a\n> - b\n> $$", ["!a - b"]),
        ("\\[\na\n- b\n\\]\n\nso \\[x^2\\] and \\\\[ y \\\\]", ["!a - b", "!x^2", "!y"]),
        ("\\[ a \\\\[2pt] b \\]", ["!a \\\\[2pt] b"]),
        ("\\[\nx\n\\]\n\n\\[f(x)\\]", ["!x", "!f(x)"]),
        ("```math\na\n```", ["!a"]),
        ("\\begin{gather}\na\n\n- b\n\\end{gather}", ["!\\begin{gather} a - b \\end{gather}"]),
        ("so \\begin{cases}a\\end{cases} is", ["!\\begin{cases}a\\end{cases}"]),
        ("| $|x|$ | $\\|y\\|$ |\n|-|-|\n| \\(a|b\\) | $$c$$ |", ["|x|", "\\|y\\|", "a|b", "!c"]),
        ("# $a$\n[$b]$](x) *$c*$*", ["a", "b]", "c*"]),
        ("<div>\n$a &lt; b$ <code>$c$</code> $d<e$ $f>g$\n</div>", ["a < b", "d<e", "f>g"]),
        ("中文$x$中文", ["x"]),
    ],
)
def test_formulas(text, expected):
    assert formulas(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "$5-$10",
        "$5 - $10, $20,000 and US$30",
        "$ 5 and $ 10",
        "5$ or 10$",
        "from $5 to 10$",
        "$5/$6",
        "5 $, 10 $ or 5 $ - 10 $",
        "$ 5, $ 10 and R$ 5,00 R$ 6,00",
        "$a, $b and $c $d",
        "between $ and $ signs",
        "$5k–$10k",
        "价格$5到$10",
        "Price ($) and cost ($)",
        "$HOME/$USER and $PATH:$HOME and ${A}/${B}",
        "\\$a\\$",
        "`$a$`",
        "$5 or `a$`",
        "<code>$a$</code>",
        "\\[1\\] and \\[sic\\]",
        "\\[1\\]",
        "    $$a$$",
        "|a|b|\n|-|-|\n|5$|6$|\n|$5|$6|\n|$|$|\n| $$ | $$ |",
        "$$\n\n# Heading\n\n$$",
    ],
)
def test_text_that_is_no_formula(text):
    assert formulas(text) == []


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
    nodes = [node for node in walk(read(context % (delimiters % tex))) if node.kind == "math"]
    assert [node.text for node in nodes] == [mend_tex(f"x{tex}x")]
