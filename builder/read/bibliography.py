"""A BibTeX file to works, each with its author-year name and its entry in the reference list."""

import re
from typing import Any

from pybtex.bibtex.utils import split_name_list  # type: ignore[import-untyped]
from pybtex.database import Person  # type: ignore[import-untyped]
from pybtex.database.input.bibtex import LowLevelParser, month_names  # type: ignore[import-untyped]
from pybtex.errors import capture  # type: ignore[import-untyped]

from builder.problems import Location
from builder.read.page import Work
from builder.read.tex import read_tex
from builder.read.tree import Node, Part, Parts, element, plain_text, problem, walk

VENUES = ("journal", "journaltitle", "booktitle", "howpublished")
ISSUERS = ("publisher", "school", "institution", "organization")
NOT_INHERITED = ("title", "subtitle", "doi", "url", "eprint", "note", "pages")

type Fields = dict[str, str]


class Abbreviations(dict[str, str]):
    """Those of @string. One that is not defined, as in Crossref's `month=Sept`, is its own text."""

    def __setitem__(self, name: str, text: str) -> None:
        super().__setitem__(name.lower(), text)

    def __missing__(self, name: str) -> str:
        return self.get(name.lower(), name)


def read_bibtex(text: str, file: str) -> tuple[dict[str, Work], list[Node]]:
    """The works by key, and the file's problems."""
    errors: list[Any] = []
    text = re.sub(r"(?m)^[ \t]*%.*", "", text)  # as Biber allows, even within an entry
    parser = LowLevelParser(text, macros=Abbreviations(month_names), handle_error=errors.append)
    entries, places, notes = dict[str, Fields](), dict[str, Location](), list[Node]()
    for kind, (key, *rest) in parser:
        if kind.lower() in ("string", "preamble") or not key:
            continue
        at = Location(file, parser.lineno - text.count("\n", parser.command_start, parser.pos))
        fields = {name.lower(): " ".join("".join(value).split()) for name, value in rest[0][::-1]}
        if entries.setdefault(key, fields) != fields:
            notes.append(problem("fault", at, f"the key `{key}` is already used at {places[key]}"))
        places.setdefault(key, at)
    notes += [problem("fault", Location(file, e.lineno or 1), f"BibTeX: {e}") for e in errors]
    wholes = {key.lower(): fields for key, fields in entries.items()}
    with capture():  # a name with too many commas is read as well as it can be
        return {key: _work(_inherit(entries[key], wholes), places[key]) for key in entries}, notes


def _inherit(fields: Fields, wholes: dict[str, Fields]) -> Fields:
    """A chapter or paper takes what it lacks from the book that its `crossref` names."""
    whole = wholes.get(fields.get("crossref", "").lower(), {})
    shared = {name: value for name, value in whole.items() if name not in NOT_INHERITED}
    return ({"booktitle": whole["title"]} if "title" in whole else {}) | shared | fields


def _work(fields: Fields, at: Location) -> Work:
    read: list[Part] = []

    def field(*names: str, form: str = "{}") -> Parts:
        tex = next((form.format(fields[name]) for name in names if fields.get(name)), "")
        return read_tex(tex, at)

    def plain(*words: str) -> str:
        read.extend(parts := read_tex(" ".join(words), at))
        return plain_text(parts)

    names = split_name_list(fields.get("author") or fields.get("editor") or "")
    people = [Person(name) for name in names if name]
    surnames = [plain(*person.prelast_names, *person.last_names) for person in people]
    full_names = [
        f"{plain(*person.first_names, *person.middle_names)} {surname}".strip()
        + "".join(f", {plain(suffix)}" for suffix in person.lineage_names)
        for person, surname in zip(people, surnames, strict=True)
    ]
    fields = fields | {"pages": re.sub(" ?-+ ?", "–", fields.get("pages", ""))}
    if fields.get("subtitle"):
        fields["title"] = f"{fields.get('title', '')}: {fields['subtitle']}"
    venue = field(*VENUES, form=r"\textit{{{}}}")
    volume = (*field("volume"), *field("number", form="({})"))
    details = [venue, volume, field("pages"), field("edition", form="{} edition")]
    sentences = [
        field("title", form="{}" if venue else r"\textit{{{}}}"),
        tuple(part for detail in details if detail for part in (", ", *detail))[1:],
        field(*ISSUERS),
        field("note"),
    ]
    rest: list[Part] = []
    for sentence in filter(None, sentences):
        rest += [" ", *sentence, "" if plain_text(sentence).endswith((".", "?", "!")) else "."]
    return Work(
        surnames=tuple(surnames) or (plain(fields.get("title", "?")),),
        authors=", ".join("et al." if name == "others" else name for name in full_names),
        year=plain(fields.get("year") or fields.get("date", "")[:4]) or "n.d.",
        rest=(*rest, *_link(fields, at), *(n for n in walk(read) if n.kind == "problem")),
    )


def _link(fields: Fields, at: Location) -> Parts:
    doi, eprint, url = (
        re.sub(r"\\url|[\\{}]", "", fields.get(name, "")) for name in ("doi", "eprint", "url")
    )
    if doi := re.sub(r"^https?://(dx\.)?doi\.org/", "", doi):
        url, text = f"https://doi.org/{doi}", f"doi:{doi}"
    elif re.fullmatch(r"(\d{4}\.|[a-z-]+/)\d+(v\d+)?", eprint):
        url, text = f"https://arxiv.org/abs/{eprint}", f"arXiv:{eprint}"
    else:
        text = url.partition("://")[2]
    return (" ", element("a", at, text, href=url)) if url.startswith("http") else ()
