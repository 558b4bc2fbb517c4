"""Comparing figures by what they draw. tests/browser/packages has the tests with Matplotlib."""

import json

import numpy as np
import pytest

from lab_core.kit import Figure
from lab_core.kit.figures.sketches import sketch
from lab_core.kit.replies.abridged import difference_from, kept_of

WAVE = np.sin(np.arange(500) / 9)


def frame(values=WAVE, title="Time 0.25", result=1.0):
    figures = [f"{title!r}\nLine2D {sketch(values)}"]
    return json.dumps({"link": "", "panels": [["", ""]], "figures": figures, "result": result})


@pytest.mark.parametrize("usual", [None, "rounding"])
def test_only_rounding_in_a_figure_passes(usual):
    def place(reply, tolerance=usual):
        found = difference_from(kept_of(frame(), tolerance), reply, tolerance)
        return found and found.path

    assert place(frame(WAVE + 1e-12)) is None
    assert place(frame(WAVE * 1.0001)) == "figures"
    assert place(frame(WAVE * 1.0001), tolerance=1e-3) is None
    assert place(frame(WAVE[::-1]), tolerance=1e-3) == "figures"
    assert place(frame(title="Time 0.26")) == "figures"
    assert place(frame(result=1 + 1e-15)) == (None if usual else "result")


def test_what_is_no_figure_is_refused():
    with pytest.raises(TypeError, match="takes a Matplotlib figure"):
        Figure(WAVE)
