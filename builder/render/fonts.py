"""The page's typefaces, cut down to what it uses."""

import json
import re
import string
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from builder.assets import Asset
from builder.cache import remember
from builder.fingerprints import code_version, fingerprint
from builder.runtime.typefaces import COMMON, SERIF, SERIF_FACES, subset
from builder.toolchain import finished, node_modules, npm_fingerprint

COMMON_IN_MATH = {
    "KaTeX_Main-Regular": string.digits + string.ascii_lowercase + "+−=<>()[],.;:/∣≤≥≈⋅×…\u00a0",
    "KaTeX_Math-Italic": string.ascii_letters,
}
NOT_ASCII = re.compile(r"[^\0-~]")
FONT_FACE = re.compile(r"@font-face\{([^}]*?);?src:url\(fonts/([\w-]+)\.woff2\)[^}]*\}")

# Times, scaled to the mean width of each face, keeps the lines in place until that face arrives.
SERIF_STAND_INS = [  # weight, style, characters, scale
    ("400", "normal", "U+20-17F,U+2010-2026", 1.185),
    ("400", "italic", "U+20-17F,U+2010-2026", 1.086),
    ("600", "normal", "U+20-17F,U+2010-2026", 1.11),
]
MATH_STAND_INS = [
    ("400", "normal", "U+20-7E", 1.04),
    ("400", "normal", "U+28-29", 1.17),
    ("400", "normal", "U+2B,U+3C-3E,U+D7,U+2212,U+2248,U+2264-2265", 1.38),
    ("400", "italic", "U+20-7E,U+391-3C9", 1.22),
]
SERIF_BOX, MATH_BOX = (1.036, 0.335), (0.903, 0.272)  # ascent and descent, in em


class Fonts(NamedTuple):
    css: str
    assets: list[Asset]


def fonts_for(text: str, math_glyphs: Mapping[str, set[str]]) -> Fonts:
    faces = list(_serif_faces(set(NOT_ASCII.findall(text)).difference(COMMON)))
    if katex := _package_file("katex/dist/katex.min.css").decode() if math_glyphs else "":
        faces += _math_faces(katex, math_glyphs)
    return _fonts(faces, katex)


def all_fonts() -> Fonts:
    """For a book, whose pages share one copy. A browser fetches only the faces that it needs."""
    katex = _package_file("katex/dist/katex.min.css").decode()
    faces = list(_serif_faces(None))
    for face, name in FONT_FACE.findall(katex):
        data = _package_file(f"katex/dist/fonts/{name}.woff2")
        faces.append((face, Asset.of(f"{name}.woff2", data)))
    return _fonts(faces, katex)


def _fonts(faces: list[tuple[str, Asset]], katex: str) -> Fonts:
    css = _stand_ins("Chapter Fallback", SERIF_STAND_INS, *SERIF_BOX)
    if katex:
        css += _stand_ins("Math Fallback", MATH_STAND_INS, *MATH_BOX)
        css += re.sub("KaTeX_(Main|Math)", r'\g<0>,"Math Fallback"', FONT_FACE.sub("", katex))
    rules = (f'@font-face{{{face};src:url({file.path}) format("woff2")}}' for face, file in faces)
    return Fonts("".join(rules) + css.strip(), [file for _, file in faces])


def _serif_faces(rare: set[str] | None) -> Iterator[tuple[str, Asset]]:
    """The common characters, and whole scripts, which a browser fetches only if it must."""
    ranges = json.loads(_package_file(f"{SERIF}/unicode.json"))
    scripts = [
        name
        for name, codes in ranges.items()
        if rare is None or any(_covers(codes, character) for character in rare)
    ]
    codes = ",".join(["U+20-7E", *(f"U+{ord(c):X}" for c in COMMON if c > "~")])
    for weight, style in SERIF_FACES:
        face = f'font-family:"Chapter Serif";font-weight:{weight};font-style:{style};'
        face += "font-display:swap;unicode-range:"
        path, name = f"{SERIF}/files/source-serif-4-", f"{weight}-{style}.woff2"
        for script in scripts:
            data = _package_file(f"{path}{script}-{name}")
            yield face + ranges[script], Asset.of(f"serif-{script}-{name}", data)
        common = finished("serif")[name]
        yield face + codes, Asset.of(f"serif-{name}", common)


def _covers(unicode_range: str, character: str) -> bool:
    spans = (span.removeprefix("U+").split("-") for span in unicode_range.split(","))
    return any(int(span[0], 16) <= ord(character) <= int(span[-1], 16) for span in spans)


def _math_faces(css: str, glyphs: Mapping[str, set[str]]) -> Iterator[tuple[str, Asset]]:
    faces = {name: descriptors for descriptors, name in FONT_FACE.findall(css)}
    used: dict[str, set[str]] = {}
    for wanted, characters in glyphs.items():
        family = wanted.partition("-")[0]
        # The browser takes the nearest face of the family, and then slants or emboldens it.
        nearest = [wanted, wanted.replace("Bold", ""), wanted.replace("Italic", "")]
        nearest += [f"{family}-Regular", f"{family}-Italic"]
        name = next(name for name in nearest if name in faces)
        used.setdefault(name, set(COMMON_IN_MATH.get(name, ""))).update(characters)
    for name, characters in sorted(used.items()):
        data = _subset(f"katex/dist/fonts/{name}.woff2", "".join(sorted(characters)))
        yield faces[name], Asset.of(f"{name}.woff2", data)


def _stand_ins(
    family: str, faces: list[tuple[str, str, str, float]], ascent: float, descent: float
) -> str:
    css = ""
    for weight, style, characters, scale in faces:
        variant = " Bold" * (weight == "600") + " Italic" * (style == "italic")
        css += (
            f'@font-face{{font-family:"{family}";font-weight:{weight};font-style:{style};'
            f'src:local("Times New Roman{variant}"),local("Liberation Serif{variant}");'
            f"unicode-range:{characters};size-adjust:{scale:.1%};line-gap-override:0%;"
            f"ascent-override:{ascent / scale:.1%};descent-override:{descent / scale:.1%}}}"
        )
    return css


def _package_file(path: str) -> bytes:
    key = fingerprint(npm_fingerprint(), code_version(), path)
    return remember("fonts", key, lambda: (node_modules() / path).read_bytes())


def _subset(path: str, characters: str) -> bytes:
    key = fingerprint(npm_fingerprint(), code_version(), path, characters)
    return remember("fonts", key, lambda: subset(_package_file(path), characters))
