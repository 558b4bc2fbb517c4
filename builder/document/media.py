"""Images and the raw tags that load things: ship what is the author's, vet what is not."""

import os
import re
from collections import defaultdict
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from builder.assets import Asset
from builder.document.files import Missing, Outside, find_media
from builder.document.model import Judge
from builder.document.picture_sizes import picture_size
from builder.document.tree import Node, brief, escape, start_tag
from builder.project import Project

MAX_FILE_BYTES = 25_000_000  # what the strictest common host accepts
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp", ".ico")
RECORDINGS = (".mp4", ".webm", ".ogg", ".ogv", ".mp3", ".wav", ".m4a", ".mov", ".vtt")
REMOTE = re.compile(r"(https?:)?//(?:[^/?#@]*@)?([a-z0-9.-]+(?::\d+)?)(?:[/?#]|\Z)", re.IGNORECASE)
LENGTH = re.compile(r"(\d+(?:\.\d+)?)(px|%|em|rem|cm|mm|in|pt|)")
LOADING = {
    **dict.fromkeys(["video", "audio", "source", "track"], ("src", "srcset", "poster")),
    "image": ("href", "xlink:href"),
}
FRAMES = ("iframe", "frame", "object", "embed")


class Media:
    def __init__(self, project: Project, judge: Judge) -> None:
        self.project, self.judge = project, judge
        self.assets: dict[Path, Asset] = {}
        self.allowed: dict[str, set[str]] = defaultdict(set)  # sources, by CSP directive

    def image(self, node: Node, in_link: bool) -> str:
        attrs = self._without_handlers(node) | ({"id": node.label} if node.label else {})
        source = attrs.get("src", "").strip()
        attrs.pop("srcset", None)
        if "alt" not in attrs:
            attrs["alt"] = ""
        if width := LENGTH.fullmatch(attrs.get("width", "")):
            del attrs["width"]
            attrs["style"] = f"width:{width[1]}{width[2] or 'px'};{attrs.get('style', '')}"
        address = self._address(node, source, "img-src")
        if address is None:
            words = attrs["alt"] or PurePosixPath(source).name or source
            if REMOTE.match(source) and not in_link:
                return f'<a class="absent" href="{escape(source)}">{escape(words)}</a>'
            if re.search(r"^//|\.\.|[:\\]", source) or os.path.isfile(source):  # noqa: PTH113
                return f'<span class="absent">{escape(words)}</span>'
            return start_tag("img", attrs | {"alt": words, "class": "absent"})
        if isinstance(address, Asset):
            if "height" not in attrs and (size := picture_size(address.data)):
                attrs |= {"width": str(size[0]), "height": str(size[1]), "loading": "lazy"}
            address = address.path
        return start_tag("img", attrs | {"src": address})

    def tag(self, node: Node) -> str:
        name, attrs = node.text, self._without_handlers(node)
        if name == "script":
            return self._script(node, attrs)
        if name in FRAMES:
            return self._frame(node, attrs)
        if name in ("link", "base") or (name == "meta" and "http-equiv" in attrs):
            self._warn(node, f"<{name}> would change or load into the whole page; it is left out")
            return ""
        if "srcset" in attrs:
            attrs["srcset"] = next(iter(attrs["srcset"].replace(",", " ").split()), "")
        for key in [key for key in LOADING.get(name, ()) if key in attrs]:
            policy = "media-src" if key == "src" else "img-src"
            address = self._address(node, attrs.pop(key), policy)
            if address:
                attrs[key] = address.path if isinstance(address, Asset) else address
        if attrs == node.attrs:
            return str(node.children[0])
        closes_itself = str(node.children[0]).endswith("/>")
        return start_tag(name, attrs)[:-1] + ("/>" if closes_itself else ">")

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
            self._warn(
                node, f"only an <iframe> of another site can be shown, not this <{node.text}>"
            )
        elif self._permits("frames", node, "this frame is shown as a link"):
            self.allowed["frame-src"].add(_origin(remote))
            return start_tag("iframe", {"title": remote[2], "loading": "lazy"} | attrs)
        words = escape(attrs.get("title") or source or node.text)
        if remote:
            return f'<a class="absent" href="{escape(source)}">{words}</a>'
        return f'<span class="absent">{words}</span>'

    def _without_handlers(self, node: Node) -> dict[str, str]:
        scripted = [
            key
            for key, value in node.attrs.items()
            if key.startswith("on") or value.strip().lower().startswith("javascript:")
        ]
        if scripted and self._permits(
            "scripts", node, f"the script in `{scripted[0]}` is left out"
        ):
            self.allowed["script-src"].add("'unsafe-inline'")
            scripted = []
        return {key: value for key, value in node.attrs.items() if key not in scripted}

    def _address(self, node: Node, source: str, policy: str) -> Asset | str | None:
        if source.startswith("data:image/"):
            return source
        if remote := REMOTE.match(source):
            if not self._permits("remote-images", node, f"{brief(source)} is not loaded"):
                return None
            self.allowed[policy].add(_origin(remote))
            return source
        return self._ship(node, source, PICTURES if policy == "img-src" else RECORDINGS)

    def _ship(self, node: Node, source: str, suffixes: tuple[str, ...]) -> Asset | None:
        name = re.sub(r"^\{\{[^{}]*\}\}", "", unquote(re.split("[?#]", source)[0]))
        try:
            kind = self.judge.native, self.judge.excerpt
            file = find_media(self.project.root, node.location.file, name, *kind)
        except Outside as outside:
            self.judge.dangling(node.location, str(outside))
            return None
        except Missing as missing:
            self._warn(node, f"the image {missing}" if node.kind == "image" else str(missing))
            return None
        if file.suffix.lower() not in suffixes:
            self._warn(node, f"{name} is left out: it is none of {', '.join(suffixes)}")
            return None
        if file not in self.assets:
            if file.stat().st_size > MAX_FILE_BYTES:
                message = f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB"
                self.judge.problems.error(node.location, message)
                return None
            stem = re.sub(r"[^a-zA-Z0-9]+", "-", file.stem).strip("-")[:60] or "file"
            self.assets[file] = Asset.of(stem + file.suffix.lower(), file.read_bytes())
        return self.assets[file]

    def _permits(self, permission: str, node: Node, consequence: str) -> bool:
        if permission in self.project.names("allow"):
            return True
        self._warn(
            node, f"{consequence}; to permit it put `allow: [{permission}]` in the front matter"
        )
        return False

    def _warn(self, node: Node, message: str) -> None:
        self.judge.problems.warning(node.location, message)


def _origin(remote: re.Match[str]) -> str:
    return f"{remote[1] or 'https:'}//{remote[2]}".lower()
