"""Images, downloads and tags that load things: ship what is the author's, vet what is not."""

import io
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from builder.assets import Asset
from builder.project.files import LOCAL_PATH, Missing, Refused, find_media
from builder.project.metadata import (
    OTHER_RECORDINGS,
    PICTURES,
    RECORDINGS,
    Damaged,
    clean_address,
    clean_attribute,
    for_readers,
    tells_a_place,
)
from builder.project.recordings import loses_subtitles
from builder.read.page import Page, Report
from builder.read.solutions.files import ASK, doubt_about, is_withheld
from builder.read.tree import Node, brief, nodes_in, walk
from builder.render.markup import escape, start_tag
from builder.resolve.references import DOWNLOAD

MAX_FILE_BYTES = 25_000_000  # what the strictest common host accepts
PLAYED = (*RECORDINGS, ".vtt")
REMOTE = re.compile(r"(https?:)?//(?:[^/?#@]*@)?([a-z0-9.-]+(?::\d+)?)(?:[/?#]|\Z)", re.IGNORECASE)
LENGTH = re.compile(r"(\d+(?:\.\d+)?) ?(px|%|em|rem|cm|mm|in|pt|)")
LOADING = {
    **dict.fromkeys(["video", "audio", "source", "track"], ("src", "srcset", "poster")),
    "image": ("href", "xlink:href"),
}
FRAMES = ("iframe", "frame", "object", "embed")
SCRIPTED = re.compile(r"(?i)on|[^=]*=\s*javascript:")
EDITORS_ATTRIBUTE = re.compile(r"(?:inkscape|sodipodi|sketch|serif|i):")  # in an inline <svg>
CANNOT_CLEAN = "it is damaged, or its metadata cannot be removed; export it again without any"
TELLS_A_PLACE = "its metadata says where it was made; export it again without any"

type Size = tuple[int, int]


