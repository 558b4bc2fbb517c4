import re
from base64 import b64decode

import numpy as np
import pytest

from lab_core.kit import Audio


def heard(panel):
    """The rate, a row for each channel, and the small print, read as the WAV format lays down."""
    wav = b64decode(re.search(r'base64,([^"]*)', panel.html())[1])
    assert wav == panel.files()["sound.wav"]() and wav[8:16] == b"WAVEfmt "
    channels, rate = wav[22], int.from_bytes(wav[24:28], "little")
    rows = np.frombuffer(wav[44:], "<i2").reshape(-1, channels).T / 32767
    return rate, rows.round(3).tolist(), re.search("<small>(.*)</small>", panel.html())[1]


@pytest.mark.parametrize(
    ("samples", "rows", "told"),
    [
        ([0, 0.25, -0.5], [[0, 0.25, -0.5]], "0.000375 s."),
        ([0, 1 + 1e-15, 0], [[0, 1, 0]], "0.000375 s."),
        ([0, 2, -4], [[0, 0.5, -1]], "Scaled down from a peak of 4."),
        ([np.nan, 0.5, np.inf], [[0, 0.5, 0]], "played as silence: 2."),
        ([1e-9, 0, 0], [[0, 0, 0]], "It is silent."),
        ([[1, 0, 0], [0, 0, -1]], [[1, 0, 0], [0, 0, -1]], " s."),
        ([[1, 0], [0, 0], [0, -1]], [[1, 0, 0], [0, 0, -1]], " s."),
    ],
)
def test_what_is_played_is_what_the_panel_says(samples, rows, told):
    rate, played, remark = heard(Audio(samples, 8000))
    assert (rate, played) == (8000, rows) and remark.endswith(told)


def test_a_long_sound_is_cut_and_says_so():
    _, [played], remark = heard(Audio(np.ones(1_200_000), 40_000))
    assert len(played) == 1_000_000 and remark == "The first 25 s of 30 s."


@pytest.mark.parametrize(
    ("samples", "rate", "told"),
    [([], 8000, "shape"), (np.eye(3), 8000, "shape"), ([1j], 8000, "complex"), ([0], 440, "rate")],
)
def test_what_cannot_be_played_is_refused(samples, rate, told):
    with pytest.raises((TypeError, ValueError), match=told):
        Audio(samples, rate)
