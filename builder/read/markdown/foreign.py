"""Other tools' syntax. It draws a warning, and is understood if that is easy or else shown."""

import re

from markdown_it.token import Token

from builder.problems import Location
from builder.project.hiding import values_in
from builder.read.directive import Written
from builder.read.markdown.roles import CITATIONS, REFERENCES, read_role
from builder.read.tree import Node, Parts, as_written, brief, element, listing, problem, unread

DIAGRAMS = ("mermaid", "plantuml", "tikz", "geojson", "dataview")
NOT_MARKDOWN = (
    *DIAGRAMS,
    *("raw", "eval-rst", "toctree", "csv-table", "graphviz", "dot", "plot", "code-cell"),
    *("python", "r", "julia", "ojs", "bash", "sql", "jupyter-execute", "ipython", "doctest"),
)
HIDING_DIRECTIVES = {"ifconfig", "only", "if-builder", "todo", "testsetup", "testcleanup"}
HIDING_OPTIONS = {"hidden", "hide", "hide-code", "suppress"}
STRAY = re.compile(
    r"(?P<tex>\$\$|\$[a-zA-Z]\^|\b[a-zA-Z][\^_]\{"
    r"|\\(?:[a-zA-Z]{2,}[{_^]|cite\w*\[|(?:alpha|beta|gamma|delta|epsilon|theta|lambda|mu|pi"
    r"|sigma|phi|omega|sum|int|frac|sqrt|cdot|times|left|right|leq?|geq?|in|to|infty)\b(?![\\.]\w)))"
    r"|^:::|^:end_tab:|^--8<--|^\[TOC\]|^%%|^\.\. [\w-]+::|^import .* from [\"']|==\w[^=]*(?<=\S)=="
    r"|\{\{ |\{%"
)
LABEL = re.compile(r"(?<![^\s{:])#([\w:.-]+)")
PICTURE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif)$", re.IGNORECASE)


def warning(at: Location, source: str, tool: str, shown: str = "text") -> Node:
    outcome = f"it is shown as {shown}" if shown else "labpress reads it as best it can"
    note = problem("foreign", at, f"“{brief(source)}” is {tool} syntax; {outcome}")
    return note.but(attrs={**note.attrs, "tool": tool, "shown": shown})


def pairs(source: str) -> dict[str, str]:
    """The key="value" settings in a list of attributes."""
    return {key: values[-1] for key, values in values_in(source).items()}


def label_in(source: str) -> str:
    """The first #label in a list of attributes, if there is one."""
    return found[1] if (found := LABEL.search(source)) else ""


def strays(text: str, at: Location) -> Parts:
    """A warning if plain text holds TeX or markup that no rule has claimed."""
    found = STRAY.search(text)
    if found is None:
        return ()
    rest = text[found.start() :]
    if found["tex"]:
        message = f"`{brief(rest, 40)}` looks like TeX but is not typeset; check its delimiters"
        return (problem("warning", at, message),)
    return (warning(at, rest, "another tool's"),)


def surplus_cells(text: str, at: Location) -> Parts:
    message = "this row has more cells than the table's header; the rest is shown apart"
    return problem("warning", at, message), element("paragraph", at, *unread(text, at))


def unknown(written: Written, body: Parts, options: str = "") -> Parts:
    name, at = written.name, written.location
    message = f"labpress has no directive {{{name}}}; its content is shown without it"
    head = as_written(at, f"{{{name}}} ", *unread(written.argument, at), kind="paragraph")
    shown = (as_written(at, options, kind="paragraph"),) if options else ()
    return problem("unknown", at, message), written.node("unknown", (head, *shown, *body))


def may_be_hidden(unknown: Written) -> bool:
    """Whether Sphinx, perhaps as its conf.py says, would keep any of this directive back."""
    names, options = {unknown.name}, {*unknown.options}
    if unknown.name == "eval-rst":
        names = {*re.findall(r"\.\. +([\w-]+) *::", unknown.text)}
        options = {*re.findall(r"(?m)^ +:([\w-]+):", unknown.text)}
    return bool(names & HIDING_DIRECTIVES or options & HIDING_OPTIONS)


