from urllib.parse import parse_qsl, urlencode

from hypothesis import given, settings
from hypothesis import strategies as st

from lab_core.kit.state.query import read_query, write_query

seeded = settings(derandomize=True, max_examples=200, deadline=None)
texts = st.text("ab1_.-~:,&=%+ #é") | st.text()


@seeded
@given(st.dictionaries(texts, texts, max_size=3), texts)
def test_queries_agree_with_the_standard_library(pairs, query):
    assert write_query(pairs) == urlencode(pairs, safe=":,")
    assert read_query(query) == dict(parse_qsl(query, keep_blank_values=True))
