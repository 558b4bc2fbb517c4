"""The files that a book's pages load to search it, and to show what a reference points to."""

from collections.abc import Iterable
from itertools import batched

from builder.assets import Asset, script_json
from builder.project.contents import Entry
from builder.render import Rendered
from builder.resolve.titles import shown_number

LISTING = "book.js"  # its name is fixed, so that an edit to one page changes no other page
PAGES_A_FILE = 20  # few requests for a search, and little to fetch again after an edit


def lookup_files(pages: Iterable[tuple[Entry, Rendered]]) -> dict[str, bytes]:
    texts, previews, listed = [], {}, []
    for entry, page in pages:
        name, lookup = entry.title or page.title_text, page.lookup
        facts = script_json([entry.url, shown_number(entry.number, name), name]).encode()
        texts.append(b"[%s,%s]" % (facts, lookup.sections))
        listed.append({"url": entry.url, "title": page.title, "keys": lookup.keys})
        if lookup.previews:
            previews[entry.url] = lookup.previews
    search = [
        Asset.of("search.js", b'labpressAsset("search",[%s]);\n' % b",".join(batch))
        for batch in batched(texts, PAGES_A_FILE)
    ]
    listing = {
        "pages": listed,  # for saved work
        "search": [file.path for file in search],
        "previews": {url: file.path for url, file in previews.items()},
    }
    script = f'labpressAsset("book",{script_json(listing)});\n'
    return dict([*search, *previews.values(), (LISTING, script.encode())])
