"""What authors mean by TeX that KaTeX would refuse or misread."""

import re

PLAIN_TEXT = re.compile(r"\\(?:text(?:bf|it|rm|sf|tt)?|mbox)\{[^{}$(]*\}")
BARE_SCRIPT = re.compile(  # x_\max and x_\bar{y}, which KaTeX wants in braces
    r"(?<!\\)([_^])(\\(?:max|min|sup|inf|lim|log|ln|exp)(?![a-zA-Z])"
    r"|\\(?:bar|hat|tilde|vec|dot|overline|sqrt|operatorname)\{[^{}]*\})"
)
COLUMNS = re.compile(r"\\begin\{array\}\{(?:[^{}]|\{[^{}]*\})*\}")
SPECIAL_IN_TEXT = re.compile(r"(?<!\\)(?:[_&%]|#(?!\d))")
COMMENT = re.compile(r"(\\verb\*?([^a-zA-Z]).*?\2|\\.)|%.*")


def mend_tex(tex: str) -> str:
    r"""What authors mean by 50% and \text{a_b}, and by backslashes doubled to survive Markdown."""
    if re.search(r"\\\\[a-zA-Z]{2}", tex) and not re.search(r"(?<!\\)\\[a-zA-Z]", tex):
        tex = re.sub(r"\\([\\_*])", r"\1", tex)
    tex = PLAIN_TEXT.sub(lambda text: SPECIAL_IN_TEXT.sub(r"\\\g<0>", text[0]), tex)
    tex = BARE_SCRIPT.sub(r"\1{\2}", tex)
    tex = COLUMNS.sub(lambda columns: re.sub(r"@\{[^{}]*\}", "", columns[0]), tex)
    tex = re.sub(r"(?<=\d)(?<![#^_]\d)%", r"\\%", tex)
    return COMMENT.sub(r"\1", tex)  # KaTeX would publish comments, in its MathML
