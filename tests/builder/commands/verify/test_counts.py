import pytest

from builder.commands.verify.comparing import counted


@pytest.mark.parametrize(
    ("count", "verdict", "words"),
    [
        (1, "identical", "1 golden identical"),
        (2, "identical", "2 goldens identical"),
        (1, "agree but for rounding", "1 golden agrees but for rounding"),
        (1, "agree in their results", "1 golden agrees in its results"),
        (11, "agree in their results", "11 goldens agree in their results"),
    ],
)
def test_a_verdict_suits_its_count(count, verdict, words):
    assert counted(count, verdict) == words
