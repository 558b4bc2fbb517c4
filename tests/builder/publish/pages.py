"""Pages that are not written to a folder."""

from types import SimpleNamespace

from builder.assets import Asset
from builder.build import make_pages
from builder.plan import make_plan
from builder.publish.web_page import WebPage


def made_pages(path, problems, **options):
    return make_pages(make_plan(path, problems, **options), problems)


def sample_page(body, **parts):
    page = SimpleNamespace(body=body, title="Q & A", title_html="Q &amp; A", direction="ltr")
    page.title_text, page.subtitle = page.title, ""
    values = {"page": page, "settings": {}, "config": "{}", "css": "", "description": ""}
    values |= {"byline": [], "contents": [], "lengthy": False, "interactive": True}
    script = Asset.of("main.js", b"start()")
    return WebPage(values, script, [], [], {}, [], {})._replace(**parts)
