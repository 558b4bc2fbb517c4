"""The attributes by which Quarto, Pandoc and style sheets hide a div or a span.

Every build imports this and few have such attributes, so its patterns are compiled on first use.
"""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from builder.problems import Location, refusal
from builder.project.untyped import switch

# The abstract is not among these, since it is read as Markdown.
PRINTED = ("title", "subtitle", "description", "authors", "date", "license")
OUR_FORMATS = ("html", "html:js", "html5")
PAIR = r"""(?<![\w-])([\w-]+) *= *(?:"([^"]*)"|'([^']*)'|([^\s}]+))"""
CLASS = r"(?<![^\s{,])\.([^\W\d][\w-]*)"
SHOWN_IF_WIDE = r"(?:sm|md|lg|2?xl):(?:block|inline|flex|grid|table)"  # Tailwind's classes
SPAN = r"`[^`]+`|\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*+)\](?P<attributes>\{[^{}]*\})"
MARK = r"(?m)`[^`]+`|(?<![_^])(\{\s*(?:[.#]|[\w-]+=)[^{}]*\})|^[ \t]*:{3,} *([\w-]+)"
ELEMENT = r"(?s)<(?P<name>\w+)(?P<attributes>\s[^<>]*)>.*?</(?P=name)>"
CANNOT_HIDE = "labpress cannot tell how much `{}` hides here, so that could be published"


def classes_in(head: str) -> list[str]:
    """`head` is a list of attributes, or the bare word of `::: notes`."""
    if "{" not in head:
        return head.split()[:1]
    dotted = re.findall(CLASS, re.sub(PAIR, " ", head))  # a value, such as a title, may hold a dot
    return dotted + " ".join(values_in(head).get("class", ())).split()


def values_in(head: str) -> dict[str, list[str]]:
    """Those of each `key="value"`, since a key may be repeated."""
    pairs = dict[str, list[str]]()
    for key, *values in re.findall(PAIR, head):
        pairs.setdefault(key, []).append("".join(values))
    return pairs


def is_hidden(head: str, holding: Collection[str]) -> bool:
    """Whether Quarto might hide it in HTML. `holding` are the conditions that are true."""
    classes, pairs = classes_in(head), values_in(head)
    true = {*holding, *(f"format={name}" for name in OUR_FORMATS)}

    def outcomes(key: str) -> set[bool]:
        """Of a key that is repeated, one value is enough."""
        sense, _, kind = key.partition("-")
        unsure = {value for value in pairs[key] if kind == "meta" and f"unsure={value}" in true}
        met = any(f"{kind}={value}" in true for value in {*pairs[key]} - unsure)
        return {each == (sense == "when") for each in (met, met or bool(unsure))}

    tests = [outcomes(key) for key in pairs if key.startswith(("when-", "unless-"))]
    return (
        ("content-hidden" in classes and all(True in test for test in tests))
        or ("content-visible" in classes and any(False in test for test in tests))
        or always_hide(classes)
        or "notes" in classes  # the speaker's
        or any(switch(word) or word in ("", "1", "hidden") for word in pairs.get("hidden", ()))
        or "hidden" in pairs.get("visibility", ())
        or any(re.search(r"display *: *none", style) for style in pairs.get("style", ()))
    )


def always_hide(classes: Collection[str]) -> bool:
    """By the style sheets of other tools, at every width of the screen."""
    if "hidden" in classes:
        return not any(re.match(SHOWN_IF_WIDE, name) for name in classes)
    return [name for name in classes if name.startswith("d-")] == ["d-none"]


def without_hidden(text: str, holding: Collection[str]) -> str:
    """Text that is never read as Markdown, with only the words of the spans that are shown."""

    def shown(span: re.Match[str]) -> str:
        attributes = span["attributes"] or ""
        if is_hidden(attributes, holding):
            return ""
        return without_hidden(span["text"], holding) if classes_in(attributes) else span[0]

    return re.sub(SPAN, shown, text) if "]{" in text else text


def hiding_in(text: str, holding: Collection[str]) -> str:
    """The first attributes in such text that should have hidden something, if there are any."""
    marks = map("".join, re.findall(MARK, text)) if "{" in text or ":::" in text else ()
    return next((mark for mark in marks if is_hidden(mark, holding)), "")


def shown_settings(
    settings: Mapping[str, Any], holding: Collection[str], locate: Callable[[str], Location]
) -> dict[str, Any]:
    """Without the hidden words of those that the site prints."""

    def shown(key: str, value: str | list[str]) -> str | list[str]:
        if isinstance(value, str):
            return shown_text(value, holding, locate(key))
        return [text for each in value if (text := shown_text(each, holding, locate(key)))]

    kept = {key: shown(key, value) if key in PRINTED else value for key, value in settings.items()}
    return {key: value for key, value in kept.items() if value != ""}


def shown_text(text: str, holding: Collection[str], at: Location) -> str:
    def shown(element: re.Match[str]) -> str:
        attributes = re.sub(r"\shidden(?![\w=-])", " hidden=1", element["attributes"])
        return "" if is_hidden(f"{{{attributes}}}", holding) else element[0]

    text = without_hidden(re.sub(ELEMENT, shown, text) if "</" in text else text, holding).strip()
    if mark := hiding_in(text, holding):
        message = f"{CANNOT_HIDE.format(mark)}; remove those words from the setting"
        raise refusal(at.file, at.line, message, at.cell)
    return text
