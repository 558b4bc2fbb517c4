"""A panel that plays an array as sound."""

from binascii import b2a_base64
from dataclasses import KW_ONLY, replace
from functools import cached_property

import numpy as np

from lab_core.kit.display.markup import button, escape, label_html, tag
from lab_core.kit.display.numbers import rounded
from lab_core.kit.display.panels import Files, Panel, so_far
from lab_core.kit.display.tex import label_text
from lab_core.kit.plot.scales import Values, floats
from lab_core.kit.record import record
from lab_core.kit.state.fields import plain, within
from lab_core.kit.words import say
from lab_core.numerics.arrays import Array

RATES = 3000, 96_000  # samples a second that browsers play
MOST_SAMPLES = 1_000_000  # of all channels together; each frame of the lab carries them
HEADROOM = 1.001  # a peak that is 1 but for rounding needs no scaling
LOUDEST = 32_767


@record
class Audio(Panel):
    """Samples from -1 to 1 are played as they are, so a quiet sound is quiet.

    A louder one is scaled down, what is not finite is silent, and a long one is cut short. The
    panel tells the reader of each of these.
    """

    samples: Values  # one channel, or two rows or columns for left and right
    rate: int
    label: str = ""
    _: KW_ONLY
    name: str = "sound"

    def __post_init__(self) -> None:
        if not (within(plain(self.rate), *RATES) and self.rate == int(self.rate)):
            low, high = RATES
            wanted = f"a whole number of samples a second from {low:,} to {high:,}"
            raise ValueError(f"the rate of an Audio is {wanted}, not {self.rate!r}")
        _ = self._channels  # so that a fault is reported at the lab's own line

    @cached_property
    def _channels(self) -> Array:
        """A column for each."""
        given = floats(self.samples)
        columns = np.atleast_2d(given)
        columns = columns.T if len(columns) <= 2 else columns
        if given.ndim not in (1, 2) or columns.shape[1] > 2 or not given.size:
            raise ValueError(f"Audio needs samples of shape (n,) or (2, n), not {given.shape}")
        return columns

    @cached_property
    def _played(self) -> tuple[Array, list[str]]:
        """The samples from -1 to 1, and what was done to get them."""
        whole = self._channels
        samples = whole[: MOST_SAMPLES // whole.shape[1]]
        played, given = (rounded(len(each) / self.rate, 3) for each in (samples, whole))
        is_cut = len(samples) < len(whole)
        remarks = [say("audio.cut" if is_cut else "audio.length", played=played, given=given)]
        finite = np.isfinite(samples)
        if not finite.all():
            samples = np.where(finite, samples, 0)
            remarks.append(say("audio.silenced", count=f"{(~finite).sum():,}"))
        if (peak := float(abs(samples).max())) > HEADROOM:
            samples = samples / peak
            remarks.append(say("audio.scaled", peak=rounded(peak)))
        elif peak * LOUDEST < 0.5:
            remarks.append(say("audio.silent"))
        return samples.clip(-1, 1), remarks

    def wav(self) -> bytes:
        import io
        import wave

        samples, file = self._played[0], io.BytesIO()
        with wave.open(file, "wb") as sound:
            sound.setparams((samples.shape[1], 2, int(self.rate), len(samples), "NONE", ""))
            sound.writeframes(np.rint(samples * LOUDEST).astype(np.int16).tobytes())
        return file.getvalue()

    def html(self) -> str:
        return self.still()

    def still(self, downloads: bool = True) -> str:
        label = self.label or say("audio.label")
        address = f"data:audio/wav;base64,{b2a_base64(self.wav(), newline=False).decode()}"
        parts = [
            tag("b", label_html(label)),
            tag("audio", "", controls=True, aria_label=label_text(label), src=address),
            button("WAV", data_download=f"{self.name}.wav") * downloads,
            tag("small", escape(" ".join(self._played[1]))),
        ]
        return tag("div", "".join(parts), class_="lab-audio")

    def files(self) -> Files:
        return {f"{self.name}.wav": self.wav}

    def content(self) -> object:
        return self

    def unfinished(self) -> Panel:
        return replace(self, label=so_far(self.label or say("audio.label")))
