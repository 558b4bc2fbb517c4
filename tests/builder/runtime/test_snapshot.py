from hypothesis import given
from hypothesis import strategies as st

from builder.making.snapshot import without_data

HEADER = b"\0asm\1\0\0\0"


def section(kind, size):
    length = bytes([size]) if size < 128 else bytes([size % 128 + 128, size // 128])
    return bytes([kind]) + length + b"\x0b" * size


@given(st.lists(st.tuples(st.integers(0, 13), st.integers(0, 400))))
def test_only_the_data_sections_go(sections):
    module = HEADER + b"".join(section(*each) for each in sections)
    kept = [section(kind, size) for kind, size in sections if kind not in (11, 12)]
    assert without_data(module) == HEADER + b"".join(kept)
