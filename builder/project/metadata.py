"""A picture or a recording without what it says of its maker: places, paths, names and comments.

Each format of picture is a list of blocks. Those that the pixels, their colour and their
orientation need are kept as they are, so nothing is compressed again.
"""

import re
import struct
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from builder.project.files import LOCAL_PATH, uncommented
from builder.project.recordings import bare_recording

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp", ".ico")
RECORDINGS = (".mp4", ".webm", ".ogg", ".ogv", ".mp3", ".wav", ".m4a", ".mov")
# A page shows none of these, but it may link to them, and its code may read them.
OTHER_PICTURES = (".jpe", ".jfif", ".mpo", ".apng", ".heic", ".heif")
OTHER_RECORDINGS = (
    *(".m4v", ".m4b", ".3gp", ".mkv", ".mka", ".oga", ".opus", ".flac", ".aac"),
    *(".avi", ".wmv", ".wma", ".flv", ".mpg", ".mpeg", ".m2ts", ".aif", ".aiff", ".caf"),
)
MEASURED = (".tif", ".tiff", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".rw2", ".psd")
MEDIA = (*PICTURES, *OTHER_PICTURES, *RECORDINGS, *OTHER_RECORDINGS, *MEASURED)
POSITIONS = (  # EXIF's latitude in both byte orders, then those of XMP, films and GoPro
    *(b"\0\1\0\2\0\0\0\2" + side for side in (b"N", b"S")),
    *(b"\1\0\2\0\2\0\0\0" + side for side in (b"N", b"S")),
    *(
        b"GPSLatitude",
        b"location.ISO6709",
        b"\xa9xyz\0",
        b"loci\0\0\0\0",
        b"\x88LOCATION",
        b"GPS5l",
    ),
)
PNG = b"\x89PNG\r\n\x1a\n"
PNG_KEPT = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP mDCV cLLI sBIT pHYs acTL fcTL fdAT"
JPEG_KEPT = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")  # of the segments that programs add
JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd8\xff]")  # the others are part of the pixels
WEBP_KEPT = (b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
AVIF_NOTE = re.compile(rb"(?s)infe[\x02\x03].{7,9}(?:Exif|mime)")  # an item of EXIF or XMP
EXIF = b"Exif\0\0"
ORIENTATION = 0x112
EDITORS = re.compile(r"\{(?!http://www\.w3\.org/(2000/svg|1999/x|XML|1998))|(.*\})?metadata$")
DATA_ADDRESS = re.compile(
    r"(?is)(data:(?:image|audio|video)/[\w.+-]+)(?:;[\w=-]+)*(?:;base64,([\w+/=\s]*)|,(.*(?:/|%2F)svg(?:>|%3E)))"
)
CSS_COMMENT = re.compile(r"""("[^"]*"|'[^']*')|/\*.*?(?:\*/|\Z)""", re.DOTALL)
UNREADABLE = (struct.error, LookupError, ValueError, SyntaxError, RecursionError)


class Damaged(Exception):
    """The file cannot be taken apart, so there is no telling what it holds."""


def tells_a_place(name: str, data: bytes) -> bool:
    """Whether it is a picture or a recording that says where it was made."""
    return name.lower().endswith(MEDIA) and any(position in data for position in POSITIONS)


def for_readers(name: str, data: bytes) -> bytes:
    """Any file that a page shows or links to. The notes in a `MEASURED` picture are its data."""
    if name.lower().endswith(PICTURES + OTHER_PICTURES):
        return without_metadata(data)
    if name.lower().endswith(RECORDINGS + OTHER_RECORDINGS):
        return _recording(data)
    if tells_a_place(name, data):
        raise Damaged
    return data


def _recording(data: bytes) -> bytes:
    try:
        return bare_recording(data)
    except UNREADABLE as error:
        raise Damaged from error


def without_metadata(data: bytes) -> bytes:
    try:
        if data.startswith(PNG):
            return PNG + b"".join(_png(data))
        if data.startswith(b"\xff\xd8"):
            return b"\xff\xd8" + b"".join(_jpeg(data))
        if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
            chunks = b"WEBP" + b"".join(_webp(data))
            return b"RIFF" + struct.pack("<I", len(chunks)) + chunks
        if data.startswith(b"GIF8"):
            return b"".join(_gif(data))
        is_tiff, is_avif = data.startswith((b"II*\0", b"MM\0*")), data[4:8] == b"ftyp"
        if is_tiff or (is_avif and AVIF_NOTE.search(data)):
            raise Damaged  # their blocks point at each other by position, so none can be cut out
        is_xml = data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
        return _svg(data) if is_xml else data  # BMP and ICO have no room for any
    except UNREADABLE as error:
        raise Damaged from error


def clean_attribute(key: str, text: str) -> str:
    return clean_address(CSS_COMMENT.sub(r"\1", text) if key == "style" else text)


def clean_address(address: str) -> str:
    """Any text, without comments and without the metadata of a file that it carries."""

    def clean(found: re.Match[str]) -> str:
        try:
            data = unquote_to_bytes(found[3]) if found[3] else b64decode(found[2] + "==")
            bare = without_metadata if "image/" in found[1].lower() else _recording
            return f"{found[1]};base64,{b64encode(bare(data)).decode()}"
        except (Damaged, ValueError):
            return f"{found[1]};base64,"

    return uncommented(DATA_ADDRESS.sub(clean, address))


def _orientation(exif: bytes) -> bytes:
    """EXIF that holds only which way is up, or nothing if the picture is stored upright."""
    tiff = exif.removeprefix(EXIF)
    order = "<" if tiff.startswith(b"II") else ">"
    try:
        [start] = struct.unpack_from(order + "I", tiff, 4)
        for index in range(struct.unpack_from(order + "H", tiff, start)[0]):
            tag, value = struct.unpack_from(order + "H6xH", tiff, start + 2 + 12 * index)
            if tag == ORIENTATION and value > 1:
                return b"MM" + struct.pack(">HIHHHIH6x", 42, 8, 1, tag, 3, 1, value)
    except struct.error:
        pass
    return b""


def _png(data: bytes) -> Iterator[bytes]:
    start, kind = len(PNG), b""
    while kind != b"IEND" and start < len(data):
        size, kind = struct.unpack_from(">I4s", data, start)
        chunk, start = data[start : start + size + 12], start + size + 12
        if kind in PNG_KEPT.split():
            yield chunk
        elif kind == b"eXIf" and (exif := _orientation(chunk[8:-4])):
            yield struct.pack(">I", len(exif)) + kind + exif + zlib.crc32(kind + exif).to_bytes(4)


def _jpeg(data: bytes) -> Iterator[bytes]:
    """Up to its end mark, after which phones add further pictures and films."""
    done = 2
    while (marker := JPEG_MARKER.search(data, done)) and marker[0] != b"\xff\xd9":
        yield data[done : marker.start()]
        done = marker.end() + struct.unpack_from(">H", data, marker.end())[0]
        body = data[marker.end() + 2 : done]
        if marker[0] < b"\xff\xe0" or body.startswith(JPEG_KEPT):
            yield data[marker.start() : done]
        elif body.startswith(EXIF) and (exif := _orientation(body)):
            yield marker[0] + struct.pack(">H", len(EXIF + exif) + 2) + EXIF + exif
    yield data[done : marker.end() if marker else None]


def _webp(data: bytes) -> Iterator[bytes]:
    chunks, start = [], 12
    while start < min(len(data), 8 + int.from_bytes(data[4:8], "little")):
        kind, size = struct.unpack_from("<4sI", data, start)
        chunks.append((kind, data[start + 8 : start + 8 + size]))
        start += 8 + size + size % 2
    exif = _orientation(dict(chunks).get(b"EXIF", b""))
    for kind, body in chunks:
        if kind == b"VP8X":  # its flags say whether there is EXIF (8) and XMP (4)
            body = bytes([body[0] & ~12 | 8 * bool(exif)]) + body[1:]
        elif kind not in WEBP_KEPT:
            body = exif * (kind == b"EXIF")
        if body:
            yield kind + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def _gif(data: bytes) -> Iterator[bytes]:
    def palette(flags: int) -> int:
        return 6 << (flags & 7) if flags & 128 else 0

    end = 13 + palette(data[10])
    yield data[:end]
    while (start := end) < len(data) and data[start] != ord(";"):
        is_frame = data[start] == ord(",")
        end += 11 + palette(data[start + 9]) if is_frame else 2
        while data[end]:
            end += data[end] + 1
        block, end = data[start : end + 1], end + 1
        if is_frame or block[1] == 0xF9 or block[3:11] in (b"NETSCAPE", b"ICCRGBG1"):
            yield block  # the extensions for timing, looping and colour
    yield b";"


def _svg(data: bytes) -> bytes:
    """The parser itself leaves out comments, instructions and the document type."""
    from xml.etree import ElementTree

    ElementTree.register_namespace("", "http://www.w3.org/2000/svg")
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    root = ElementTree.fromstring(data)
    for node in root.iter():
        for child in [child for child in node if EDITORS.match(child.tag)]:
            node.remove(child)
        node.attrib = {
            key: clean_attribute(key, value)
            for key, value in node.attrib.items()
            if not (EDITORS.match(key) or LOCAL_PATH.search(value) or key == "content")  # draw.io's
        }
        if node.tag.endswith("style"):
            node.text = CSS_COMMENT.sub(r"\1", node.text or "")
        elif node.tag.endswith(("title", "desc")) and LOCAL_PATH.search("".join(node.itertext())):
            node.clear()
    return ElementTree.tostring(root, "unicode").encode()
