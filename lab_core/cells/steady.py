"""Text without what changes from run to run, tells of the author's machine, or suits no page."""

import os
import re
import sys
from functools import cache
from pathlib import Path

# As in <object at 0x7f3a2c> and Generator(PCG64) at 0x7F3A2C. Any other is the code's own text.
ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]{5,}(?=.{0,500}(>|&gt;))|(?<=\) at 0x)[0-9A-F]{5,}")
OVERWRITTEN = re.compile(r"^.*\r(?=.)", re.MULTILINE)  # as by a progress bar
TERMINAL_CODES = re.compile(r"(\x1b\[[\d;]*m)|\x1b\[[\d;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]")
TELLING = re.compile(r"(?!/usr(/local)?(/bin/python3?)?$)(.*[/\\]){2}")  # else any machine has it
PROJECT, LIBRARY = "/project", "/lib/python"
START, HOME, TEMPORARY = str(Path.cwd()), os.environ.get("HOME", ""), os.environ.get("TMPDIR", "")


@cache
def _places(*path: str) -> tuple[re.Pattern[str], dict[str, str]]:
    """This machine's folders, and what stands for each. A package may join `path` at any time."""
    folders = dict.fromkeys(filter(os.path.isabs, path), f"{LIBRARY}/site-packages")
    folders |= {str(Path(re.__path__[0]).parent): LIBRARY, sys.executable: "/bin/python"}
    folders |= {sys.prefix: "/python", sys.base_prefix: "/python"}
    folders |= {TEMPORARY: "/tmp", HOME: "/home"}
    telling = {old: new for old, new in folders.items() if TELLING.match(old)}
    telling |= {str(Path(__file__).parent.parent): f"{PROJECT}/lab_core", START: PROJECT}
    places = {form: new for old, new in telling.items() for form in (old, repr(old)[1:-1])}
    return re.compile("|".join(map(re.escape, sorted(places, key=len, reverse=True)))), places


def steady(text: str) -> str:
    path = [p for p in map(str, sys.path) if p.startswith(sys.prefix) or not p.startswith(START)]
    pattern, places = _places(*path)
    text = pattern.sub(lambda place: places[place[0]], ADDRESS.sub("…", text))
    return text.encode(errors="replace").decode()


def as_on_a_terminal(text: str) -> str:
    """Of a terminal's codes, only the colours remain."""
    return TERMINAL_CODES.sub(r"\1", OVERWRITTEN.sub("", steady(text).replace("\r\n", "\n")))
