"""What Matplotlib must note while a figure is made, for content.py to find afterwards."""

from functools import cache, wraps
from typing import Any

from lab_core.kit.importing import after_import


@cache
def prepare_matplotlib() -> None:
    after_import("matplotlib.contour", _keep_uncut)


def _keep_uncut(contour: Any) -> None:
    """Fonts decide where labels go and what they cut out, so neither is compared."""
    plain = contour.ContourLabeler.clabel

    @wraps(plain)
    def clabel(lines: Any, *values: Any, **options: Any) -> Any:
        vars(lines).setdefault("_uncut", list(lines.get_paths()))
        labels = plain(lines, *values, **options)
        for label in labels:
            label._placed_by_font = True
        return labels

    contour.ContourLabeler.clabel = clabel
