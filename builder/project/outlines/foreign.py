"""The pages and the settings of a book made for Jupyter Book, MyST or Quarto."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from builder.project.files import read_text
from builder.project.myst import myst_excluded
from builder.project.outlines.items import BELOW, Item, Outline, items_in
from builder.project.quarto import project_config, spelt
from builder.project.safe_yaml import read_yaml
from builder.project.untyped import mapping, switch, texts, value_at

SHARED = ("title", "subtitle", "description", "author", "authors", "date", "language", "lang")
SHARED_WITH_MYST = (*SHARED, "bibliography", "math")


def jupyter_book(root: Path) -> Outline:
    toc = read_yaml(root, "_toc.yml")
    if isinstance(toc, list):  # before 2021, the first item was the root and spoke for the rest
        first, rest = mapping(next(iter(toc), None)), toc[1:]
        toc = first | {"root": first.get("file", ""), "parts": rest}
    toc = {**mapping(mapping(toc).get("defaults")), **mapping(toc)}
    below = {key: toc[key] for key in toc.keys() - {"file", "title", "caption"}}
    items = list(items_in(below)) if below.keys() & BELOW else []
    if any(item.numbered == "true" for item in items):
        items = [item._replace(numbered=item.numbered or "false") for item in items]
    front = [Item(toc["root"])] if isinstance(toc.get("root"), str) and toc["root"] else []
    config = read_yaml(root, "_config.yml") if (root / "_config.yml").is_file() else {}
    sphinx = mapping(value_at(config, "sphinx.config"))
    macros = value_at(sphinx, "mathjax3_config.tex.macros")
    macros = macros or value_at(sphinx, "mathjax_config.TeX.Macros")
    others = mapping(sphinx.get("intersphinx_mapping"))
    settings = _picked(sphinx, SHARED) | _picked(config, SHARED)
    settings |= {
        "url": value_at(config, "html.baseurl"),
        "bibliography": value_at(config, "bibtex_bibfiles") or sphinx.get("bibtex_bibfiles"),
        "math": {name: _head(body) for name, body in mapping(macros).items()},
        "other_books": {name: _head(address) for name, address in others.items()},
    }
    outline = _outline(root, "_toc.yml", front + items, settings, "_config.yml")
    excluded = texts(value_at(config, "exclude_patterns")) + texts(sphinx.get("exclude_patterns"))
    return outline._replace(excluded=excluded)


def myst(root: Path) -> Outline:
    project = mapping(value_at(read_yaml(root, "myst.yml"), "project"))
    numbering = project.get("numbering")
    unnumbered = False in (switch(numbering), switch(value_at(numbering, "title")))
    outer = Item("", numbered="false" if unnumbered else "")
    items = list(items_in(project.get("toc", []), outer=outer))
    settings = _picked(project, SHARED_WITH_MYST)
    settings["license"] = value_at(project, "license.content") or project.get("license")
    settings["other_books"] = project.get("references")
    if "bibliography" not in settings:  # MyST then reads any that it finds
        settings["bibliography"] = sorted(file.name for file in root.glob("[!.]*.bib"))
    outline = _outline(root, "myst.yml", items, settings)
    return outline._replace(excluded=myst_excluded(root))


def quarto(root: Path) -> Outline:
    config = project_config(root, root)
    book, site = mapping(config.get("book")), mapping(config.get("website"))
    html = config | mapping(value_at(config, "format.html"))
    numbered = switch(html.get("number-sections")) is not False
    if book:  # even its index is a chapter, unless its heading says otherwise
        outer = Item("", numbered=str(numbered).lower())
        items = list(items_in(book.get("chapters", []), outer=outer))
        appendices = list(items_in(book.get("appendices", []), outer=outer))
        items += [item._replace(numbered="A") if numbered else item for item in appendices[:1]]
        items += appendices[1:]
    else:
        items = _website(root, site, Item("", numbered="" if numbered else "false"))
    settings = _picked(html, (*SHARED, "bibliography")) | _picked(book or site, SHARED)
    settings["url"] = (book or site).get("site-url")
    render = texts(value_at(config, "project.render"))
    excluded = [_at_any_depth(name[1:]) for name in render if name[:1] == "!"]
    included = [_at_any_depth(name) for name in render if name[:1] != "!" and not book]
    outline = _outline(root, spelt(root, "_quarto").name, items, settings)
    return outline._replace(excluded=excluded + texts(site.get("drafts")), included=included)


def _at_any_depth(name: str) -> str:
    """Quarto looks for a name with wildcards in every folder, unless it starts at the top."""
    return name if name.startswith(("/", "./")) or not {*name} & {*"*?[{"} else f"**/{name}"


def _website(root: Path, site: dict[str, Any], outer: Item) -> list[Item]:
    """Its home page, its sidebars, and then the pages that only its top bar leads to."""
    bars = site["sidebar"] if isinstance(site.get("sidebar"), list) else [site.get("sidebar")]
    listed: list[object] = [
        {"part": bar.get("title") if len(bars) > 1 else "", "contents": bar["contents"]}
        for bar in map(mapping, bars)
        if "contents" in bar
    ]
    listed += [value_at(site, f"navbar.{side}") or [] for side in ("left", "right")]
    items: dict[str, Item] = {}
    for item in items_in(listed, outer=outer):
        if not item.fault and ":" not in item.name:  # a bar also holds links and icons
            name = "**/*" if item.name == "auto" else item.name.removeprefix("/")
            items.setdefault(name, item._replace(name=name))
    homes = [Item(file.name) for file in sorted(root.glob("index.*")) if file.suffix != ".html"]
    rest = [item for item in items.values() if not item.name.startswith("index.")]
    return homes[:1] + rest if rest else []


def _outline(
    root: Path, name: str, items: list[Item], settings: dict[str, Any], settings_file: str = ""
) -> Outline:
    """Our own settings go under `labpress` in the tool's file, as in a notebook's metadata."""
    file = settings_file or name
    ours = mapping(value_at(read_yaml(root, file), "labpress")) if (root / file).is_file() else {}
    given = {key: value for key, value in settings.items() if value} | ours
    tool = "quarto" if name.startswith("_quarto") else "myst"
    return Outline(tool, name, read_text(root / name, name), items, given, file)


def _picked(written: object, keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in mapping(written).items() if key in keys}


def _head(value: object) -> object:
    return value[0] if isinstance(value, list) and value else value


READERS: dict[str, Callable[[Path], Outline]] = {
    "myst.yml": myst,
    "_toc.yml": jupyter_book,
    "_quarto.yml": quarto,
    "_quarto.yaml": quarto,
}