def left_out(unknown: Written) -> Parts:
    message = f"Sphinx may hide this {{{unknown.name}}}, so it is left out"
    advice = "to publish its content, write that without the directive"
    return (problem("unknown", unknown.location, f"{message}; {advice}"),)


def hidden_block(token: Token, at: Location) -> Node:
    """Outside Quarto's files, an author may not have meant `::: notes` to hide anything."""
    head = f"{token.markup} {token.info.strip()}"
    note = warning(at, head, "Pandoc or Quarto", "")
    return note.but(text=f"“{brief(head)}” hides this block in Quarto, so it is left out")


def alert(token: Token, at: Location) -> tuple[Written, Parts]:
    """GitHub's and Obsidian's `> [!NOTE]`, and MkDocs' `!!! note`."""
    folds = {"-": {"class": "dropdown"}, "+": {"class": "dropdown", "open": ""}}
    options = folds.get(token.meta["fold"], {})
    notes = (warning(at, token.markup, token.meta["tool"], ""),) if "tool" in token.meta else ()
    return Written(token.info, token.meta["title"], token.content, at, at.line + 1, options), notes


def pandoc_div(written: Written) -> tuple[Written, Node]:
    """`::: {.callout-note title="..."}` of Quarto, and `:::note Title` of Docusaurus."""
    info = written.argument
    settings = pairs(info)
    word = re.search(r"\.([\w-]+)" if info.startswith("{") else r"([\w-]+)", info)
    title = "" if info.startswith("{") or not word else info[word.end() :].strip(" []")
    understood = written._replace(
        name=word[1].removeprefix("callout-") if word else "",
        label=label_in(info),
        argument=settings.get("title", settings.get("name", title)),
        options={"class": "dropdown"} if settings.get("collapse") == "true" else {},
    )
    return understood, warning(written.location, f"::: {info}", "Pandoc or Quarto", "")


def pandoc_code(written: Written) -> Parts:
    """A fence that opens with `{.python}` or `{r setup}`."""
    language, at = re.search(r"[a-zA-Z][\w+]*", written.argument), written.location
    note = warning(at, written.argument, "Pandoc, Quarto or d2l", "code")
    return note, listing(written.text, language[0] if language else "", at)


def read_span(token: Token, at: Location) -> Parts:
    source, meta = token.content, token.meta
    if token.type == "sphinx_role":
        return _sphinx_role(source, meta["name"], meta["text"], at)
    if token.type == "template_image":  # {{ site.baseurl }}/a.png or {{ "/a.png" | relative_url }}
        path = meta["path"] or "".join(re.findall(r"[\"'](.*?)[\"']", meta["tag"])[:1])
        image = element("image", at, src=path, alt=meta["alt"])
        return warning(at, meta["tag"], "Liquid or Hugo", ""), image
    if token.type == "wiki_link":
        page, text = meta["page"], meta["text"]
        if source.startswith("!") and PICTURE.search(page):
            attrs = {"src": page, "alt": page} | ({"width": text} if text.isdigit() else {})
            return warning(at, source, "Obsidian", ""), element("image", at, **attrs)
        return warning(at, source, "Obsidian or wiki"), source
    parts, settings = [warning(at, source, "Liquid, Hugo or Jinja")], pairs(source)
    picture = settings.get("src", settings.get("url", ""))
    if PICTURE.search(picture) and "{" not in picture:
        parts.append(element("image", at, src=picture, alt=settings.get("alt", "")))
    # Captions and formulas hide in template tags.
    return *parts, as_written(at, source[:2], *unread(source[2:-2], at), source[-2:])


def _sphinx_role(source: str, name: str, text: str, at: Location) -> Parts:
    if name in ("label", "eqlabel", "width"):
        attributes = f"{{width={text}}}" if name == "width" else f"{{#{text}}}"
        return (Node("attributes", at, attributes, {"written": source}),)
    if name in (*REFERENCES, *CITATIONS, "math"):
        return warning(at, source, "d2l or Sphinx", ""), *read_role(name, text, at, {})
    return warning(at, source, "d2l or Sphinx"), as_written(at, source)
