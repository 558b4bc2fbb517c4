"""BibTeX files to works, each with its author-year name and its entry in the reference list."""

import json
import re
from typing import TYPE_CHECKING, NamedTuple

from builder.cache import code_version, fingerprint, remember
from builder.document.tree import escape

if TYPE_CHECKING:
    from pybtex.database import Entry, Person  # type: ignore[import-untyped]

VENUES = ("journal", "journaltitle", "booktitle", "howpublished")
ISSUERS = ("publisher", "school", "institution", "organization")


class Work(NamedTuple):
    surnames: list[str]  # ending in "others" where the file does
    year: str
    html: str


def read_bibtex(text: str) -> tuple[dict[str, Work], list[tuple[int, str]]]:
    """The works by key, and the line and text of each problem."""
    key = fingerprint(text, code_version())
    works, faults = json.loads(remember("bibliographies", key, lambda: _parse(text)))
    return {name: Work(*work) for name, work in works.items()}, faults


def _parse(text: str) -> bytes:
    from pybtex.database import parse_string
    from pybtex.errors import capture  # type: ignore[import-untyped]

    with capture() as errors:
        entries = parse_string(text, "bibtex").entries
        works = {key: _work(entry) for key, entry in entries.items()}
    faults = [(getattr(error, "lineno", None) or 1, str(error)) for error in errors]
    return json.dumps([works, faults]).encode()


def _plain(latex: str) -> str:
    import codecs

    import latexcodec  # noqa: F401 (it registers the codec)

    text = codecs.decode(re.sub(r"(?<!\\)%", r"\\%", latex).encode(), "latex+utf8", "replace")
    return re.sub(r"\\(?:text\w+|emph|url|em|it|bf)\b ?|[{}$]", "", text)


def _surname(person: "Person") -> str:
    return _plain(" ".join(person.prelast_names + person.last_names))


def _full_name(person: "Person") -> str:
    given = _plain(" ".join(person.first_names + person.middle_names))
    return "et al." if _surname(person) == "others" else f"{given} {_surname(person)}".strip()


def _work(entry: "Entry") -> Work:
    fields = {name.lower(): escape(_plain(value)) for name, value in entry.fields.items()}
    people = entry.persons.get("author") or entry.persons.get("editor") or []
    year = fields.get("year") or fields.get("date", "")[:4] or "n.d."
    title = fields.get("title", "")
    venue = next((fields[name] for name in VENUES if name in fields), "")
    volume = fields.get("volume", "") + (f"({fields['number']})" if "number" in fields else "")
    details = [venue and f"<i>{venue}</i>", volume, fields.get("pages", "").replace("-", "–")]
    details += [f"{fields['edition']} edition"] if "edition" in fields else []
    sentences = [
        f"{escape(', '.join(map(_full_name, people)))} ({year})".strip(),
        title if venue or not title else f"<i>{title}</i>",
        ", ".join(filter(None, details)),
        next((fields[name] for name in ISSUERS if name in fields), ""),
        fields.get("note", ""),
    ]
    text = " ".join(each + "." * (each[-1] not in ".?!") for each in sentences if each)
    surnames = [_surname(person) for person in people] or [_plain(entry.fields.get("title", "?"))]
    return Work(surnames, year, text + _link(entry))


def _link(entry: "Entry") -> str:
    doi, eprint, url = (
        re.sub(r"[\\{}]", "", entry.fields.get(n, "")) for n in ("doi", "eprint", "url")
    )
    if doi := re.sub(r"^https?://(dx\.)?doi\.org/", "", doi):
        url, text = f"https://doi.org/{doi}", f"doi:{doi}"
    elif re.fullmatch(r"(\d{4}\.|[a-z-]+/)\d+(v\d+)?", eprint):
        url, text = f"https://arxiv.org/abs/{eprint}", f"arXiv:{eprint}"
    else:
        text = url.partition("://")[2]
    return f' <a href="{escape(url)}">{escape(text)}</a>' if url.startswith("http") else ""
