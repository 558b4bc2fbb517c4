"""A Matplotlib figure as a cell's output: a picture, and the numbers and words that it draws."""

from typing import Any

from lab_core.cells.outputs import DRAWN, PLAIN
from lab_core.kit.figures.content import content, description
from lab_core.kit.figures.picture import png


def bundle(figure: Any) -> tuple[dict[str, str], dict[str, Any]]:
    """Jupyter's data and metadata."""
    from matplotlib_inline.config import InlineBackend

    if not (figure.axes or figure.lines or figure.images or figure.texts):
        return {PLAIN: repr(figure)}, {}
    options = {"facecolor": figure.get_facecolor(), **InlineBackend.instance().print_figure_kwargs}
    picture, width, height = png(figure, **options)
    facts = {"width": width, "height": height, "alt": description(figure), DRAWN: content(figure)}
    return {"image/png": picture, PLAIN: repr(figure)}, {"image/png": facts}
