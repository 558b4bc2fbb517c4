"""The options that knitr has besides Quarto's, and R's way of writing options."""

import re
from collections.abc import Mapping

# For each option, the values that show its part of the output, and the tag that any other means.
SHOWING = {
    "results": (("markup", "asis", "hold", "true", "t"), "remove-results"),
    "fig-show": (("asis", "hold", "animate", "true", "t"), "remove-figures"),
    "fig-keep": (("high", "all", "first", "last"), "remove-figures"),
    "message": (("true", "yes", "t"), "remove-stderr"),
}
ARGUMENT = r"""([\w.-]+) *= *(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([^\s,]+))"""
SETUP = r"(?m)^[^#\n]*\bopts_chunk\$set\(((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+)\)"


def arguments(text: str) -> dict[str, str]:
    """Such as `echo=FALSE, fig.show='hide'`."""
    return {key: "".join(values) for key, *values in re.findall(ARGUMENT, text)}


def set_for_later_chunks(code: str) -> dict[str, str]:
    calls = re.sub(r"(?m)\s#[^\"'\n]*$", "", "\n".join(re.findall(SETUP, code)))
    return arguments(calls)


def tags_by_option(options: Mapping[str, object]) -> dict[str, str]:
    """For each of knitr's own options among these, the tag that it means, or ""."""
    tags = {}
    for key, value in options.items():
        if (name := key.replace(".", "-")) in SHOWING:
            showing, tag = SHOWING[name]
            tags[name] = "" if str(value).lower() in showing else tag
    return tags
