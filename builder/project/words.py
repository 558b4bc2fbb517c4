"""A project's words.json, which overrides the words of the interface."""

import json
from pathlib import Path
from string import Formatter

from builder.problems import Location, Problems, refusal
from builder.project.files import read_text
from lab_core.kit.words import default_words

WORDS_FILE = "words.json"


def project_words(root: Path, problems: Problems | None = None) -> dict[str, str]:
    """The interface words that the project's words.json overrides."""
    if not (root / WORDS_FILE).is_file():
        return {}
    text = read_text(root / WORDS_FILE, WORDS_FILE)
    try:
        words = json.loads(text)
    except json.JSONDecodeError as error:
        raise refusal(WORDS_FILE, error.lineno, f"not JSON: {error.msg}") from None
    if not isinstance(words, dict):
        raise refusal(WORDS_FILE, 1, "this must be a JSON object")
    problems = problems or Problems()
    for key, word in words.items():
        location = Location(WORDS_FILE, text.partition(f'"{key}"')[0].count("\n") + 1)
        if key not in default_words():  # it may be a word of another version
            problems.warning(location, f"the interface has no word {key!r}; {_hint(key)}")
        elif fault := _fault(key, word):
            problems.error(location, fault)
    problems.stop_on_errors()
    return {key: word for key, word in words.items() if key in default_words()}


def _hint(key: str) -> str:
    from difflib import get_close_matches

    close = get_close_matches(key, default_words(), 1)
    return f"the nearest is {close[0]!r}" if close else "the keys are in lab_core/kit/words.json"


def _fault(key: str, word: object) -> str | None:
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
