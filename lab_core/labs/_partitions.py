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
    "You made an edit after seeing test rows. They are now a second validation set, "
    "and their score is no longer an honest estimate. Reset starts afresh.",
    "warning",
)
MOST_SPENT = 50  # how many earlier sets of data a lab remembers as seen, so its state stays small
NOTHING_SEEN: dict[str, Any] = {"reveal": False, "test_seen": False, "test_reused": False}


def after_a_reveal(before: Any, after: Any) -> Any:
    """Hiding the test rows again cannot unsee them, and any other change uses them up.

    The states have the fields of `NOTHING_SEEN`.
    """
    changed = replace(before, **NOTHING_SEEN) != replace(after, **NOTHING_SEEN)
    reused = before.test_reused or after.test_reused or changed
    return replace(after, test_seen=True, test_reused=reused)
