"""Which of the author's files a page may draw on. Every path in a document passes through here."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from unicodedata import normalize

from builder.fingerprints import fingerprint
from builder.problems import refusal
from builder.trail import note

MAX_TEXT_BYTES = 5_000_000
OTHER_PAGE = re.compile(r"(?![a-zA-Z][\w+.-]*:|//)[^#?]+\.(?:md|qmd|[rR]md|rst|ipynb)(?:#.*)?")
LOCAL_PATH = re.compile(  # a place on the author's machine, which readers have no need to know
    r"""(?<![^\s("'>])(?i:file:/|[a-z]:[/\\]|~/|\\\\\w"""
    r"|/(?:(?:home|Users)/[^/]+|root|tmp|var|private|mnt|Volumes)/)"
)
# What marks the top folder of a book made for another tool.
BOOK_FILES = (
    *("_config.yml", "_quarto.yml", "_quarto.yaml", "myst.yml"),
    *("mkdocs.yml", "hugo.toml", "book.toml"),
)
PICTURE_FOLDERS = (
    *("img", "imgs", "images", "fig", "figs", "figures"),
    *("assets", "media", "static", "_static", "attachments"),
)


class Missing(Exception):
    """No usable file has this name. The argument is the message for the author."""


class Refused(Missing):
    """The file may be there, but it must not be used."""


def uncommented(text: str) -> str:
    """Text that is not Markdown, such as a title, without the HTML comments in it."""
    return re.sub(r"(?s) ?<!--(?:(?!<!--).)*?-->", "", text)


def read_text(file: Path, name: str, limit: int = MAX_TEXT_BYTES) -> str:
    """The text of an author's file, without a BOM and with plain newlines."""
    if file.stat().st_size > limit:
        raise refusal(name, 1, f"this file is larger than {limit // 10**6} MB")
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise refusal(name, line, "this is not UTF-8 text; save the file as UTF-8") from None


def name_from(root: Path, file: Path) -> str:
    return Path(os.path.relpath(file, root)).as_posix()


def line_with(root: Path, name: str, words: str) -> int:
    """The first line of a file that has these words, or else 1."""
    text = read_text(root / name, name)
    return text.count("\n", 0, max(text.find(words), 0)) + 1


def find_text(root: Path, referrer: str, name: str) -> Path:
    """A file to include: inside the project, and not hidden like .env or .git."""
    file = _find([root if name.startswith("/") else (root / referrer).parent], [root], name)
    if any(part.startswith(".") for part in file.relative_to(root).parts):
        raise Refused(f"{name} is a hidden file, and labpress does not publish those")
    return file


def find_media(root: Path, referrer: str, name: str, for_labpress: bool, is_excerpt: bool) -> Path:
    """A picture. A page of another tool's book may also use those of the book."""
    book = None if for_labpress else book_folder(root)
    tops = [root, *([book, book / "static", book / "docs"] if book else [])]
    bases = tops if name.startswith("/") else [(root / referrer).parent, *tops]
    has_siblings = is_excerpt and not for_labpress and is_private(root.parent)
    shared = [root.parent / folder for folder in PICTURE_FOLDERS if has_siblings]
    return _find(bases, [root, *([book] if book else []), *shared], name)


def _below(place: Path, name: str) -> Path:
    """The real path of a name, which may have Windows' backslashes or macOS's spelling of é."""
    for step in re.split(r"[/\\]", name):
        if not step.isascii() and os.path.isdir(place) and not os.path.lexists(place / step):  # noqa: PTH112
            spellings = {normalize("NFC", entry.name): entry.name for entry in place.iterdir()}
            step = spellings.get(normalize("NFC", step), step)
        place /= step
    return Path(os.path.realpath(place))


def note_file(root: Path, name: str) -> None:
    """Puts a file that is opened by its name on the page's trail."""
    _note((root,), (root,), name)


def state_of_file(bases: Sequence[Path], folders: Sequence[Path], name: str) -> str:
    """A text that changes if this search finds another file, or the file is edited."""
    try:
        file = _search(bases, folders, name)
        return fingerprint(str(file), file.read_bytes())
    except (Missing, OSError) as error:
        return repr(error)


def _note(bases: Sequence[Path], folders: Sequence[Path], name: str) -> None:
    note(("file", (*bases,), (*folders,), name), partial(state_of_file, bases, folders, name))


def _find(bases: Sequence[Path], folders: Sequence[Path], name: str) -> Path:
    _note(bases, folders, name)
    return _search(bases, folders, name)


def _search(bases: Sequence[Path], folders: Sequence[Path], name: str) -> Path:
    """The first file at this path from one of the bases that is inside one of the folders."""
    if "\0" in name:
        raise Missing(f"{name!r} is not a file name")
    files = [_below(base, name) for base in bases]
    inside = [file for file in files if any(map(file.is_relative_to, folders))]
    for file in inside:
        if os.path.isfile(file):  # noqa: PTH113 (unlike Path, it accepts an overlong name)
            return file
    if files[0] not in inside or (name.startswith("/") and os.path.isfile(name)):  # noqa: PTH113
        raise Refused(f"{name} is outside the project's folder; move it in to publish it")
    raise Missing(f"{name} does not exist")


def book_folder(root: Path) -> Path | None:
    """The top of another tool's book, if that is this folder or one just above it."""
    for folder in filter(is_private, (root, *root.parents[:3])):
        if any((folder / name).is_file() for name in BOOK_FILES):
            return folder
    return None


def is_private(folder: Path) -> bool:
    """Whether a folder may belong to a single project. The home folder and /tmp do not."""
    return len(folder.parts) > 2 and not Path.home().is_relative_to(folder)
