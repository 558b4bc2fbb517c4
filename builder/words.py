"""A project's words.json, which overrides the words of the interface."""

import json
from pathlib import Path
from string import Formatter

from builder.problems import BuildError, Location, Problem, refusal
from lab_core.kit.words import default_words

WORDS_FILE = "words.json"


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
