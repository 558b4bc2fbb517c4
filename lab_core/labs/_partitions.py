"""For labs that hold rows out: the names and looks of partitions, and the rule of the test rows."""

from dataclasses import replace
from typing import Any

from lab_core.kit import Colour, Note, Shape

NAMES = {"train": "training", "validation": "validation", "test": "test"}
LOOKS: dict[str, tuple[Colour, Shape]] = {
    "train": ("blue", "circle"),
    "validation": ("orange", "square"),
    "test": ("green", "ring"),
}
TEST_REUSED = Note(
    "You made an edit after seeing the test rows. They are now a second validation set, "
    "and their score is no longer an honest estimate.",
    "warning",
)


def after_a_reveal(before: Any, after: Any) -> Any:
    """Hiding the test rows again cannot unsee them, and any other edit uses them up.

    The states have the fields `reveal`, `test_seen` and `test_reused`.
    """
    edited = replace(after, reveal=before.reveal) != before
    return replace(after, test_seen=True, test_reused=before.test_reused or edited)
