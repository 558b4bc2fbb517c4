"""Small sites, made without a build."""

from types import SimpleNamespace

from builder.assets import Asset
from builder.publish.site import Site


def site_of(body, **parts):
    page = SimpleNamespace(body=body, title="Q & A", title_html="Q &amp; A", direction="ltr")
    page.subtitle = ""
    values = {"page": page, "settings": {}, "config": "{}", "css": "", "description": ""}
    values |= {"byline": [], "contents": [], "lengthy": False, "interactive": True}
    script = Asset.of("main.js", b"start()")
    return Site(values, script, [], [], {}, [], {})._replace(**parts)
