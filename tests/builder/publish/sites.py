"""Sites that are not written to a folder."""

from types import SimpleNamespace

from builder.assets import Asset
from builder.build import make_plan, make_sites
from builder.publish.site import Site


def sites_of(path, problems, **options):
    return make_sites(make_plan(path, problems, **options), problems)


def site_of(body, **parts):
    page = SimpleNamespace(body=body, title="Q & A", title_html="Q &amp; A", direction="ltr")
    page.subtitle = ""
    values = {"page": page, "settings": {}, "config": "{}", "css": "", "description": ""}
    values |= {"byline": [], "contents": [], "lengthy": False, "interactive": True}
    script = Asset.of("main.js", b"start()")
    return Site(values, script, [], [], {}, [], {})._replace(**parts)
