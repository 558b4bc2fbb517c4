"""Other people's documents: the CommonMark examples, and chapters written for other tools."""

import html
import json
import re
from html.parser import HTMLParser

import pytest

pytestmark = pytest.mark.corpus

EXCEPTIONS = {
    170: "the comments of a script are left out",
    173: "an unclosed <style> would swallow the page, so it is shown as text",
    475: "a missing image without a description shows its file name",
    484: "a link to another page without a text shows its address, as MyST expects one",
    581: "as 475",
    626: "comments are left out, which joins the text around them",
}


class Outline(HTMLParser):
    """HTML without what labpress adds: ids, marks for styles, wrappers, highlighting and focus."""

    def __init__(self, source):
        super().__init__()
        self.events = []
        source = re.sub(r'(?s)<div class="code[^"]*">(.*?</pre>)</div>', self._listing, source)
        self.feed(re.sub(r'(<h\d) id="[^"]*"( data-after="heading")?', r"\1", source))
        self.close()

    def _listing(self, found):
        return re.sub(r'</?span[^>]*>| tabindex="0"', "", found[1])

    def handle_starttag(self, tag, attrs):
        self.events.append((tag, sorted(pair for pair in attrs if pair != ("class", "absent"))))

    def handle_startendtag(self, tag, attrs):
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag):
        self.events.append(f"/{tag}")

    def handle_data(self, data):
        if data.strip():
            self.events.append(data.strip("\n"))


def test_commonmark_examples(corpus, convert):
    head = "---\ntitle: Example\nallow: [scripts, remote-images]\n---\n"
    examples = json.loads((corpus / "commonmark/spec.json").read_bytes())
    differing = {}
    for example in examples:
        page = convert(head + example["markdown"], "notes.md")
        assert not any(place.endswith("error") for place in page.places), example
        if Outline(page.html).events != Outline(example["html"]).events:
            differing[example["example"]] = (example["markdown"], example["html"], page.html)
    assert len(examples) > 600
    assert differing.keys() == EXCEPTIONS.keys(), "\n".join(map(str, differing.items()))


# What takes effect instead of showing: tags, addresses, labels, options, the names of directives.
MARKUP = re.compile(
    r"<!--(?s:.*?)-->|</?[a-z][^<>\n]*>|\]\([^()]*\)|\\(?:label|begin|end)\{.*?\}"
    r"|(?<=\$\$) \(\w+\)$"
    r"|[:{](?:eq|numref|eqref|label|eqlabel)[:}]`.*?`|:\w+:(?=`)|\{[\w:]+( .*?)?\}(?=`)"
    r"|^ *(?:`{3,}|:{3,})\S*(?: \.input\})?|^(?:\(\S+\)=|:\w+: .*|% .*)$|\[\^\w+\]",
    re.MULTILINE,
)


def words(text):
    return re.findall(r"[^\W\d_]{3,}", text)


def test_chapters_lose_no_text_and_hide_no_tex(corpus, convert):
    chapters = sorted((corpus / "chapters").rglob("*.md"))
    assert chapters
    for chapter in chapters:
        page = convert(chapter.parent, chapter.name)
        assert [problem for problem in page.problems if ": error: " in problem] == []

        source = re.sub(MARKUP, " ", page.project.text)
        shown = set(words(re.sub(r"<[^<>]*>", " ", page.html) + " " + page.page.title))
        assert set(words(html.unescape(source))) - shown == set(), chapter

        prose = re.sub(
            r"(?s)⟦.*?⟧|<!--.*?-->|<code.*?</code>|<p class=\"foreign\">.*?</p>", "", page.html
        )
        assert re.findall(r"\\[a-zA-Z]+|\$\$", prose) == [], chapter
        if 'class="untypeset"' in page.html:
            assert any("cannot typeset" in problem for problem in page.problems)


def test_pictures_of_a_book_are_shipped(corpus, convert):
    chapters = corpus / "chapters"
    d2l = convert(chapters / "d2l/chapter_linear-regression", "linear-regression.md")
    cs231n = convert(chapters / "cs231n", "linear-classify.md")
    assert d2l.html.count('src="assets/') == 3
    assert cs231n.html.count('src="assets/') == 7
