"""The grammar: markdown-it's CommonMark, and one row for each rule that is added to it."""

from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.common.normalize_url import validateLink
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote.index import footnote_def

from builder.project.code_fences import INTERRUPTS, code_fence
from builder.read.markdown.grammar import blocks, east_asian, formulas, inlines, tables
from builder.read.tree import MAX_NESTING

VETTED_LATER = ("file:", "data:image/svg")  # markdown-it would refuse these and show them as text
# Each row: the built-in rule that ours goes before, our rule, and the blocks that it may interrupt.
BLOCK_RULES = [
    ("table", blocks.refuse_deep_nesting, []),
    ("table", formulas.display_math, INTERRUPTS),
    ("fence", blocks.colon_fence, INTERRUPTS),
    ("fence", blocks.indented_callout, INTERRUPTS),
    ("fence", blocks.target, INTERRUPTS),
    ("fence", blocks.liquid_highlight, INTERRUPTS),
    ("fence", blocks.cell_break, INTERRUPTS),
    ("fence", blocks.comment, INTERRUPTS),
    ("table", blocks.grid_table, []),
    ("fence", blocks.table_caption, []),
    ("blockquote", blocks.alert, []),
    ("reference", footnote_def, ["paragraph", "reference"]),
    ("lheading", formulas.hold_paragraph_open, ["paragraph"]),
]
# Each row: the built-in rule that ours goes before, our rule's name, and its function or pattern.
INLINE_RULES: list[tuple[str, str, inlines.Rule | str]] = [
    ("escape", "formula", inlines.formula),
    ("escape", "jupyter_dollar", inlines.jupyter_dollar),
    ("escape", "tex_role", inlines.TEX_ROLE),
    ("escape", "role", inlines.ROLE),
    ("escape", "shortcode", inlines.SHORTCODE),
    ("escape", "template", inlines.TEMPLATE),
    ("escape", "attributes", inlines.ATTRIBUTES),
    ("escape", "broken_role", inlines.BROKEN_ROLE),
    ("escape", "sphinx_role", inlines.SPHINX_ROLE),
    ("escape", "inline_footnote", inlines.inline_footnote),
    ("escape", "bracketed", inlines.BRACKETED),
    ("escape", "subscript", inlines.SUBSCRIPT),
    ("escape", "superscript", inlines.SUPERSCRIPT),
    ("autolink", "footnote_ref", inlines.FOOTNOTE_REF),
    ("autolink", "wiki_link", inlines.WIKI_LINK),
    ("autolink", "citation", inlines.CITATION),
    ("autolink", "template_image", inlines.TEMPLATE_IMAGE),
    ("autolink", "spaced_image", inlines.SPACED_IMAGE),
    ("autolink", "mention", inlines.MENTION),
    ("autolink", "raw_text", inlines.RAW_TEXT),
    ("entity", "open_comment", "<!--"),
]


@cache
def grammar(smartquotes: bool) -> MarkdownIt:
    options = {"tasklists": True, "typographer": smartquotes, "maxNesting": 2 * MAX_NESTING + 8}
    md = MarkdownIt("commonmark", options).enable(["table", "strikethrough", "smartquotes"])
    md.use(deflist_plugin)
    vars(md)["validateLink"] = lambda url: url.startswith(VETTED_LATER) or validateLink(url)
    md.block.ruler.at("table", tables.table, {"alt": ["paragraph", "reference"]})
    md.block.ruler.at("fence", code_fence, {"alt": INTERRUPTS})
    for successor, block_rule, interrupts in BLOCK_RULES:
        md.block.ruler.before(successor, block_rule.__name__, block_rule, {"alt": interrupts})
    for successor, name, rule in INLINE_RULES:
        rule = inlines.pattern(name, rule) if isinstance(rule, str) else rule
        md.inline.ruler.before(successor, name, rule)
    for name in ("link", "image", "html_inline"):
        md.inline.ruler.at(name, inlines.placed(getattr(rules_inline, name)))
    md.inline.ruler.at("emphasis", east_asian.emphasis)
    md.inline.ruler2.push("join_lines", east_asian.join_lines)
    return md
