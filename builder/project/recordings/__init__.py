"""A film or a sound with only its picture and sound. Nothing is compressed again.

Most containers point into themselves by position, so what must go is overwritten where it stands.
"""

import struct

from builder.project.recordings import matroska, mp4, ogg, sounds

FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")


def bare_recording(data: bytes) -> bytes:
    """Raises `ValueError`, or fails to unpack, if it cannot tell what the file holds."""
    if data[4:8] in FIRST_BOXES:
        return mp4.bare(data)
    if data.startswith(b"\x1a\x45\xdf\xa3"):
        return matroska.bare(data)
    if data.startswith(b"OggS"):
        return ogg.bare(data)
    if data.startswith(b"RIFF") and data[8:12] == b"WAVE":
        return sounds.bare_wav(data)
    data = sounds.without_tags(data)
    if data.startswith(b"fLaC"):
        return sounds.bare_flac(data)
    if data[:2] >= b"\xff\xe0":  # a frame of MP3 or AAC
        return data
    raise ValueError("unknown format")


def loses_subtitles(data: bytes) -> bool:
    """In any other container than MP4, `bare_recording` refuses them."""
    try:
        return data[4:8] in FIRST_BOXES and mp4.has_subtitles(data)
    except (ValueError, KeyError, struct.error):  # a picture, such as an AVIF, has no tracks
        return False
