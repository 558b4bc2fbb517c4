"""What a link or a cross-reference points to, and what it says."""

import re
from html import escape
from pathlib import PurePath
from urllib.parse import quote, unquote

from builder.project.files import LOCAL_PATH, OTHER_PAGE, Missing, find_text
from builder.read.page import Report
from builder.read.tree import Node, Part, Parts, as_written, element, plain_text
from builder.resolve.index import Target, moved, name_of
from builder.resolve.lookup import Lookup
from builder.resolve.questions import PAGE_SUFFIX, relative
from lab_core.kit.words import say

QUARTO_LABEL = re.compile(
    r"(?i)(?:fig|tbl|eq|sec|thm|lem|cor|prp|cnj|def|exm|exr|rem|alg|sol|lst)[-:]"
)
IN_FORMULA = re.compile(r"\\(eq)?ref\s*\{([^{}]*)\}")
LEAVES_THE_BOOK = re.compile(r"/|[a-zA-Z][\w+.-]*:")
DOWNLOAD = "file to publish"  # an attribute of a link; the spaces keep raw HTML from setting it
NO_FILE = "no page of the book, and to no visible file in its folder"
MAX_HINTS = 50  # each search for a near label reads every label of the page


class References:
    def __init__(self, lookup: Lookup, report: Report) -> None:
        self.lookup, self.page, self.report = lookup, lookup.page, report
        self.missed = 0

    def reference(self, node: Node) -> Parts:
        style = node.attrs["style"]
        if style == "doc":
            return self._document(node)
        if target := self.lookup.for_style(node.text, style):
            return (self.link_to(target, node, style),)
        across_pages = style == "ref"  # how a book's pages cite each other
        self._missing("fault" if across_pages else "dangling", node, node.text)
        return (as_written(node.location, *node.children or (node.text,)),)

    def link(self, node: Node) -> Parts:
        href = node.attrs["href"]
        label = unquote(href.removeprefix("#"))
        if target := self._destination(node):
            return (self.link_to(target, node, "link"),)
        if file := self._download(node):
            words = node.children or (PurePath(file[DOWNLOAD]).name,)
            return (node.but(kind="a", label="", attrs={**node.attrs, **file}, children=words),)
        is_dead = self._is_dead(node, "fault")
        if LOCAL_PATH.match(label):
            return (PurePath(label).name,) if plain_text(node.children) == label else node.children
        if is_dead and self.page.in_book:
            return node.children or (label,)
        bare = not node.children and (href.startswith("#") or OTHER_PAGE.fullmatch(href))
        return (node.but(kind="a", label="", children=(label,) if bare else node.children),)

    def raw_link(self, tag: Node) -> Node:
        """An <a> in a book. It may lead to an id that only a script makes."""
        attrs, href = dict(tag.attrs), tag.attrs["href"]
        if target := self._destination(tag):
            attrs |= self._address(target)
        elif file := self._download(tag):
            return tag.but(attrs=attrs | file)
        elif not (href.startswith("#") or LOCAL_PATH.match(href)) and self._is_dead(tag, "warning"):
            del attrs["href"]
        if attrs == tag.attrs:
            return tag
        written = "".join(f' {key}="{escape(value)}"' for key, value in attrs.items())
        return tag.but(attrs=attrs, children=(Node("html", tag.location, f"<a{written}>"),))

    def mention(self, node: Node, label: str) -> Parts:
        """`@label` refers to a label if there is one. Otherwise it may be someone's handle."""
        if QUARTO_LABEL.match(label):
            if target := self.lookup.label(label):
                return (self.link_to(target, node, "numref"),)
            self._missing("fault", node, label)
        return (f"@{label}",)

    def formula(self, node: Node) -> Node:
        def number(found: re.Match[str]) -> str:
            target = self.lookup.for_style(found[2], "eq" if found[1] else "number")
            if target is None:
                self._missing("dangling", node, found[2])
            text = target.number if target else "??"
            return f"\\text{{({text})}}" if found[1] else f"\\text{{{text}}}"

        return node.but(text=IN_FORMULA.sub(number, node.text)) if "ref" in node.text else node

    def link_to(self, target: Target, node: Node, style: str) -> Node:
        """With the node's words if it has any, and else with the target's number or title."""
        at, number = node.location, target.number
        title = element("quote", at, *self._title(target, node))
        if node.children:
            numbers = {"%s": number, "{number}": number} if number else {}
            words = _fill(node.children, {"{name}": title, **numbers})
        elif number and style == "number":
            words = (number,)
        elif number and target.counter != "page":
            words = (name_of(target.counter, number) if target.counter else f"({number})",)
            if target.within and target.page != self.page.url:
                words += (" (", element("quote", at, *moved(target.within, at)), ")")
        else:
            words = (title,)
        return element("a", at, *words, **self._address(target))

    def _title(self, target: Target, node: Node) -> Parts:
        exercise = self.lookup.label(target.solves) if target.solves else None
        if exercise and exercise.number:
            return (say("prose.solution_to", exercise=name_of(exercise.counter, exercise.number)),)
        is_own = target.location.file
        return (target.title if is_own else moved(target.title, node.location)) or (target.id,)

    def _address(self, target: Target) -> dict[str, str]:
        fragment = f"#{target.id}" if target.id else ""
        if target.page == self.page.url and fragment:
            return {"href": fragment}
        address = {"href": relative(target.page, self.page.url) + fragment}
        if target.number and target.counter != "page":
            address["data-preview"] = target.page + fragment
        return address

    def _destination(self, node: Node) -> Target | None:
        href = node.attrs["href"]
        path, fragment = _path_and_fragment(href)
        if not path:
            return self.lookup.anchor(fragment, node) if fragment else None
        own = self.lookup.index.find(unquote(href))
        if own and (own.is_shared or not self.page.in_book):
            return self.lookup.label(unquote(href))
        if not (page := self.lookup.page_at(path, node)):
            return None if "//" in href else self.lookup.label(unquote(href))
        name, mark, state = fragment.partition("?v")  # a lab's link carries its state
        if name in ("", "top"):
            return page
        if found := self.lookup.ask(("anchor", page.page, name)):
            target: Target = found._replace(id=found.id + mark + state)
            return target
        self.report("fault", node.location, f"{path} has no heading or label `{name}`")
        return page

    def _download(self, node: Node) -> dict[str, str]:
        path, _ = _path_and_fragment(node.attrs["href"])
        file = path and self.lookup.download_at(path, node)
        return {DOWNLOAD: file} if file else {}

    def _is_dead(self, node: Node, severity: str) -> bool:
        """For a link to no page or label: whether that makes it broken. If so, it is reported."""
        href, at = node.attrs["href"].removeprefix("project:"), node.location
        name = unquote(href.removeprefix("#"))
        is_page, path = bool(OTHER_PAGE.fullmatch(href)), re.split("[?#]", href)[0]
        if href.startswith("#") and name not in ("", "top"):
            self._missing("fault" if node.children else "dangling", node, name)
        elif not self.page.in_book and (is_page or self._is_local_file(node, name)):
            message = f"the link to {name} leads to a file that this build does not publish"
            self.report("warning", at, message)
        elif not (self.page.in_book and path):
            return False
        elif self._is_local_file(node, unquote(path)):
            message = f"{name} is not among the book's pages, so the link to it is left out"
            self.report("warning", at, message)
        elif LEAVES_THE_BOOK.match(href) and not (is_page or QUARTO_LABEL.match(href)):
            return False
        elif is_page or PAGE_SUFFIX.search(path):
            self.report(severity, at, f"the link to {name} leads to no page of the book")
        elif re.search(r"/|\.\w+$", path):
            self.report(severity, at, f"the link to {name} leads to {NO_FILE}")
        else:
            self._missing(severity, node, name)
        return True

    def _document(self, node: Node) -> Parts:
        name, at = node.text.strip(), node.location
        book, _, path = name.partition(":")
        if target := self.lookup.page_at(name, node):
            return (self.link_to(target, node, "doc"),)
        if path and (home := self.page.settings.get("other_books", {}).get(book)):
            href = f"{home.removesuffix('/')}/{quote(path.lstrip('/'))}.html"
            return (element("a", at, *node.children or (path,), href=href),)
        if self.page.in_book:
            self.report("fault", at, f"the book has no page `{name}`")
            return node.children or (name,)
        self.report("warning", at, f"`{name}` is another page, and this build has only one")
        return (*node.children, " ", as_written(at, f"<{name}>")) if node.children else (name,)

    def _is_local_file(self, node: Node, name: str) -> bool:
        if ":" in name or name.startswith("/"):
            return bool(LOCAL_PATH.match(name))
        try:
            return bool(find_text(self.page.root, node.location.file, name))
        except Missing:
            return False

    def _missing(self, severity: str, node: Node, label: str) -> None:
        from difflib import get_close_matches

        self.missed += 1
        known = self.lookup.near(label) if self.missed < MAX_HINTS else ()
        near = get_close_matches(label[:100], known, 1, 0.75)
        hint = f"; did you mean `{near[0]}`?" if near else ""
        self.report(severity, node.location, f"nothing has the label `{label}`{hint}")


def _path_and_fragment(href: str) -> tuple[str, str]:
    path, _, fragment = href.removeprefix("project:").partition("#")
    return unquote(path.partition("?")[0]), unquote(fragment)


def _fill(words: Parts, slots: dict[str, Part]) -> Parts:
    filled: list[Part] = []
    for part in words:
        if isinstance(part, str):
            filled += [slots.get(p, p) for p in re.split(r"(%s|\{number\}|\{name\})", part) if p]
        else:
            filled.append(part.but(children=_fill(part.children, slots)))
    return tuple(filled)
