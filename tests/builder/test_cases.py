"""Each case gives just the problems and the HTML that stand beside it. See cases/__init__.py."""

import pytest

from tests.builder.cases import TOPICS, cases_in, outputs

CASES = [
    pytest.param(case, id=f"{topic.stem}: {case.title}")
    for topic in TOPICS
    for case in cases_in(topic)
]


@pytest.mark.parametrize("case", CASES)
def test_case(case, tmp_path):
    found = outputs(case.write_to(tmp_path))
    assert found == case.expected
    if ": error: " not in found.pop("problems", ""):  # so that no rewriting can accept a leak
        assert "SECRET" not in str(found)


@pytest.mark.parametrize("case", CASES)
def test_a_file_need_not_end_with_a_newline(case, tmp_path):
    files = {name: text.removesuffix("\n") for name, text in case.files.items()}
    found = outputs(case._replace(files=files).write_to(tmp_path))
    assert str(found).replace("\\n", "") == str(case.expected).replace("\\n", "")
