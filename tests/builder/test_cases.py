"""Each folder of cases/ is a project, beside the problems and the HTML that it should give."""

from pathlib import Path

import pytest

CASES = Path(__file__).with_name("cases")


@pytest.mark.parametrize("name", sorted(case.name for case in CASES.iterdir()))
def test_case(convert, name):
    page = convert(CASES / name)
    expected = (CASES / name / "expected.html").read_text(encoding="utf-8")
    assert "".join(f"<!-- {problem} -->\n" for problem in page.problems) + page.html == expected
    assert "SECRET" not in page.page.body


def test_an_optional_argument_takes_its_default_or_the_one_given(convert):
    body = convert(CASES / "macro-optional-argument").page.body
    assert body.index("<mn>2</mn></msub>") < body.index("<mn>1</mn></msub>")
