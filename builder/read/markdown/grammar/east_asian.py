"""Chinese, Japanese and Korean, where CommonMark wrongly looks for spaces around words."""

from unicodedata import east_asian_width, name

from markdown_it import rules_inline
from markdown_it.rules_inline import StateInline


def _is_wide(character: str) -> bool:
    return character >= "\u1100" and east_asian_width(character) in "WFH"


def emphasis(state: StateInline, silent: bool) -> bool:
    """Beside such a character, stars open and close even if punctuation is on their inside."""
    start, count = state.pos, len(state.delimiters)
    if not rules_inline.emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    for star in state.delimiters[count:] if state.src[start] == "*" else ():
        if _is_wide(before) or _is_wide(after):
            star.open, star.close = not after.isspace(), not before.isspace()
    return True


def join_lines(state: StateInline) -> None:
    """A line break within Chinese or Japanese is no space. Korean has spaces between words."""
    tokens = [token for token in state.tokens if token.content or token.type == "softbreak"]
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if token.type == "softbreak":
            sides = before.content[-1:], after.content[:1]
            token.meta["joins"] = all(_is_wide(c) and "HANGUL" not in name(c, "") for c in sides)
