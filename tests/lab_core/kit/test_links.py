import json
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab_core.kit import Refused
from lab_core.kit.catalog import find_lab
from lab_core.kit.state.link import read_link, read_query, write_link, write_query

# Every link of the chapter as version 0.1.0 built it, with the state that it opened there.
OLD_LINKS = json.loads(Path(__file__).with_name("links_v1.json").read_bytes())

seeded = settings(derandomize=True, max_examples=200, deadline=None)
texts = st.text("ab1_.-~:,&=%+ #é") | st.text()


@seeded
@given(st.dictionaries(texts, texts, max_size=3), texts)
def test_queries_agree_with_the_standard_library(pairs, query):
    assert write_query(pairs) == urlencode(pairs, safe=":,")
    assert read_query(query) == dict(parse_qsl(query, keep_blank_values=True))


@seeded
@given(st.dictionaries(st.sampled_from(["a", "end", "ends"]), texts | st.just("&.end")))
def test_a_link_cut_at_any_place_is_called_damaged(pairs):
    link = write_link(pairs)
    assert read_link(link) == pairs
    for length in range(len(link)):
        with pytest.raises(Refused, match="damaged"):
            read_link(link[:length])


@pytest.mark.parametrize("added", [".", ",", ").", "%3E", "%22", "%E3%80%82", "!)%20See"])
def test_punctuation_after_a_link_neither_spoils_it_nor_hides_a_cut(added):
    link = write_link({"degree": "10000", "note": "a."})
    assert read_link(link + added) == {"degree": "10000", "note": "a."}
    for length in range(len("v2&"), len(link)):
        with pytest.raises(Refused, match="damaged"):
            read_link(link[:length] + added)


def test_a_setting_after_the_end_is_not_dropped_in_silence():
    with pytest.raises(Refused, match="damaged"):
        read_link(write_link({"degree": "1"}) + "&noise=2")


@pytest.mark.parametrize("name", ["capacity", "resample", "bases", "descent", "sweep", "fit"])
def test_the_links_of_version_one_open_the_same_states(name):
    schema = find_lab(name).schema
    links = [(link, values) for lab, link, values in OLD_LINKS if lab == name]
    assert links
    for link, values in links:
        opened = schema.open(link, {})
        assert opened == schema.make(values) == schema.open(schema.link(opened), {})
