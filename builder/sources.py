"""The Python and data that a chapter ships: `lab_core`, and the project's labs/ and data/."""

import json
import re
from pathlib import Path

from builder.document.embed import Embed
from builder.problems import LabpressError
from builder.project import Project
from builder.toolchain import LAB_CORE
from lab_core.kit.words import SHIPPED_OVERRIDES

MOST_BYTES = 15_000_000
LEFTOVER = re.compile(r"^[.#]|^__pycache__$|~$|\.(bak|orig|rej|swp|tmp)$")  # of editors and tools
NAMES_DATA = re.compile(rb"""["'](\./)?data["'/]""")

type Sources = dict[str, bytes]


def gather_sources(project: Project, words: dict[str, str], embeds: list[Embed]) -> Sources:
    if not embeds:
        return {}
    sources = {name: file.read_bytes() for name, file in _files(LAB_CORE).items()}
    own = _own_files(project.root, "labs")
    # A folder that merely happens to be called data stays out of the site.
    if any(map(NAMES_DATA.search, [*own.values(), *(embed.text.encode() for embed in embeds)])):
        own |= _own_files(project.root, "data")
    if words:
        own[SHIPPED_OVERRIDES] = json.dumps(words, sort_keys=True).encode()
    return sources | own


def _files(folder: Path) -> dict[str, Path]:
    """By the names that they have in the page, which start with the folder's."""
    found: dict[str, Path] = {}
    for parent, folders, files in folder.walk():
        folders[:] = [name for name in folders if not LEFTOVER.search(name)]
        place = parent.relative_to(folder.parent).as_posix()
        found |= {f"{place}/{name}": parent / name for name in files if not LEFTOVER.search(name)}
    return dict(sorted(found.items()))


def _own_files(root: Path, folder: str) -> Sources:
    files = _files(root / folder)
    for name, file in files.items():
        if not (file.resolve().is_relative_to(root) and file.is_file()):
            raise LabpressError(f"{name} is a link that leads to no file inside the project.")
    if (size := sum(file.stat().st_size for file in files.values())) > MOST_BYTES:
        raise LabpressError(
            f"{folder}/ holds {size / 1e6:.0f} MB, all of which would be published. "
            f"The limit is {MOST_BYTES / 1e6:.0f} MB: move out what the chapter does not read."
        )
    return {name: file.read_bytes() for name, file in files.items()}