class Media:
    def __init__(self, page: Page, report: Report) -> None:
        self.page, self.report = page, report
        self.allowances = page.for_labpress, page.is_excerpt
        self.assets: dict[Path, Asset] = {}
        self.pictures: dict[Node, Asset | str] = {}  # what each image shows
        self.allowed: dict[str, set[str]] = defaultdict(set)  # sources, by CSP directive

    def image(self, node: Node, in_link: bool) -> str:
        attrs = self._vetted(node) | ({"id": node.label} if node.label else {})
        source, scale = node.attrs.get("src", "").strip(), attrs.pop("scale", "100")
        attrs.pop("srcset", None)
        attrs.setdefault("alt", "")
        address = self._address(node, source, "img-src")
        if address is None:
            words = attrs["alt"] or PureWindowsPath(unquote(source)).name or source
            if REMOTE.match(source) and not in_link:
                return f'<a class="absent" href="{escape(source)}">{escape(words)}</a>'
            private = "src" not in attrs or re.search(r"^//|\.\.|[:\\]", unquote(source))
            if private or os.path.isfile(source):  # noqa: PTH113
                return f'<span class="absent">{escape(words)}</span>'
            return start_tag("img", attrs | {"alt": words, "class": "absent"})
        self.pictures[node] = address
        size = _size(address.data) if isinstance(address, Asset) else None
        if style := self._sizing(node, attrs, scale, size):
            attrs["style"] = style + attrs.get("style", "")
        if size:
            attrs |= {"width": str(size[0]), "height": str(size[1]), "loading": "lazy"}
        return start_tag("img", attrs | {"src": _path(address)})

    def _sizing(self, node: Node, attrs: dict[str, str], scale: str, size: Size | None) -> str:
        """The style for a picture's width, height and scale, which it takes from the attributes."""
        lengths = {side: attrs.pop(side) for side in ("width", "height") if attrs.get(side)}
        percent = re.fullmatch(r"(\d+(?:\.\d+)?) ?%?", scale)
        if scale != "100" and not lengths and size:
            lengths["width"] = str(size[0])
        if not percent or (scale != "100" and not lengths):
            self._warn(node, f"cannot scale this picture by {scale}; give it a width")
        style = "width:auto;" * ("width" not in lengths) + "object-fit:contain;"
        style *= "height" in lengths
        for side, written in lengths.items():
            if length := LENGTH.fullmatch(written):
                amount = float(length[1]) * (float(percent[1]) / 100 if percent else 1)
                style += f"{side}:{amount:g}{length[2] or 'px'};"
            elif written != "auto":
                self._warn(node, f"a {side} is a length such as 300px or 50%, not {written}")
        return style

    def tag(self, node: Node) -> str:
        name, attrs = node.text, self._vetted(node)
        if name == "script":
            return self._script(node, attrs)
        if name in FRAMES:
            return self._frame(node, attrs)
        if name in ("link", "base") or (name == "meta" and "http-equiv" in attrs):
            self._warn(node, f"<{name}> would change or load into the whole page; it is left out")
            return ""
        if DOWNLOAD in node.attrs:
            return start_tag(name, self.download(node, attrs))
        if "srcset" in attrs:
            attrs["srcset"] = next(iter(attrs["srcset"].replace(",", " ").split()), "")
        for key in [key for key in LOADING.get(name, ()) if key in attrs]:
            policy = "media-src" if key == "src" else "img-src"
            if address := self._address(node, attrs.pop(key), policy):
                attrs[key] = _path(address)
        [written] = nodes_in(node.children, "html")
        if attrs == node.attrs:
            return written.text
        return start_tag(name, attrs)[:-1] + ("/>" if written.text.endswith("/>") else ">")

    def download(self, node: Node, written: Mapping[str, str]) -> dict[str, str]:
        """The attributes of a link to an author's file. One that is refused has no href."""
        attrs = {key: text for key, text in written.items() if key not in ("href", DOWNLOAD)}
        file = self.page.root / (name := node.attrs[DOWNLOAD])
        if is_withheld(name, self.page.settings):
            return attrs
        if file.stat().st_size > MAX_FILE_BYTES:
            self.report("fault", node.location, _too_large(name))
        elif doubt := doubt_about(name, file.read_bytes(), self.page.settings):
            self._warn(node, f"{name} is left out: it {doubt.reason}; {ASK}")
        elif asset := self._asset(node, name, file):
            attrs["href"] = asset.path + "".join(node.attrs["href"].partition("#")[1:])
            attrs["download"] = attrs.get("download") or file.name
        return attrs

    def _script(self, node: Node, attrs: dict[str, str]) -> str:
        if not self._permits("scripts", node, "this script will not run"):
            return '<script type="text/plain">'
        self.allowed["script-src"].add("'unsafe-inline'")
        if remote := REMOTE.match(attrs.get("src", "")):
            self.allowed["script-src"].add(_origin(remote))
        elif "src" in attrs and (asset := self._ship(node, attrs.pop("src"), (".js",))):
            attrs["src"] = asset.path
        return start_tag("script", attrs)

    def _frame(self, node: Node, attrs: dict[str, str]) -> str:
        source = attrs.get("src", attrs.get("data", "")).strip()
        remote = REMOTE.match(source)
        if node.text != "iframe" or not remote:
            self._warn(node, f"this <{node.text}> is left out: it is no <iframe> of another site")
        elif self._permits("frames", node, "this frame is shown as a link"):
            self.allowed["frame-src"].add(_origin(remote))
            return start_tag("iframe", {"title": remote[2], "loading": "lazy"} | attrs)
        words = escape(attrs.get("title") or source or node.text)
        if remote:
            return f'<a class="absent" href="{escape(source)}">{words}</a>'
        return f'<span class="absent">{words}</span>'

    def _vetted(self, node: Node) -> dict[str, str]:
        """Its attributes, less scripts that are not allowed and traces of the author's machine."""
        scripts = [key for key, value in node.attrs.items() if SCRIPTED.match(f"{key}={value}")]
        if scripts and self._permits("scripts", node, f"the script in `{scripts[0]}` is left out"):
            self.allowed["script-src"].add("'unsafe-inline'")
            scripts = []
        local = [key for key, value in node.attrs.items() if _is_local(key, value)]
        if "href" in local:
            self._warn(node, f"the link to {node.attrs['href']} would lead readers nowhere")
        dropped = {*scripts, *local, *filter(EDITORS_ATTRIBUTE.match, node.attrs)}
        return {k: clean_attribute(k, text) for k, text in node.attrs.items() if k not in dropped}

    def _address(self, node: Node, source: str, policy: str) -> Asset | str | None:
        if source.startswith("data:image/"):
            return clean_address(source)
        if remote := REMOTE.match(source):
            if not self._permits("remote-images", node, f"{brief(source)} is not loaded"):
                return None
            self.allowed[policy].add(_origin(remote))
            return source
        return self._ship(node, source, PICTURES if policy == "img-src" else PLAYED)

    def _ship(self, node: Node, source: str, suffixes: tuple[str, ...]) -> Asset | None:
        name = re.sub(r"^\{\{[^{}]*\}\}", "", unquote(re.split("[?#]", source)[0]))
        try:
            file = find_media(self.page.root, node.location.file, name, *self.allowances)
            if file.suffix.lower() not in suffixes:
                self._warn(node, f"{name} is left out: it is none of {', '.join(suffixes)}")
            elif file.stat().st_size > MAX_FILE_BYTES:
                self.report("error", node.location, _too_large(name))
            else:
                return self._asset(node, name, file)
        except Refused as refused:
            self.report("dangling", node.location, str(refused))
        except Missing as missing:
            self._warn(node, f"the image {missing}" if node.kind == "image" else str(missing))
        return None

    def _asset(self, node: Node, name: str, file: Path) -> Asset | None:
        if file not in self.assets:
            stem = re.sub(r"[^a-zA-Z0-9]+", "-", file.stem).strip("-")[:60] or "file"
            suffix = re.sub(r"[^a-z0-9]", "", file.suffix.lower()) or "bin"
            data = file.read_bytes()
            try:
                self.assets[file] = Asset.of(f"{stem}.{suffix}", for_readers(file.name, data))
            except Damaged:
                self._warn(node, f"{name} is left out: {_why_unclean(file, data)}")
            if file in self.assets and loses_subtitles(data) and not self._has_track():
                self._warn(node, f"{name} loses its subtitles or chapters; give them in a <track>")
        return self.assets.get(file)

    def _has_track(self) -> bool:
        return any(tag.text == "track" for tag in nodes_in(walk(self.page.tree), "tag"))

    def _permits(self, permission: str, node: Node, consequence: str) -> bool:
        if not (permitted := permission in self.page.settings.get("allow", ())):
            advice = f"to permit it put `allow: [{permission}]` in the front matter"
            self._warn(node, f"{consequence}; {advice}")
        return permitted

    def _warn(self, node: Node, message: str) -> None:
        self.report("warning", node.location, message)


def _why_unclean(file: Path, data: bytes) -> str:
    why = TELLS_A_PLACE if tells_a_place(file.name, data) else CANNOT_CLEAN
    is_recording = file.suffix.lower() in RECORDINGS + OTHER_RECORDINGS
    return why + ", or as a plain MP4 or MP3" * is_recording


def _too_large(name: str) -> str:
    return f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB"


def _is_local(key: str, value: str) -> bool:
    """Words, such as a description, may mention a path. A style has it within url()."""
    return bool((LOCAL_PATH.search if key == "style" else LOCAL_PATH.match)(unquote(value)))


def _path(address: Asset | str) -> str:
    return address.path if isinstance(address, Asset) else address


def _origin(remote: re.Match[str]) -> str:
    return f"{remote[1] or 'https:'}//{remote[2]}".lower()


def _size(picture: bytes) -> Size | None:
    """In pixels, so that the page can keep its place while it loads."""
    import imagesize  # type: ignore[import-untyped]

    try:
        width, height = imagesize.get(io.BytesIO(picture))
    except ValueError:
        return None
    return (round(width), round(height)) if width > 0 and height > 0 else None
