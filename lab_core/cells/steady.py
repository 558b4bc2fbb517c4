"""Text without what changes from run to run, tells of the author's machine, or suits no page."""

import os
import re
import sys
from pathlib import Path

ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]{5,}")
OVERWRITTEN = re.compile(r"^.*\r(?=.)", re.MULTILINE)  # as by a progress bar
TERMINAL_CODES = re.compile(r"(\x1b\[[\d;]*m)|\x1b\[[\d;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]")
PROJECT, LIBRARY = "/project", "/lib/python"


def _places() -> dict[str, str]:
    """This machine's folders, and what stands for each."""
    folders = dict.fromkeys(sys.path, f"{LIBRARY}/site-packages")
    folders |= {str(Path(re.__path__[0]).parent): LIBRARY, sys.executable: "/bin/python"}
    folders |= {sys.prefix: "/python", sys.base_prefix: "/python"}
    folders |= {os.environ.get("TMPDIR", ""): "/tmp", os.environ.get("HOME", ""): "/home"}
    telling = {old: new for old, new in folders.items() if len(Path(old).parts) > 2}
    telling |= {str(Path(__file__).parent.parent): f"{PROJECT}/lab_core", str(Path.cwd()): PROJECT}
    return {form: new for old, new in telling.items() for form in (old, repr(old)[1:-1])}


PLACES = _places()
PLACE = re.compile("|".join(map(re.escape, sorted(PLACES, key=len, reverse=True))))


def steady(text: str) -> str:
    text = PLACE.sub(lambda place: PLACES[place[0]], ADDRESS.sub("…", text))
    return text.encode(errors="replace").decode()


def as_on_a_terminal(text: str) -> str:
    """Of a terminal's codes, only the colours remain."""
    return TERMINAL_CODES.sub(r"\1", OVERWRITTEN.sub("", steady(text).replace("\r\n", "\n")))
