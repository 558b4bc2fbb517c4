"""The Python and data that a chapter ships: `lab_core`, and the project's labs/ and data/."""

import json
import re
from pathlib import Path
from string import Formatter

import lab_core
from builder.document.embed import Embed
from builder.problems import BuildError, LabpressError, Location, Problem, refusal
from builder.project import Project
from lab_core.kit.words import SHIPPED_OVERRIDES, default_words

LAB_CORE = Path(lab_core.__file__).parent
MOST_BYTES = 15_000_000
LEFTOVER = re.compile(r"^[.#]|^__pycache__$|~$|\.(bak|orig|rej|swp|tmp)$")  # of editors and tools
NAMES_DATA = re.compile(rb"""["'](\./)?data["'/]""")
WORDS_FILE = "words.json"

type Sources = dict[str, bytes]


def gather_sources(project: Project, words: dict[str, str], embeds: list[Embed]) -> Sources:
    if not embeds:
        return {}
    sources = {
        f"lab_core/{file.relative_to(LAB_CORE).as_posix()}": file.read_bytes()
        for file in _files(LAB_CORE)
    }
    own = _own_files(project.root, "labs")
    # A folder that merely happens to be called data stays out of the site.
    if any(map(NAMES_DATA.search, [*own.values(), *(embed.text.encode() for embed in embeds)])):
        own |= _own_files(project.root, "data")
    if words:
        own[SHIPPED_OVERRIDES] = json.dumps(words, sort_keys=True).encode()
    return sources | own


def _files(folder: Path) -> list[Path]:
    found = []
    for parent, folders, files in folder.walk():
        folders[:] = [name for name in folders if not LEFTOVER.search(name)]
        found += [parent / name for name in files if not LEFTOVER.search(name)]
    return sorted(found, key=Path.as_posix)


def _own_files(root: Path, folder: str) -> Sources:
    files = {file.relative_to(root).as_posix(): file for file in _files(root / folder)}
    for name, file in files.items():
        if not (file.resolve().is_relative_to(root) and file.is_file()):
            raise LabpressError(f"{name} is a link that leads to no file inside the project.")
    if (size := sum(file.stat().st_size for file in files.values())) > MOST_BYTES:
        raise LabpressError(
            f"{folder}/ holds {size / 1e6:.0f} MB, all of which would be published. "
            f"The limit is {MOST_BYTES / 1e6:.0f} MB: move out what the chapter does not read."
        )
    return {name: file.read_bytes() for name, file in files.items()}


def project_words(root: Path) -> dict[str, str]:
    """The interface words that the project's words.json overrides."""
    if not (root / WORDS_FILE).is_file():
        return {}
    text = (root / WORDS_FILE).read_text(encoding="utf-8-sig", errors="replace")
    try:
        words = json.loads(text)
    except json.JSONDecodeError as error:
        raise refusal(WORDS_FILE, error.lineno, f"not JSON: {error.msg}") from None
    if not isinstance(words, dict):
        raise refusal(WORDS_FILE, 1, "this must be a JSON object")
    problems = [
        Problem(Location(WORDS_FILE, text.partition(f'"{key}"')[0].count("\n") + 1), "error", fault)
        for key, word in words.items()
        if (fault := _fault(key, word))
    ]
    if problems:
        raise BuildError(problems)
    return words


def _fault(key: str, word: object) -> str | None:
    if key not in default_words():
        return f"the interface has no word {key!r}; the keys are in lab_core/kit/words.json"
    allowed = _slots(default_words()[key])
    try:
        if isinstance(word, str) and _slots(word) <= allowed:
            return None
    except ValueError:
        pass
    return f"{key} must be text, with no braces but these: {' '.join(sorted(allowed)) or 'none'}"


def _slots(word: str) -> set[str]:
    parts = Formatter().parse(word)
    return {f"{{{name}{spec}}}" for _, name, spec, _ in parts if name is not None}
